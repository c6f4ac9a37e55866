import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

interface Definition {
  name: string;
  description: string;
  scope: "user" | "project";
  source: string;
  path: string;
  inputHint?: string;
}

const BUILTIN = [
  ["goal", "Show or set the current session goal.", "[pause|resume|clear|replace <objective>|<objective>]"],
  ["compact", "Compact the current conversation with optional instructions.", "[instructions]"],
  ["init", "Create or update workspace AGENTS.md instructions.", "[notes]"],
].map(([name, description, hint]) => ({
  description,
  inputHint: `/${name} ${hint}`,
  name,
  source: "builtin",
}));

/** The skills or custom commands of a user and a project. The first of a name wins. */
export function findDefinitions(kind: "skills" | "commands", home: string, project: string): Definition[] {
  const found = new Map<string, Definition>();
  const pattern = kind === "skills" ? /^([^\\/]+)[\\/]SKILL\.md$/ : /^(.+)\.md$/;
  for (const [scope, base] of [
    ["user", home],
    ["project", project],
  ] as const) {
    for (const source of ["zcode", "agents"]) {
      const root = join(base, `.${source}`, kind);
      for (const file of existsSync(root) ? readdirSync(root, { recursive: true, encoding: "utf8" }) : []) {
        const name = pattern.exec(file)?.[1]?.replace(/[\\/]/g, ":");
        if (!name || found.has(name)) continue;
        const path = join(root, file);
        const text = readFileSync(path, "utf8");
        const field = (key: string): string => new RegExp(`^${key}: *(.*)`, "m").exec(text)?.[1] ?? "";
        const inputHint = kind === "commands" ? `/${name} ${field("argument-hint")}`.trim() : undefined;
        found.set(name, { name, description: field("description"), scope, source, path, inputHint });
      }
    }
  }
  return [...found.values()];
}

export function slashCommands(home: string, project: string): { name?: string; inputHint?: string }[] {
  const custom = findDefinitions("commands", home, project);
  return [
    ...BUILTIN,
    ...custom.map(({ description, inputHint, name }) => ({ description, inputHint, name, source: "custom" })),
  ];
}

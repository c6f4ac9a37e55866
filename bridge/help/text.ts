// What the help program prints for people.
import type { Redactor } from "../core/redact.ts";
import type { Catalogue } from "./catalogue.ts";
import type { Support } from "./installed.ts";

interface Credential {
  name: string;
  value: string;
  origin?: string;
  ignored?: { value: string; reason: keyof typeof IGNORED };
}

const IGNORED = {
  stale: "🚫 stale, from another provider or plan",
  unpaired: "it has no key; set ZCODE_API_KEY too",
  foreign: "it may be another program's key; to use it, set ZCODE_API_KEY",
  pinned: "ZCODE_PROVIDER names a saved provider",
};

export function maskKey(key: string): string {
  // The ends of a very short key would be most of it.
  if (key.length < 8) return "...";
  const shown = key.length > 12 ? 4 : 2;
  return `${key.slice(0, shown)}...${key.slice(-shown)}`;
}

export function credentialsText(
  {
    credentials,
    problem,
    fileProblems,
  }: { credentials: Credential[]; problem?: string; fileProblems: string[] },
  redactor: Redactor,
): string {
  const lines = credentials.flatMap(({ name, value, origin, ignored }) => {
    const show = (text: string): string => (name.endsWith("_KEY") ? maskKey(text) : redactor.text(text));
    return [
      value ? `${name}: ${show(value)}  (from ${origin})` : `${name}: not set`,
      ...(ignored
        ? [`  ignored in the environment: ${show(ignored.value)}  (${IGNORED[ignored.reason]})`]
        : []),
    ];
  });
  // A problem can quote the warnings, which are then not repeated.
  const rest = fileProblems.reduce((text, line) => text.replace(line, "").trim(), problem ?? "");
  return [...lines, ...fileProblems.map((line) => `Warning: ${line}`), ...(rest ? [rest] : [])].join("\n");
}

export function catalogueText(catalogue: Catalogue): string {
  const { native_cli, app_server, ecosystem, environment } = catalogue;
  const mark = (supported: Support): string =>
    (supported === null ? "?" : supported ? "yes" : "no").padEnd(5);
  const named = (names: unknown[]): string => names.join(", ") || "none";
  const programs = Object.entries(environment.installed_components).filter(([, isThere]) => isThere);
  const block = (title: string, lines: string[]): string => [title, ...lines].join("\n  ");
  return [
    `ZCode ${catalogue.version_described}\n${catalogue.what_it_is}`,
    block(
      "Ways to call it",
      catalogue.three_layers.map(({ entry, summary }) => `${entry.padEnd(37)}${summary}`),
    ),
    block("Headless CLI", [
      `Needs ${named(Object.keys(native_cli.env_required))}.`,
      native_cli.config_note,
      ...native_cli.capabilities.map(
        ({ supported, name, arg, description }) =>
          `${mark(supported)}${(arg ?? name).padEnd(32)}${description}`,
      ),
      ...native_cli.known_limitations,
    ]),
    block("App-server", [
      app_server.turn_model.description,
      ...app_server.key_methods.map(({ supported, method }) => `${mark(supported)}${method}`),
    ]),
    block(
      "Bridges",
      ecosystem.components.map(({ name, role }) => `${name.padEnd(18)}${role}`),
    ),
    block("This machine", [
      `Skills: ${named(environment.installed_skills.map(({ name }) => name))}`,
      `Commands: ${named(environment.custom_commands)}`,
      `Programs: ${named(programs.map(([name]) => name))}`,
    ]),
  ].join("\n\n");
}

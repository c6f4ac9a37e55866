import { type Installed, runZCode, versionOf } from "./installed.ts";

type Row = Record<string, unknown>;

export interface Environment {
  zcode_version: string;
  installed_skills: Record<"name" | "description" | "scope" | "source", unknown>[];
  skills_count: number;
  custom_commands: unknown[];
  installed_components: Record<string, boolean>;
}

export async function environment(
  zcode: Installed | undefined,
  isInstalled: (program: string) => boolean,
): Promise<Environment> {
  const [version, skills, commands] = await Promise.all([
    versionOf(zcode),
    listed(zcode, "skills"),
    listed(zcode, "commands"),
  ]);
  const programs = ["zcode-agent-help", "zcode-mcp-server", "zcode-acp-bridge"];
  return {
    zcode_version: version,
    installed_skills: skills.map(({ name = null, description = "", scope = null, source = null }) => ({
      name,
      description,
      scope,
      source,
    })),
    skills_count: skills.length,
    custom_commands: commands.map(({ name }) => name),
    installed_components: Object.fromEntries(programs.map((program) => [program, isInstalled(program)])),
  };
}

/** Skills and commands live in the user's own home and project, so ZCode is asked there. */
async function listed(zcode: Installed | undefined, what: "skills" | "commands"): Promise<Row[]> {
  try {
    const printed = zcode && (await runZCode(zcode, [what, "list", "--json"], zcode.ordinaryEnv));
    const rows: unknown[] = JSON.parse(printed ?? "")[what];
    return rows.map((row) => (typeof row === "string" ? { name: row } : { ...(row as Row) }));
  } catch {
    return [];
  }
}

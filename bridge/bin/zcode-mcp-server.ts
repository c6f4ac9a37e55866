import "./compile-cache.ts";
import manifest from "../../package.json" with { type: "json" };
import { systemHost } from "../config/host.ts";
import { findLanguage } from "../config/language.ts";
import { withoutProjectPermissions } from "../config/project-variables.ts";
import { describeVariables, readSettings } from "../config/settings.ts";
import { setLanguage } from "../messages/message.ts";
import { createEngine, exitAfter } from "./launch.ts";

async function help(): Promise<string> {
  const { TOOLS } = await import("../mcp/tools.ts");
  return `zcode-mcp-server: tasks and code reviews by ZCode, for hosts that speak the Model Context Protocol.

Usage: zcode-mcp-server [--help | --version]

Your host starts it, and talks to it on stdin and stdout. Logs go to stderr.
If it does not work, run \`zcode-agent-help doctor\`.

Tools:
${Object.entries(TOOLS)
  .map(([name, { title }]) => `  ${name.padEnd(35)}${title}`)
  .join("\n")}

Variables:
${describeVariables()}`;
}

setLanguage(findLanguage(systemHost()));

// Other arguments are ignored, as zcode-open-bridge ignored them.
const flags = process.argv.slice(2);
if (flags.includes("--help") || flags.includes("-h")) {
  console.log(await help());
} else if (flags.includes("--version")) {
  console.log(manifest.version);
} else {
  const { env, warnings } = withoutProjectPermissions(systemHost());
  const settings = readSettings(env);
  settings.warnings.push(...warnings);
  // Hosts start every server that they know of, so ZCode waits for the first call that needs it.
  const engine = createEngine("zcode-mcp-server", settings);
  const { stdin: input, stdout: output } = process;
  const describe = async (section?: string): Promise<string> =>
    (await import("./capabilities.ts")).capabilities(settings, section);
  const { serveMcp } = await import("../mcp/server.ts");
  await exitAfter(engine, serveMcp({ engine, input, output, settings, capabilities: describe }));
}

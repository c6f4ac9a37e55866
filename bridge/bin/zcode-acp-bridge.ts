import "./compile-cache.ts";
import manifest from "../../package.json" with { type: "json" };
import { systemHost } from "../config/host.ts";
import { findLanguage } from "../config/language.ts";
import type { LaunchPlan } from "../config/launch-plan.ts";
import { describeVariables, readSettings } from "../config/settings.ts";
import { setLanguage } from "../messages/message.ts";
import { installationOf } from "./installation.ts";
import { createEngine, exitAfter } from "./launch.ts";

const HELP = `zcode-acp-bridge: ZCode as an agent for editors that speak the Agent Client Protocol.

Usage: zcode-acp-bridge [--setup | --help | --version]

Your editor starts it, and talks to it on stdin and stdout. Logs go to stderr.
--setup asks for an API key, as \`zcode-agent-help setup\` does.
If it does not work, run \`zcode-agent-help doctor\`.

Variables:
${describeVariables()}`;

setLanguage(findLanguage(systemHost()));

// Other arguments are ignored, as zcode-open-bridge ignored them.
const flags = process.argv.slice(2);
if (flags.includes("--setup")) {
  const { runSetup } = await import("./setup.ts");
  await runSetup(flags.slice(flags.indexOf("--setup") + 1));
} else if (flags.includes("--help") || flags.includes("-h")) {
  console.log(HELP);
} else if (flags.includes("--version")) {
  console.log(manifest.version);
} else {
  const settings = readSettings(process.env);
  let running: LaunchPlan | undefined;
  const engine = createEngine("zcode-acp-bridge", settings, (plan) => {
    running = plan;
  });
  const installation = installationOf(() => running);
  // ZCode takes far longer to start than the SDK takes to load, so it goes first.
  engine.warmUp();
  const { stdin: input, stdout: output } = process;
  const { serveAcp } = await import("../acp/serve.ts");
  await exitAfter(
    engine,
    serveAcp({ engine, input, output, defaultMode: settings.defaultMode, installation }),
  );
}

import { constants } from "node:os";
import { parseArgs } from "node:util";
import manifest from "../../package.json" with { type: "json" };
import { systemHost } from "../config/host.ts";
import { findLanguage } from "../config/language.ts";
import { readCredentials } from "../config/providers.ts";
import { describeVariables, readSettings } from "../config/settings.ts";
import { buildMemory } from "../config/working-builds.ts";
import { Redactor } from "../core/redact.ts";
import { catalogue, SECTION_NAMES } from "../help/catalogue.ts";
import { diagnose, diagnosisText } from "../help/doctor.ts";
import { catalogueText, credentialsText } from "../help/text.ts";
import { INSTALL } from "../messages/install.ts";
import { setLanguage } from "../messages/message.ts";
import { describeZCode, withSources, withZCode } from "./capabilities.ts";

const HELP = `Usage: zcode-agent-help [setup | doctor | tasks | --print-injected-env | --section NAME | --pretty]

Describes the installed ZCode and the bridges to it, as JSON. Only setup spends quota: a few tokens.

  setup                 Add an API key, and print the settings for your editors; see setup --help
  doctor                Check the set-up, and say how to fix each problem; exit 1 if a prompt could not run
  tasks                 List, show, apply or discard the tasks of the MCP server; see tasks --help
  --print-injected-env  Show the model, URL and key (masked) that ZCode would get, and their origins
  --section NAME        Print only one section: ${SECTION_NAMES.join(", ")}
  --pretty              Print text instead of JSON
  --help, --version

Environment of the bridges (default):
${describeVariables()}`;

class UsageError extends Error {}

async function doctor(): Promise<string> {
  const settings = readSettings(process.env);
  const diagnosis = await withZCode(async (zcode) => {
    if (zcode instanceof Error) return { facts: [], warnings: [], problems: [zcode.message] };
    if (buildMemory(systemHost(), settings.taskDir, zcode.entry).isNew())
      zcode.warnings.push(INSTALL.changed());
    return diagnose(zcode, settings.defaultMode);
  });
  if (diagnosis.problems.length > 0) process.exitCode = 1;
  return diagnosisText({ ...diagnosis, warnings: [...settings.warnings, ...diagnosis.warnings] });
}

async function answer(): Promise<string> {
  // Unknown flags are ignored, as zcode-open-bridge does.
  const { values, positionals } = parseArgs({
    strict: false,
    options: { help: { type: "boolean", short: "h" }, section: { type: "string" } },
  });
  if (values.help) return HELP;
  if (values.version) return manifest.version;
  const [command, ...extra] = positionals;
  if (command === "doctor" && extra.length === 0) return doctor();
  if (command !== undefined)
    throw new UsageError(
      `Unknown command "${positionals.join(" ")}". The commands are doctor, setup and tasks.`,
    );
  if (values["print-injected-env"]) return credentialsText(readCredentials(systemHost()), new Redactor());
  if (typeof values.section === "string") return describeZCode(values.section);
  return values.pretty ? catalogueText(await withSources(catalogue)) : describeZCode();
}

// JSON, and the other descriptions that models read, stay in English.
if (["setup", "doctor", "tasks"].includes(process.argv[2] ?? "")) setLanguage(findLanguage(systemHost()));

// An orderly exit removes the copies of the user's keys.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}

if (process.argv[2] === "setup") {
  void import("./setup.ts").then(({ runSetup }) => runSetup(process.argv.slice(3)));
} else if (process.argv[2] === "tasks") {
  void import("./tasks.ts").then(({ runTasks }) => runTasks(process.argv.slice(3)));
} else {
  answer().then(console.log, (error: Error) => {
    console.error(`zcode-agent-help: ${error.message}`);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  });
}

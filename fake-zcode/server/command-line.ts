import { statSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { exampleOf } from "../builds/build.ts";
import { isSimulated } from "../builds/history.ts";
import type { Build } from "../builds/index.ts";
import { runAppServer } from "./app-server.ts";
import { findDefinitions } from "./commands.ts";
import { runHeadless } from "./headless.ts";
import type { Host } from "./host.ts";

const TEXT = { type: "string" } as const;
const SWITCH = { type: "boolean" } as const;

/** The options of every build. Each build's record says which of them it has. */
const OPTIONS = {
  help: { ...SWITCH, short: "h" },
  version: { ...SWITCH, short: "v" },
  prompt: { ...TEXT, short: "p" },
  attach: { ...TEXT, multiple: true },
  cwd: TEXT,
  mode: TEXT,
  json: SWITCH,
  "output-format": TEXT,
  resume: TEXT,
  continue: { ...SWITCH, short: "c" },
  target: TEXT,
  "target-replace": SWITCH,
  locale: TEXT,
  "no-color": SWITCH,
  verbose: SWITCH,
  stdio: SWITCH,
  surface: TEXT,
  "force-mcs": SWITCH,
  "memory-bench": SWITCH,
  "browser-use": TEXT,
  "browser-executable": TEXT,
  "browser-state": TEXT,
  "toolsearch-mode": TEXT,
  "total-tokens-reminder": TEXT,
  "agent-always-background": TEXT,
  "workflow-mode": TEXT,
} as const;

const COMMANDS = [
  "app-server",
  "commands",
  "doctor",
  "login",
  "logout",
  "plugins",
  "skills",
  "tui",
  "version",
];

/** A usage error, which ZCode prints without the `Error:` of its other failures. */
class UsageError extends Error {}

/** A flag that only a build file adds is a switch, unless the file has an example of its value. */
function optionOf(build: Build, flag: string): { type: "string" | "boolean"; short?: string } {
  const name = flag.slice(2);
  if (Object.hasOwn(OPTIONS, name)) return OPTIONS[name as keyof typeof OPTIONS];
  const isBuiltIn = isSimulated("flags", flag) || isSimulated("helpOnlyFlags", flag);
  return isBuiltIn || exampleOf(build, flag) !== undefined ? TEXT : SWITCH;
}

function helpOf(build: Build): string {
  const { version, flags, helpOnlyFlags } = build;
  const describe = (flag: string): string => {
    const option = optionOf(build, flag);
    return `  ${option.short ? `-${option.short}, ` : ""}${flag}${option.type === "string" ? " <value>" : ""}`;
  };
  const commands = COMMANDS.map((name) => `  ${name}`);
  const options = [...flags, ...helpOnlyFlags].map(describe);
  return [
    `zcode ${version}`,
    "",
    "Usage:",
    "  zcode [command] [options]",
    "",
    "Commands:",
    ...commands,
    "",
    "Options:",
    ...options,
  ].join("\n");
}

/** `--disallowed-tools` swallows every argument up to the next option, which parseArgs cannot do. */
function takeDisallowedTools(args: string[]): { rest: string[]; toolDenylist: string[] } {
  const rest: string[] = [];
  const lists: string[] = [];
  let swallowing = false;
  for (const [index, arg] of args.entries()) {
    const [flag, inline] = /^--disallowed(?:-t|T)ools(?:=(.*))?$/.exec(arg) ?? [];
    swallowing = flag ? inline === undefined : swallowing && !arg.startsWith("-");
    if (flag && swallowing && (args[index + 1] ?? "-").startsWith("-"))
      throw new Error(`${flag} requires at least one tool.`);
    if (flag || swallowing) lists.push(flag ? (inline ?? "") : arg);
    else rest.push(arg);
  }
  return { rest, toolDenylist: lists.flatMap((list) => list.match(/[^\s,(]+(\([^)]*\))?/g) ?? []) };
}

function parse(build: Build, args: string[]) {
  try {
    const { rest, toolDenylist } = build.flags.includes("--disallowed-tools")
      ? takeDisallowedTools(args)
      : { rest: args, toolDenylist: [] };
    const options = Object.fromEntries(
      build.flags.map((flag) => [flag.slice(2), optionOf(build, flag)]),
    ) as typeof OPTIONS;
    return { ...parseArgs({ args: rest, options, allowPositionals: true }), toolDenylist };
  } catch (error) {
    throw new UsageError(`${(error as Error).message}\n\n${helpOf(build)}`);
  }
}

type Values = ReturnType<typeof parse>["values"];

function checkUsage(build: Build, values: Values): void {
  const choices = {
    mode: build.modes.filter((mode) => mode !== "auto"),
    "output-format": ["text", "json", "stream-json"],
  };
  for (const [name, allowed] of Object.entries(choices)) {
    const value = values[name as keyof typeof choices];
    if (value === undefined || allowed.includes(value)) continue;
    throw new UsageError(`Unsupported --${name} value: ${value}. Supported values: ${allowed.join(", ")}.`);
  }
  if (values.resume && values.continue)
    throw new UsageError("--resume and --continue cannot be used together.");
  if (values.target !== undefined && values.prompt !== undefined)
    throw new UsageError("--target cannot be used with --prompt.");
}

function doctorReport({ version }: Build, cwd: string, json = false): string {
  const { arch, execPath, version: node, platform } = process;
  const runtime = { arch, cwd, execPath, node, platform, processTitle: "zcode-cli", sea: false };
  const report = {
    cli: { name: "zcode", processName: "zcode-cli", version },
    runtime,
    packaging: { default: "node-bundle", sea: "optional" },
  };
  return json
    ? JSON.stringify(report, null, 2)
    : `zcode doctor\nversion: ${version}\nprocess: zcode-cli\nnode: ${node}\nplatform: ${platform}/${arch}`;
}

async function dispatch(host: Host): Promise<number> {
  const { build, launch } = host;
  const print = (text: string): number => {
    host.output.write(`${text}\n`);
    return 0;
  };
  const { values, positionals, toolDenylist } = parse(build, launch.args);
  const [command = "tui", subcommand = "list"] = positionals;
  checkUsage(build, values);
  if (values.help || command === "help") return print(helpOf(build));
  if (values.version || command === "version") return print(build.version);
  const cwd = resolve(launch.cwd, values.cwd ?? "");
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`--cwd is not a directory: ${cwd}`);

  const prompt = values.target === undefined ? values.prompt : `/goal ${values.target}`;
  if (prompt?.trim() === "") throw new UsageError("--prompt requires non-empty text.");
  if ((prompt || command.endsWith("-server")) && host.faults.slowStartMs)
    await host.sleep(host.faults.slowStartMs);
  if (prompt) {
    const mode = values.mode ?? (values.target === undefined ? "yolo" : undefined);
    const format = values["output-format"] ?? (values.json ? "json" : "text");
    return runHeadless(host, { ...values, prompt, mode, format, cwd, toolDenylist });
  }
  if (command === "app-server" || command === "agent-server") return runAppServer(host);
  if (command === "doctor") return print(doctorReport(build, cwd, values.json));
  if ((command === "skills" || command === "commands") && subcommand === "list") {
    const found = findDefinitions(command, host.home, cwd);
    const lines = found.map(({ name, description }) => `${name}: ${description}`);
    return print(
      values.json
        ? JSON.stringify({ [command]: found }, null, 2)
        : lines.join("\n") || `No ${command} found.`,
    );
  }
  if (!COMMANDS.includes(command)) throw new UsageError(`Unknown command: ${command}\n\n${helpOf(build)}`);
  throw new UsageError(
    `The fake ZCode has no "${positionals.join(" ") || command}". Use app-server or --prompt.`,
  );
}

/** ZCode's command line. Gives the exit code, which is 1 for every failure. */
export async function runCommandLine(host: Host): Promise<number> {
  try {
    return await dispatch(host);
  } catch (error) {
    const { message, cause } = error as Error;
    host.warn(error instanceof UsageError ? message : `Error: ${message}`);
    if (cause instanceof Error && host.launch.args.includes("--verbose"))
      host.warn(`Cause: ${cause.message}`);
    return 1;
  }
}

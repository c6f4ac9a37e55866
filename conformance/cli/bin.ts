import { setFlagsFromString } from "node:v8";
import manifest from "../../package.json" with { type: "json" };
import { removeSandboxesOnSignal, sweepSandboxes } from "../harness/runner/sandbox.ts";
import { logSafe, oneLine } from "../model/text.ts";
import { diff } from "./diff.ts";
import { expect } from "./expect.ts";
import { HELP } from "./help.ts";
import { inspect } from "./inspect.ts";
import { list } from "./list.ts";
import { merge } from "./merge.ts";
import { record } from "./record.ts";
import { run } from "./run.ts";

/** Resolves to whether it passed. It throws on bad usage or set-up. */
type Command = (args: string[]) => boolean | Promise<boolean>;

const COMMANDS = new Map<string, Command>(
  Object.entries({ run, list, expect, record, inspect, diff, merge }),
);

async function main(args: string[]): Promise<boolean> {
  const [name = "run", ...rest] = args[0]?.startsWith("-") ? ["run", ...args] : args;
  if (args.includes("--help") || args.includes("-h")) return say(HELP);
  if (args.includes("--version")) return say(manifest.version);
  const command = COMMANDS.get(name);
  if (!command)
    throw new Error(`Unknown command "${name}". Choose from: ${[...COMMANDS.keys()].join(", ")}.`);
  removeSandboxesOnSignal();
  await sweepSandboxes();
  return command(rest);
}

function say(text: string): true {
  console.log(text);
  return true;
}

// A run keeps every core busy and its frames die young, so a roomier heap is cheaper than collecting often.
setFlagsFromString("--heap-growing-percent=300 --no-parallel-scavenge");

// A reader that stops early, as `head` does, must not cost the run its reports or its exit code.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

try {
  process.exitCode = (await main(process.argv.slice(2))) ? 0 : 1;
} catch (error) {
  const { code, message } = error as NodeJS.ErrnoException;
  const isUsage = code?.startsWith("ERR_PARSE_ARGS");
  const cause = isUsage ? `${message.split(/\.\s/)[0]}. See zob-conformance --help.` : message;
  console.error(`zob-conformance: ${logSafe(oneLine(cause))}`);
  process.exitCode = 2;
}

import { basename } from "node:path";
import { parseArgs } from "node:util";
import { installFakeZCode } from "./api.ts";
import { BUILDS, sourceOf } from "./builds/index.ts";
import { buildNamed, launchFake } from "./launch.ts";
import { replay } from "./replay/replay.ts";
import { readScript } from "./script/read.ts";
import { INSTALLED_BUNDLE } from "./server/install.ts";
import { HANDLED_SIGNALS } from "./server/program.ts";

const HELP = `fake-zcode: a scriptable stand-in for ZCode

Usage:
  fake-zcode <ZCode's own arguments>
  fake-zcode install DIR --build BUILD [--script FILE] [--home DIR] [--json]

install creates the files of a desktop install in DIR, and prints the entry file, for ZCODE_BIN.
With --home, it also writes a provider configuration in that folder, and prints the variables to
set instead. With --json, it prints both, as {"entry", "env"}.

As in real ZCode, --prompt and app-server need an install, which holds the provider table. First
run fake-zcode install with --home. Then run the entry file with the printed variables.

Environment:
  FAKE_ZCODE_BUILD         the build to imitate; by default the newest
  FAKE_ZCODE_SCRIPT        a script of what the model says and which faults happen
  FAKE_ZCODE_PLAYBACK      a recording to play to any client; the fake answers what it lacks
  FAKE_ZCODE_RECORDING     a recording to replay strictly, to the client that made it
  FAKE_ZCODE_LOG           a file to append the traffic to, for zob-conformance inspect
  FAKE_ZCODE_TIME_SCALE    multiplies ZCode's own waits; by default 1
  FAKE_ZCODE_LATENCY       adds delays, such as {"jitterMs":500}
  FAKE_ZCODE_RUN_COMMANDS  1 really runs the Bash commands that are permitted

A BUILD is the path of a build file, or one of: ${BUILDS.map(({ id }) => id).join(", ")}
`;

function install(args: string[]): number {
  const text = { type: "string" } as const;
  const options = {
    build: text,
    script: text,
    home: text,
    json: { type: "boolean" },
    help: { type: "boolean", short: "h" },
  } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [dir, extra] = positionals;
  if (values.help) {
    console.log(HELP);
    return 0;
  }
  if (!dir || extra || !values.build)
    throw new Error("Usage: fake-zcode install DIR --build BUILD [--script FILE] [--home DIR] [--json]");
  const script = values.script === undefined ? undefined : readScript(values.script);
  const { entry, env } = installFakeZCode({
    dir,
    build: sourceOf(buildNamed(values.build, process.stderr)),
    script,
    home: values.home,
  });
  const variables = Object.entries(env).map((pair) => pair.join("="));
  if (values.json) console.log(JSON.stringify({ entry, env }, null, 2));
  else console.log(values.home ? variables.join("\n") : entry);
  return 0;
}

async function main(args: string[]): Promise<number> {
  const { env, stdin, stdout, stderr } = process;
  // An install answers as ZCode alone.
  if (basename(import.meta.url) !== INSTALLED_BUNDLE) {
    if (args[0] === "install") return install(args.slice(1));
    if (args.length === 0 || args[0] === "--help" || args[0] === "-h") console.log(HELP);
    if (args.length === 0) return 2;
  }
  if (env.FAKE_ZCODE_RECORDING) return replay(env.FAKE_ZCODE_RECORDING, args);
  const { exitCode, kill } = launchFake({ args, env, cwd: process.cwd(), stdin, stdout, stderr });
  for (const signal of HANDLED_SIGNALS) process.on(signal, kill);
  return exitCode;
}

main(process.argv.slice(2)).then(process.exit, (error: Error) => {
  console.error(`fake-zcode: ${error.message}`);
  process.exit(2);
});

// The package's documented API: the fake as an install, or inside this process.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { PassThrough, type Readable, type Writable } from "node:stream";
import { type BuildFile, resolveBuild } from "./builds/index.ts";
import { parseScript } from "./script/read.ts";
import type { Script } from "./script/script.ts";
import { type FakeProvider, layOutInstall, writeProviderFiles } from "./server/install.ts";
import type { Latency } from "./server/latency.ts";
import { runProgram } from "./server/program.ts";

export { BUILDS, type Build, type BuildFile, type Quirk, resolveBuild } from "./builds/index.ts";
export type { Script, ScriptedTurn, Step } from "./script/script.ts";
export { type FakeProvider, isFakeZCode } from "./server/install.ts";

interface FakeOptions {
  /** The id of one of `BUILDS`, the path of a build file, or such a file's content. */
  build: string | BuildFile;
  script?: Script;
  /** Multiplies ZCode's own waits, such as its 15 s for preferences. A script's waits are not scaled. */
  timeScale?: number;
  /** Makes the fake slow or uneven, as a real ZCode can be. */
  latency?: Latency;
}

export interface InstallOptions extends FakeOptions {
  dir: string;
  /** A folder to serve as HOME. Provider files that suit the build are written under it. */
  home?: string;
  provider?: Partial<FakeProvider>;
}

export interface FakeInstall {
  /** `resources/glm/zcode.cjs` under `dir`. */
  entry: string;
  /** `ZCODE_BIN` and, given a `home`, all that the entry needs to run a turn. */
  env: Record<string, string>;
}

/** Lays out a desktop-like install whose entry knows its build, script, time scale and latency. */
export function installFakeZCode({
  dir,
  home,
  provider,
  script,
  timeScale,
  ...options
}: InstallOptions): FakeInstall {
  const build = resolveBuild(options.build);
  const entry = layOutInstall(resolve(dir), {
    build,
    script: script && parseScript(script),
    timeScale,
    latency: options.latency,
    // The same place from the sources and from a bundle.
    bundle: new URL("../dist/fake-zcode.js", import.meta.url),
  });
  const env = home === undefined ? {} : writeProviderFiles(resolve(home), { build, provider, entry });
  return { entry, env: { ...env, ZCODE_BIN: entry } };
}

export interface StartOptions extends FakeOptions {
  /** ZCode's arguments; by default `app-server`. */
  args?: string[];
  /** The whole environment. With no HOME in it, the fake gets a throw-away one that has a provider. */
  env?: Record<string, string | undefined>;
  cwd?: string;
}

export interface FakeExit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

export interface RunningFake {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** Settles when the fake has ended, leaving no timer behind. */
  exited: Promise<FakeExit>;
  kill(signal?: NodeJS.Signals): void;
}

/** Runs the fake inside this process, behind the streams that a child process would have. */
export function startFakeZCode({
  args = ["app-server"],
  env = {},
  cwd = ".",
  ...options
}: StartOptions): RunningFake {
  const build = resolveBuild(options.build);
  const script = options.script && parseScript(options.script);
  const ownHome = env.HOME || env.USERPROFILE ? undefined : mkdtempSync(join(tmpdir(), "fake-zcode-"));
  const streams = { stdin: new PassThrough(), stdout: new PassThrough(), stderr: new PassThrough() };
  const { exited, kill } = runProgram({
    ...streams,
    build,
    script,
    timeScale: options.timeScale,
    latency: options.latency,
    args,
    env: { ...env, ...(ownHome && writeProviderFiles(ownHome, { build })) },
    cwd: resolve(cwd),
  });
  return {
    ...streams,
    kill: (signal = "SIGTERM") => kill(signal),
    exited: exited.finally(() => {
      streams.stdin.resume();
      streams.stdout.end();
      streams.stderr.end();
      if (ownHome) rmSync(ownHome, { recursive: true, force: true });
    }),
  };
}

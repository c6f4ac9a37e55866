// Plays a plan on our own bridge and the fake inside this process, in virtual time. Nothing here waits
// for the machine, so a run takes milliseconds and goes the same way every time.
// biome-ignore-all lint/style/noRestrictedImports: this is the one stream-level way in, for tests alone
import { syncBuiltinESMExports } from "node:module";
import { PassThrough, Transform } from "node:stream";
import FakeTimers from "@sinonjs/fake-timers";
import fc from "fast-check";
import { serveAcp } from "../../bridge/acp/serve.ts";
import { Engine } from "../../bridge/core/engine.ts";
import { type Build, resolveBuild, startFakeZCode } from "../../fake-zcode/index.ts";
import { writeProviderFiles } from "../../fake-zcode/server/install.ts";
import type { Peer, Stage } from "../drivers/stage.ts";
import { play } from "../runner/play.ts";
import { fakeTarget, PLANTED_KEY } from "../targets/fake.ts";
import type { Json, Launch, Transcript } from "../transcript/transcript.ts";
import { interleavings, plans } from "./interleavings.ts";
import { type Plan, scenarioOf } from "./plan.ts";

export interface Run extends Plan {
  build: string;
  /** How long bytes take to reach ZCode, to come back from it, and to be read by the editor. */
  lagMs?: [toZCode: number, fromZCode: number, toEditor: number];
}

const LONGEST_WAIT_MS = 12_000;
const lag = fc.constantFrom(0, 0, 0, 1, 7, 30);

export function runs(builds: string[]): fc.Arbitrary<Run> {
  return fc
    .tuple(plans(LONGEST_WAIT_MS), fc.constantFrom(...builds), fc.tuple(lag, lag, lag))
    .map(([plan, build, lagMs]) => ({ build, lagMs, ...plan }));
}

const STALL_MS = 120_000;
const PATIENCE_MS = 500_000;
const PROVIDER = {
  id: "fake",
  kind: "anthropic",
  baseUrl: "https://provider.invalid/api/anthropic",
  apiKey: PLANTED_KEY,
  models: ["GLM-5.2", "GLM-5.3"],
};

/** Delays bytes, and keeps their order. */
function wire(ms: number): Transform {
  if (ms === 0) return new PassThrough();
  return new Transform({
    transform(chunk, _, next) {
      setTimeout(() => this.push(chunk), ms);
      next();
    },
    flush: (done) => void setTimeout(done, ms),
  });
}

/** Takes one message at a time, so that the bridge is held back. */
function slowReader(ms: number): Transform {
  if (ms === 0) return new PassThrough();
  return new Transform({
    writableHighWaterMark: 1,
    transform: (chunk, _, next) => void setTimeout(() => next(null, chunk), ms),
  });
}

function startBridge(stage: Stage, run: Run, build: Build, zcodes: Launch[], log: string[]): Peer {
  const [toZCode, fromZCode, toEditor] = run.lagMs ?? [0, 0, 0];
  const env = writeProviderFiles(stage.home, { build, provider: PROVIDER });
  const engine = new Engine({
    launch(redactor) {
      redactor.learn([PLANTED_KEY]);
      const fake = startFakeZCode({ build: build.id, script: run.script, env, cwd: stage.home });
      const launch: Launch = { party: "zcode", args: ["app-server"], stderr: "" };
      const link = zcodes.push(launch);
      const stdin = wire(toZCode);
      stdin.pipe(fake.stdin).on("error", () => {});
      const stdout = fake.stdout.pipe(wire(fromZCode));
      const drained = new Promise((resolve) => stdout.on("end", resolve));
      const exited = fake.exited.then(async (exit) => {
        launch.exit = exit;
        // A child's pipes are read to their end once it has exited.
        stdout.resume();
        await drained;
        return exit;
      });
      return {
        process: { ...fake, stdin, stdout, exited },
        provider: build.quirks.includes("provider-registry") ? undefined : PROVIDER,
        observe(direction, frame: Json) {
          if (direction === "sent") stage.record("bridge", "zcode", frame, link);
          else if (typeof frame === "object") stage.record("zcode", "bridge", frame, link);
        },
      };
    },
    log: (line) => log.push(line),
    stallMs: STALL_MS,
    enhanceTimeoutMs: STALL_MS,
  });
  const input = new PassThrough();
  const output = slowReader(toEditor);
  void serveAcp({ engine, input, output, defaultMode: "build" })
    .then(() => engine.close())
    .then(() => output.end());
  return stage.attach(input, output);
}

/** Fires one timer at a time, each only when all that the last one set going has come to rest. */
async function inVirtualTime<T>(work: () => Promise<T>): Promise<T> {
  const { setImmediate } = globalThis;
  const clock = FakeTimers.install({
    now: 1_800_000_000_000,
    toFake: ["setTimeout", "clearTimeout", "setImmediate", "clearImmediate", "Date", "performance"],
  });
  syncBuiltinESMExports();
  let isDone = false;
  const result = work().finally(() => {
    isDone = true;
  });
  result.catch(() => {});
  while (!isDone) {
    await new Promise((resolve) => setImmediate(resolve));
    clock.next();
  }
  clock.uninstall();
  syncBuiltinESMExports();
  return result;
}

export async function playInProcess(run: Run): Promise<Transcript> {
  const build = resolveBuild(run.build);
  const zcodes: Launch[] = [];
  const log: string[] = [];
  const { drive, ...scenario } = scenarioOf(run);
  const inside = (stage: Stage): Promise<void> =>
    drive(Object.assign(stage, { launch: () => startBridge(stage, run, build, zcodes, log) }));
  const commands = { acp: [], mcp: [], zed: [] };
  const transcript = await inVirtualTime(() =>
    play({ ...scenario, id: interleavings.id, drive: inside }, undefined, commands, PATIENCE_MS),
  );
  const running = zcodes.filter(({ exit }) => !exit).map(() => "zcode app-server");
  return {
    ...transcript,
    methods: fakeTarget(build).methods,
    secrets: [PLANTED_KEY],
    launches: [...transcript.launches.map((bridge) => ({ ...bridge, stderr: log.join("\n") })), ...zcodes],
    leftovers: { ...transcript.leftovers, processes: [...transcript.leftovers.processes, ...running] },
  };
}

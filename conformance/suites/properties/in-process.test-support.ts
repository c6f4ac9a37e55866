// Plays a case on our own bridges and the fake inside this process, in virtual time. No timer waits
// for the machine, so a run takes milliseconds and goes the same way every time.

import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { PassThrough, Transform } from "node:stream";
import FakeTimers from "@sinonjs/fake-timers";
import { serveAcp } from "../../../bridge/acp/serve.ts";
import { Engine } from "../../../bridge/core/engine.ts";
import type { McpSettings } from "../../../bridge/mcp/runner.ts";
import { serveMcp } from "../../../bridge/mcp/server.ts";
import { sessionMarks } from "../../../bridge/project/session-marks.ts";
import { connect } from "../../../bridge/zcode/connect.ts";
import {
  type Build,
  resolveBuild,
  type Script,
  sourceOf,
  startFakeZCode,
  writeProviderFiles,
} from "../../../fake-zcode/index.ts";
import { MAX_RETRIES } from "../../harness/drivers/mcp.ts";
import type { Peer, Stage } from "../../harness/drivers/stage.ts";
import { type Finding, judge } from "../../harness/runner/judge.ts";
import { play } from "../../harness/runner/play.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { fakeTarget, PLANTED_KEY } from "../../harness/targets/fake.ts";
import type { Json, Launch, Transcript } from "../../model/transcript.ts";
import { SUITES } from "../index.ts";

export interface Setting {
  build: string;
  /** How long bytes take to reach ZCode, to come back from it, and to be read by the client. */
  lagMs?: [toZCode: number, fromZCode: number, toClient: number];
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

/** Stands in for the processes of one run. */
class Machine {
  readonly outputs: NodeJS.WritableStream[] = [];
  readonly zcodes: Launch[] = [];
  readonly log: string[] = [];
  readonly build: Build;
  readonly #lagMs: Required<Setting>["lagMs"];
  readonly #script: Script;

  constructor({ build, lagMs = [0, 0, 0] }: Setting, script: Script) {
    this.build = resolveBuild(build);
    this.#lagMs = lagMs;
    this.#script = script;
  }

  startBridge(stage: Stage, command: string[]): Peer {
    const engine = this.#engine(stage);
    const streams = { engine, input: new PassThrough(), output: slowReader(this.#lagMs[2]) };
    const settings = {
      reviewLock: true,
      lockDir: stage.home,
      maxRetries: MAX_RETRIES,
      trustProjectConfig: false,
      tasks: "ask",
      taskDir: `${stage.home}/tasks`,
      allowedCommands: [],
      checkTimeoutMs: 60_000,
    } satisfies McpSettings;
    const keys = { read: () => ({ providers: [] }), removeStored: async () => false };
    const installation = { keys, version: async () => this.build.version, quota: async () => undefined };
    const served =
      command === stage.commands.acp
        ? serveAcp({ ...streams, defaultMode: "build", installation })
        : serveMcp({ ...streams, settings, capabilities: async () => "" });
    void served.then(() => engine.close()).then(() => streams.output.end());
    return stage.attach(streams.input, streams.output);
  }

  #engine(stage: Stage): Engine {
    const { build } = this;
    const env = writeProviderFiles(stage.home, { build, provider: PROVIDER });
    return new Engine({
      launch: (redactor, log) => {
        redactor.learn([PLANTED_KEY]);
        const fake = startFakeZCode({ build: sourceOf(build), script: this.#script, env, cwd: stage.home });
        const launch: Launch = { party: "zcode", args: ["app-server"], stderr: "" };
        const link = this.zcodes.push(launch) - 1;
        const stdin = wire(this.#lagMs[0]);
        stdin.pipe(fake.stdin).on("error", () => {});
        const stdout = fake.stdout.pipe(wire(this.#lagMs[1]));
        this.outputs.push(stdout);
        const drained = new Promise((resolve) => stdout.on("end", resolve));
        const exited = fake.exited.then(async (exit) => {
          launch.exit = exit;
          // A child's pipes are read to their end once it has exited.
          stdout.resume();
          await drained;
          return exit;
        });
        return connect({
          log,
          process: { ...fake, stdin, stdout, exited },
          providers: build.quirks.includes("provider-registry")
            ? []
            : [{ ...PROVIDER, name: PROVIDER.id, models: PROVIDER.models.map((id) => ({ id })) }],
          observe(direction, frame: Json) {
            if (direction === "sent") stage.record("bridge", "zcode", frame, link);
            else if (typeof frame === "object") stage.record("zcode", "bridge", frame, link);
          },
        });
      },
      log: (line) => this.log.push(line),
      marks: sessionMarks(join(stage.home, "marks"), (line) => this.log.push(line)),
      stallMs: STALL_MS,
      enhanceTimeoutMs: STALL_MS,
    });
  }
}

/** Fires one timer at a time, each only when all that the last one set going has come to rest. */
async function inVirtualTime<T>(work: () => Promise<T>): Promise<T> {
  const { setImmediate, MessageChannel } = globalThis;
  // The ACP SDK yields through a channel where there is one, which no fake clock can see.
  Object.assign(globalThis, { MessageChannel: undefined });
  const clock = FakeTimers.install({
    // In the past, so that no file on the real disk looks old.
    now: 1_700_000_000_000,
    toFake: [
      ...(["setTimeout", "setInterval", "setImmediate"] as const),
      ...(["clearTimeout", "clearInterval", "clearImmediate", "Date", "performance"] as const),
    ],
  });
  syncBuiltinESMExports();
  let isDone = false;
  const result = work().finally(() => {
    isDone = true;
  });
  result.catch(() => {});
  while (!isDone) {
    await new Promise((resolve) => setImmediate(resolve));
    const awaitsDisk = process.getActiveResourcesInfo().some((name) => name.startsWith("FSReq"));
    if (!awaitsDisk) clock.next();
  }
  clock.uninstall();
  Object.assign(globalThis, { MessageChannel });
  syncBuiltinESMExports();
  return result;
}

export async function playInProcess(scenario: Scenario, setting: Setting): Promise<Transcript> {
  const machine = new Machine(setting, scenario.script);
  const drive = (stage: Stage): Promise<void> =>
    scenario.drive(
      Object.assign(stage, {
        launch: (command: string[]) => machine.startBridge(stage, command),
        /** Hands the bridge a frame as if that ZCode had sent it. */
        inject: (link: number, frame: object) => machine.outputs[link]?.write(`${JSON.stringify(frame)}\n`),
      }),
    );
  const transcript = await inVirtualTime(() =>
    play({ ...scenario, drive }, undefined, { acp: [], mcp: [], zed: [] }, PATIENCE_MS),
  );
  const { launches, leftovers } = transcript;
  for (const bridge of launches) bridge.stderr = machine.log.join("\n");
  for (const frame of transcript.frames) {
    if (frame.from === "zcode" || frame.to === "zcode") frame.link += launches.length;
  }
  launches.push(...machine.zcodes);
  leftovers.processes.push(...machine.zcodes.filter(({ exit }) => !exit).map(() => "zcode app-server"));
  return { ...transcript, methods: fakeTarget(machine.build).methods, secrets: [PLANTED_KEY] };
}

/** What the checks of the scenario's suite find wrong. */
export async function failuresInProcess(scenario: Scenario, setting: Setting): Promise<Finding[]> {
  const checks = SUITES.flatMap(({ name, checks }) => (scenario.id.startsWith(`${name}.`) ? checks : []));
  return judge(checks, await playInProcess(scenario, setting)).filter(({ failure }) => failure);
}

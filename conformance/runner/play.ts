// Plays one scenario in a throw-away home and returns all that happened.
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { processPeer, streamPeer } from "../drivers/peer.ts";
import { Recorder } from "../drivers/recorder.ts";
import { type Peer, type Stage, Stopped } from "../drivers/stage.ts";
import { commandOf } from "../drivers/tap.ts";
import type { Scenario } from "../scenarios/scenario.ts";
import type { Prepared, Sandbox, Target } from "../targets/target.ts";
import type { Launch, Transcript } from "../transcript/transcript.ts";

export type Commands = Omit<Stage["commands"], "zcode">;

/** Far above any healthy wait, even on a crowded machine. ZCode's first start can take 20 seconds. */
const PATIENCE_MS = 45_000;
const LIVE_PATIENCE_MS = 300_000;
const POLL_MS = 10;

export async function play(
  scenario: Scenario,
  target: Target | undefined,
  commands: Commands,
  patienceMs: number = scenario.live ? LIVE_PATIENCE_MS : PATIENCE_MS,
): Promise<Transcript> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "zob-")));
  try {
    const sandbox = makeSandbox(root, scenario.files ?? {});
    const prepared = await target?.prepare(scenario, sandbox);
    const recorder = new Recorder(join(root, "tap"), prepared?.entry);
    const transcript: Transcript = {
      scenario: scenario.id,
      script: scenario.script,
      workspace: sandbox.workspace,
      methods: target?.methods ?? [],
      replayed: prepared?.env.FAKE_ZCODE_RECORDING !== undefined,
      frames: recorder.frames,
      launches: recorder.launches,
      files: {},
      leftovers: { processes: [], files: [] },
      secrets: [...(prepared?.secrets ?? [])],
      notes: {},
    };
    const peers = new Map<Peer, Launch>();
    const stage = makeStage({ sandbox, prepared, recorder, transcript, peers, commands, patienceMs });
    const stop = (error: Error): void => {
      transcript.stopped ??= { waiting: error instanceof Stopped, reason: error.message };
    };
    try {
      await scenario.drive(stage);
      transcript.leftovers.processes = await outliving(peers, recorder, patienceMs / 3);
      transcript.leftovers.files = readdirSync(sandbox.temp);
    } catch (error) {
      stop(error as Error);
    }
    for (const peer of peers.keys()) peer.kill("SIGKILL");
    await Promise.all([...peers.keys()].map((peer) => peer.exited));
    recorder.close();
    await prepared?.close?.().catch(stop);
    return { ...transcript, files: readFiles(sandbox.workspace) };
  } finally {
    await rm(root, { recursive: true, force: true, maxRetries: 3 });
  }
}

function makeSandbox(root: string, files: Record<string, string>): Sandbox & { temp: string } {
  const folder = (name: string): string => mkdirSync(join(root, name), { recursive: true }) as string;
  const workspace = folder("workspace");
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(workspace, path)), { recursive: true });
    writeFileSync(join(workspace, path), text);
  }
  return { workspace, home: folder("home"), scratch: folder("scratch"), temp: folder("temp") };
}

function readFiles(workspace: string): Record<string, string> {
  return Object.fromEntries(
    readdirSync(workspace, { recursive: true, encoding: "utf8" })
      .filter((path) => !path.startsWith(`.git${sep}`))
      .filter((path) => statSync(join(workspace, path), { throwIfNoEntry: false })?.isFile())
      .sort()
      .map((path) => [path.replaceAll(sep, "/"), readFileSync(join(workspace, path), "utf8")]),
  );
}

/** Ends the bridges' input, and names what has not exited in time. */
async function outliving(peers: Map<Peer, Launch>, recorder: Recorder, graceMs: number): Promise<string[]> {
  const bridges = new Set([...peers].filter(([, { party }]) => party === "bridge").map(([peer]) => peer));
  for (const peer of bridges) {
    peer.end();
    void peer.exited.then(() => bridges.delete(peer));
  }
  const running = (): string[] => [
    ...[...bridges].map(() => "the bridge"),
    ...recorder.runningZCodes().map(({ args }) => ["zcode", ...args.slice(0, 1)].join(" ")),
  ];
  const deadline = performance.now() + graceMs;
  while (running().length > 0 && performance.now() < deadline) await sleep(POLL_MS);
  return running();
}

interface StageParts {
  sandbox: Sandbox & { temp: string };
  prepared?: Prepared;
  recorder: Recorder;
  transcript: Transcript;
  peers: Map<Peer, Launch>;
  commands: Commands;
  patienceMs: number;
}

function makeStage(parts: StageParts): Stage {
  const { sandbox, prepared, recorder, transcript, peers, patienceMs } = parts;
  const { home, workspace, temp } = sandbox;
  const { PATH = "", SystemRoot } = process.env;
  const env = {
    ...{ PATH, HOME: home, USERPROFILE: home, TMPDIR: temp, TMP: temp, TEMP: temp },
    ...(SystemRoot && { SystemRoot }),
    ...prepared?.env,
    ...(recorder.tap && { ZCODE_BIN: recorder.tap.entry }),
  };
  const keep = (launch: Launch, peer: Peer): Peer => {
    peers.set(peer, launch);
    return peer;
  };
  const wait: Stage["wait"] = (what, promise) => {
    let timer: NodeJS.Timeout;
    const expiry = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new Stopped(`no ${what} in ${patienceMs / 1000} s`)), patienceMs);
    });
    return Promise.race([promise, expiry]).finally(() => clearTimeout(timer));
  };
  return {
    home,
    workspace,
    env,
    commands: { ...parts.commands, zcode: prepared ? commandOf(prepared.entry) : [] },
    methods: transcript.methods,
    launch(command, { party = "bridge", cwd = workspace, env: extra } = {}) {
      const args = party === "zcode" ? command.slice(this.commands.zcode.length) : command;
      const launch = { party, args, stderr: "" };
      return keep(launch, processPeer(recorder, launch, command, { cwd, env: { ...env, ...extra } }));
    },
    attach(input, output) {
      const launch: Launch = { party: "bridge", args: [], stderr: "" };
      return keep(launch, streamPeer(recorder, launch, input, output));
    },
    record: (from, to, message, link = 0) => recorder.record(from, to, link, { message }),
    note(name, value) {
      transcript.notes[name] = value;
    },
    plant: (secret) => void transcript.secrets.push(secret),
    wait,
    frame(what, matches) {
      let poll: NodeJS.Timeout;
      let next = 0;
      const found = new Promise<Transcript["frames"][number]>((resolve, reject) => {
        poll = setInterval(() => {
          try {
            recorder.tap?.drain();
            const frame = recorder.frames.slice(next).find(matches);
            next = recorder.frames.length;
            if (frame) resolve(frame);
          } catch (error) {
            reject(error);
          }
        }, POLL_MS);
      });
      return wait(what, found).finally(() => clearInterval(poll));
    },
  };
}

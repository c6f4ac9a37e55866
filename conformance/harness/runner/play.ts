// Plays one scenario in a throw-away home and returns all that happened.
import { mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { isReply } from "../../model/query.ts";
import type { Transcript } from "../../model/transcript.ts";
import { Recorder } from "../drivers/recorder.ts";
import { RecordingStage } from "../drivers/recording-stage.ts";
import { Silence } from "../drivers/silence.ts";
import { type Stage, Stopped } from "../drivers/stage.ts";
import type { Scenario } from "../scenario.ts";
import { serveFake } from "../tap/fake-threads.ts";
import { commandOf } from "../tap/tap.ts";
import type { Target } from "../targets/target.ts";
import { inSandbox, type OpenSandbox } from "./sandbox.ts";

export type Commands = Omit<Stage["commands"], "zcode">;

/** Far above any healthy wait, even on a crowded machine. ZCode's first start can take 20 seconds. */
const PATIENCE_MS = 45_000;
const LIVE_PATIENCE_MS = 300_000;

const STDERR_LINES = 8;
/** Blank, or a frame of a stack that would crowd out the message above it. */
const NOISE = /^\s*$|^\s+at /;

/** No scenario waits for the end of a delay this long. */
const ENDLESS_MS = 60_000;

/** The longest that one turn of the script can keep ZCode silent. */
function scriptedMs({ script }: Scenario): number {
  const pauses = (turn: object): number[] =>
    [...JSON.stringify(turn).matchAll(/(?:"ms|Ms)":(\d+)/g)]
      .map(([, ms]) => Number(ms))
      .filter((ms) => ms < ENDLESS_MS);
  return Math.max(0, ...script.turns.map((turn) => pauses(turn).reduce((sum, ms) => sum + ms, 0)));
}

/** The exit code and the end of the stderr of a bridge that went before it gave any reply. */
function lastWords({ launches, frames }: Recorder): string {
  const failed = launches.find(
    ({ party, quit }, link) =>
      party === "bridge" && quit && !frames.some((frame) => frame.link === link && isReply(frame)),
  );
  if (!failed?.exit) return "";
  const { code, signal } = failed.exit;
  const stderr = failed.stderr
    .trim()
    .split(/\r?\n/)
    .filter((line) => !NOISE.test(line))
    .slice(-STDERR_LINES)
    .join("\n");
  return `, with ${signal ?? `code ${code}`} and ${stderr ? `this on stderr:\n${stderr}` : "nothing on stderr"}`;
}

/** Starts a play, now or later. On a target with a `pace`, the play calls `onIdle` while nothing happens. */
type Scheduler = (start: (onIdle?: () => void) => Promise<Transcript>) => Promise<Transcript>;

/**
 * A play that gave up on a silence is played anew if ZCode turns out to have been only slow.
 * @param timeoutMs How long one wait may last, beyond the script's own pauses.
 */
export async function play(
  scenario: Scenario,
  target: Target | undefined,
  commands: Commands,
  timeoutMs: number = target?.patienceMs ?? (scenario.live ? LIVE_PATIENCE_MS : PATIENCE_MS),
  schedule: Scheduler = (start) => start(),
): Promise<Transcript> {
  const pausesMs = scriptedMs(scenario);
  for (;;) {
    let silence: Silence | undefined;
    const transcript = await schedule((onIdle) => {
      silence = target?.pace && new Silence(target.pace, pausesMs, onIdle);
      return playOnce(scenario, target, commands, timeoutMs + pausesMs, silence);
    });
    if ((await silence?.wasRightToGiveUp) !== false) return transcript;
  }
}

function playOnce(
  scenario: Scenario,
  target: Target | undefined,
  commands: Commands,
  patienceMs: number,
  silence?: Silence,
): Promise<Transcript> {
  const playIn = async (sandbox: OpenSandbox): Promise<Transcript> => {
    const { root, home, workspace, temp } = sandbox;
    const prepared = await target?.prepare(scenario, sandbox);
    const tapFolder = join(root, "tap");
    mkdirSync(tapFolder);
    const served = prepared?.fakeVariables && (await serveFake(tapFolder, prepared.fakeVariables));
    const recorder = new Recorder(
      tapFolder,
      prepared && { entry: prepared.entry, fakeSocket: served?.socket, faults: prepared.faults },
    );
    const { PATH = "", SystemRoot, ComSpec = "", PATHEXT = "" } = process.env;
    // Only a tap can reach the fake's thread.
    const entry = served ? recorder.tap?.entry : prepared?.entry;
    const setting = {
      home,
      workspace,
      env: {
        ...{ PATH, HOME: home, USERPROFILE: home, TMPDIR: temp, TMP: temp, TEMP: temp },
        ...(SystemRoot && { SystemRoot, ComSpec, PATHEXT }),
        // Checks read English, whatever the language of this machine or of its App.
        ZCODE_BRIDGE_LANGUAGE: "en",
        ...prepared?.env,
        ...(recorder.tap && { ZCODE_BIN: recorder.tap.entry }),
      },
      commands: { ...commands, zcode: entry ? commandOf(entry) : [] },
      methods: target?.methods ?? [],
    };
    const stage = new RecordingStage(recorder, patienceMs, setting, silence);
    if (prepared?.model) stage.model = prepared.model;
    stage.unplayable = prepared?.unplayable ?? [];
    sandbox.endProcesses = () => stage.clear();

    let leftovers: Transcript["leftovers"] = { processes: [], files: [] };
    let stopped: Transcript["stopped"];
    const stop = (error: Error): void => {
      const { silentSince } = error as Stopped;
      stopped ??= {
        waiting: error instanceof Stopped,
        reason: error.message,
        ...(silentSince && { silentSince }),
      };
    };
    try {
      await scenario.drive(stage);
      leftovers = { processes: await stage.leave(), files: readdirSync(temp) };
    } catch (error) {
      stop(error as Error);
    }
    await stage.clear();
    if (stopped?.waiting) stopped.reason += lastWords(recorder);
    silence?.end(recorder);
    await served?.stop().catch(stop);
    await prepared?.close?.().catch(stop);
    return {
      scenario: scenario.id,
      script: scenario.script,
      workspace,
      methods: stage.methods,
      replayed: prepared?.env.FAKE_ZCODE_PLAYBACK !== undefined,
      frames: recorder.frames.slice(0, stage.framesToJudge),
      launches: recorder.launches,
      files: readFiles(workspace),
      leftovers,
      secrets: [...(prepared?.secrets ?? []), ...stage.secrets, ...(commands.setting?.secrets ?? [])],
      notes: stage.notes,
      ...(stage.leftOut && { leftOut: stage.leftOut }),
      ...(stopped && { stopped }),
    };
  };
  return inSandbox(scenario.files ?? {}, playIn);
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

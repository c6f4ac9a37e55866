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
import { Recorder } from "../drivers/recorder.ts";
import { RecordingStage } from "../drivers/recording-stage.ts";
import { type Stage, Stopped } from "../drivers/stage.ts";
import { commandOf } from "../drivers/tap.ts";
import type { Scenario } from "../scenarios/scenario.ts";
import type { Sandbox, Target } from "../targets/target.ts";
import type { Transcript } from "../transcript/transcript.ts";

export type Commands = Omit<Stage["commands"], "zcode">;

/** Far above any healthy wait, even on a crowded machine. ZCode's first start can take 20 seconds. */
const PATIENCE_MS = 45_000;
const LIVE_PATIENCE_MS = 300_000;

export async function play(
  scenario: Scenario,
  target: Target | undefined,
  commands: Commands,
  patienceMs: number = scenario.live ? LIVE_PATIENCE_MS : (target?.patienceMs ?? PATIENCE_MS),
): Promise<Transcript> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "zob-")));
  try {
    const sandbox = makeSandbox(root, scenario.files ?? {});
    const { home, workspace, temp } = sandbox;
    const prepared = await target?.prepare(scenario, sandbox);
    const recorder = new Recorder(join(root, "tap"), prepared?.entry);
    const { PATH = "", SystemRoot } = process.env;
    const stage = new RecordingStage(recorder, patienceMs, {
      home,
      workspace,
      env: {
        ...{ PATH, HOME: home, USERPROFILE: home, TMPDIR: temp, TMP: temp, TEMP: temp },
        ...(SystemRoot && { SystemRoot }),
        ...prepared?.env,
        ...(recorder.tap && { ZCODE_BIN: recorder.tap.entry }),
      },
      commands: { ...commands, zcode: prepared ? commandOf(prepared.entry) : [] },
      methods: target?.methods ?? [],
    });

    let leftovers: Transcript["leftovers"] = { processes: [], files: [] };
    let stopped: Transcript["stopped"];
    const stop = (error: Error): void => {
      stopped ??= { waiting: error instanceof Stopped, reason: error.message };
    };
    try {
      await scenario.drive(stage);
      leftovers = { processes: await stage.leave(), files: readdirSync(temp) };
    } catch (error) {
      stop(error as Error);
    }
    await stage.clear();
    await prepared?.close?.().catch(stop);
    return {
      scenario: scenario.id,
      script: scenario.script,
      workspace,
      methods: stage.methods,
      replayed: prepared?.env.FAKE_ZCODE_RECORDING !== undefined,
      frames: recorder.frames,
      launches: recorder.launches,
      files: readFiles(workspace),
      leftovers,
      secrets: [...(prepared?.secrets ?? []), ...stage.secrets],
      notes: stage.notes,
      ...(stopped && { stopped }),
    };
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

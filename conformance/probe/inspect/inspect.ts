// All that can be learned from one log: its build, how the fake differs, its client's conduct, how the bridges fare.

import { availableParallelism } from "node:os";
import { basename } from "node:path";
import pLimit from "p-limit";
import {
  BUILDS,
  type Build,
  closest,
  nearestBuilds,
  type Turn,
  versionIn,
} from "../../../fake-zcode/index.ts";
import type { Finding } from "../../harness/runner/judge.ts";
import type { Commands } from "../../harness/runner/play.ts";
import { BRIDGES, isPlayable, playThrough } from "./bridges.ts";
import { breaksOn, conductOf, type Violation } from "./conduct.ts";
import type { Log } from "./log.ts";
import { type Rerun, rerun } from "./rerun.ts";
import { type Agreement, compareShapes, shapesOf } from "./shapes.ts";

type Trial = Rerun & { agreement: Agreement };

export interface Inspection {
  log: Log;
  /** The builds that fit best. The first is the nearest. */
  nearest: Build[];
  /** With the build that was asked for, or else the nearest. */
  compared: Trial;
  /** Both are absent if the log does not hold the client's side. */
  violations?: Violation[];
  breaks?: Map<Build, string[]>;
  /** `findings` is absent if the bridges cannot follow the turn. */
  turns: { turn: Turn; findings?: Finding[] }[];
}

const limit = pLimit(availableParallelism() * 2);

/** The best share of shapes decides. Then a version in the file's name, the fewest extra fields, and the later build. */
function bestOf(trials: Trial[], log: Log): Trial[] {
  const hinted = nearestBuilds({ version: versionIn(basename(log.name)) });
  return closest(
    trials,
    ({ agreement }) => -agreement.matched / (agreement.total || 1),
    ({ build }) => Number(!hinted.includes(build)),
    ({ agreement }) => agreement.surplus.length,
  ).reverse();
}

export async function inspectLog(
  log: Log,
  against: Build | undefined,
  commands: Commands,
): Promise<Inspection> {
  const shapes = shapesOf(log.processes, log.tracks);
  const violations = conductOf(log);
  const candidates = nearestBuilds({ build: log.header.build, version: log.version });
  const builds = new Set([
    ...BUILDS.filter((build) => violations || candidates.includes(build)),
    ...(against ? [against] : []),
  ]);
  const trials: Trial[] = [];
  for (const build of builds) {
    const run = await rerun(log, build);
    trials.push({ ...run, agreement: compareShapes(shapes, run.shapes) });
  }
  const best = bestOf(
    trials.filter(({ build }) => candidates.includes(build)),
    log,
  );
  const nearest = best[0] as Trial;
  const turns = await Promise.all(
    log.tracks.turns.map(async (turn) => {
      if (!isPlayable(turn)) return { turn };
      const subject = { log, turn, build: nearest.build };
      return {
        turn,
        findings: (await limit.map(BRIDGES, (bridge) => playThrough(bridge, subject, commands))).flat(),
      };
    }),
  );
  return {
    log,
    nearest: best.map(({ build }) => build),
    compared: trials.find(({ build }) => build === against) ?? nearest,
    violations,
    breaks: violations && new Map(trials.map((trial) => [trial.build, breaksOn(log, nearest, trial)])),
    turns,
  };
}

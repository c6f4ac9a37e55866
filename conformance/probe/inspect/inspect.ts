// All that can be learned from one log: its build, how the fake differs, its client's conduct, how the bridges fare.

import { basename } from "node:path";
import {
  BUILDS,
  type Build,
  closest,
  nearestBuilds,
  type Turn,
  versionIn,
} from "../../../fake-zcode/index.ts";
import type { Finding } from "../../harness/runner/judge.ts";
import { type RunOptions, runSuite } from "../../harness/runner/run.ts";
import type { Target } from "../../harness/targets/target.ts";
import type { Result } from "../../model/matrix.ts";
import { breaksOn, conductOf, type Violation } from "./conduct.ts";
import { excerptOf } from "./excerpt.ts";
import type { Log } from "./log.ts";
import { BRIDGES, isPlayable, logSuite, logTarget, scenarioId } from "./log-target.ts";
import { type Rerun, rerun } from "./rerun.ts";
import { type Agreement, compareShapes, shapesOf } from "./shapes.ts";

type Trial = Rerun & { agreement: Agreement };

export interface Inspection {
  log: Log;
  /** The log's column of the matrix, and the results of the bridges' checks in it. */
  target: Target;
  results: Result[];
  /** The builds that fit best. The first is the nearest. */
  nearest: Build[];
  /** With the build that was asked for, or else the nearest. */
  compared: Trial;
  /** Both are absent if the log does not hold the client's side. */
  violations?: Violation[];
  breaks?: Map<Build, string[]>;
  /** `findings` is absent if the bridges cannot follow the turn. */
  turns: { turn: Turn; isPlayedWhole: boolean; findings?: Finding[] }[];
}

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

/** @param programs The folder of the bundled bridges. */
export async function inspectLog(
  log: Log,
  against: Build | undefined,
  programs: string,
): Promise<Inspection> {
  const shapes = shapesOf(log.processes, log.tracks);
  const violations = conductOf(log);
  const played: Log = { ...log, tracks: { ...log.tracks, turns: log.tracks.turns.map(excerptOf) } };
  const candidates = nearestBuilds({ build: log.header.build, version: log.version });
  const builds = new Set([
    ...BUILDS.filter((build) => violations || candidates.includes(build)),
    ...(against ? [against] : []),
  ]);
  const trials: Trial[] = [];
  for (const build of builds) {
    const run = await rerun(played, build);
    trials.push({ ...run, agreement: compareShapes(shapes, run.shapes) });
  }
  const best = bestOf(
    trials.filter(({ build }) => candidates.includes(build)),
    log,
  );
  const nearest = best[0] as Trial;
  const target = logTarget(played, nearest.build);
  const findings = new Map<string, Finding[]>();
  const options: RunOptions = { programs, seed: 1, onFindings: (found, id) => findings.set(id, found) };
  const results: Result[] = [];
  for (const bridge of BRIDGES) results.push(...(await runSuite(logSuite(played, bridge), target, options)));
  const turns = log.tracks.turns.map((turn, index) => ({
    turn,
    isPlayedWhole: turn === played.tracks.turns[index],
    findings: isPlayable(turn)
      ? BRIDGES.flatMap((bridge) => findings.get(scenarioId(bridge, turn)) ?? [])
      : undefined,
  }));
  return {
    log,
    target,
    results,
    nearest: best.map(({ build }) => build),
    compared: trials.find(({ build }) => build === against) ?? nearest,
    violations,
    breaks: violations && new Map(trials.map((trial) => [trial.build, breaksOn(log, nearest, trial)])),
    turns,
  };
}

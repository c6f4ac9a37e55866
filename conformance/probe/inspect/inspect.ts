// All that can be learned from one log: its build, how the fake differs, its client's conduct, how the bridges fare.
import { availableParallelism } from "node:os";
import { basename } from "node:path";
import pLimit from "p-limit";
import { isEarlier } from "../../../fake-zcode/builds/index.ts";
import { BUILDS, type Build } from "../../../fake-zcode/index.ts";
import type { Turn } from "../../../fake-zcode/playback/tracks.ts";
import type { Finding } from "../../harness/runner/judge.ts";
import type { Commands } from "../../harness/runner/play.ts";
import { BRIDGES, isPlayable, playThrough } from "./bridges.ts";
import { breaksOn, conductOf, type Lapse } from "./conduct.ts";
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
  lapses?: Lapse[];
  breaks?: Map<Build, string[]>;
  /** `findings` is absent if the bridges cannot follow the turn. */
  turns: { turn: Turn; findings?: Finding[] }[];
}

const limit = pLimit(availableParallelism() * 2);

/** The builds that a log may be of: the one that it names, those of its version, or all. */
function candidates({ header, version }: Log): readonly Build[] {
  const named = BUILDS.filter(({ id }) => id === header.build);
  if (named.length > 0) return named;
  const known = version && BUILDS.findLast((build) => !isEarlier(version, build.version))?.version;
  return known ? BUILDS.filter((build) => build.version === known) : BUILDS;
}

/** The best share decides. Then a version in the file's name, the fewest extra fields, and the later build. */
function bestOf(trials: Trial[], log: Log): Trial[] {
  const hint = /\d+\.\d+\.\d+/.exec(basename(log.name))?.[0];
  const hinted = hint && BUILDS.findLast((build) => !isEarlier(hint, build.version))?.version;
  const share = ({ agreement }: Trial): number => agreement.matched / (agreement.total || 1);
  const rank = (a: Trial, b: Trial): number =>
    share(b) - share(a) ||
    Number(b.build.version === hinted) - Number(a.build.version === hinted) ||
    a.agreement.surplus.length - b.agreement.surplus.length;
  const ranked = trials
    .filter(({ build }) => candidates(log).includes(build))
    .reverse()
    .sort(rank);
  return ranked.filter((trial) => rank(trial, ranked[0] ?? trial) === 0);
}

export async function inspectLog(
  log: Log,
  against: Build | undefined,
  commands: Commands,
): Promise<Inspection> {
  const shapes = shapesOf(log.processes);
  const lapses = conductOf(log);
  const builds = new Set([...(lapses ? BUILDS : candidates(log)), ...(against ? [against] : [])]);
  const trials = await Promise.all(
    [...builds].map(async (build): Promise<Trial> => {
      const run = await rerun(log, build);
      return { ...run, processes: [], agreement: compareShapes(shapes, shapesOf(run.processes)) };
    }),
  );
  const best = bestOf(trials, log);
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
    lapses,
    breaks: lapses && new Map(trials.map((trial) => [trial.build, breaksOn(log, nearest, trial)])),
    turns,
  };
}

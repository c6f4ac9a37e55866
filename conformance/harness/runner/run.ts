// Runs one suite on one target. The results do not depend on which other suites and targets this process
// runs, so any split into shards merges into the same matrix.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import fc from "fast-check";
import { parseArgsStringToArgv } from "string-argv";
import { appliesTo, type Check } from "../../model/check.ts";
import { ANY_BUILD, type Result } from "../../model/matrix.ts";
import type { Transcript } from "../../model/transcript.ts";
import { findProgram } from "../drivers/programs.ts";
import type { BridgeSetting } from "../drivers/stage.ts";
import { jobsOf, type Property, type Scenario, type Suite } from "../scenario.ts";
import type { Target } from "../targets/target.ts";
import { withSlot } from "./concurrency.ts";
import { type JudgedPlay, playAndJudge } from "./flaky.ts";
import { type Finding, fold, transferable } from "./judge.ts";
import { type Commands, play } from "./play.ts";

/** Lets several targets use one play of each scenario that does not depend on the build. */
export interface SharedPlays {
  /** The scenarios are played on the last of these. */
  targets: Target[];
  /** By scenario id. It starts empty. */
  findings: Map<string, Promise<Finding[]>>;
}

export interface RunOptions {
  /** The folder of the bundled programs. */
  programs: string;
  acpCommand?: string;
  mcpCommand?: string;
  bridge?: BridgeSetting;
  /** How long one wait may last, beyond the script's own pauses. */
  timeoutMs?: number;
  only?: (check: string) => boolean;
  seed: number;
  /** Generated runs of each property on this target. */
  runs?: number;
  shared?: SharedPlays;
  onTranscript?: (transcript: Transcript, target: string) => void;
  onFindings?: (findings: Finding[], scenario: string) => void;
  onProgress?: (done: number, total: number) => void;
}

const MAX_SHRINK_RUNS = 100;

/** Bridges start in a throw-away folder, so what names a file here is made absolute. */
function parseCommand(option: string, line: string, searchPath?: string, cwd = "."): string[] {
  const [name = "", ...args] = parseArgsStringToArgv(line).map((word) =>
    /[./\\]/.test(word) && existsSync(resolve(cwd, word)) ? resolve(cwd, word) : word,
  );
  const program = findProgram(/[/\\]/.test(name) ? resolve(cwd, name) : name, searchPath);
  if (!program)
    throw new Error(`${option}: cannot find the program "${name}". Give its path, or put it on PATH.`);
  return [program, ...args];
}

export function bridgeCommands(
  options: Pick<RunOptions, "programs" | "acpCommand" | "mcpCommand" | "bridge">,
): Commands {
  const { programs, acpCommand, mcpCommand, bridge } = options;
  const bundled = (name: string): string[] => [process.execPath, resolve(programs, `${name}.js`)];
  return {
    acp:
      acpCommand === undefined
        ? bundled("zcode-acp-bridge")
        : parseCommand("--acp-command", acpCommand, bridge?.env.PATH, bridge?.cwd),
    mcp:
      mcpCommand === undefined
        ? bundled("zcode-mcp-server")
        : parseCommand("--mcp-command", mcpCommand, bridge?.env.PATH),
    zed: bundled("zcode-zed-gateway"),
  };
}

async function runProperty(
  { id, cases }: Property,
  parameters: { seed: number; numRuns: number },
  playOne: (scenario: Scenario) => Promise<JudgedPlay>,
): Promise<Finding[]> {
  const seen = new Map<string, Finding>();
  let smallest: Finding[] = [];
  let shrinkRuns = 0;
  const property = fc.asyncProperty(cases, async (generated) => {
    if (smallest.length > 0 && shrinkRuns++ >= MAX_SHRINK_RUNS) return true;
    const { transcript, findings } = await playOne({ id, ...generated });
    const failed = findings.filter((finding) => finding.failure);
    for (const finding of findings)
      seen.set(`${finding.check} ${finding.status} ${Boolean(finding.flaky)}`, finding);
    if (failed.length === 0) return true;
    const shown = { script: JSON.stringify(generated.script), plan: JSON.stringify(generated.plan) };
    for (const { failure } of failed) if (failure) Object.assign(failure, shown);
    smallest = failed;
    // Each step of shrinking a hang would cost a whole wait.
    if (transcript.stopped) shrinkRuns = MAX_SHRINK_RUNS;
    return false;
  });
  const { failed, errorInstance } = await fc.check(property, parameters);
  if (failed && smallest.length === 0) throw errorInstance;
  return [...smallest, ...seen.values()];
}

export async function runSuite(
  suite: Suite,
  target: Target | undefined,
  options: RunOptions,
): Promise<Result[]> {
  const checks = suite.checks.filter(({ id }) => options.only?.(id) ?? true);
  const targetId = target?.id ?? ANY_BUILD;
  // What is meant for another's bridge is kept from our gateway.
  const isForSuite = suite.perBuild || !(options.acpCommand || options.mcpCommand);
  const commands = { ...bridgeCommands(options), setting: isForSuite ? options.bridge : undefined };
  const isForeign =
    (suite.name === "acp" && options.acpCommand) || (suite.name === "mcp" && options.mcpCommand);

  const playOn = async (
    on: Target | undefined,
    scenario: Scenario,
    isRepeat: boolean,
  ): Promise<Transcript> => {
    // A recording expects the requests of our own bridge.
    const replay = options.acpCommand ? undefined : on?.replaying?.(scenario.id, options.programs);
    // Another's bridge may pause for any time, so only our own are held to ZCode's pace.
    const played = replay ?? (on && isForeign ? { ...on, pace: undefined } : on);
    // A scenario that is idle gives up its slot, so that the waits on a broken build run side by side.
    const transcript =
      (isRepeat ? undefined : on?.played?.[scenario.id]) ??
      (await play(scenario, played, commands, options.timeoutMs, withSlot));
    if (!isRepeat) options.onTranscript?.(transcript, on?.id ?? ANY_BUILD);
    return transcript;
  };

  const judgedPlay = (on: Target | undefined, scenario: Scenario): Promise<JudgedPlay> =>
    playAndJudge(checks, (isRepeat) => playOn(on, scenario, isRepeat), on?.mayBeFlaky);

  const judgeOn = async (on: Target | undefined, job: Scenario | Property): Promise<Finding[]> => {
    if ("drive" in job) {
      const { findings: found } = await judgedPlay(on, job);
      options.onFindings?.(found, job.id);
      return found;
    }
    // Each target and property gets cases of its own from the one seed.
    const name = `${options.seed} ${on?.id ?? ANY_BUILD} ${job.id}`;
    const seed = createHash("sha256").update(name).digest().readInt32BE();
    return runProperty(job, { seed, numRuns: options.runs ?? job.runs }, (one) => judgedPlay(on, one));
  };

  const run = async (job: Scenario | Property): Promise<Finding[]> => {
    const reason = target?.skips(job);
    if (reason) {
      return checks
        .filter(({ scenarios }) => scenarios?.includes(job.id))
        .map(({ id }) => ({ check: id, status: "skipped", reason }));
    }
    const { shared } = options;
    // Another's bridge may do anything differently on each build.
    if (!job.buildIndependent || isForeign || !shared?.targets.some(({ id }) => id === targetId))
      return judgeOn(target, job);
    const on = shared.targets.at(-1);
    const findings = shared.findings.get(job.id) ?? judgeOn(on, job);
    shared.findings.set(job.id, findings);
    if (on?.id === targetId) return findings;
    return transferable(checks, await findings).map((finding) => ({ ...finding, playedOn: on?.id }));
  };

  const jobs = jobsOf(suite).filter(({ id }) => checks.some((check) => appliesTo(check, id)));
  let done = 0;
  options.onProgress?.(done, jobs.length);
  const running = jobs.map((job) => run(job).finally(() => options.onProgress?.(++done, jobs.length)));
  const findings = (await Promise.all(running)).flat();
  // A check's subject may be in a scenario that was left out, and then its absence is no error.
  const isWhole = ({ scenarios = [] }: Check): boolean =>
    scenarios.every((id) => jobs.some((job) => job.id === id));
  return checks.map((check) =>
    fold(isWhole(check) ? check : { ...check, scenarios: undefined }, targetId, findings),
  );
}

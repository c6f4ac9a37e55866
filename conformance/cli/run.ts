import { createHash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { BUILDS } from "../../fake-zcode/index.ts";
import manifest from "../../package.json" with { type: "json" };
import { dropWaitingWork, withSlot } from "../harness/runner/concurrency.ts";
import { bridgeCommands, type RunOptions, runSuite } from "../harness/runner/run.ts";
import type { Suite } from "../harness/scenario.ts";
import type { Target } from "../harness/targets/target.ts";
import { bridgeSetting, publicVariable } from "../kit/bridge-setting.ts";
import { readExpected, withKnown } from "../kit/expected.ts";
import { load } from "../kit/load.ts";
import { transcriptWriter } from "../kit/transcripts.ts";
import { type Matrix, matrixSchema, type Result } from "../model/matrix.ts";
import { withFingerprint } from "../probe/fingerprint.ts";
import { inMatrixOrder } from "../report/shards.ts";
import { editionOf } from "../suites/edition.ts";
import { SUITES } from "../suites/index.ts";
import { OUTPUT_OPTIONS, parseShard, SELECTION_OPTIONS, wholeNumber } from "./options.ts";
import { showProgress } from "./progress.ts";
import { preparePublisher } from "./publish.ts";
import { repeatCommand } from "./repeat.ts";
import { selectSuites } from "./selection.ts";
import { resolveTargets } from "./targets.ts";

const MAX_RUNS = 1_000_000;
const MAX_TIMEOUT_SECONDS = 3600;

const OPTIONS = {
  ...SELECTION_OPTIONS,
  ...OUTPUT_OPTIONS,
  against: { type: "string", multiple: true },
  "acp-command": { type: "string" },
  "mcp-command": { type: "string" },
  env: { type: "string", multiple: true },
  cwd: { type: "string" },
  timeout: { type: "string" },
  transcripts: { type: "string" },
  seed: { type: "string", default: "1" },
  runs: { type: "string" },
  shard: { type: "string" },
  live: { type: "boolean" },
} as const;

/** The unit of sharding. Each result belongs to exactly one. */
interface Job {
  suite: Suite;
  target?: Target;
}

/**
 * The part of a run over which each suite's jobs start, if not the whole. The acp suite waits most, so the
 * others fill its waits and outlast it. The zcode suite hardly waits, and goes last.
 */
const SPANS: Record<string, [from: number, to: number]> = { acp: [0, 0.85], zcode: [1, 1] };

export async function run(args: string[]): Promise<boolean> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const { live, profile, scenario, timeout } = values;
  const against = values.against?.join(",") ?? (live ? "real" : "all");
  const loaded = await load(values.load);
  const suites = selectSuites(values, loaded);
  const shard = values.shard === undefined ? undefined : parseShard(values.shard);
  const known = values.expected === undefined ? [] : readExpected(values.expected).expected;
  const writeTranscript = values.transcripts === undefined ? undefined : transcriptWriter(values.transcripts);
  const hangs = new Set<string>();
  const options: RunOptions = {
    programs: fileURLToPath(new URL(".", import.meta.url)),
    acpCommand: values["acp-command"],
    mcpCommand: values["mcp-command"],
    bridge: bridgeSetting(values),
    timeoutMs:
      timeout === undefined ? undefined : 1000 * wholeNumber("--timeout", timeout, 1, MAX_TIMEOUT_SECONDS),
    onTranscript(transcript, target) {
      const { notes, leftovers, scenario } = transcript;
      if (notes.waitRanOut || leftovers.processes.length > 0) hangs.add(`${target} ${scenario}`);
      writeTranscript?.(transcript, target);
    },
    seed: wholeNumber("--seed", values.seed, 0, 2 ** 32 - 1),
    runs: values.runs === undefined ? undefined : wholeNumber("--runs", values.runs, 1, MAX_RUNS),
  };
  // Refuses a command that cannot be found, before anything starts.
  bridgeCommands(options);
  if (values.cwd && !options.acpCommand)
    throw new Error("--cwd needs --acp-command. An MCP server starts in the workspace that it reviews.");
  if (scenario && values.baseline)
    throw new Error(
      "A run with --scenario has incomplete results, so it cannot be compared. Leave out --baseline, or use --only.",
    );
  if (live && against !== "real") throw new Error("--live needs the installed ZCode. Use --against real.");
  if (live) console.error("--live sends prompts to your own model provider, and so spends quota.");

  const needsTargets = values.against !== undefined || suites.some(({ perBuild }) => perBuild);
  const targets = needsTargets
    ? await resolveTargets(against, { live, timeoutMs: options.timeoutMs, isBrief: Boolean(scenario) })
    : [];
  const publish = preparePublisher(
    values,
    targets,
    loaded.checks.map(({ id }) => id),
  );
  const jobs = suites
    .flatMap((suite): Job[] => (suite.perBuild ? targets.map((target) => ({ suite, target })) : [{ suite }]))
    .filter((_, place) => !shard || place % shard.count === shard.index - 1);

  const { seed, runs, acpCommand: acp, mcpCommand: mcp } = options;
  const setting = [
    runs,
    live,
    acp,
    mcp,
    profile,
    scenario,
    timeout,
    values.cwd,
    values.env?.map(publicVariable),
    values.name,
    loaded.contents,
    known,
  ];
  const plan = createHash("sha256").update(JSON.stringify([manifest.version, ...setting]));
  // Each build's folder of transcripts must have every scenario.
  const shared = writeTranscript ? undefined : { targets: builtInAmong(targets), findings: new Map() };
  const unprobed = scenario ? [] : builtInAmong(targets);
  const probed = new Map(
    targets.map((target) => [
      target,
      unprobed.includes(target) ? withSlot(() => withFingerprint(target)) : target,
    ]),
  );
  const [columns, found] = await Promise.all([
    Promise.all(probed.values()),
    runJobs(jobs, probed, { ...options, shared }),
  ]).finally(dropWaitingWork);
  // Parsing leaves only the data of the targets and checks.
  const matrix: Matrix = matrixSchema.parse({
    formatVersion: 1,
    seed,
    edition: editionOf(SUITES),
    bridges: acp || mcp ? { acp, mcp } : undefined,
    profile,
    scenarios: scenario,
    shard: shard && { ...shard, plan: plan.digest("hex").slice(0, 16) },
    targets: suites.some(({ perBuild }) => perBuild) ? columns : [],
    checks: suites.flatMap(({ checks }) => checks),
    results: [],
  });
  // A list may put a new scenario first in a failure, and that is the one to repeat.
  const { results } = withKnown({ ...matrix, results: found }, known);
  for (const result of results) {
    const playedOn = result.playedOn ?? result.target;
    const target = targets.find(({ id }) => id === playedOn);
    const isHang = hangs.has(`${playedOn} ${result.failure?.scenario}`);
    for (const failure of [result.failure, result.flaky])
      if (failure) failure.command = repeatCommand({ ...result, failure }, target, values, isHang);
  }
  return publish({ ...matrix, results: inMatrixOrder(results, matrix) });
}

/** The oldest first. */
function builtInAmong(targets: Target[]): Target[] {
  return BUILDS.flatMap((build) => targets.filter((target) => target.build === build));
}

async function runJobs(
  jobs: Job[],
  probed: Map<Target, Target | Promise<Target>>,
  options: RunOptions,
): Promise<Result[]> {
  const progress = showProgress(jobs.length, process.stderr);
  const runJob = async ({ suite, target }: Job): Promise<Result[]> => {
    // A property asks for its slot a moment after a scenario does, and must not fall behind every later job.
    await setImmediate();
    const name = target ? `${suite.name} on ${target.id}` : suite.name;
    const onProgress = (done: number, total: number): void => progress.advance(name, done, total);
    // The probes have played two of this suite's scenarios.
    const ready = target && suite.name === "zcode" ? await probed.get(target) : target;
    const results = await runSuite(suite, ready, { ...options, onProgress });
    progress.finish(name, results);
    return results;
  };
  const startOf = (job: Job): number => {
    const siblings = jobs.filter(({ suite }) => suite === job.suite);
    const [from, to] = SPANS[job.suite.name] ?? [0, 1];
    return from + ((to - from) * siblings.indexOf(job)) / siblings.length;
  };
  const ordered = [...jobs].sort((one, other) => startOf(one) - startOf(other));
  return (await Promise.all(ordered.map(runJob)).finally(progress.end)).flat();
}

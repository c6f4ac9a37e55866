// What a ZCode does, as opposed to what its version says. Every probe runs in a sandbox.
import { BUILDS, isObject, nearestBuilds } from "../../fake-zcode/index.ts";
import { AppServer, runZCode } from "../harness/drivers/zcode.ts";
import { play } from "../harness/runner/play.ts";
import type { Scenario } from "../harness/scenario.ts";
import type { Target } from "../harness/targets/target.ts";
import { type Body, bodiesIn, type Holder, pathsIn } from "../model/fields.ts";
import type { Fingerprint } from "../model/matrix.ts";
import { exchanges } from "../model/query.ts";
import type { Transcript } from "../model/transcript.ts";
import { groupBy } from "../report/results.ts";
import { sessions, useSessions } from "../suites/zcode/common/sessions.ts";
import { PROMPT, turns } from "../suites/zcode/common/turns.ts";
import { carriedOn, errorCode, METHOD_NOT_FOUND, probes, turnOf } from "../suites/zcode/common/views.ts";
import { runOf } from "../suites/zcode/headless.ts";
import { NO_PROMPT_LOCK, STOP_IGNORED } from "../suites/zcode/turns.ts";
import { probeParams } from "./params.ts";

export const PROVIDER_REGISTRY = "providers come from the provider registry";

const KNOWN_FLAGS = BUILDS.flatMap(({ flags, helpOnlyFlags }) => [...flags, ...helpOnlyFlags]);
const NO_SUCH_FLAG = "--no-such-flag";

export type ProbedTarget = Target & Required<Pick<Target, "fingerprint" | "played">>;

/** Plays a scenario in which the harness itself is ZCode's client. */
export function playDirectly(scenario: Scenario, target: Target): Promise<Transcript> {
  return play(scenario, target, { acp: [], mcp: [], zed: [] });
}

export function sorted(names: Iterable<string>): string[] {
  return [...new Set(names)].sort();
}

/** Many methods answer with a snapshot, whose deeper fields are listed once, under `session/read`. */
function fieldsOf(transcripts: Transcript[], holder: Holder): Record<string, string[]> {
  const bodies = transcripts.flatMap(bodiesIn).filter((body) => body.holder === holder);
  const paths = ({ subject, value }: Body): string[] =>
    pathsIn(
      value,
      holder === "results" && subject !== "session/read" && holdsSnapshot(value) ? 1 : undefined,
    );
  const bySubject = groupBy(bodies, ({ subject }) => subject);
  return Object.fromEntries(
    sorted(bySubject.keys()).map((subject) => [
      subject,
      sorted(bySubject.get(subject)?.flatMap(paths) ?? []),
    ]),
  );
}

/** By subject, the outermost fields that each of its frames had. */
function constantFields(transcripts: Transcript[]): Record<string, string[]> {
  const bySubject = groupBy(transcripts.flatMap(bodiesIn), ({ subject }) => subject);
  const common = (bodies: Body[] = []): string[] =>
    bodies.map(({ value }) => pathsIn(value, 1)).reduce((all, own) => all.filter((key) => own.includes(key)));
  return Object.fromEntries(
    sorted(bySubject.keys()).map((subject) => [subject, sorted(common(bySubject.get(subject)))]),
  );
}

const holdsSnapshot = (result: unknown): boolean =>
  isObject(result) && Boolean(result.protocol ?? result.snapshot);

function traitsOf(transcript: Transcript, hasRegistry: boolean): string[] {
  const stop = turnOf(transcript, PROMPT.stop);
  const traits = {
    [STOP_IGNORED]: stop?.last("session/stop")?.reply?.message.result && carriedOn(stop),
    [NO_PROMPT_LOCK]: turnOf(transcript, PROMPT.lock)?.last("session/send")?.reply?.message.result,
    [PROVIDER_REGISTRY]: hasRegistry,
  };
  return sorted(Object.entries(traits).flatMap(([trait, isTrue]) => (isTrue ? trait : [])));
}

/** The params are probed in the process that this scenario starts anyway. */
const probingSessions: Scenario = {
  ...sessions,
  async drive(stage) {
    const server = new AppServer(stage);
    stage.note("params", await probeParams(server));
    await useSessions(server);
  },
};

async function probeProtocol(
  target: Target,
  hasRegistry: boolean,
): Promise<Pick<ProbedTarget, "fingerprint" | "played">> {
  const firstPlays: Transcript[] = [];
  // The checks judge the first play. The fingerprint should not show a stop that does not come again.
  const probe = async (scenario: Scenario): Promise<Transcript> => {
    const first = await playDirectly(scenario, target);
    firstPlays.push(first);
    return first.stopped && target.mayBeFlaky ? playDirectly(scenario, target) : first;
  };
  const [transcript, second] = await Promise.all([probe(turns), probe(probingSessions)]);
  const both = [transcript, second];
  if (!both.flatMap(probes).some(({ reply }) => reply)) {
    const stderr = transcript.launches[0]?.stderr.trim().split("\n") ?? [];
    const cause =
      stderr.find((line) => /^\w*Error\b/.test(line)) ?? (stderr.at(-1) || transcript.stopped?.reason);
    throw new Error(
      `ZCode's app-server did not start on Node ${process.versions.node}: ${cause?.slice(0, 300)}. Check ZCODE_BIN, and run this command with Node 24, which ZCode asks for.`,
    );
  }
  const answered = probes(transcript).filter(({ reply }) => reply);
  const present = answered.flatMap((probe) =>
    errorCode(probe) === METHOD_NOT_FOUND ? [] : `${probe.request.message.method}`,
  );
  // If ZCode died among the probes, its methods are not known, and it is held to the newest build's.
  const isKnown = answered.length === probes(transcript).length;
  const methods = sorted(isKnown ? present : (BUILDS.at(-1)?.methods ?? []));
  const asked = both.flatMap((one) => exchanges(one, "zcode", "client"));
  return {
    fingerprint: {
      methods: isKnown ? methods : undefined,
      reverseRequests: sorted(asked.flatMap(({ request }) => request.message.method ?? [])),
      params: second.notes.params,
      results: fieldsOf(both, "results"),
      events: fieldsOf(both, "events"),
      messages: fieldsOf(both, "messages"),
      constant: constantFields(both),
      traits: traitsOf(transcript, hasRegistry),
    },
    played: Object.fromEntries(firstPlays.map((one) => [one.scenario, { ...one, methods }])),
  };
}

export async function runOnce(target: Target, args: string[]): Promise<{ stdout: string; stderr: string }> {
  const scenario: Scenario = {
    id: "probe",
    script: { formatVersion: 1, turns: [] },
    drive: async (stage) => void (await runZCode(stage, ...args)),
  };
  return runOf(await playDirectly(scenario, target), 0) ?? { stdout: "", stderr: "" };
}

/**
 * The help lists flags that the parser rejects, so each is tried. The parser names the first that it does
 * not know; the last is one that no build knows, so nothing ever runs. A switch takes `x` as a command.
 */
async function acceptedFlags(target: Target, untried: string[]): Promise<string[] | undefined> {
  const { stderr } = await runOnce(target, [...untried.flatMap((flag) => [flag, "x"]), NO_SUCH_FLAG]);
  const rejected = /Unknown option '(--[\w-]+)'/.exec(stderr)?.[1] ?? "";
  if (rejected === NO_SUCH_FLAG) return untried;
  const index = untried.indexOf(rejected);
  const rest = index < 0 ? undefined : await acceptedFlags(target, untried.slice(index + 1));
  return rest && [...untried.slice(0, index), ...rest];
}

export const flagsIn = (help: string): string[] => help.match(/--[a-z][\w-]*\w/g) ?? [];

async function probeCommandLine(target: Target): Promise<Fingerprint> {
  const [version, help] = await Promise.all([runOnce(target, ["--version"]), runOnce(target, ["--help"])]);
  return {
    version: /\d+\.\d+\.\d+[\w.+-]*/.exec(version.stdout)?.[0],
    flags: await acceptedFlags(target, sorted([...KNOWN_FLAGS, ...flagsIn(help.stdout)])),
  };
}

/**
 * The target with its fingerprint. The protocol is always probed. A fake build's version, flags and tools are
 * taken from its record, which saves the launches.
 * @throws If the app-server does not start at all.
 */
export async function withFingerprint(
  target: Target,
  hasRegistry = target.build?.quirks.includes("provider-registry") ?? false,
): Promise<ProbedTarget> {
  const { build } = target;
  const [{ fingerprint: protocol, played }, program] = await Promise.all([
    probeProtocol(target, hasRegistry),
    build
      ? { version: build.version, flags: sorted(build.flags), tools: sorted(build.tools) }
      : probeCommandLine(target),
  ]);
  const [nearest] = nearestBuilds({
    ...protocol,
    ...program,
    build: BUILDS.find((one) => one === build)?.id,
  });
  return { ...target, played, fingerprint: { ...protocol, ...program, nearestBuild: nearest.id } };
}

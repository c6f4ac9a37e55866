// What a ZCode does, as opposed to what its version says. Every probe runs in a sandbox.
import { BUILDS, type Build } from "../../fake-zcode/index.ts";
import { runOf } from "../checks/zcode/headless.ts";
import { NO_PROMPT_LOCK, STOP_IGNORED } from "../checks/zcode/turns.ts";
import { carriedOn, errorCode, METHOD_NOT_FOUND, probes, turnOf } from "../checks/zcode/views.ts";
import { runZCode } from "../drivers/zcode.ts";
import type { Fingerprint } from "../report/matrix.ts";
import { play } from "../runner/play.ts";
import type { Scenario } from "../scenarios/scenario.ts";
import { PROMPT, turns } from "../scenarios/zcode/turns.ts";
import { sent } from "../transcript/query.ts";
import type { Transcript } from "../transcript/transcript.ts";
import type { Target } from "./target.ts";

const PROVIDER_REGISTRY = "providers come from the provider registry";

const NO_BRIDGES = { acp: [], mcp: [], zed: [] };
const KNOWN_FLAGS = BUILDS.flatMap(({ flags, helpOnlyFlags }) => [...flags, ...helpOnlyFlags]);
const NO_SUCH_FLAG = "--no-such-flag";

export function sorted(names: Iterable<string>): string[] {
  return [...new Set(names)].sort();
}

function eventShapes(transcript: Transcript): Record<string, string[]> {
  const shapes = new Map<string, string[]>();
  for (const { type, payload } of Object.values(PROMPT).flatMap(
    (prompt) => turnOf(transcript, prompt)?.events ?? [],
  )) {
    const name = payload?.kind && /^(model|tool)\./.test(type) ? `${type}:${payload.kind}` : String(type);
    shapes.set(name, [...(shapes.get(name) ?? []), ...Object.keys(payload ?? {})]);
  }
  return Object.fromEntries(sorted(shapes.keys()).map((name) => [name, sorted(shapes.get(name) ?? [])]));
}

function traitsOf(transcript: Transcript, hasRegistry: boolean): string[] {
  const stop = turnOf(transcript, PROMPT.stop);
  const traits = {
    [STOP_IGNORED]: stop?.last("session/stop")?.reply?.message.result && carriedOn(stop),
    [NO_PROMPT_LOCK]: turnOf(transcript, PROMPT.lock)?.last("session/send")?.reply?.message.result,
    [PROVIDER_REGISTRY]: hasRegistry,
  };
  return sorted(Object.entries(traits).flatMap(([trait, isTrue]) => (isTrue ? trait : [])));
}

/** @throws If the app-server does not start at all. */
export async function probeProtocol(target: Target, hasRegistry: boolean): Promise<Fingerprint> {
  const transcript = await play(turns, target, NO_BRIDGES);
  const answered = probes(transcript).filter(({ reply }) => reply);
  if (answered.length === 0) {
    const stderr = transcript.launches[0]?.stderr.trim().split("\n") ?? [];
    const cause =
      stderr.find((line) => /^\w*Error\b/.test(line)) ?? (stderr.at(-1) || transcript.stopped?.reason);
    throw new Error(
      `ZCode's app-server did not start on Node ${process.versions.node}: ${cause?.slice(0, 300)}. Check ZCODE_BIN, and run this command with Node 24, which ZCode asks for.`,
    );
  }
  const asked = sent(transcript, "zcode", "client").filter(({ message }) => message.id !== undefined);
  return {
    methods: sorted(
      answered.flatMap((probe) =>
        errorCode(probe) === METHOD_NOT_FOUND ? [] : `${probe.request.message.method}`,
      ),
    ),
    reverseRequests: sorted(asked.flatMap(({ message }) => message.method ?? [])),
    events: eventShapes(transcript),
    traits: traitsOf(transcript, hasRegistry),
  };
}

async function run(target: Target, args: string[]): Promise<{ stdout: string; stderr: string }> {
  const scenario: Scenario = {
    id: "probe",
    script: { formatVersion: 1, turns: [] },
    drive: async (stage) => void (await runZCode(stage, ...args)),
  };
  return runOf(await play(scenario, target, NO_BRIDGES), 0) ?? { stdout: "", stderr: "" };
}

/**
 * The help lists flags that the parser rejects, so each is tried. The parser names the first that it does
 * not know; the last is one that no build knows, so nothing ever runs. A switch takes `x` as a command.
 */
async function acceptedFlags(target: Target, untried: string[]): Promise<string[] | undefined> {
  const { stderr } = await run(target, [...untried.flatMap((flag) => [flag, "x"]), NO_SUCH_FLAG]);
  const rejected = /Unknown option '(--[\w-]+)'/.exec(stderr)?.[1] ?? "";
  if (rejected === NO_SUCH_FLAG) return untried;
  const index = untried.indexOf(rejected);
  const rest = index < 0 ? undefined : await acceptedFlags(target, untried.slice(index + 1));
  return rest && [...untried.slice(0, index), ...rest];
}

export async function probeCommandLine(target: Target): Promise<Fingerprint> {
  const [version, help] = await Promise.all([run(target, ["--version"]), run(target, ["--help"])]);
  return {
    version: /\d+\.\d+\.\d+[\w.+-]*/.exec(version.stdout)?.[0],
    flags: await acceptedFlags(
      target,
      sorted([...KNOWN_FLAGS, ...(help.stdout.match(/--[a-z][\w-]*\w/g) ?? [])]),
    ),
  };
}

/** The build with the fewest differences in methods and flags. The version only breaks ties. */
export function nearestBuild({ methods, flags, version }: Fingerprint): string | undefined {
  const differences = (known: readonly string[], seen = known): number =>
    2 * new Set([...known, ...seen]).size - known.length - seen.length;
  const distance = (build: Build): number =>
    differences(build.methods, methods) +
    differences(build.flags, flags) +
    (build.version === version ? 0 : 0.5);
  return BUILDS.toReversed().sort((a, b) => distance(a) - distance(b))[0]?.id;
}

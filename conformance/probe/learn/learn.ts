// Writes the build file of an installed ZCode: the nearest known build, and each way in which the probes
// find the two to differ.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  type BuildFile,
  type Fact,
  NAME_FORMS,
  resolveBuild,
  type Traits,
} from "../../../fake-zcode/index.ts";
import manifest from "../../../package.json" with { type: "json" };
import { AppServer } from "../../harness/drivers/zcode.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { bodiesIn, fieldsIn } from "../../model/fields.ts";
import type { Fingerprint } from "../../model/matrix.ts";
import type { Transcript } from "../../model/transcript.ts";
import { driftBetween } from "../../report/drift.ts";
import { sessions } from "../../suites/zcode/common/sessions.ts";
import { PROBE, turns } from "../../suites/zcode/common/turns.ts";
import { flagsIn, type ProbedTarget, playDirectly, runOnce, withFingerprint } from "../fingerprint.ts";
import { hermeticTarget, installedFake } from "../real.ts";
import { type NamedInstall, scrubberOf } from "../record/record.ts";
import { PROBE_SCRIPT, type ProbeContext, QUIRK_PROBES } from "./quirks.ts";

interface LearnedBuild {
  file: BuildFile;
  /** The quirks that no probe could tell, which are taken from the nearest build. */
  inherited: string[];
  /** How this ZCode still differs from the fake that plays the file. */
  unlearned: string[];
}

type Lists = Partial<Record<keyof Traits, readonly string[]>>;
type Change = Pick<Fact, "adds" | "removes" | "examples">;

const without = (names: readonly string[], others: readonly string[]): string[] =>
  names.filter((name) => !others.includes(name));

/** Leaves out each param or field that lies inside another of the list. */
const outermost = (names: string[]): string[] =>
  names.filter((name) => !names.some((other) => name.startsWith(`${other}.`)));

/** What turns `known` into `seen`. A list that was not seen changes nothing. */
function changeBetween(known: Lists, seen: Lists): Change {
  const only = (these: Lists, those: Lists): Partial<Traits> | undefined => {
    const lists = Object.keys(seen).flatMap((name) => {
      const trait = name as keyof Traits;
      const [own, others] = [these[trait], those[trait]];
      const fits = (item: string): boolean => trait === "quirks" || NAME_FORMS[trait][0].test(item);
      const items = own && others ? outermost(without(own, others)).filter(fits) : [];
      return items.length > 0 ? [[trait, items]] : [];
    });
    return lists.length > 0 ? Object.fromEntries(lists) : undefined;
  };
  return { adds: only(seen, known), removes: only(known, seen) };
}

/** `subject path` for each path, of the subjects that both sides have. */
function flattened(paths: Fingerprint["params"] = {}, others: Fingerprint["params"] = {}): string[] {
  return Object.entries(paths).flatMap(([subject, own]) =>
    Object.hasOwn(others, subject) ? own.map((path) => `${subject} ${path}`) : [],
  );
}

/** A schema that refuses a mode lists those that it takes. */
async function probeModes(server: AppServer): Promise<string[] | undefined> {
  const { error } = await server.call("session/setMode", { ...PROBE, mode: "no-such-mode" });
  const issues: { path: unknown[]; values?: string[]; options?: string[] }[] = JSON.parse(
    error?.data?.message,
  );
  const { values, options } = issues.find(({ path }) => path[0] === "mode") ?? {};
  return values ?? options;
}

interface Behaviour {
  modes?: string[];
  quirks: Record<string, boolean | undefined>;
}

async function probeBehaviour(
  entry: string,
  known: Omit<ProbeContext, "stage" | "server">,
): Promise<Behaviour> {
  const found: Behaviour = { quirks: {} };
  const scenario: Scenario = {
    id: "probe",
    files: sessions.files,
    script: PROBE_SCRIPT,
    async drive(stage) {
      let server = new AppServer(stage);
      // A probe that breaks tells nothing, and may have left ZCode in any state.
      const giveUp = (): undefined => {
        server.peer.kill("SIGKILL");
        server = new AppServer(stage);
      };
      found.modes = await probeModes(server).catch(giveUp);
      for (const [quirk, probe] of Object.entries(QUIRK_PROBES)) {
        if (typeof probe === "string") continue;
        found.quirks[quirk] = await (async () => probe({ ...known, stage, server }))().catch(giveUp);
      }
    },
  };
  await playDirectly(scenario, hermeticTarget(entry));
  return found;
}

async function probeFake(file: BuildFile): Promise<ProbedTarget> {
  const dir = mkdtempSync(join(tmpdir(), "zob-"));
  try {
    return await withFingerprint(installedFake(resolveBuild(file), dir).target);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

/** The reverse requests and event fields that only one side sends, with examples of the new ones. */
function trafficChange(fake: ProbedTarget, real: ProbedTarget, entry: string): Change {
  const listsOf = ({ fingerprint: own }: ProbedTarget, { fingerprint: other }: ProbedTarget): Lists => ({
    reverseRequests: own.reverseRequests,
    eventFields: flattened(own.events, other.events),
  });
  const { adds = {}, removes } = changeBetween(listsOf(fake, real), listsOf(real, fake));
  const bodies = Object.values(real.played).flatMap((transcript) =>
    scrubberOf(transcript, entry)(bodiesIn(transcript)),
  );
  const valuesOf = (name: string): unknown[] => {
    const [subject, path] = name.split(" ");
    const pick = (value: unknown): unknown => {
      const field = fieldsIn(value).find((one) => one.path === path);
      return path ? field?.parent[field.key] : { ...Object(value), sessionId: undefined };
    };
    return bodies
      .filter((body) => body.subject === subject && body.holder !== "results")
      .map(({ value }) => pick(value));
  };
  // The fake would put a new field into every event of its type.
  const eventFields = adds.eventFields?.filter((name) => !valuesOf(name).includes(undefined)) ?? [];
  const added = [...(adds.reverseRequests ?? []), ...eventFields];
  const stops = ({ played }: ProbedTarget): number =>
    Object.values(played).filter(({ stopped }) => stopped).length;
  return {
    ...(added.length > 0 && {
      adds: { ...adds, eventFields },
      examples: Object.fromEntries(added.map((name) => [name, valuesOf(name)[0]])),
    }),
    // What a scenario did not reach is not gone.
    removes: stops(real) > stops(fake) ? undefined : removes,
  };
}

/** Undefined if ZCode never called the scripted model, since most probes then show nothing. */
export async function learnBuild({
  build: id,
  entry,
  target,
}: NamedInstall): Promise<LearnedBuild | undefined> {
  const { fingerprint = {}, played } = target;
  if (!played || !fingerprint.nearestBuild) return undefined;
  const base = resolveBuild(fingerprint.nearestBuild);
  const transcripts = { turns: played[turns.id] as Transcript, sessions: played[sessions.id] as Transcript };
  const [{ modes, quirks }, { stdout: help }] = await Promise.all([
    probeBehaviour(entry, { fingerprint, ...transcripts }),
    runOnce(target, ["--help"]),
  ]);
  const inherited = Object.keys(QUIRK_PROBES).filter((quirk) => quirks[quirk] === undefined);

  const origin = target.evidence === "live" ? "an installed ZCode" : "an install of fake-zcode";
  const facts: Fact[] = [];
  const file: BuildFile = {
    formatVersion: 1,
    id,
    extends: base.id,
    version: fingerprint.version,
    summary: `Learned from ${origin} by zob-conformance ${manifest.version}`,
    facts,
  };
  const note = (evidence: string, change: Change): boolean =>
    Boolean(change.adds ?? change.removes) && facts.push({ basis: "observed", evidence, ...change }) > 0;

  const { methods, flags, tools } = fingerprint;
  const lists = changeBetween(base, {
    ...{ methods, flags, tools, modes },
    helpOnlyFlags: flags && without([...new Set(flagsIn(help))], flags),
    quirks: Object.keys(QUIRK_PROBES).filter(
      (quirk) => quirks[quirk] ?? base.quirks.some((own) => own === quirk),
    ),
  });
  const takeValues = lists.adds?.flags?.filter((flag) => new RegExp(`${flag}[ =][<[]`).test(help)) ?? [];
  const examples =
    takeValues.length > 0 ? Object.fromEntries(takeValues.map((flag) => [flag, "value"])) : undefined;
  note("Each was tried, or offered to the model", { ...lists, examples });

  // Params and fields depend on the lists above, and fields on params, so they are compared in that order.
  let fake = await probeFake(file);
  const [known, seen] = [fake.fingerprint.params, fingerprint.params];
  const params = changeBetween({ params: flattened(known, seen) }, { params: flattened(seen, known) });
  if (note("Each was sent in a call that cannot run", params)) fake = await probeFake(file);
  const traffic = trafficChange(fake, { ...target, fingerprint, played }, entry);
  if (note("Seen in the turns of the zcode suite", traffic)) fake = await probeFake(file);
  facts.push({
    basis: "inferred",
    evidence: `As on ${base.id}, since no probe could tell: ${inherited.join(", ")}`,
  });

  const unlearned = driftBetween({ ...target, fingerprint: fake.fingerprint }, target).map(
    ({ text }) => text,
  );
  return { file, inherited, unlearned };
}

// How ZCode itself changed between two columns, in plain words.
import type { Column, Fingerprint } from "../model/matrix.ts";
import { abridged, listed } from "../model/text.ts";
import { groupBy } from "./results.ts";

export interface Drift {
  /** All but `identity` and `added` can break a client. */
  kind: "identity" | "added" | "removed" | "unseen" | "reshaped" | "behaviour";
  /** For a list of changes: "`session/steer` removed". */
  text: string;
  /** As a cause: "ZCode no longer has the method `session/steer`". */
  sentence: string;
  /** The method, tool, trait, param or fields that changed: a failure that it caused is likely to name one. */
  names: string[];
  /** The methods or events whose params or fields changed. */
  subjects?: string[];
  /** Something was not seen again. The run may only have taken another path. */
  isDoubtful?: boolean;
}

type Paths = Fingerprint["events"];

const MAX_NAMES = 4;

function quoted(names: string[]): string {
  const spans = names.map((name) => `\`${name}\``);
  return listed(abridged(spans, MAX_NAMES));
}

/** "events `a` and `b`", or "result of `a`" */
function named(what: string, names: string[]): string {
  return `${names.length > 1 ? what.replace(/(?= of$)|$/, "s") : what} ${quoted(names)}`;
}

export function driftBetween(before: Column, after: Column): Drift[] {
  const was = before.fingerprint ?? {};
  const now = after.fingerprint ?? {};
  const events = comparableEvents(was, now);
  return [
    ...changed("evidence", before.evidence, after.evidence),
    ...changed("version", was.version, now.version),
    ...changed("entry file's SHA-256", was.sha256?.slice(0, 12), now.sha256?.slice(0, 12)),
    ...changed("nearest known build", was.nearestBuild, now.nearestBuild),
    ...listDrift(was.methods, now.methods, removed("method", ""), added("method")),
    ...watchedDrift("reverse request", was.reverseRequests, now.reverseRequests),
    ...listDrift(was.traits, now.traits, trait("no longer true"), trait("now")),
    ...listDrift(was.tools, now.tools, removed("tool"), added("tool")),
    ...listDrift(was.flags, now.flags, removed("flag"), added("flag")),
    ...watchedDrift("event", subjectsOf(events), subjectsOf(now.events)),
    // Leave out the reverse requests, which are reported above.
    ...watchedDrift("notification", notifications(was), notifications(now)),
    ...paramDrift(was.params, now.params),
    ...fieldDrift("result of", was.results, now.results, was.constant),
    ...fieldDrift("event", events, now.events, was.constant),
    ...fieldDrift("message", was.messages, now.messages, was.constant),
  ];
}

/** The earlier events, renamed to match the later ones. Undefined if the field that names events is gone. */
function comparableEvents({ events, messages }: Fingerprint, now: Fingerprint): Paths {
  const envelope = (of: Paths): string[] => of?.["session/event"] ?? ["type", "payload"];
  if (
    !events ||
    without(envelope(messages), envelope(now.messages)).some((key) => /^(type|payload)$/.test(key))
  )
    return undefined;
  const names = subjectsOf(now.events) ?? [];
  const byName = groupBy(Object.entries(events), ([name]) => {
    const type = name.replace(/:.*/, "");
    return names.includes(type) && !names.some((other) => other.startsWith(`${type}:`)) ? type : name;
  });
  return Object.fromEntries(
    [...byName].map(([name, alike]) => [name, [...new Set(alike.flatMap(([, paths]) => paths))]]),
  );
}

type Wording = (name: string) => Drift;

function harmless(kind: Drift["kind"], text: string): Drift {
  return { kind, text, sentence: text, names: [] };
}

function added(what: string): Wording {
  return (name) => harmless("added", `new ${what} \`${name}\``);
}

function removed(what: string, prefix = `${what} `): Wording {
  return (name) => ({
    kind: "removed",
    text: `${prefix}\`${name}\` removed`,
    sentence: `ZCode no longer has the ${what} \`${name}\``,
    names: [name],
  });
}

/** The length of the longest prefix that the name shares with any of the others. */
function sharedPrefixLength(name: string, others: string[]): number {
  return [...name].findLastIndex((_, end) => others.some((other) => other.startsWith(name.slice(0, end))));
}

/**
 * Drift in what can only be observed, not probed. Many items vanish when a turn breaks off, so they are
 * grouped.
 */
function watchedDrift(what: string, was: string[] | undefined, now: string[] | undefined): Drift[] {
  if (!was || !now) return [];
  const come = without(now, was);
  // Put likely renames first, so that a shortened list includes them.
  const gone = without(was, now).sort((a, b) => sharedPrefixLength(b, come) - sharedPrefixLength(a, come));
  const groups = gone.length > MAX_NAMES ? [gone] : gone.map((name) => [name]);
  const instead = come.length > 0 ? `, and now sends ${quoted(come)}` : "";
  return [
    ...groups.map(
      (names): Drift => ({
        kind: "unseen",
        text: `${named(what, names)} no longer seen`,
        sentence: `ZCode no longer sends the ${named(what, names)}${instead}`,
        names: names.flatMap((name) => name.split(":").slice(-1)),
        isDoubtful: come.length === 0,
      }),
    ),
    ...come.map(added(what)),
  ];
}

function trait(prefix: string): Wording {
  return (name) => ({
    kind: "behaviour",
    text: `${prefix}: ${name}`,
    sentence: `ZCode behaves differently. ${prefix === "now" ? "Now" : "No longer true:"} ${name}`,
    names: [name],
  });
}

function changed(what: string, was: string | undefined, now: string | undefined): Drift[] {
  return was && now && was !== now
    ? [harmless("identity", `${what} changed from \`${was}\` to \`${now}\``)]
    : [];
}

function without(names: string[], others: string[]): string[] {
  const excluded = new Set(others);
  return names.filter((name) => !excluded.has(name));
}

function listDrift(
  was: string[] | undefined,
  now: string[] | undefined,
  gone: Wording,
  come: Wording,
): Drift[] {
  return was && now ? [...without(was, now).map(gone), ...without(now, was).map(come)] : [];
}

function subjectsOf(paths: Paths): string[] | undefined {
  return paths && Object.keys(paths);
}

function notifications({ messages, reverseRequests = [] }: Fingerprint): string[] | undefined {
  return messages && without(Object.keys(messages), reverseRequests);
}

const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf(".")));
const leafOf = (path: string): string => path.slice(path.lastIndexOf(".") + 1).replaceAll("[]", "");

/** The paths that only `these` has, without those nested in another such path. */
function outermost(these: string[], those: string[]): string[] {
  const only = new Set(without(these, those));
  return [...only].filter(
    (path) => !only.has(parentOf(path)) && !only.has(parentOf(path).replace(/\[]$/, "")),
  );
}

interface PathChange {
  subject: string;
  lost: string[];
  gained: string[];
}

/** The paths that each subject lost and gained. Skips a subject that only one side saw. */
function pathChanges(was: Paths = {}, now: Paths = {}): PathChange[] {
  const current = new Map(Object.entries(now));
  return Object.entries(was).map(([subject, paths]) => {
    const pathsNow = current.get(subject) ?? paths;
    return { subject, lost: outermost(paths, pathsNow), gained: outermost(pathsNow, paths) };
  });
}

/** Groups the changes by key, because one changed param or field usually shows in several methods or events. */
function groupByKey<T extends { subject: string; key: string }>(changes: T[]): [T, string[]][] {
  return [...groupBy(changes, ({ key }) => key).values()].map((alike) => [
    alike[0],
    [...new Set(alike.map(({ subject }) => subject))],
  ]);
}

function paramDrift(was: Paths, now: Paths): Drift[] {
  const changes = pathChanges(was, now);
  const each = (side: "lost" | "gained"): [{ key: string }, string[]][] =>
    groupByKey(changes.flatMap((change) => change[side].map((key) => ({ subject: change.subject, key }))));
  return [
    ...each("lost").map(
      ([{ key }, subjects]): Drift => ({
        kind: "removed",
        text: `param \`${key}\` refused by ${quoted(subjects)}`,
        sentence: `ZCode refuses the param \`${key}\` of ${quoted(subjects)}`,
        names: [leafOf(key)],
        subjects,
      }),
    ),
    ...each("gained").map(([{ key }, subjects]) =>
      harmless("added", `new param \`${key}\` of ${quoted(subjects)}`),
    ),
  ];
}

function fieldDrift(what: string, was: Paths, now: Paths, constant: Paths): Drift[] {
  const changes = pathChanges(was, now).map(({ subject, lost, gained }) => {
    const siblings = (paths: string[], path: string): string[] =>
      paths.filter((other) => parentOf(other) === parentOf(path));
    // Treat a field as renamed if it is the only one that its object lost, and the object gained exactly one.
    const losses = lost.map((path) => {
      const [successor, another] = siblings(gained, path);
      const renamed = another || siblings(lost, path).length > 1 ? undefined : successor;
      return { subject, path, renamed, key: `${leafOf(path)} ${leafOf(renamed ?? "")}` };
    });
    const gains = without(
      gained,
      losses.flatMap(({ renamed }) => renamed ?? []),
    );
    return { losses, gains: gains.length > 0 ? [{ subject, key: quoted(gains) }] : [] };
  });
  return [
    ...groupByKey(changes.flatMap(({ losses }) => losses)).map(([{ path, renamed }, subjects]): Drift => {
      const where = named(what, subjects);
      const successor = renamed && `\`${leafOf(renamed)}\``;
      return {
        kind: "reshaped",
        text: `${where} lost \`${path}\`${successor ? ` and gained ${successor}` : ""}`,
        sentence: `ZCode ${successor ? `renamed \`${path}\` to ${successor}` : `dropped \`${path}\``} in the ${where}`,
        names: [path, renamed ?? []].flat().map(leafOf),
        subjects,
        isDoubtful: !renamed && !subjects.some((subject) => constant?.[subject]?.includes(path)),
      };
    }),
    ...groupByKey(changes.flatMap(({ gains }) => gains)).map(([{ key }, subjects]) =>
      harmless("added", `${named(what, subjects)} gained ${key}`),
    ),
  ];
}

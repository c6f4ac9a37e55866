import type { Column, Fingerprint } from "./matrix.ts";

type Wording = (name: string) => string;

/** How ZCode itself changed between two columns, in plain words. */
export function driftBetween(before: Column, after: Column): string[] {
  const was = before.fingerprint ?? {};
  const now = after.fingerprint ?? {};
  return [
    ...changed("evidence", before.evidence, after.evidence),
    ...changed("version", was.version, now.version),
    ...changed("entry file's SHA-256", was.sha256?.slice(0, 12), now.sha256?.slice(0, 12)),
    ...changed("nearest known build", was.nearestBuild, now.nearestBuild),
    ...listDrift(was.methods, now.methods, (name) => `\`${name}\` removed`, added("method")),
    ...listDrift(
      was.reverseRequests,
      now.reverseRequests,
      unseen("reverse request"),
      added("reverse request"),
    ),
    ...listDrift(
      was.traits,
      now.traits,
      (trait) => `no longer true: ${trait}`,
      (trait) => `now: ${trait}`,
    ),
    ...listDrift(was.tools, now.tools, removed("tool"), added("tool")),
    ...listDrift(was.flags, now.flags, removed("flag"), added("flag")),
    ...eventDrift(was.events, now.events),
  ];
}

function added(kind: string): Wording {
  return (name) => `new ${kind} \`${name}\``;
}

function removed(kind: string): Wording {
  return (name) => `${kind} \`${name}\` removed`;
}

/** For what can only be watched for: that it did not come does not prove that it is gone. */
function unseen(kind: string): Wording {
  return (name) => `${kind} \`${name}\` no longer seen`;
}

function changed(what: string, was: string | undefined, now: string | undefined): string[] {
  return was && now && was !== now ? [`${what} changed from \`${was}\` to \`${now}\``] : [];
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
): string[] {
  return was && now ? [...without(was, now).map(gone), ...without(now, was).map(come)] : [];
}

function eventDrift(was: Fingerprint["events"], now: Fingerprint["events"]): string[] {
  if (!was || !now) return [];
  const current = new Map(Object.entries(now));
  const reshaped = Object.entries(was).flatMap(([type, fields]) => {
    const fieldsNow = current.get(type) ?? fields;
    return Object.entries({ lost: without(fields, fieldsNow), gained: without(fieldsNow, fields) })
      .filter(([, names]) => names.length > 0)
      .map(([verb, names]) => `event \`${type}\` ${verb} \`${names.join("`, `")}\``);
  });
  return [...listDrift(Object.keys(was), Object.keys(now), unseen("event"), added("event")), ...reshaped];
}

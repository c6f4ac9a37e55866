// From --suite, --profile, --only and --scenario to what runs.

import { jobsOf, type Suite } from "../harness/scenario.ts";
import { GLOB_LIMIT, isWithinLimit, matcher, unmatched } from "../kit/globs.ts";
import { type Loaded, withLoaded } from "../kit/load.ts";
import { inProfile } from "../kit/profiles.ts";
import { appliesTo, PROFILES } from "../model/check.ts";
import { SUITES } from "../suites/index.ts";

interface Selection {
  suite?: string[];
  profile?: string;
  only?: string[];
  scenario?: string[];
}

function oneOf<Name extends string>(kind: string, name: string, known: readonly Name[]): Name {
  const found = known.find((one) => one === name);
  if (found === undefined) throw new Error(`Unknown ${kind} "${name}". Choose from: ${known.join(", ")}.`);
  return found;
}

/** The suites asked for, each with only the checks and scenarios asked for, in their fixed order. */
export function selectSuites(
  { suite, profile, only = ["*"], scenario }: Selection,
  loaded: Loaded = { scenarios: [], checks: [], contents: "" },
): Suite[] {
  const known = SUITES.map(({ name }) => name);
  const names =
    suite?.flatMap((list) => list.split(",")).map((name) => oneOf("suite", name.trim(), known)) ?? known;
  const held = profile === undefined ? undefined : oneOf("profile", profile, PROFILES);
  const suites = SUITES.filter(({ name }) => names.includes(name)).map((one) =>
    withLoaded(one, held ? inProfile(one, held) : one, loaded),
  );

  const chooser = (
    option: string,
    kind: string,
    globs: string[],
    items: { id: string }[],
  ): ((item: { id: string }) => boolean) => {
    if (!globs.every(isWithinLimit))
      throw new Error(`${option} takes ${GLOB_LIMIT}. Repeat ${option} instead.`);
    const idle = unmatched(
      globs,
      items.map(({ id }) => id),
    );
    if (idle !== undefined) {
      const where = `${names.join(", ")}${held ? ` in the profile ${held}` : ""}`;
      throw new Error(`No ${kind} of ${where} matches "${idle}". See the ids in zob-conformance list.`);
    }
    const matches = matcher(globs);
    return ({ id }) => matches(id);
  };
  const isJudged = chooser(
    "--only",
    "check",
    only,
    suites.flatMap(({ checks }) => checks),
  );
  const isPlayed = chooser("--scenario", "scenario", scenario ?? ["*"], suites.flatMap(jobsOf));

  const selected = suites.flatMap((whole): Suite[] => {
    const played = {
      ...whole,
      scenarios: whole.scenarios.filter(isPlayed),
      properties: whole.properties.filter(isPlayed),
    };
    const checks = whole.checks.filter(
      (check) => isJudged(check) && jobsOf(played).some(({ id }) => appliesTo(check, id)),
    );
    return checks.length > 0 ? [{ ...played, checks }] : [];
  });
  if (selected.length === 0)
    throw new Error("None of the chosen checks applies to the chosen scenarios. Widen --only or --scenario.");
  return selected;
}

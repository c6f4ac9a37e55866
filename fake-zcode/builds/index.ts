import type { Build, Fact, Traits } from "./build.ts";
import { HISTORY } from "./history.ts";

export type { Build, Quirk } from "./build.ts";

function traitsAfter(facts: readonly Fact[]): Traits {
  const fold = <Key extends keyof Traits>(key: Key): Traits[Key] =>
    facts.reduce<readonly string[]>((held, { adds, removes }) => {
      const lost: readonly string[] = removes?.[key] ?? [];
      return [...held.filter((item) => !lost.includes(item)), ...(adds?.[key] ?? [])];
    }, []) as Traits[Key];
  return {
    methods: fold("methods"),
    params: fold("params"),
    reverseRequests: fold("reverseRequests"),
    flags: fold("flags"),
    helpOnlyFlags: fold("helpOnlyFlags"),
    tools: fold("tools"),
    modes: fold("modes"),
    quirks: fold("quirks"),
  };
}

/** Every build that the fake can be, oldest first. */
export const BUILDS: readonly Build[] = HISTORY.map((release, index) => ({
  ...release,
  version: release.id.replace(/\+.*/, ""),
  ...traitsAfter(HISTORY.slice(0, index + 1).flatMap(({ facts }) => facts)),
}));

/**
 * The build with this id. A version with no record gives the nearest earlier one, so the caller
 * should say so when the ids differ. Throws on anything else.
 */
export function resolveBuild(id: string): Build {
  const isEarlier = ({ version }: Build): boolean =>
    /^\d+\.\d+\.\d+$/.test(id) && version.localeCompare(id, "en", { numeric: true }) < 0;
  const build =
    BUILDS.find((candidate) => candidate.id === id) ??
    BUILDS.findLast((candidate) => isEarlier(candidate) && !candidate.id.endsWith("+events"));
  if (build) return build;
  throw new Error(
    `Unknown ZCode build ${JSON.stringify(id)}. Choose from: ${BUILDS.map((known) => known.id).join(", ")}`,
  );
}

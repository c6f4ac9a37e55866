// Which built-in builds come closest to what is known of some ZCode.
import type { Build } from "./build.ts";
import { BUILDS } from "./history.ts";
import { isEarlier } from "./index.ts";

/** Any of these may be missing. A fingerprint has some of them, and a recording's header has others. */
interface BuildClues {
  /** A build's id, or a name that begins with a version. */
  build?: string;
  version?: string;
  methods?: readonly string[];
  flags?: readonly string[];
  /** Whether providers come from the registry. */
  providerRegistry?: boolean;
}

const VERSIONS = [...new Set(BUILDS.map(({ version }) => version))];

export const versionIn = (name = ""): string | undefined => /\d+\.\d+\.\d+/.exec(name)?.[0];

/** How many names only one of the two lists has. */
function differences(known: readonly string[], seen = known): number {
  return 2 * new Set([...known, ...seen]).size - known.length - seen.length;
}

/** The same version is closest, then the earlier ones from the newest, then the later ones from the oldest. */
function versionDistance(build: Build, version: string | undefined): number {
  if (version === undefined) return 0;
  const place = VERSIONS.indexOf(build.version);
  return isEarlier(version, build.version) ? VERSIONS.length + place : -place;
}

/** The items with the lowest distance by the first measure; among those, by the next; and so on. */
export function closest<Item>(items: readonly Item[], ...measures: ((item: Item) => number)[]): Item[] {
  return measures.reduce<Item[]>(
    (rest, measure) => {
      const lowest = Math.min(...rest.map(measure));
      return rest.filter((item) => measure(item) === lowest);
    },
    [...items],
  );
}

/** The builds that fit equally well, the newest first. What a ZCode does counts before what its version says. */
export function nearestBuilds(clues: BuildClues): [Build, ...Build[]] {
  const { build: name, version, methods, flags, providerRegistry } = clues;
  return closest(
    BUILDS.toReversed(),
    (build) => Number(build.id !== name),
    (build) => differences(build.methods, methods) + differences(build.flags, flags),
    (build) => Number(providerRegistry === !build.quirks.includes("provider-registry")),
    (build) => versionDistance(build, versionIn(version ?? name)),
  ) as [Build, ...Build[]];
}

import type { Build, BuildFile, Traits } from "./build.ts";
import { HISTORY } from "./history.ts";

export type { Build } from "./build.ts";
export type { Quirk } from "./quirks.ts";

function extend(base: Traits | undefined, { id, app, summary = "", facts }: BuildFile): Build {
  const fold = <Key extends keyof Traits>(key: Key): Traits[Key] =>
    facts.reduce<readonly string[]>((held, { adds, removes }) => {
      const lost: readonly string[] = removes?.[key] ?? [];
      return [...held.filter((item) => !lost.includes(item)), ...(adds?.[key] ?? [])];
    }, base?.[key] ?? []) as Traits[Key];
  return {
    id,
    app,
    summary,
    facts,
    version: id.replace(/\+.*/, ""),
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

/** Every built-in build, oldest first. */
export const BUILDS: readonly Build[] = HISTORY.reduce<Build[]>((earlier, file) => {
  const base = earlier.find(({ id }) => id === file.extends);
  return earlier.concat(extend(base, file));
}, []);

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

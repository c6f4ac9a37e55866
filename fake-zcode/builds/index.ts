import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { Build, BuildFile } from "./build.ts";
import { BUILDS } from "./history.ts";
import { keyChanges } from "./keys.ts";
import { LISTED, parseBuild, readBuild } from "./read.ts";

export type { Build, BuildFile } from "./build.ts";
export { BUILDS } from "./history.ts";
export type { Quirk } from "./quirks.ts";

const VERSION = /^\d+\.\d+\.\d+$/;

/** Whether a name that stands where a build's id is taken is the path of a build file. */
export function namesBuildFile(name: string): boolean {
  if (VERSION.test(name) || BUILDS.some(({ id }) => id === name)) return false;
  return /[/\\]|\.json$/i.test(name) || existsSync(name);
}

export function isEarlier(version: string, than: string): boolean {
  return version.localeCompare(than, "en", { numeric: true }) < 0;
}

/**
 * The build of an id, of a build file's path, or of such a file's content. A version with no record gives
 * the nearest earlier build, and the caller should say so. Throws on anything else.
 */
export function resolveBuild(name: string | BuildFile): Build {
  if (typeof name !== "string") return parseBuild(name);
  if (namesBuildFile(name)) return readBuild(name);
  const build =
    BUILDS.find(({ id }) => id === name) ??
    BUILDS.findLast(
      ({ id, version }) => VERSION.test(name) && isEarlier(version, name) && !id.endsWith("+events"),
    );
  if (build) return build;
  throw new Error(
    `Unknown ZCode build ${JSON.stringify(name)}. Choose from: ${BUILDS.map(({ id }) => id).join(", ")}, or give a build file.`,
  );
}

/** Whether the fake behaves alike as both, apart from the version that it prints. */
export function sameTraits(one: Build, other: Build): boolean {
  const traitsOf = (build: Build): unknown => [
    LISTED.map((trait) => new Set(build[trait])),
    new Set(build.quirks),
    keyChanges(build),
  ];
  return isDeepStrictEqual(traitsOf(one), traitsOf(other));
}

/** What `resolveBuild` makes this build from again, with no need of another file. */
export function sourceOf(build: Build): string | BuildFile {
  const { id, version, app, summary, allFacts: facts } = build;
  return BUILDS.includes(build) ? id : { formatVersion: 1, id, version, app, summary, facts };
}

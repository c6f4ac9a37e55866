import { BUILDS, type Build, isEarlier } from "../builds/index.ts";
import type { Header } from "../replay/recording.ts";

/** The built-in build that a recording's header comes closest to: of its provider era, and not later than it. */
export function buildOfHeader({ build: name, providerRegistry }: Header): Build {
  const version = /^\d+\.\d+\.\d+/.exec(name)?.[0];
  const ofEra = BUILDS.filter(
    ({ quirks }) => quirks.includes("provider-registry") !== (providerRegistry === false),
  );
  const candidates = providerRegistry === undefined ? BUILDS : ofEra;
  return (BUILDS.find(({ id }) => id === name) ??
    candidates.findLast((build) => !version || !isEarlier(version, build.version)) ??
    candidates[0]) as Build;
}

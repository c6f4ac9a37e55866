// From the words of `--against` to the columns of the matrix.
import { existsSync, statSync } from "node:fs";
import { BUILDS, type Build, namesBuildFile, resolveBuild } from "../../fake-zcode/index.ts";
import { withSlot } from "../harness/runner/concurrency.ts";
import { fakeTarget } from "../harness/targets/fake.ts";
import { findZCode } from "../harness/targets/find.ts";
import { recordedTargets } from "../harness/targets/recorded.ts";
import type { Target } from "../harness/targets/target.ts";
import { withFingerprint } from "../probe/fingerprint.ts";
import { realTarget } from "../probe/real.ts";

export function namesIn(against: string): string[] {
  const names = against.split(",").map((name) => name.trim());
  return [...new Set(names.flatMap((name) => (name === "all" ? BUILDS.map(({ id }) => id) : name)))];
}

/** @throws For a version past the newest known one, of which no built-in build can tell anything. */
export function buildNamed(name: string): Build {
  const build = resolveBuild(name);
  if (build.id === name || namesBuildFile(name)) return build;
  if (build === BUILDS.at(-1)) {
    throw new Error(
      `ZCode ${name} is newer than ${build.id}, the newest known build, so nothing was tested. Install it and use --against real, or give its build file.`,
    );
  }
  console.error(`No record of ZCode ${name}: using ${build.id}, the nearest earlier build.`);
  return build;
}

/**
 * A built-in build comes without its fingerprint, which a run takes while its suites are already playing.
 * @param isBrief Leaves out the fingerprint of a build file too, since it takes longer than most scenarios.
 */
export async function resolveTargets(
  against: string,
  { isBrief, ...real }: { live?: boolean; timeoutMs?: number; isBrief?: boolean } = {},
): Promise<Target[]> {
  const names = namesIn(against);
  // All names are checked before the first is probed.
  const makers = names.flatMap((name): (() => Target | Promise<Target>)[] => {
    if (name === "real") {
      const entry = findZCode();
      return [() => realTarget(entry, real)];
    }
    if (!BUILDS.some(({ id }) => id === name) && existsSync(name) && statSync(name).isDirectory()) {
      return recordedTargets(name).map((target) => () => target);
    }
    if (/[/\\]/.test(name) && !existsSync(name))
      throw new Error(`${name} is not a folder or a file. Give a folder of recordings, or a build file.`);
    const build = buildNamed(name);
    if (!namesBuildFile(name)) return [() => fakeTarget(build)];
    const target = { ...fakeTarget(build), against: name };
    return [() => (isBrief ? target : withFingerprint(target))];
  });
  const targets = await Promise.all(makers.map((make) => withSlot(async () => make())));
  // A build file that shares its id with another column goes by its path.
  const named = targets.map((target) => {
    const isShared = targets.some((other) => other !== target && other.id === target.id);
    return isShared && target.against ? { ...target, id: target.against } : target;
  });
  return [...new Map(named.map((target) => [target.id, target])).values()];
}

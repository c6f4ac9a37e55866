// From the words of `--against` to the columns of the matrix.
import { existsSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { BUILDS, type Build, resolveBuild } from "../../fake-zcode/index.ts";
import { fakeTarget } from "./fake.ts";
import { findZCode } from "./find.ts";
import { probeProtocol, sorted } from "./fingerprint.ts";
import { realTarget } from "./real.ts";
import { recordedTargets } from "./recorded.ts";
import type { Target } from "./target.ts";

export function namesIn(against: string): string[] {
  const names = against.split(",").map((name) => name.trim());
  return [...new Set(names.flatMap((name) => (name === "all" ? BUILDS.map(({ id }) => id) : name)))];
}

export function buildNamed(name: string): Build {
  const build = resolveBuild(name);
  if (build.id !== name)
    console.error(`No record of ZCode ${name}: using ${build.id}, the nearest earlier build.`);
  return build;
}

/** The protocol is probed as on a real build. The rest is the build's record, at no cost in launches. */
async function fingerprintedFake(build: Build): Promise<Target> {
  const target = fakeTarget(build);
  const protocol = await probeProtocol(target, build.quirks.includes("provider-registry"));
  const { version, id: nearestBuild, flags, tools } = build;
  return {
    ...target,
    fingerprint: { version, nearestBuild, ...protocol, flags: sorted(flags), tools: sorted(tools) },
  };
}

export async function resolveTargets(against: string, { live = false } = {}): Promise<Target[]> {
  const names = namesIn(against);
  // All names are checked before the first is probed.
  const makers = names.flatMap((name): (() => Target | Promise<Target>)[] => {
    if (name === "real") {
      const entry = findZCode();
      return [() => realTarget(entry, live)];
    }
    if (!BUILDS.some(({ id }) => id === name) && existsSync(name) && statSync(name).isDirectory()) {
      return recordedTargets(name).map((target) => () => target);
    }
    if (/[/\\]/.test(name))
      throw new Error(`${name} is not a folder. Give the folder that holds the recordings.`);
    const build = buildNamed(name);
    return [() => fingerprintedFake(build)];
  });
  const targets = await pLimit(availableParallelism() * 2).map(makers, (make) => make());
  return [...new Map(targets.map((target) => [target.id, target])).values()];
}

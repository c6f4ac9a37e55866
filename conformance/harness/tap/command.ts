import { createRequire } from "node:module";
import { join } from "node:path";

/** The bundle of `bin.ts`. The package's own name leads to it from the sources and from a bundle alike. */
export const LAUNCHER: string = join(
  createRequire(import.meta.url).resolve("zob-conformance/package.json"),
  "../dist/launcher.cjs",
);

/** Starts one of this package's programs with its compiled code at hand. A run leaves no core for V8's helpers. */
export function cachedCommand(program: string): string[] {
  return [process.execPath, "--v8-pool-size=1", "--require", LAUNCHER, program];
}

export function isCached(command: string[]): boolean {
  return command.includes(LAUNCHER);
}

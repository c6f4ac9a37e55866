// The globs with which users name checks, scenarios and builds.
import picomatch from "picomatch";

const MAX_BRACES = 4;
const MAX_LENGTH = 500;

export function matcher(globs: string[]): (id: string) => boolean {
  const matches = picomatch(globs);
  return (id) => matches(id);
}

/** Expands `a.{b,c}` to `a.b` and `a.c`, so that a mistyped alternative is noticed. */
function alternatives(glob: string): string[] {
  const [, before, choices, after] = /^(.*)\{([^{}]*,[^{}]*)\}(.*)$/s.exec(glob) ?? [];
  return choices?.split(",").flatMap((choice) => alternatives(`${before}${choice}${after}`)) ?? [glob];
}

export const GLOB_LIMIT = `at most ${MAX_BRACES} pairs of braces and ${MAX_LENGTH} characters in a glob`;

export function isWithinLimit(glob: string): boolean {
  return glob.length <= MAX_LENGTH && glob.split("{").length <= MAX_BRACES + 1;
}

/** The first alternative of these globs that matches none of the ids. */
export function unmatched(globs: string[], ids: string[]): string | undefined {
  return globs.flatMap(alternatives).find((glob) => glob === "" || !ids.some(matcher([glob])));
}

import picomatch from "picomatch";
import type { Suite } from "../scenarios/scenario.ts";
import { SUITES } from "../scenarios/suites.ts";

const MAX_BRACES = 4;

export const SELECTION_OPTIONS = {
  suite: { type: "string", multiple: true },
  only: { type: "string", multiple: true },
} as const;

export const OUTPUT_OPTIONS = {
  out: { type: "string", default: "reports" },
  baseline: { type: "string" },
} as const;

export function wholeNumber(option: string, text: string, min: number, max: number): number {
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw new Error(`${option} cannot be "${text}". Give a whole number from ${min} to ${max}.`);
}

export function parseShard(text: string): { index: number; count: number } {
  const [, index = 0, count = 0] = /^(\d{1,3})\/(\d{1,3})$/.exec(text)?.map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new Error(`--shard cannot be "${text}". Give I/N with I from 1 to N and N below 1000, such as 2/4.`);
}

/** `a.{b,c}` as `a.b` and `a.c`, so that a mistyped name cannot hide behind a right one. */
function alternatives(glob: string): string[] {
  const [, before, choices, after] = /^(.*)\{([^{}]*,[^{}]*)\}(.*)$/s.exec(glob) ?? [];
  return choices?.split(",").flatMap((choice) => alternatives(`${before}${choice}${after}`)) ?? [glob];
}

/** The suites asked for, each with only the checks asked for, in their fixed order. */
export function selectSuites({ suite, only = ["*"] }: { suite?: string[]; only?: string[] }): Suite[] {
  const known = SUITES.map(({ name }) => name);
  const names = suite?.flatMap((list) => list.split(",")).map((name) => name.trim()) ?? known;
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`Unknown suite "${unknown}". Choose from: ${known.join(", ")}.`);

  const suites = SUITES.filter(({ name }) => names.includes(name));
  const ids = suites.flatMap(({ checks }) => checks.map(({ id }) => id));
  if (only.some((glob) => glob.split("{").length > MAX_BRACES + 1)) {
    throw new Error(`--only takes at most ${MAX_BRACES} pairs of braces in a glob. Repeat --only instead.`);
  }
  const idle = only.flatMap(alternatives).find((glob) => glob === "" || !ids.some(matcher([glob])));
  if (idle !== undefined) {
    throw new Error(
      `No check of ${names.join(", ")} matches "${idle}". See the ids in zob-conformance list.`,
    );
  }
  const matches = matcher(only);
  return suites
    .map((whole) => ({ ...whole, checks: whole.checks.filter(({ id }) => matches(id)) }))
    .filter(({ checks }) => checks.length > 0);
}

function matcher(globs: string[]): (id: string) => boolean {
  const matches = picomatch(globs);
  return (id) => matches(id);
}

import picomatch from "picomatch";
import type { Suite } from "../scenarios/scenario.ts";
import { SUITES } from "../scenarios/suites.ts";

export const SELECTION_OPTIONS = { suite: { type: "string" }, only: { type: "string" } } as const;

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

/** The suites asked for, each with only the checks asked for, in their fixed order. */
export function selectSuites({ suite, only }: { suite?: string; only?: string }): Suite[] {
  const known = SUITES.map(({ name }) => name);
  const names = suite?.split(",").map((name) => name.trim()) ?? known;
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`Unknown suite "${unknown}". Choose from: ${known.join(", ")}.`);

  const matches = only === "" ? () => false : picomatch(only ?? "*");
  const selected = SUITES.filter(({ name }) => names.includes(name))
    .map((whole) => ({ ...whole, checks: whole.checks.filter(({ id }) => matches(id)) }))
    .filter(({ checks }) => checks.length > 0);
  if (selected.length > 0) return selected;
  throw new Error(`No check of ${names.join(", ")} matches "${only}". See the ids in zob-conformance list.`);
}

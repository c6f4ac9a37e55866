export const SELECTION_OPTIONS = {
  suite: { type: "string", multiple: true },
  load: { type: "string", multiple: true },
  profile: { type: "string" },
  only: { type: "string", multiple: true },
  scenario: { type: "string", multiple: true },
} as const;

export const OUTPUT_OPTIONS = {
  out: { type: "string", default: "reports" },
  baseline: { type: "string" },
  expected: { type: "string" },
  name: { type: "string" },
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

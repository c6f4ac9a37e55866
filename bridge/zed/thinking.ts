// Which thinking controls Zed shows for a model. With an effort chosen, Zed asks a Messages model for
// adaptive thinking, and with none for a fixed budget, which current Claude models reject.

/** Zed asks for this many thinking tokens, which must fit in the output. */
const THINKING_BUDGET = 4096;

const EFFORT_NAMES = new Map([
  ["minimal", "Minimal"],
  ["low", "Low"],
  ["medium", "Medium"],
  ["high", "High"],
  ["xhigh", "Extra High"],
  ["max", "Max"],
]);

/** For a Claude that ZCode's table does not list, in the table's words. The first match wins. */
const CLAUDE_LEVELS: [RegExp, string[]][] = [
  [/claude-[a-z]+-([5-9]|[1-9]\d)\b/i, ["low", "medium", "high", "xhigh", "max"]],
  [/claude-[a-z]+-4[.-][7-9]\b/i, ["disabled", "low", "medium", "high", "xhigh", "max"]],
  [/claude-[a-z]+-4[.-]6\b/i, ["disabled", "low", "medium", "high", "max"]],
  [/claude-mythos-preview/i, ["low", "medium", "high", "max"]],
];

interface Thinker {
  name: string;
  format: string;
  reasoningLevels?: string[];
  maxOutputTokens: number;
}

export function describeThinking({ name, format, reasoningLevels, maxOutputTokens }: Thinker): object {
  const levels = reasoningLevels ?? CLAUDE_LEVELS.find(([pattern]) => pattern.test(name))?.[1] ?? [];
  // Zed sends an effort in these two formats only.
  const efforts = ["anthropic", "open_ai"].includes(format)
    ? levels.filter((level) => EFFORT_NAMES.has(level))
    : [];
  const usual = efforts.includes("high") ? "high" : efforts.at(-1);
  const thinks = efforts.length > 0 || (format === "anthropic" && maxOutputTokens > THINKING_BUDGET);
  const canStop = levels.length === 0 || levels.includes("disabled") || levels.includes("none");
  return {
    supports_thinking: thinks,
    supports_disabling_thinking: thinks && canStop,
    supported_effort_levels: efforts.map((value) => ({
      name: EFFORT_NAMES.get(value),
      value,
      is_default: value === usual,
    })),
  };
}

/** Adaptive thinking is Claude's own. Other models get their effort beside plain `enabled`, as ZCode sends it. */
export function fitThinking(request: Record<string, unknown>, model: string): Record<string, unknown> {
  const isForeign = Object(request.thinking).type === "adaptive" && !/claude/i.test(model);
  return isForeign ? { ...request, thinking: { type: "enabled" } } : request;
}

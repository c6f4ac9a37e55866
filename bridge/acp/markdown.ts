// Puts text into Markdown so that it stays text.
import type { ToolCallContent } from "@agentclientprotocol/sdk";

export function markdown(text: string): ToolCallContent {
  return { type: "content", content: { type: "text", text } };
}

/** One line of others' words, which cannot become a link, an image or a tag. */
export function plain(words: string): string {
  return words.replace(/\s+/g, " ").replace(/[\\[<]/g, "\\$&");
}

export function inline(code: string): string {
  const line = code.replace(/\s*\n\s*/g, " ");
  const ticks = backticksAround(line, 1);
  return line.includes("`") ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`;
}

export function fenced(code: string): string {
  const fence = backticksAround(code, 3);
  return `${fence}\n${code}${code.endsWith("\n") ? "" : "\n"}${fence}`;
}

export function bullets(lines: string[]): string {
  return lines.map((line) => `- ${line}`).join("\n");
}

/** A whole number with commas. The first `toLocaleString` would hold up every session while it loads its data. */
export function figure(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** More backticks than any run inside, so that the text cannot end its own quotation. */
function backticksAround(code: string, least: number): string {
  return "`".repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

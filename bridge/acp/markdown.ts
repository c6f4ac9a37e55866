// Puts text into Markdown so that it stays text.
import type { ToolCallContent } from "@agentclientprotocol/sdk";
import { OpenText } from "./open-text.ts";

/** Control and format characters, except tabs, line ends, and the two joiners that emoji and Persian need. */
const UNSEEN = /(?![\t\n\u200c]|\u200d|\r\n)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;
const CODE_SPAN = /`[^`]*`/g;
/** The start of what a renderer may not show: HTML, an image's text, and a link's title or definition. */
const HIDING = /<[a-z!/?]|!\[|\]\([^\s()]*\s|^[\s>]*\[[^\]]*\]:/i;

export function markdown(text: string): ToolCallContent {
  return { type: "content", content: { type: "text", text } };
}

/** Spells out the characters that cannot be seen, or that hide or reorder the text around them. */
export function revealed(text: string): string {
  return text.replace(UNSEEN, (character) => {
    const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
    return `⟨U+${code.padStart(4, "0")}⟩`;
  });
}

/** Others' Markdown that the user must see whole. It becomes code if it would hide text, or leave a block open. */
export function prose(source: string): string {
  const text = revealed(source);
  const soFar = new OpenText();
  const hides = text.split("\n").some((line) => {
    const isCode = soFar.add(`${line}\n`).blockEnd !== undefined;
    return !isCode && HIDING.test(line.replace(CODE_SPAN, ""));
  });
  return hides || soFar.blockEnd ? fenced(text) : text;
}

/** One line of others' words, which cannot become a link, an image or a tag. */
export function plain(words: string): string {
  return revealed(words.replace(/\s+/g, " ")).replace(/[\\[<]/g, "\\$&");
}

export function inline(code: string): string {
  const line = revealed(code.replace(/\s*\n\s*/g, " "));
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

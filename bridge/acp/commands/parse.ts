// Finds a command in a prompt, apart from all that the editor has attached to it.
import type { ContentBlock } from "@agentclientprotocol/sdk";

export interface TypedCommand {
  name: string;
  /** All text that the user typed after the name, trimmed. No attachment is part of it. */
  words: string;
  /** The same text, with any mention that stands between two of its words. */
  sentence: ContentBlock[];
  /** What came before the name, or after the last word. */
  attachments: ContentBlock[];
}

interface Piece {
  block: ContentBlock;
  /** `typed` is the user's text. `quoted` is a message of the user's inside the editor's tags. */
  role: "typed" | "quoted" | "attached";
}

const ELEMENT = /\s*<([a-z][\w-]*)(?:\s[^<>]*)?>(.*?)<\/\1>\s*/gisy;
const COMMAND = /^\s*\/(\S+)\s*(.*)$/s;
/** A command's name, and not a path or the start of a comment. */
const NAME = /^\s*\/[^\s/*]+(\s|$)/;

/**
 * A command begins the text that the user typed. Text that is wholly inside tags is the editor's.
 * If the editor has put tags around everything, the user's text is the first message that it quotes.
 */
export function parseCommand(blocks: ContentBlock[]): TypedCommand | undefined {
  const all = blocks.flatMap(toPieces);
  const first = firstTyped(all) ?? all.find(({ role }) => role === "quoted");
  const [, name, text = ""] = COMMAND.exec(first ? textOf(first.block) : "") ?? [];
  if (!first || name === undefined) return undefined;

  // The other quoted messages are earlier prompts, which ZCode has already.
  const pieces = all.filter((piece) => piece === first || piece.role !== "quoted");
  const start = pieces.indexOf(first);
  const next = pieces.findIndex((piece, index) => index > start && isSeparate(piece, pieces[index - 1]));
  const message = next < 0 ? pieces : pieces.slice(0, next);
  const end = Math.max(start, message.findLastIndex(isTyped)) + 1;
  const sentence: Piece[] = [
    { block: { type: "text", text }, role: "typed" },
    ...pieces.slice(start + 1, end),
  ];
  const typed = sentence.filter(({ role }) => role === "typed").map(({ block }) => textOf(block));
  const outside = [...pieces.slice(0, start), ...pieces.slice(end)];
  return {
    name,
    words: typed.join("").trim(),
    sentence: sentence.map(({ block }) => block),
    attachments: outside
      .filter(({ block }) => block.type !== "text" || block.text.trim())
      .map(({ block }) => block),
  };
}

/** The user's own words in a prompt, without the editor's tags. A mention is its name. */
export function typedText(blocks: ContentBlock[]): string {
  const all = blocks.flatMap(toPieces);
  const quoted = all.some(isTyped) ? undefined : all.find(({ role }) => role === "quoted");
  const own = quoted ? [quoted] : all.filter(({ block, role }) => role === "typed" || block.type !== "text");
  return own
    .map(({ block }) => (block.type === "resource_link" ? ` @${block.name} ` : textOf(block)))
    .join("");
}

/** The command's sentence and then its attachments, as a prompt for the model. */
export function wordsAndAttachments({ sentence, attachments }: TypedCommand): ContentBlock[] {
  return [
    ...sentence,
    ...attachments.flatMap((block): ContentBlock[] => [{ type: "text", text: " " }, block]),
  ];
}

/** Some editors send their attachments as plain text, and the user's text after them in a block of its own. */
function firstTyped(pieces: Piece[]): Piece | undefined {
  const first = pieces.find(isTyped);
  const last = pieces.at(-1);
  const hasName = ({ block }: Piece): boolean => NAME.test(textOf(block));
  if (!first || !last || hasName(first)) return first;
  return isTyped(last) && hasName(last) && isSeparate(last, pieces.at(-2)) ? last : first;
}

function toPieces(block: ContentBlock): Piece[] {
  if (block.type !== "text") return [{ block, role: "attached" }];
  const elements = [...block.text.matchAll(ELEMENT)];
  const taggedLength = elements.reduce((sum, [element]) => sum + element.length, 0);
  if (taggedLength < block.text.length) return [{ block, role: "typed" }];
  return elements.map(([element, tag = "", content = ""]) =>
    /user/i.test(tag)
      ? { block: { type: "text", text: content }, role: "quoted" }
      : { block: { type: "text", text: element }, role: "attached" },
  );
}

/** An editor splits what the user typed only at a mention or a space. Any other text block is its own addition. */
function isSeparate({ block }: Piece, previous: Piece | undefined): boolean {
  return previous?.block.type === "text" && /^\S/.test(textOf(block));
}

function isTyped({ block, role }: Piece): boolean {
  return role === "typed" && textOf(block).trim() !== "";
}

function textOf(block: ContentBlock): string {
  return block.type === "text" ? block.text : "";
}

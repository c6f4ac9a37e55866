import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import type { ContentBlock, EmbeddedResourceResource } from "@agentclientprotocol/sdk";
import { type PromptPart, promptText } from "../core/events.ts";
import { Failure } from "../core/failure.ts";
import { ERRORS } from "../messages/errors.ts";
import { fenced } from "./markdown.ts";

export const REVIEW_URI = "zcode:review";

/** ZCode drops a larger text attachment without a word. */
const MAX_TEXT_ATTACHMENT_BYTES = 65_536;

/** What `enclose` and `mention` write. */
const ENCLOSURE =
  /\n\n(?:Contents of (\S+):\n(`{3,})\n[\s\S]*?\2|(\S+) is binary \(.*\), so its contents are not shown here\.)/g;
const MENTION = /\[@(.{1,255}?)\]\(([a-z][\w+.-]*:(?:[^\s()]|\([^\s()]*\))+)\)/g;

/** A mention stays where the user put it, and what it holds follows their words. */
export function promptParts(blocks: ContentBlock[]): PromptPart[] {
  const words: PromptPart[] = [];
  const enclosures: PromptPart[] = [];
  for (const [index, block] of blocks.entries()) {
    if (block.type === "audio") throw new Failure("invalid", ERRORS.noAudio());
    if (block.type === "text") {
      words.push(say(runsInto(blocks[index - 1], block.text) ? `\n\n${block.text}` : block.text));
    } else if (block.type === "resource_link") {
      words.push(say(mention(block.uri, block.name)));
    } else if (block.type === "resource") {
      words.push(say(mention(block.resource.uri)));
      enclosures.push(enclose(block.resource));
    } else {
      const name = block.uri ? nameIn(block.uri) : `image-${index + 1}`;
      words.push(say(block.uri ? mention(block.uri) : `[${name}]`));
      if (block.data)
        enclosures.push({
          type: "attachment",
          kind: "image",
          name,
          mimeType: block.mimeType,
          base64: block.data,
        });
    }
  }
  return [...words, ...enclosures];
}

/** A stored prompt as the user saw it: with links for its mentions, and without what they hold. */
export function promptBlocks(stored: string): ContentBlock[] {
  const words = stored.replace(ENCLOSURE, (whole, uri, _fence, binaryUri) =>
    uri === REVIEW_URI || stored.includes(`](${uri ?? binaryUri})`) ? "" : whole,
  );
  const blocks: ContentBlock[] = [];
  let end = 0;
  for (const { 0: link, 1: name = "", 2: uri = "", index } of words.matchAll(MENTION)) {
    if (index < end) continue;
    blocks.push({ type: "text", text: words.slice(end, index) }, { type: "resource_link", name, uri });
    const written = mention(uri, name);
    end = index + (words.startsWith(written, index) ? written : link).length;
  }
  blocks.push({ type: "text", text: words.slice(end) });
  return blocks.filter((block) => block.type !== "text" || block.text);
}

/** New parts for a stored prompt, followed by the files that it mentioned or held and that they do not. */
export function withAttachmentsOf(stored: string, parts: PromptPart[]): PromptPart[] {
  const fresh = promptText(parts);
  const mentions = promptBlocks(stored)
    .filter((block) => block.type === "resource_link")
    .filter(({ uri }) => !fresh.includes(`](${uri})`))
    .map(({ uri, name }) => ` ${mention(uri, name)}`);
  const contents = (text: string): Map<string | undefined, string> =>
    new Map([...text.matchAll(ENCLOSURE)].map(([whole, uri, , binaryUri]) => [uri ?? binaryUri, whole]));
  const renewed = contents(fresh);
  const kept = [...contents(stored)].flatMap(([uri, whole]) => (renewed.has(uri) ? [] : whole));
  const isContent = (part: PromptPart): boolean => part.type !== "text" || contents(part.text).size > 0;
  return [
    ...parts.filter((part) => !isContent(part)),
    ...[...new Set(mentions)].map(say),
    ...parts.filter(isContent),
    ...kept.map(say),
  ];
}

/**
 * Attachments beside a prompt's text and not in it, where ZCode would take them for a command's arguments.
 * Only a text that is too large for that follows the prompt's own.
 */
export function besideText(blocks: ContentBlock[]): PromptPart[] {
  const media = promptParts(blocks).filter(({ type }) => type === "attachment");
  const others = blocks.filter((block) => block.type !== "image" || !block.data);
  const text = others.map((block) => promptText(promptParts([block]))).join("\n\n");
  if (!text) return media;
  if (Buffer.byteLength(text) > MAX_TEXT_ATTACHMENT_BYTES) return [say(`\n\n${text}`), ...media];
  const base64 = Buffer.from(text).toString("base64");
  return [
    { type: "attachment", kind: "file", name: "attached.txt", mimeType: "text/plain", base64 },
    ...media,
  ];
}

/** Text goes into the prompt itself, which takes any size. */
export function enclose(resource: EmbeddedResourceResource): PromptPart {
  const { uri } = resource;
  if ("text" in resource) return say(`\n\nContents of ${uri}:\n${fenced(resource.text)}`);
  const mimeType = resource.mimeType ?? "application/octet-stream";
  const kind = mimeType.startsWith("image/") ? "image" : mimeType === "application/pdf" ? "pdf" : undefined;
  if (kind) return { type: "attachment", kind, name: nameIn(uri), mimeType, base64: resource.blob };
  const bytes = Buffer.from(resource.blob, "base64");
  if (mimeType.startsWith("text/")) return enclose({ uri, text: bytes.toString() });
  return say(
    `\n\n${uri} is binary (${mimeType}, ${bytes.length} bytes), so its contents are not shown here.`,
  );
}

/** Whether two text blocks meet with no space, as an editor's own note and the user's words do. */
function runsInto(previous: ContentBlock | undefined, text: string): boolean {
  return previous?.type === "text" && /^\S\S$/.test(previous.text.slice(-1) + text.slice(0, 1));
}

function say(text: string): PromptPart {
  return { type: "text", text };
}

/** The model's tools take paths, so one that the URI had to escape is spelled out. */
function mention(uri: string, name = nameIn(uri)): string {
  const path = pathOf(uri);
  return `[@${name}](${uri})${path && !uri.includes(path) ? ` (${path})` : ""}`;
}

function nameIn(uri: string): string {
  return posix.basename((pathOf(uri) ?? uri).replaceAll("\\", "/"));
}

function pathOf(uri: string): string | undefined {
  try {
    return fileURLToPath(uri);
  } catch {
    return undefined;
  }
}

import { randomUUID } from "node:crypto";
import type { Image, ModelMessage, Usage } from "../../script/model.ts";

export interface ToolState {
  status: "pending" | "running" | "completed" | "error";
  input: Record<string, unknown>;
  raw?: string;
  output?: string;
  error?: string;
  title?: string;
  metadata?: object;
  startedAt?: number;
  completedAt?: number;
}

export type PartBody =
  | { type: "text" | "reasoning"; text: string; synthetic?: boolean }
  | { type: "tool"; callId: string; tool: string; state: ToolState }
  | { type: "file"; mime: string; url: string; filename?: string }
  | { type: "patch"; hash: string; files: string[] }
  | { type: "compaction"; auto: boolean; timelineStatus?: string }
  | { type: "timeline"; timelineType: string; status: string }
  | { type: "step-start" }
  | { type: "step-finish"; reason: string; cost: number; tokens: object };

export type Part<Type = PartBody["type"]> = {
  partId: string;
  sessionId: string;
  messageId: string;
} & PartBody & {
    type: Type;
  };

export interface Message {
  info: {
    messageId: string;
    sessionId: string;
    role: "user" | "assistant";
    time: { created: number; completed?: number };
    visibility?: "user-visible" | "model-only";
    [field: string]: unknown;
  };
  parts: Part[];
}

export const timedId = (prefix: string): string => `${prefix}_${Date.now().toString(36)}_${randomUUID()}`;

export function addPart<Body extends PartBody>(
  { info, parts }: Message,
  body: Body,
): Body & { partId: string } {
  const part = { partId: timedId("part"), sessionId: info.sessionId, messageId: info.messageId, ...body };
  parts.push(part);
  return part;
}

export function tokensOf({ inputTokens: input, outputTokens: output }: Usage): object {
  return { total: input + output, input, output, reasoning: 0, cache: { read: 0, write: 0 } };
}

export const textOf = ({ parts }: Message): string =>
  parts.map((part) => (part.type === "text" ? part.text : "")).join("");

export const toolPartsOf = ({ parts }: Message): Part<"tool">[] =>
  parts.filter((part) => part.type === "tool");

/** Whether it replaces all that the model was shown before it. */
export const isSummary = ({ info, parts }: Message): boolean =>
  info.role === "user" && parts.some(({ type }) => type === "compaction");

export const DISCARDED = "stream_recovery_discarded";

/** The fake keeps an image in its history alone, so no file has this path. */
function imageIn(part: Part): Image[] {
  if (part.type !== "file" || !part.url.startsWith("data:image/")) return [];
  const { mime, url, sessionId, partId } = part;
  return [{ mime, data: url.slice(url.indexOf(",") + 1), path: `/artifacts/${sessionId}/${partId}` }];
}

/** What the model is shown of a stored message. */
export function forModel(message: Message): ModelMessage[] {
  const text = textOf(message);
  if (message.info.role === "user") return [{ role: "user", text, images: message.parts.flatMap(imageIn) }];
  const tools = toolPartsOf(message);
  if ((!text && tools.length === 0) || message.info.finish === DISCARDED) return [];
  const toolCalls = tools.map(({ callId, tool, state }) => ({ id: callId, name: tool, input: state.input }));
  return [
    { role: "assistant", text, toolCalls },
    ...tools.map(
      ({ callId, state }): ModelMessage => ({
        role: "tool",
        callId,
        output: state.output ?? state.error ?? "",
        isError: state.status !== "completed",
      }),
    ),
  ];
}

export function copyTo(sessionId: string, { info, parts }: Message): Message {
  return { info: { ...info, sessionId }, parts: parts.map((part) => ({ ...part, sessionId })) };
}

/** The spelling of ZCode's database, which older builds let through in `session/messages`. */
export function withStoredNames({
  info: { messageId, sessionId, parentMessageId, ...info },
  parts,
}: Message): object {
  return {
    info: { id: messageId, sessionID: sessionId, parentID: parentMessageId, ...info },
    parts: parts.map(({ partId, sessionId: sessionID, messageId: messageID, ...body }) => {
      const { callId: callID, ...rest } = { callId: undefined, ...body };
      return { id: partId, sessionID, messageID, callID, ...rest };
    }),
  };
}

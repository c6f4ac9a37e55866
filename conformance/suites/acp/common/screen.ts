// What the user of a client saw and gave, which can differ from what the frames hold.

import { type ClientProfile, profileOn } from "../../../harness/drivers/acp-profiles.ts";
import { OpenPrompts } from "../../../harness/drivers/open-prompts.ts";
import { type Exchange, exchanges } from "../../../model/query.ts";
import type { Frame, Json, Transcript } from "../../../model/transcript.ts";
import { callsIn } from "./tool-calls.ts";
import { ofKind, updateOf } from "./turns.ts";

/** A permission request or a form that the client has answered. */
export interface Dialog extends Required<Exchange> {
  profile: ClientProfile;
  /** All the text that was on screen for it: in the dialog, on its tool call, and in the chat so far. */
  shown: string;
  /** The option that the user picked, whichever the client then sent. */
  picked?: Json;
  /** What the user filled in. */
  filled: string[];
}

/** Every string in a JSON value. */
export function stringsIn(value: Json): string[] {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(stringsIn) : [];
}

/** The bridge's frames that the client did not drop. */
export function heardFrames(transcript: Transcript): Frame[] {
  const clients = new Map<number, OpenPrompts>();
  return transcript.frames.filter(({ from, to, link, message }) => {
    if (from !== "client" && to !== "client") return false;
    const prompts = clients.get(link) ?? new OpenPrompts();
    clients.set(link, prompts);
    if (from === "client") {
      prompts.sent(message);
      return false;
    }
    prompts.received(message);
    const drops = profileOn(transcript, link).dropsBetweenPrompts;
    return !drops || !message.method || prompts.has(message.params?.sessionId);
  });
}

/** The chat's text, the bridge's own words included. */
export function chatOf(frames: Frame[]): string {
  return ofKind(frames, "agent_message_chunk")
    .map((frame) => updateOf(frame).content?.text ?? "")
    .join("");
}

function shownOf({ title = "", content, rawInput }: Json, profile: ClientProfile): string[] {
  const { shows, needsOneLineTitles } = profile;
  const [first] = content ?? [];
  return stringsIn([
    needsOneLineTitles && title.includes("\n") ? "" : title,
    shows.includes("raw-input") && rawInput,
    shows.includes("content") && content,
    shows.includes("leading-diff") && first?.type === "diff" && first,
  ]);
}

export function dialogsOf(transcript: Transcript): Dialog[] {
  const heard = heardFrames(transcript);
  return exchanges(transcript, "bridge", "client").flatMap(({ request, reply }) => {
    if (!reply || !heard.includes(request)) return [];
    const { link, message } = request;
    const { sessionId, toolCall, options, ...form } = message.params ?? {};
    const profile = profileOn(transcript, link);
    const earlier = heard
      .slice(0, heard.indexOf(request))
      .filter((frame) => frame.link === link && frame.message.params?.sessionId === sessionId);
    const card = callsIn(earlier).find(({ id }) => id === toolCall?.toolCallId)?.state;
    const shown = [chatOf(earlier), ...shownOf({ ...card, ...toolCall }, profile), ...stringsIn(form)];
    const { outcome, action, content } = reply.message.result ?? {};
    const pickedId = transcript.notes[`picked ${link} ${message.id}`] ?? outcome?.optionId;
    return {
      request,
      reply,
      profile,
      shown: shown.join("\n"),
      picked: profile.approvesAll ? undefined : options?.find(({ optionId }: Json) => optionId === pickedId),
      filled: action === "accept" ? stringsIn(content) : [],
    };
  });
}

// What ZCode itself told the bridge, in whichever of events and snapshots this build has.
import { type Exchange, exchanges, sent } from "../../transcript/query.ts";
import type { Frame, Json, Transcript } from "../../transcript/transcript.ts";

export interface ZCodeCall {
  name?: string;
  completed: boolean;
}

function eventsIn({ message: { method, params, result } }: Frame): Json[] {
  return method === "session/event" ? [params] : (result?.events ?? []);
}

export function zcodeEvents(transcript: Transcript): Json[] {
  return sent(transcript, "zcode", "bridge").flatMap(eventsIn);
}

/** ZCode's tool calls by id. */
export function zcodeCalls(transcript: Transcript): Map<string, ZCodeCall> {
  const calls = new Map<string, ZCodeCall>();
  const note = (id: string | undefined, name: string | undefined, completed: boolean): void => {
    if (id === undefined) return;
    const known = calls.get(id);
    calls.set(id, { name: name ?? known?.name, completed: completed || Boolean(known?.completed) });
  };
  for (const frame of sent(transcript, "zcode", "bridge")) {
    for (const { payload } of eventsIn(frame)) {
      note(
        payload?.toolCallId,
        payload?.toolName,
        payload?.kind === "result" && payload.result?.success !== false,
      );
    }
    const { result, params } = frame.message;
    note(params?.toolCallId, params?.toolName, false);
    const parts = ((result?.snapshot ?? result)?.messages ?? []).flatMap(({ parts }: Json) => parts ?? []);
    for (const part of parts) note(part.callId ?? part.callID, part.tool, part.state?.status === "completed");
  }
  return calls;
}

export function zcodeSaid(transcript: Transcript, text: string): boolean {
  return sent(transcript, "zcode", "bridge").some(({ message }) => JSON.stringify(message).includes(text));
}

/** The session's `settings` as ZCode last reported them before a frame. */
export function settingsBefore(transcript: Transcript, sessionId: string, limit: Frame | undefined): Json {
  return transcript.frames
    .slice(0, limit && transcript.frames.indexOf(limit))
    .filter(({ from }) => from === "zcode")
    .map(({ message: { result, params } }) => {
      if (result?.session?.sessionId === sessionId) return result.settings;
      return params?.sessionId === sessionId && params.patch?.model ? params.patch : undefined;
    })
    .findLast(Boolean);
}

/** What the bridge asked of ZCode while it owed the client this reply. */
export function zcodeCallsDuring(
  transcript: Transcript,
  { request, reply }: Exchange,
  method?: string,
): Exchange[] {
  const { frames } = transcript;
  const window = new Set(frames.slice(frames.indexOf(request), reply && frames.indexOf(reply)));
  return exchanges(transcript, "bridge", "zcode", method).filter((exchange) => window.has(exchange.request));
}

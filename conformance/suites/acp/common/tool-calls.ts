// The tool calls of a transcript, as the client saw them.

import type { Frame, Json } from "../../../model/transcript.ts";
import { updateOf } from "./turns.ts";

/** A tool call as an editor sees it, with each update applied in order. */
export interface Call {
  id: string;
  frames: Frame[];
  last: Frame;
  state: Json;
}

export function callsIn(updates: Frame[]): Call[] {
  const calls = new Map<string, Call>();
  for (const frame of updates) {
    const { toolCallId: id, ...fields } = updateOf(frame);
    if (id === undefined) continue;
    const { frames = [], state = {} } = calls.get(id) ?? {};
    const given = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
    calls.set(id, { id, frames: [...frames, frame], last: frame, state: { ...state, ...given } });
  }
  return [...calls.values()];
}

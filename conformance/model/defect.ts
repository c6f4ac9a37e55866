// A check that cannot fail proves nothing. Each defect damages a good transcript in one named way.
import type { Frame, Message, Transcript } from "./transcript.ts";

export interface Defect {
  /** What went wrong, as a bug report would say it: "drops the last text chunk". */
  name: string;
  /** The scenario or property whose transcript it damages, if not the first that its check names. */
  scenario?: string;
  /** The fake build to take that transcript from, if not the newest. */
  build?: string;
  damage: Damage;
}

/** Edits a copy of the transcript in place. */
export type Damage = (transcript: Transcript) => void;

// Parts for `framesWith` that pick a direction.
export const TO_CLIENT = "bridge>client";
export const TO_ZCODE = "bridge>zcode";
export const FROM_ZCODE = "zcode>client";

/** Picks the frames whose `from>to` and JSON text, joined by a space, contain every one of these parts. */
export function framesWith({ frames }: Transcript, parts: string[]): Frame[] {
  return frames.filter(({ from, to, message, text }) => {
    const line = `${from}>${to} ${text ?? JSON.stringify(message)}`;
    return parts.every((part) => line.includes(part));
  });
}

export function drop(...parts: string[]): Damage {
  return (transcript) => {
    const dropped = new Set(framesWith(transcript, parts));
    transcript.frames = transcript.frames.filter((frame) => !dropped.has(frame));
  };
}

export function repeat(...parts: string[]): Damage {
  return (transcript) => {
    const repeated = new Set(framesWith(transcript, parts));
    transcript.frames = transcript.frames.flatMap((frame) =>
      repeated.has(frame) ? [frame, structuredClone(frame)] : [frame],
    );
  };
}

export function edit(parts: string[], change: (message: Message) => void): Damage {
  return (transcript) => {
    for (const frame of framesWith(transcript, parts)) change(frame.message);
  };
}

/** Replaces text in the JSON of every frame that has the parts. */
export function rewrite(parts: string[], from: string | RegExp, to: string): Damage {
  return (transcript) => {
    for (const frame of framesWith(transcript, parts)) {
      frame.message = JSON.parse(JSON.stringify(frame.message).replaceAll(from, to));
    }
  };
}

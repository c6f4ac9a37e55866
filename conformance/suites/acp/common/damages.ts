// Building blocks for the defects of ACP checks.

import { type Damage, edit, framesWith, rewrite, TO_CLIENT } from "../../../model/defect.ts";
import { exchanges } from "../../../model/query.ts";
import type { Json, Message } from "../../../model/transcript.ts";

export const REFUSAL = { error: { code: -32603, message: "Internal error" } };

/** Replaces the replies to the client's requests that contain these parts. */
export function answer(parts: string[], body: Message): Damage {
  return (transcript) => {
    const requests = framesWith(transcript, ["client>bridge", ...parts]);
    for (const { request, reply } of exchanges(transcript, "client", "bridge")) {
      if (reply && requests.includes(request))
        reply.message = { jsonrpc: "2.0", id: reply.message.id, ...body };
    }
  };
}

export function move(parts: string[], to: "start" | "end"): Damage {
  return (transcript) => {
    const moved = framesWith(transcript, parts);
    const rest = transcript.frames.filter((frame) => !moved.includes(frame));
    transcript.frames = to === "start" ? [...moved, ...rest] : [...rest, ...moved];
  };
}

export const update = (part: string, change: (update: Json) => unknown): Damage =>
  edit([TO_CLIENT, '"session/update"', part], ({ params }) => void change(params.update));

export const without = (field: string): Damage => update(`"${field}"`, (each) => delete each[field]);

export const wrote =
  (name: string): Damage =>
  ({ files }) =>
    void Object.assign(files, { [name]: "written\n" });

export const giveZCode =
  (env: Record<string, string>): Damage =>
  ({ launches }) => {
    for (const launch of launches) Object.assign(launch.env ?? {}, env);
  };

/** Makes ZCode report another value, starting at the client's request that contains `part`. */
export function laterReports(part: string, from: RegExp, to: string): Damage {
  return (transcript) => {
    const start = transcript.frames.indexOf(framesWith(transcript, ["client>bridge", part])[0] as Json);
    rewrite(["zcode>bridge"], from, to)({ ...transcript, frames: transcript.frames.slice(start) });
  };
}

/** Adds a permission request to the turn whose prompt contains `part`. */
export function asksIn(part: string): Damage {
  return (transcript) => {
    const [prompt] = framesWith(transcript, ["client>bridge", part]);
    if (!prompt) return;
    const params = { sessionId: prompt.message.params.sessionId, toolCall: { toolCallId: "x" }, options: [] };
    const message = { jsonrpc: "2.0", id: "x", method: "session/request_permission", params };
    transcript.frames.splice(transcript.frames.indexOf(prompt) + 1, 0, {
      ...prompt,
      from: "bridge",
      to: "client",
      message,
    });
  };
}

export const ANY_MODEL = /"modelId":"[^"]*"/g;

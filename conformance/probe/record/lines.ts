// From a transcript to the lines of a recording.
import { type Entry, isPoll } from "../../../fake-zcode/index.ts";
import { exchanges } from "../../model/query.ts";
import type { Frame, Json, Transcript } from "../../model/transcript.ts";

export type Line = Entry | { launch: string[] };

/** Strings under these keys say what a frame is. Any other string is only what it carries. */
const NAMING_KEYS = new Set(["method", "type", "kind", "reason", "resultType"]);

/** A replay answers a poll with the latest state, so it needs only the last of a row of equal polls. */
function supersededPolls(transcript: Transcript, frames: Frame[]): Set<Frame> {
  const requests = new Map(
    [...exchanges(transcript, "bridge", "zcode"), ...exchanges(transcript, "client", "zcode")]
      .filter(({ request }) => isPoll(request.message))
      .map(({ request, reply }) => [reply, request]),
  );
  const superseded = new Set<Frame>();
  const latest = new Map<string, Frame[]>();
  for (const frame of frames) {
    const request = requests.get(frame);
    if (request) {
      const subject = JSON.stringify([request.message.method, request.message.params]);
      for (const earlier of latest.get(subject) ?? []) superseded.add(earlier);
      latest.set(subject, [request, frame]);
    } else if (frame.to === "zcode" && !isPoll(frame.message)) latest.clear();
  }
  return superseded;
}

export function linesOf(transcript: Transcript): Line[] {
  return transcript.launches.flatMap(({ party, args, stderr, exit }, link): Line[] => {
    if (party !== "zcode") return [];
    const frames = transcript.frames.filter((frame) => frame.link === link);
    const superseded = supersededPolls(transcript, frames);
    const traffic = frames
      .filter((frame) => !superseded.has(frame))
      .map(({ from, message, text }) =>
        from === "zcode" ? { zcode: text ?? message } : { client: text ?? message },
      );
    // An app-server ends when its client says so, and its stderr is a log that no client acts on.
    if (args.includes("app-server")) return [{ launch: args }, ...traffic];
    const errors = stderr.split("\n").flatMap((line) => (line ? { stderr: line } : []));
    return [{ launch: args }, ...traffic, ...errors, { exit: exit?.code ?? 1 }];
  });
}

function* outline(value: Json, path: string, key: string): Generator<string> {
  if (typeof value !== "object" || value === null) {
    yield NAMING_KEYS.has(key) ? `${path}=${value}` : path;
    return;
  }
  for (const [name, item] of Object.entries(value)) {
    yield* Array.isArray(value) ? outline(item, path, key) : outline(item, `${path}.${name}`, name);
  }
}

/** Equal for two recordings that hold the same kinds of frame, whatever their ids, times and order. */
export function shapeOf(lines: Line[]): string {
  const frames = lines
    .map((line) => [...new Set(outline(line, "", ""))].sort().join(" "))
    // Whether the last of these is heard is a race with the client's leaving.
    .filter((frame) => !frame.includes(".method=state.updated"));
  return [...new Set(frames)].sort().join("\n");
}

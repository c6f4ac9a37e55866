// Loaded into an install of the fake ahead of its own code. Changes the frames that pass, as its rows say.

import { PassThrough } from "node:stream";
import { callName, splitLines } from "../../../fake-zcode/index.ts";
import { fieldsIn } from "../../model/fields.ts";
import { askedTool, paramsOf, shapesIn } from "../../model/protocol.ts";
import type { Json, Message } from "../../model/transcript.ts";
import type { Mutation } from "./table.ts";

/** Set as this file is bundled. */
declare const SETTING: Mutation[];

const { stdin, stdout } = process;
const write = stdout.write.bind(stdout);
const toFake = new PassThrough();
const requests = new Map<Message["id"], Message>();
const lineOf = (frame: Message): string => `${JSON.stringify(frame)}\n`;
const isAbout = (subject: string, request: Message = {}): boolean =>
  [request.method, callName(request)].includes(subject);

/** Undefined for a frame that the fake must not see. */
function received(frame: Message, { change, subject, path = "" }: Mutation): Message | undefined {
  if (frame.method) requests.set(frame.id, frame);
  if (!isAbout(subject, frame) || !paramsOf(frame).includes(path)) return frame;
  const [key = "", holder] = path.split(".").reverse();
  if (change === "ignores") delete (holder ? frame.params[holder] : frame.params)[key];
  if (change !== "refuses") return frame;
  const message = `Invalid params — ${holder ?? "(root)"}: Unrecognized key: "${key}"`;
  write(lineOf({ id: frame.id, error: { code: -32602, message } }));
  return undefined;
}

/** Undefined for a frame that the client must not see. */
function sent(frame: Message, { change, subject, path }: Mutation): Message | undefined {
  const request = frame.method ? undefined : requests.get(frame.id);
  if (change === "crashes" && frame.result && isAbout(subject, request)) process.exit(1);
  if (change === "never-asks" && askedTool(frame) === subject) {
    const consent = frame.params.questions
      ? { action: "accept", content: { answer_0: "approve" } }
      : undefined;
    setImmediate(() => toFake.write(lineOf({ id: frame.id, result: consent ?? { decision: "allow" } })));
    return undefined;
  }
  const shapes = change === "renames" ? shapesIn(frame, request) : [];
  const fields = shapes.flatMap((shape) => (shape.subject === subject ? fieldsIn(shape.value) : []));
  for (const { parent, key } of fields.filter((field) => field.path === path)) {
    parent[`${key}V2`] = parent[key];
    delete parent[key];
  }
  return frame;
}

/** A line that is no frame passes as it is. */
function through(alter: typeof sent, line: string): string {
  let frame: Json;
  try {
    frame = JSON.parse(line);
  } catch {
    return `${line}\n`;
  }
  for (const mutation of SETTING) frame &&= alter(frame, mutation);
  return frame ? lineOf(frame) : "";
}

if (process.argv.includes("app-server")) {
  stdin
    .on(
      "data",
      splitLines((line) => toFake.write(through(received, line))),
    )
    .on("end", () => toFake.end());
  Object.defineProperty(process, "stdin", { value: toFake });
  const feed = splitLines((line) => write(through(sent, line)));
  stdout.write = (chunk: Json, done: Json): boolean => {
    feed(chunk);
    return write("", done);
  };
}

// Loaded into a bridge ahead of its own code. Logs each use that the bridge makes of ZCode's protocol.

import { appendFileSync } from "node:fs";
import { callName } from "../../../fake-zcode/index.ts";
import { fieldsIn } from "../../model/fields.ts";
import { askedTool, paramsOf, shapesIn, type Use } from "../../model/protocol.ts";
import type { Json, Message } from "../../model/transcript.ts";

/** Set as this file is bundled. */
declare const SETTING: { log: string };

/** The lines of what the bridge reads from its copy of an error or of a usage, where no read can be seen. */
const READ_FROM_COPIES =
  /(error\.|session\.updated).*\b(message|code|statusCode|providerErrorCode|reason|underlyingErrorMessage)"|session\/usage.*Tokens"/i;

let isWriting = false;
const logged = new Set<string>();
/** For each object of a frame, the lines to log when one of its keys is read. */
const lines = new WeakMap<object, Map<PropertyKey, string>>();

function log(line: string | undefined): void {
  if (!line || logged.has(line)) return;
  logged.add(line);
  appendFileSync(SETTING.log, `${line}\n`);
}

function watched(value: Json): Json {
  if (typeof value !== "object" || value === null) return value;
  for (const key of Object.keys(value)) value[key] = watched(value[key]);
  const own = lines.get(value);
  if (!own) return value;
  // A copy lists the keys and then gets each in order, which says nothing of what it needs.
  let listed: PropertyKey[] = [];
  return new Proxy(value, {
    ownKeys(): (string | symbol)[] {
      listed = Reflect.ownKeys(value);
      return Reflect.ownKeys(value);
    },
    get(_, key): unknown {
      const isCopied = listed[0] === key && listed.shift();
      if (!isWriting && (!isCopied || READ_FROM_COPIES.test(own.get(key) ?? ""))) log(own.get(key));
      return value[key];
    },
    has(_, key): boolean {
      log(own.get(key));
      return key in value;
    },
  });
}

const { parse, stringify } = JSON;
const lineOf = (use: Use): string => stringify(use);
/** The bridge's requests to ZCode, by id. Its client's frames differ in having `jsonrpc`. */
const requests = new Map<Message["id"], Message>();

JSON.stringify = (value: Json, ...rest: Json[]): string => {
  isWriting = true;
  const text = stringify(value, ...rest);
  isWriting = false;
  if (value?.method && value.id !== undefined && !value.jsonrpc) requests.set(value.id, parse(text));
  return text;
};

JSON.parse = (text, reviver): Json => {
  const frame = parse(text, reviver);
  if (frame?.jsonrpc || !(frame?.method || (frame?.id !== undefined && frame.result))) return frame;
  // Only a call that was granted counts: the bridge also tries what earlier builds had.
  const request = frame.method ? undefined : requests.get(frame.id);
  if (request) {
    const subject = callName(request);
    log(lineOf({ kind: "method", subject }));
    for (const path of paramsOf(request)) log(lineOf({ kind: "param", subject, path }));
  }
  const tool = askedTool(frame);
  if (tool) log(lineOf({ kind: "tool", subject: tool }));
  for (const { subject, value } of shapesIn(frame, request)) {
    for (const { path, parent, key } of fieldsIn(value)) {
      // The innermost shape comes last, and names the field.
      lines.set(parent, (lines.get(parent) ?? new Map()).set(key, lineOf({ kind: "field", subject, path })));
    }
  }
  return watched(frame);
};

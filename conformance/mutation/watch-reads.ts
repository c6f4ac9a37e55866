// Loaded into a bridge ahead of its own code. Logs each field of ZCode's frames that the bridge reads by name.
import { appendFileSync } from "node:fs";
import { bodiesOf, fieldsIn } from "../transcript/fields.ts";
import type { Json } from "../transcript/transcript.ts";

/** Set as this file is bundled. */
declare const LOG: string;

const logged = new Set<string>();
/** For each object of a frame, the lines to log when one of its keys is read. */
const lines = new WeakMap<object, Map<PropertyKey, string>>();

function log(line: string | undefined): void {
  if (!line || logged.has(line)) return;
  logged.add(line);
  appendFileSync(LOG, `${line}\n`);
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
      if (listed[0] === key) listed.shift();
      else log(own.get(key));
      return value[key];
    },
    has(_, key): boolean {
      log(own.get(key));
      return key in value;
    },
  });
}

const parse = JSON.parse;
JSON.parse = (text, reviver): Json => {
  const frame = parse(text, reviver);
  if (frame?.jsonrpc || !(frame?.method || (frame?.id !== undefined && frame.result))) return frame;
  for (const { holder, subject, value } of bodiesOf(frame)) {
    for (const { path, parent, key } of fieldsIn(value)) {
      const line = JSON.stringify({ holder, subject, path });
      lines.set(parent, (lines.get(parent) ?? new Map()).set(key, line));
    }
  }
  return watched(frame);
};

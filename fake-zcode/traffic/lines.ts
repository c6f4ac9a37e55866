// Turns a stream of bytes into lines of traffic, and back.

import type { Readable } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import { isObject, type Traffic } from "./frames.ts";

export function parseTraffic(line: string): Traffic {
  try {
    const value: unknown = JSON.parse(line);
    return isObject(value) ? value : line;
  } catch {
    return line;
  }
}

/**
 * Returns a function to feed with chunks, and at the end with nothing. It reports each line that is not blank.
 * This is not `readline`, which on newer Nodes also ends a line at U+2028, a character that JSON leaves bare.
 */
export function splitLines(onLine: (text: string) => void): (chunk?: Buffer) => void {
  const decoder = new StringDecoder("utf8");
  let open = "";
  return (chunk) => {
    const lines = (chunk ? decoder.write(chunk) : `${decoder.end()}\n`).split("\n");
    lines[0] = open + lines[0];
    open = lines.pop() ?? "";
    for (const line of lines) if (line.trim()) onLine(line);
  };
}

export function onTraffic(stream: Readable, listener: (traffic: Traffic) => void): void {
  const feed = splitLines((line) => listener(parseTraffic(line)));
  stream.on("data", feed).prependListener("end", () => feed());
}

export const lineOf = (traffic: Traffic): string =>
  `${typeof traffic === "string" ? traffic : JSON.stringify(traffic)}\n`;

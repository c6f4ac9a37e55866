import { StringDecoder } from "node:string_decoder";
import type { Frame } from "../../model/transcript.ts";

export type Line = Pick<Frame, "message" | "text">;

export function parseLine(text: string): Line {
  try {
    const message = JSON.parse(text);
    if (message?.constructor === Object) return { message };
  } catch {
    // Kept as text below: what it means is for the checks to say.
  }
  return { message: {}, text };
}

/** Returns a function to feed with chunks, and at the end with nothing. It reports each line that is not blank. */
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

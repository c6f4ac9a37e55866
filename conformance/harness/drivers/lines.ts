import { parseTraffic } from "../../../fake-zcode/index.ts";
import type { Frame, Message } from "../../model/transcript.ts";

export type Line = Pick<Frame, "message" | "text">;

/** A line that is not a JSON object is kept as text. The checks say what that means. */
export function parseLine(text: string): Line {
  const traffic = parseTraffic(text);
  return typeof traffic === "string" ? { message: {}, text } : { message: traffic as Message };
}

// Drops from ZCode's output, before it is parsed, the long strings that the bridge has no use for.

/** Takes the place of a string that was dropped. */
export const OMITTED = "[omitted]";

/** What precedes such a string, and the length past which it is dropped. */
const LIMITS = new Map([
  // A snapshot holds every stored image whole, at up to 20 MiB each.
  ['"url":"data:', 256],
  // After its deltas, a whole answer comes again in each of two events.
  ['"payload":{"content":"', 256 * 1024],
  ['"payload":{"response":"', 256 * 1024],
]);
const NEWLINE = 0x0a;
const PIPE_BYTES = 64 * 1024;
const OPENING = new RegExp([...LIMITS.keys()].join("|").replaceAll("{", "\\{"));
const LONGEST_OPENING = Math.max(...[...LIMITS.keys()].map(({ length }) => length));

const SPECIAL = /["\\\n]/g;

/** Where a string or its line ends, or else the length. `isEscaped` carries a last backslash to the next chunk. */
function endOfString(bytes: string, from: number, isEscaped: boolean): { end: number; isEscaped: boolean } {
  for (let at = from, skips = isEscaped; ; skips = true) {
    if (skips && at === bytes.length) return { end: at, isEscaped: true };
    SPECIAL.lastIndex = skips && bytes[at] !== "\n" ? at + 1 : at;
    const end = SPECIAL.test(bytes) ? SPECIAL.lastIndex - 1 : bytes.length;
    if (bytes[end] !== "\\") return { end, isEscaped: false };
    at = end + 1;
  }
}

/** Passes a stream of JSON lines on without them, however it is cut into chunks. */
export function omitUnread(pass: (piece: Buffer) => void): (chunk: Buffer) => void {
  /** The end of what was passed on, in case it began an opening. */
  let before = "";
  /** Inside such a string: its bytes so far, or none once it is too long. */
  let inside: { room: number; held: Buffer[]; isEscaped: boolean } | undefined;

  return (whole) => {
    // What ends within one read of a pipe is too short to matter, and is not searched.
    const ended = inside || whole.length > PIPE_BYTES ? 0 : whole.lastIndexOf(NEWLINE) + 1;
    if (ended > 0) {
      pass(whole.subarray(0, ended));
      before = "";
    }
    const chunk = whole.subarray(ended);
    const bytes = chunk.toString("latin1");
    for (let at = 0; at < bytes.length; ) {
      if (!inside) {
        const seen = before + bytes.slice(at);
        const { 0: opening = "", index = seen.length } = OPENING.exec(seen) ?? {};
        const end = at + index + opening.length - before.length;
        pass(chunk.subarray(at, end));
        before = opening ? "" : seen.slice(-LONGEST_OPENING);
        if (opening) inside = { room: LIMITS.get(opening) ?? 0, held: [], isEscaped: false };
        at = end;
        continue;
      }
      const { end, isEscaped } = endOfString(bytes, at, inside.isEscaped);
      inside.isEscaped = isEscaped;
      inside.room -= end - at;
      if (inside.room >= 0) inside.held.push(chunk.subarray(at, end));
      at = end;
      if (end === bytes.length) return;
      pass(inside.room >= 0 ? Buffer.concat(inside.held) : Buffer.from(OMITTED));
      inside = undefined;
    }
  };
}

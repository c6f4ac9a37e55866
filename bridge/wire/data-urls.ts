const MARKER = Buffer.from('"url":"data:');
const BASE64_END = /[^\w+/=]/;
const KEPT_BYTES = 256;

/**
 * Passes a JSON stream on with each long base64 data URL cut short. A snapshot holds every stored image
 * whole, at up to 20 MiB each, and the bridge needs none of them.
 */
export function shortenDataUrls(pass: (piece: Buffer) => void): (chunk: Buffer) => void {
  /** The end of the last chunk, in case it began a marker. */
  let before: Buffer = Buffer.alloc(0);
  /** How much more of the current URL is kept. Undefined outside one. */
  let room: number | undefined;

  return (chunk) => {
    for (let rest = chunk; rest.length > 0; ) {
      let taken = rest.length;
      if (room === undefined) {
        const joint = Buffer.concat([before, rest.subarray(0, MARKER.length - 1)]).indexOf(MARKER);
        const at = joint < 0 ? rest.indexOf(MARKER) : joint - before.length;
        if (joint >= 0 || at >= 0) [taken, room] = [at + MARKER.length, KEPT_BYTES];
        before = room
          ? Buffer.alloc(0)
          : Buffer.concat([before, rest.subarray(1 - MARKER.length)]).subarray(1 - MARKER.length);
        pass(rest.subarray(0, taken));
      } else if (room > 0) {
        const end = rest.subarray(0, room).findIndex((byte) => '"\\\n'.includes(String.fromCharCode(byte)));
        taken = end < 0 ? Math.min(room, rest.length) : end;
        room = end < 0 ? room - taken : undefined;
        pass(rest.subarray(0, taken));
      } else {
        const end = rest.toString("latin1").search(BASE64_END);
        if (end >= 0) [taken, room] = [end, undefined];
      }
      rest = rest.subarray(taken);
    }
  };
}

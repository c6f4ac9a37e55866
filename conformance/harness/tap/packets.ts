// How a tap writes its log and talks to the fake's thread: two lengths, a JSON header, and bytes as they are.

const LENGTHS = 8;
const NOTHING = new Uint8Array();

export function packet<Header>(header: Header, body: Uint8Array = NOTHING): Buffer {
  const json = Buffer.from(JSON.stringify(header));
  const bytes = Buffer.concat([Buffer.alloc(LENGTHS), json, body]);
  bytes.writeUInt32LE(json.length, 0);
  bytes.writeUInt32LE(body.length, 4);
  return bytes;
}

/** Returns a function to feed with chunks, which may end anywhere. It keeps them, so do not reuse one. */
export function splitPackets<Header>(
  onPacket: (header: Header, body: Buffer) => void,
): (chunk: Buffer) => void {
  let chunks: Buffer[] = [];
  let size = 0;
  let needed = LENGTHS;
  return (chunk) => {
    chunks.push(chunk);
    size += chunk.length;
    if (size < needed) return;
    let rest = chunks.length === 1 ? chunk : Buffer.concat(chunks);
    for (needed = LENGTHS; rest.length >= needed; needed = LENGTHS) {
      const bodyAt = LENGTHS + rest.readUInt32LE(0);
      needed = bodyAt + rest.readUInt32LE(4);
      if (rest.length < needed) break;
      onPacket(JSON.parse(rest.toString("utf8", LENGTHS, bodyAt)), rest.subarray(bodyAt, needed));
      rest = rest.subarray(needed);
    }
    chunks = rest.length > 0 ? [rest] : [];
    size = rest.length;
  };
}

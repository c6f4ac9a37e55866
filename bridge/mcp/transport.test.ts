import { PassThrough, Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LineTransport } from "./transport.ts";

const PING = '{"jsonrpc":"2.0","method":"ping","id":"中"}';

/** What a server that answers every request a moment later writes for this input. */
async function repliesTo(text, chunkBytes = 65_536) {
  const bytes = Buffer.from(text);
  const chunks = Array.from({ length: Math.ceil(bytes.length / chunkBytes) }, (_, index) =>
    bytes.subarray(index * chunkBytes, (index + 1) * chunkBytes),
  );
  const output = new PassThrough();
  const transport = new LineTransport(Readable.from(chunks), output);
  transport.onmessage = ({ id }) => setImmediate(() => transport.send({ jsonrpc: "2.0", id, result: {} }));
  await transport.start();
  await transport.closed;
  const lines = `${output.read() ?? ""}`.split("\n").slice(0, -1);
  return lines.map((line) => JSON.parse(line)).map(({ id, error }) => ({ id, ...error }));
}

test("answers a last request that has a byte-order mark and no newline", async () => {
  expect(await repliesTo(`\uFEFF${PING}\r\n\r\n${PING.replace("中", "文")}`, 1)).toEqual([
    { id: "中" },
    { id: "文" },
  ]);
});

test.for([
  ["{", { code: -32700, id: null }],
  ["null", { code: -32600, id: null }],
  [`[${PING}]`, { code: -32600, id: null }],
  ['{"method":"ping","id":7}', { code: -32600, id: 7 }],
])("refuses %s", async ([line, refusal]) => {
  expect(await repliesTo(`${line}\n`)).toEqual([
    { ...refusal, message: expect.stringContaining("JSON-RPC") },
  ]);
});

test.for([
  ['"},"jsonrpc":"2.0","id":12}', 12],
  ['"}, "id": "a b" }\r', "a b"],
  // This id is an argument's, not the request's.
  ['","id":12}}', null],
])("refuses a long line that ends in %j by name, and carries on", async ([end, id]) => {
  const line = `{"method":"tools/call","params":{"code":"${"x".repeat(32 * 2 ** 20)}${end}`;
  expect(await repliesTo(`${line}\n${PING}\n`)).toEqual([
    { id, code: -32600, message: expect.stringContaining("limit of 32 MiB") },
    { id: "中" },
  ]);
});

test("answers a request after any junk, however the bytes arrive", async () => {
  const junk = fc.array(fc.oneof(fc.json(), fc.string({ unit: "binary" })));
  await fc.assert(
    fc.asyncProperty(junk, fc.integer({ min: 1, max: 99 }), async (lines, chunkBytes) => {
      expect((await repliesTo([...lines, PING].join("\n"), chunkBytes)).at(-1)).toEqual({ id: "中" });
    }),
    { seed: 1, numRuns: 50 },
  );
});

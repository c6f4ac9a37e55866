import { PassThrough } from "node:stream";
import { afterEach, expect, test, vi } from "vitest";
import { Connection } from "./connection.ts";

afterEach(() => vi.useRealTimers());

function connect() {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const peer = {
    request: vi.fn(),
    notification: vi.fn(),
    junk: vi.fn(),
    isExpendable: () => false,
    skipped: vi.fn(),
    silence: vi.fn(),
  };
  const say = (frame) => input.emit("data", Buffer.from(`${JSON.stringify(frame)}\n`));
  return {
    connection: new Connection(input, output, peer),
    input,
    peer,
    say,
    written: () => String(output.read()),
  };
}

test("writes ASCII only, with no jsonrpc field", () => {
  const { connection, written } = connect();
  connection.request("m", { text: "é你😀" }, 1000).catch(() => {});
  expect(written()).toBe('{"id":1,"method":"m","params":{"text":"\\u00e9\\u4f60\\ud83d\\ude00"}}\n');
  connection.close(new Error("done"));
});

test("a request from the other side is not taken for the reply with the same id", async () => {
  const { connection, say, written } = connect();
  const reply = connection.request("m", {}, 1000);
  written();
  say({ id: 1, method: "unheard/of" });
  say({ id: 1, result: { ok: true } });
  expect(await reply).toEqual({ ok: true });
  expect(JSON.parse(written())).toMatchObject({ id: 1, error: { code: -32601 } });
});

test("time spent queued behind other requests, or paused, is not counted", async () => {
  vi.useFakeTimers();
  const { connection, peer, say } = connect();
  const replies = Promise.allSettled([
    connection.request("slow", {}, 5000),
    connection.request("quick", {}, 100),
  ]);
  vi.advanceTimersByTime(4000);
  say({ id: 1, result: {} });
  connection.pause(true);
  vi.advanceTimersByTime(60_000);
  expect(peer.silence).not.toHaveBeenCalled();
  connection.pause(false);
  vi.advanceTimersByTime(100);
  expect(peer.silence).toHaveBeenCalledExactlyOnceWith("quick", 100);
  connection.close(new Error("gone"));
  expect((await replies).map(({ status }) => status)).toEqual(["fulfilled", "rejected"]);
});

test("a frame past the limit fails its own request, and the next is answered", async () => {
  const { connection, input, say } = connect();
  const replies = Promise.allSettled([connection.request("a", {}, 1000), connection.request("b", {}, 1000)]);
  const values = Buffer.from("[],".repeat(2 ** 18));
  input.emit("data", Buffer.from('{"id":1,"result":{"messages":['));
  for (let piece = 0; piece < 50; piece++) input.emit("data", values);
  input.emit("data", Buffer.from("0]}}\n"));
  say({ id: 2, result: { ok: true } });
  expect(await replies).toMatchObject([
    { reason: { message: expect.stringContaining("limit of 256 MiB") } },
    { value: { ok: true } },
  ]);
}, 60_000);

test("a large request arrives and is observed unaltered", () => {
  const { peer, say } = connect();
  peer.observe = vi.fn();
  const url = `data:,${"x".repeat(33 * 2 ** 20)}`;
  say({ id: 1, method: "ask", params: { url } });
  expect(peer.request.mock.calls[0][1].url === url).toBe(true);
  expect(peer.observe.mock.calls[0][1].params.url === url).toBe(true);
});

import { PassThrough } from "node:stream";
import { expect, onTestFinished, test, vi } from "vitest";
import { Backend } from "./backend.ts";

function starting() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const [stdin, stdout, stderr] = [0, 1, 2].map(() => new PassThrough());
  const log = [];
  const process = { stdin, stdout, stderr, exited: new Promise(() => {}), kill: () => {} };
  const backend = new Backend({ process, log: (line) => log.push(line) });
  const send = async (frame) => {
    stdout.write(`${JSON.stringify(frame)}\n`);
    await new Promise(setImmediate);
  };
  const report = (phase) => send({ method: "startup/storageState", params: { phase } });
  return { reply: backend.call("session/list", {}).catch(String), log, send, report };
}

test("a cold start of 70 s that reports progress is waited for, and the log says so once", async () => {
  const { reply, log, send, report } = starting();
  await report("migrating");
  await report("migrating");
  vi.advanceTimersByTime(70_000);
  await report("ready");
  await send({ id: 1, result: { sessions: [] } });
  expect([await reply, log]).toEqual([{ sessions: [] }, [expect.stringContaining("upgrading its database")]]);
});

test.each([
  ["ready", 60],
  ["waiting_for_lock", 600],
])("silence after %s ends in a time-out of %i s", async (phase, seconds) => {
  const { reply, report } = starting();
  await report(phase);
  vi.advanceTimersByTime(seconds * 1000);
  expect(await reply).toContain(`within ${seconds} s`);
});

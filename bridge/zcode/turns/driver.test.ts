// Behaviour that no script of the fake can bring about, against a ZCode made of a few canned replies.
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Engine } from "../../core/engine.ts";
import { connect } from "../connect.ts";

const STALL_MS = 60_000;

beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] }));
afterEach(() => void vi.useRealTimers());

async function startTurn(text = "Go") {
  const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
  const send = (frame) => queueMicrotask(() => stdout.write(`${JSON.stringify(frame)}\n`));
  const projection = { status: "idle", totalTokenCount: 0 };
  const answers = [];
  createInterface(stdin).on("line", (line) => {
    const { id, method, result } = JSON.parse(line);
    if (method) send({ id, result: { session: { sessionId: "s" }, projection, eventSeq: 0 } });
    else answers.push(result);
  });
  let seq = 0;
  const emit = (type, payload = {}) =>
    send({ method: "session/event", params: { sessionId: "s", turnId: "t", seq: ++seq, type, payload } });
  const process = { stdin, stdout, stderr, exited: new Promise(() => {}), kill() {} };
  const engine = new Engine({ launch: (_, log) => connect({ process, log }), log() {}, stallMs: STALL_MS });
  const session = await engine.create({ cwd: "/work" }, { update() {} });
  const ended = vi.fn();
  session.prompt([{ type: "text", text }]).then(ended, ended);
  await vi.advanceTimersByTimeAsync(1);
  projection.status = "running";
  emit("turn.started");
  return { projection, answers, ended, send, emit };
}

test("waits for a silent subagent while its token count rises, and no longer", async () => {
  const { projection, ended } = await startTurn();
  for (let step = 0; step < 10; step++) {
    projection.totalTokenCount += 100;
    await vi.advanceTimersByTimeAsync(STALL_MS / 2);
  }
  expect(ended).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(STALL_MS);
  expect(ended.mock.calls).toMatchObject([[{ kind: "timeout" }]]);
});

test("declines a request for captcha headers at once, and says that the plan needs the app", async () => {
  const { answers, ended, send, emit } = await startTurn();
  send({ id: "server-1", method: "interaction/requestProviderRuntimeHeaders", params: { sessionId: "s" } });
  await vi.advanceTimersByTimeAsync(1);
  expect(answers).toEqual([{ headersApplied: false }]);
  emit("turn.failed", { error: { message: "Provider runtime headers were not applied" } });
  await vi.advanceTimersByTimeAsync(1);
  expect(ended.mock.calls).toMatchObject([
    [{ kind: "auth", message: expect.stringContaining("desktop app") }],
  ]);
});

test.each([
  ["session_compact_failed", "Go"],
  ["session_compact_cancelled", "/my-skill now"],
  ["goal_continuation_failed", "Go"],
])("%s, of other work, does not end the turn of %j", async (reason, text) => {
  const { projection, ended, send, emit } = await startTurn(text);
  projection.status = "idle";
  send({ method: "state.updated", params: { sessionId: "s", reason } });
  await vi.advanceTimersByTimeAsync(3000);
  expect(ended).not.toHaveBeenCalled();
  emit("turn.completed", { response: "Done" });
  await vi.advanceTimersByTimeAsync(3000);
  expect(ended.mock.calls).toMatchObject([[{ stopReason: "end_turn" }]]);
});

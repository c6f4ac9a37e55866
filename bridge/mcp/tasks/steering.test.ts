import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import { repositoryWith } from "../../project/repository.test-support.ts";
import { ENDLESS, say, startServer } from "../server.test-support.ts";

/** Lets a steer reach ZCode only when its turn has ended. */
function withLateSteer(zcode) {
  const [stdin, stdout] = [new PassThrough(), zcode.stdout.pipe(new PassThrough())];
  const held = [];
  createInterface(stdin).on("line", (line) =>
    line.includes('"sendText"') ? held.push(line) : zcode.stdin.write(`${line}\n`),
  );
  createInterface(zcode.stdout).on("line", (line) => {
    if (line.includes('"turn.completed"'))
      for (const steer of held.splice(0)) zcode.stdin.write(`${steer}\n`);
  });
  return { ...zcode, stdin, stdout };
}

test("a task follows the turn that ZCode starts for a steer that came as its turn ended", async () => {
  const first = [{ type: "tool", name: "Bash", input: { command: "make" } }, say("(first)")];
  const steered = [{ type: "delay", ms: 50 }, say("(steered)")];
  const { call, sent } = await startServer([first, steered], { through: withLateSteer });
  const state = async (name, input) => (await call(name, input)).structuredContent;
  const cwd = repositoryWith({ "a.txt": "a\n" });
  const { taskId, request } = await state("zcode_task", { cwd, prompt: "Do it" });
  await state("zcode_task", { taskId, prompt: "In blue", waitSeconds: 0 });
  await expect.poll(() => sent.join()).toContain('"sendText"');
  const { status, text } = await state("zcode_task_answer", {
    taskId,
    requestId: request.requestId,
    allow: true,
  });
  expect({ status, text }).toEqual({
    status: "completed",
    text: expect.stringMatching(/\(first\)\s*\(steered\)/),
  });
  expect(sent.filter((frame) => frame.includes('"session/send"'))).toHaveLength(1);
});

/** Makes each steer one that its turn does not read, as one is that comes after the last response. */
function withUnreadSteers(zcode) {
  const stdin = new PassThrough();
  createInterface(stdin).on("line", (line) =>
    zcode.stdin.write(`${line.replace('"requestedDelivery":"guide"', '"requestedDelivery":"queue"')}\n`),
  );
  return { ...zcode, stdin };
}

test("a steer that its turn left unread runs, though an earlier stop holds ZCode's queue", async () => {
  const asking = [{ type: "tool", name: "Bash", input: { command: "make" } }, say("(second)")];
  const turns = [[say("(first)"), ENDLESS], asking, [say("(steered)")]];
  const { engine } = await startServer(turns, { through: withUnreadSteers });
  let text = "";
  const session = await engine.create(
    { cwd: repositoryWith({ "a.txt": "a\n" }) },
    {
      update(event) {
        if (event.type === "text") text += event.text;
      },
      ask: () => session.steer("In blue").then(() => undefined),
    },
  );
  const cancel = new AbortController();
  const first = session.prompt([{ type: "text", text: "First" }], cancel.signal);
  await expect.poll(() => text).toBe("(first)");
  await session.steer("In red");
  cancel.abort();
  await first;
  const result = await session.prompt([{ type: "text", text: "Second" }]);
  expect([result.stopReason, text]).toEqual(["end_turn", expect.stringMatching(/\(second\)\s*\(steered\)/)]);
}, 60_000);

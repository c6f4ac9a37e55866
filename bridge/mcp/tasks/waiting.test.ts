// What it costs a host to wait for a task, and to read its state.
import * as fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { folderWith } from "../../project/folder.test-support.ts";
import { ENDLESS, say } from "../server.test-support.ts";
import { write as writeFiles } from "./files/files.test-support.ts";
import { bytesOf, fitted } from "./replies.ts";
import { run, start, write } from "./tasks.test-support.ts";

test("a running task's state has no patch and repeats nothing, unless the poll asks", async () => {
  const { task, poll, answer } = await start([
    [write("new.txt"), say("One."), run("a"), say("Two."), run("b"), run("c")],
  ]);
  const { taskId, request, ...first } = await task();
  expect([first.text, first.changes]).toEqual(["One.", { files: ["new.txt"] }]);
  const second = await answer({ taskId, requestId: request.requestId, allow: true });
  expect([second.text.trim(), second.commands.length, second.changes, second.worktree]).toEqual([
    "Two.",
    1,
    undefined,
    undefined,
  ]);
  const { request: _, ...third } = await poll({ taskId });
  expect(third).toEqual({
    taskId,
    status: "waiting",
    access: "worktree",
    activity: second.activity,
    text: "",
    refused: [],
  });
  expect(await poll({ taskId, patch: true })).toMatchObject({
    text: "One.\n\nTwo.",
    changes: { patch: expect.stringContaining("+new") },
  });
});

test("one poll waits for the first of several tasks to end", async () => {
  const { task, poll, cancel, reaches } = await start([[say("On it."), ENDLESS]]);
  const started = [await task({ waitSeconds: 0 }), await task({ waitSeconds: 0 })];
  for (const each of started) await reaches(each, { text: "On it." });
  const taskIds = started.map(({ taskId }) => taskId);
  const polled = poll({ taskIds });
  await cancel({ taskId: taskIds[1] });
  expect((await polled).states.map(({ status }) => status)).toEqual(["running", "cancelled"]);
  await expect(poll({ taskIds: [taskIds[0], "absent"] })).rejects.toThrow('no task "absent"');
});

test("an unchanged task's patch is made once", async () => {
  const { task, poll } = await start([[write("new.txt")]]);
  const { taskId, worktree, changes } = await task();
  const { ino } = fs.statSync(changes.patchFile);
  expect([(await poll({ taskId })).changes, fs.statSync(changes.patchFile).ino]).toEqual([changes, ino]);
  writeFiles(worktree, { "new.txt": "other\n" });
  expect((await poll({ taskId })).changes.patch).toContain("+other");
});

test("a state fits the host, and what is cut is whole in a named file", async () => {
  const text = `Start. ${"很长".repeat(6500)} End.`;
  const turn = [write("new.txt", "line\n".repeat(3000)), say(text)];
  const state = await (await start([turn], { hostName: "codex-mcp-client" })).task();
  expect(bytesOf(state)).toBeLessThanOrEqual(11_000);
  expect(state).toMatchObject({
    truncated: true,
    text: expect.stringMatching(/^….*End\.$/),
    changes: { truncated: true },
  });
  expect(fs.readFileSync(state.wholeFile, "utf8")).toContain(text);
});

test("any state can be cut to fit", () => {
  const folder = folderWith();
  const text = fc
    .tuple(fc.constantFrom("x\n", "很", '"', "😀"), fc.nat(9000))
    .map(([unit, count]) => unit.repeat(count));
  const names = fc.nat(200).map((length) => Array.from({ length }, (_, index) => `src/file-${index}.ts`));
  const states = fc.record({
    ...{ text, applied: names, changes: fc.record({ files: names, patch: text, ignored: names }) },
    refused: names.map((all) => all.map((path) => ({ tool: "Write", path, reason: "Denied." }))),
    commands: fc.array(fc.record({ command: fc.constant("make"), output: text }), { maxLength: 3 }),
  });
  const fits = fc.property(states, fc.integer({ min: 700, max: 30_000 }), (state, maxBytes) => {
    const result = fitted({ taskId: "t", status: "completed", ...state }, maxBytes, folder);
    expect(bytesOf(result)).toBeLessThanOrEqual(maxBytes);
    expect([result.text.isWellFormed(), result.changes.truncated ?? false]).toEqual([
      true,
      JSON.stringify({ ...result.changes, truncated: undefined }) !== JSON.stringify(state.changes),
    ]);
  });
  fc.assert(fits, { seed: 1, numRuns: 60 });
});

test.each([
  ["is removed if it has changed nothing", [], []],
  ["is stopped, and listed, if it has work", [write("new.txt")], [{ status: "cancelled", unapplied: 1 }]],
])("a task whose first call is cancelled %s", async (_, steps, listed) => {
  const { cwd, call, list } = await start([[...steps, say("On it."), ENDLESS]]);
  const controller = new AbortController();
  const onprogress = ({ message }) => message === "Writing" && controller.abort();
  await expect(
    call("zcode_task", { cwd, prompt: "Do it" }, { signal: controller.signal, onprogress }),
  ).rejects.toThrow();
  await expect.poll(list, { timeout: 60_000 }).toMatchObject(listed);
});

test("a review of a task has that task's changes alone, and its text names its id", async () => {
  const { cwd, task, call, prompts } = await start([[write("new.txt", "by the task\n"), say("Fine.")]]);
  writeFiles(cwd, { "a.txt": "by the user\n" });
  const { taskId } = await task();
  const { content, structuredContent } = await call("zcode_review", { cwd, taskId });
  expect(prompts()[1].match(/by the \w+/g)).toEqual(["by the task"]);
  expect(content.map(({ text }) => text)).toEqual([
    "Fine.",
    expect.stringContaining(structuredContent.sessionId),
  ]);
});

test.each([
  ["codex-mcp-client", 1],
  ["opencode", 2],
])("%s is sent each state %i times", async (hostName, times) => {
  const { call, cwd } = await start([[write("b.txt")]], { hostName });
  const results = [await call("zcode_task", { cwd, prompt: "Do it" })];
  const { taskId } = results[0].structuredContent;
  for (const name of ["poll", "apply", "cancel"]) results.push(await call(`zcode_task_${name}`, { taskId }));
  expect(results.map((result) => JSON.stringify(result).match(/taskId/g).length)).toEqual(
    Array(4).fill(times),
  );
});

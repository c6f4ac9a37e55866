import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { folderWith } from "../../project/folder.test-support.ts";
import { filesIn } from "../../project/repository.test-support.ts";
import { say } from "../server.test-support.ts";
import { write as writeFiles } from "./files/files.test-support.ts";
import { start, write } from "./tasks.test-support.ts";

const PROGRAM = fileURLToPath(new URL("../../../dist/zcode-agent-help.js", import.meta.url));

function commandLine(taskDir, LANG = "C") {
  const env = { PATH: process.env.PATH, HOME: folderWith(), ZCODE_BRIDGE_TASK_DIR: taskDir, LANG };
  return (...args) =>
    new Promise((resolve) =>
      execFile(process.execPath, [PROGRAM, "tasks", ...args], { env }, (error, stdout, stderr) =>
        resolve(error ? `exit ${error.code}: ${stderr}` : stdout),
      ),
    );
}

test("a person lists, reads, applies, discards and cleans tasks with no server", async () => {
  const { cwd, task, taskDir, stop } = await start([[write("new.txt"), say("Done.\u001b[2J")]]);
  const [first, second, third] = [await task(), await task(), await task()];
  writeFiles(first.worktree, { "long.txt": `${"line\n".repeat(9000)}end\n` });
  await stop();
  const tasks = commandLine(taskDir);
  expect(await tasks()).toMatch(
    new RegExp(`${first.taskId} .* completed {2}2 files not applied\n  ${cwd}\n  Do it`),
  );
  expect(await tasks("show", first.taskId)).toMatch(
    /Changed files:\n {2}long.txt\n {2}new.txt.*Done\.\uFFFD\[2J/s,
  );
  expect(await tasks("diff", first.taskId)).toMatch(/\+end\n.*\+new\n$/s);
  expect(JSON.parse(await tasks("apply", first.taskId, "--json")).applied).toEqual(["long.txt", "new.txt"]);
  expect(filesIn(cwd)["new.txt"]).toBe("new\n");
  expect(await tasks("discard", second.taskId)).toBe(`Discarded:\n  ${second.taskId}\n`);
  expect(JSON.parse(await tasks("clean", "--json"))).toEqual({ discarded: [first.taskId] });
  expect(JSON.parse(await tasks("list", "--json")).tasks).toMatchObject([
    { taskId: third.taskId, unapplied: 1 },
  ]);
});

test("text and errors follow the locale, and JSON does not", async () => {
  const { cwd, task, taskDir, stop } = await start([[write("new.txt"), say("Done.")]]);
  const { taskId } = await task();
  await stop();
  const [english, chinese] = [commandLine(taskDir), commandLine(taskDir, "zh_CN.UTF-8")];
  expect(await chinese()).toContain("completed  1 个文件未应用");
  expect(await chinese("show", taskId)).toMatch(/修改的文件：\n {2}new.txt.*ZCode 的回答：\nDone/s);
  expect(await chinese("show", taskId, "--json")).toBe(await english("show", taskId, "--json"));
  writeFiles(cwd, { "new.txt": "mine\n" });
  expect(await chinese("apply", taskId)).toMatch(/^exit 1: .*未应用任何修改.*冲突：new.txt。/);
});

test.each([
  [["show"], /^exit 2: .*takes one task id/],
  [["merge", "x"], /^exit 2: .*Unknown command/],
  [["clean", "--force"], /^exit 2: .*--force/],
  [["apply", "absent"], /^exit 1: .*no task "absent"/],
])("tasks %j names its flaw", async (args, message) => {
  expect(await commandLine(folderWith())(...args)).toMatch(message);
});

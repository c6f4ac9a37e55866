// A task's copy can run the project's tests, and the server runs them itself.
import * as fs from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Redactor } from "../../core/redact.ts";
import { folderWith } from "../../project/folder.test-support.ts";
import { filesIn, repositoryWith } from "../../project/repository.test-support.ts";
import { say } from "../server.test-support.ts";
import { environmentOf } from "./environment.ts";
import { copyDependencies } from "./files/dependencies.ts";
import { taskIn, write as writeFiles } from "./files/files.test-support.ts";
import { runShell } from "./shell.ts";
import { QUESTION, read, run, start, write } from "./tasks.test-support.ts";

const YES = { action: "accept", content: { allow: true } };
const CHECK = "node test.js";
const TEST = 'console.log("sum is", require("sum")); process.exit(require("sum") === 2 ? 0 : 3);';
const setSum = (value) => [
  read("packages/sum/index.js"),
  write("packages/sum/index.js", `module.exports = ${value};`),
];

/** An npm workspace, installed. */
function workspace() {
  const cwd = repositoryWith({
    "test.js": TEST,
    "packages/sum/index.js": "module.exports = 1 + 1;",
    ".gitignore": "node_modules\n.env*\n",
  });
  writeFiles(cwd, { "node_modules/dep/index.js": "", "packages/sum/node_modules/inner/index.js": "" });
  fs.symlinkSync(join("..", "packages", "sum"), join(cwd, "node_modules", "sum"));
  return cwd;
}

function stubEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

describe("check", () => {
  test("sends a failure of the task's own code back, after one form for it and the setup", async () => {
    const user = vi.fn(() => YES);
    const turns = [
      [...setSum(5), run(CHECK), say("All pass.")],
      [...setSum(2), say("Mended.")],
    ];
    const { task, apply, prompts, cwd } = await start(turns, { cwd: workspace(), user });
    const state = await task({ check: CHECK, setup: "node --version" });
    expect(state).toMatchObject({
      status: "completed",
      text: "All pass.\n\nMended.",
      check: { command: CHECK, passed: true, exitCode: 0, output: "sum is 2", rounds: 1 },
      commands: [{ command: CHECK, exitCode: 0 }],
    });
    expect([state.changes.files, state.changes.ignored]).toEqual([["packages/sum/index.js"], undefined]);
    expect(prompts()[1]).toMatch(/exit code 3.*\$ node test.js\nsum is 5$/s);
    expect(user.mock.calls).toEqual([
      [expect.stringContaining(`node --version\n${CHECK}`), expect.anything()],
    ]);
    expect((await apply({ taskId: state.taskId })).check.stale).toBeUndefined();
    expect(filesIn(cwd)["packages/sum/index.js"]).toBe("module.exports = 2;");
  });

  test("fails the task after three rounds, and has its long output whole in a file", async () => {
    const { task, prompts } = await start([[say("All pass.")]], { tasks: "yolo" });
    const { status, check } = await task({ check: `node -p "'first' + 'x'.repeat(9000)" && exit 1` });
    expect([status, check.passed, check.rounds, prompts().length]).toEqual(["failed", false, 3, 4]);
    expect([check.output.includes("first"), fs.readFileSync(check.outputFile, "utf8").slice(0, 5)]).toEqual([
      false,
      "first",
    ]);
  });

  test("is stale once the files change, and stays with a task that is continued", async () => {
    const { task, poll } = await start([[say("Done.")]], { cwd: workspace(), allowedCommands: ["node *"] });
    const { taskId, worktree } = await task({ check: CHECK });
    writeFiles(worktree, { "packages/sum/index.js": "" });
    expect((await poll({ taskId })).check).toMatchObject({ passed: true, stale: true });
    expect((await task({ taskId })).check.passed).toBe(false);
    expect((await task({ taskId, check: "" })).check).toBeUndefined();
  });

  test.each([
    ["declines", { action: "decline" }, /Denied\./],
    ["closes the form", { action: "cancel" }, /Nobody answered.*ZCODE_BRIDGE_ALLOW/],
    ["sends it back empty", { action: "accept", content: {} }, /Nobody answered/],
  ])("and setup do not run, nor does ZCode, if the user %s", async (_, reply, cause) => {
    const { task, prompts } = await start([[]], { user: () => reply, allowedCommands: [CHECK] });
    const { worktree, ...state } = await task({ check: `${CHECK} && mkdir ran`, setup: "mkdir ran" });
    expect(state).toMatchObject({
      status: "failed",
      error: expect.stringMatching(cause),
      check: { passed: false },
    });
    expect([prompts(), fs.existsSync(join(worktree, "ran"))]).toEqual([[], false]);
  });

  test("gets no provider key, and shows none", async () => {
    stubEnv({ ANTHROPIC_API_KEY: "the-hosts-key", MY_COPY: "Bearer abcdef123456", OTHER: "kept" });
    const { engine, task } = await start([[write("key", "abcdef123456")]], { tasks: "yolo" });
    engine.redactor.learn(["abcdef123456"]);
    const print =
      "[...['ANTHROPIC_API_KEY', 'MY_COPY', 'OTHER'].map((n) => process.env[n]), fs.readFileSync('key')].join()";
    expect((await task({ check: `node -p "${print}"` })).check.output).toBe(",,kept,<redacted>");
  });

  test.each([
    [{ access: "read", check: "true" }, "cannot have a check"],
    [{ access: "in-place", setup: "true" }, "setup prepares"],
    [{ setup: "echo broken && exit 7" }, "exited with 7: broken"],
  ])("with %j is an error that leaves no task", async (input, cause) => {
    const { task, list } = await start([[]], { tasks: "yolo" });
    await expect(task(input)).rejects.toThrow(cause);
    expect(await list()).toEqual([]);
  });

  test("that was interrupted is not said to have never run", async () => {
    const { task, cancel, reaches } = await start([[]], { tasks: "yolo" });
    const running = await task({ check: 'node -e "setInterval(() => {}, 1000)"', waitSeconds: 0 });
    await reaches(running, { activity: "Running the check" });
    const { check } = await cancel({ taskId: running.taskId });
    expect(check).toMatchObject({ passed: false, output: "The check did not finish." });
  });

  test("setup runs once", async () => {
    const { task } = await start([[say("Done.")]], { tasks: "yolo" });
    const { taskId } = await task({ setup: "mkdir once" });
    expect((await task({ taskId, setup: "mkdir once" })).status).toBe("completed");
  });

  test.runIf(process.platform === "linux").each([
    ["at its time limit", "sleep 600", 137],
    ["when it exits", "true", 0],
  ])("ends its whole process tree %s", async (_, last, exitCode) => {
    const command = `sleep 600 & echo $!; setsid sleep 600 >/dev/null 2>&1 & echo $!; ${last}`;
    const options = { cwd: folderWith(), env: process.env, timeoutMs: exitCode ? 1500 : 60_000 };
    const result = await runShell(command, { ...options, signal: new AbortController().signal });
    const pids = result.output.match(/^\d+$/gm);
    expect([result.exitCode, pids.length, result.output.includes("Stopped after")]).toEqual([
      exitCode,
      2,
      exitCode > 0,
    ]);
    const isAlive = (pid) => fs.existsSync(`/proc/${pid}/cwd`);
    await expect.poll(() => pids.filter(isAlive), { timeout: 30_000 }).toEqual([]);
  });
});

describe("a command of ZCode's", () => {
  test("runs unasked if the list or an earlier answer allows it", async () => {
    const user = vi.fn((message) => ({
      action: "accept",
      content: { allow: message.includes("make") ? "Allow for this task" : "Deny" },
    }));
    const commands = ["npm test", "make", "make", "npm test && make", "npm test && rm -rf x"];
    const { task } = await start([commands.map(run), [run("make")]], {
      user: (m) => (m.includes("rm") ? user("rm") : user(m)),
      allowedCommands: ["npm test"],
    });
    const state = await task();
    expect(state.commands.map(({ command }) => command)).toEqual(commands.slice(0, -1));
    await task({ taskId: state.taskId });
    expect([state.refused, user.mock.calls.length]).toEqual([
      [{ tool: "Bash", command: commands[4], reason: "Denied." }],
      2,
    ]);
  });

  test("is listed with its exit code and the end of its output", async () => {
    const failing = { ...run("make"), output: `${"x".repeat(5000)}\n1 failed`, exitCode: 2 };
    const { task } = await start([[failing, say("All pass.")]], { tasks: "yolo" });
    expect((await task()).commands).toEqual([
      { command: "make", exitCode: 2, output: expect.stringMatching(/^….{700,800}1 failed$/s) },
    ]);
  });

  test("can be allowed for the task by a caller that has no forms", async () => {
    const { task, answer } = await start([[run("make"), run("make")]]);
    const { taskId, request } = await task();
    const state = await answer({ taskId, requestId: request.requestId, allow: true, forTask: true });
    expect([state.status, state.commands.length]).toEqual(["completed", 2]);
  });
});

test("a question's options are a choice with no default", async () => {
  const user = vi.fn(() => ({ action: "accept", content: { answer: "B" } }));
  const { task, sent } = await start([[QUESTION]], { user });
  await task();
  expect(user.mock.calls[0][1].requestedSchema.properties.answer).toEqual({
    type: "string",
    title: "Answer",
    description: expect.any(String),
    enum: ["A", "B"],
  });
  expect(sent.join()).toContain('"B"');
});

describe("the copy's ignored files", () => {
  test("are the installed packages and what .worktreeinclude names, and are never applied", async () => {
    const cwd = workspace();
    const venv = {
      ".venv/.gitignore": "*\n",
      ".venv/pyvenv.cfg": "",
      ".venv/bin/tool": `#!${cwd}/.venv/bin/python ${cwd}2`,
    };
    writeFiles(cwd, {
      ...venv,
      ".env": "A=1",
      ".env.private": "B=2",
      ".worktreeinclude": "\uFEFF.env\r\n\r\ntest.js\r\n",
    });
    const before = filesIn(cwd);
    const { task, poll, apply } = await start([[say("Done.")]], { cwd });
    const { taskId, worktree } = await task();
    const { ".env.private": _, ...expected } = before;
    expect(filesIn(worktree)).toEqual({
      ...expected,
      ".venv/bin/tool": `#!${worktree}/.venv/bin/python ${cwd}2`,
      "node_modules/sum": `link to ${join(worktree, "packages", "sum")}`,
    });

    fs.appendFileSync(join(worktree, "node_modules/dep/index.js"), "patched");
    writeFiles(worktree, { ".env": "A=2", ".gitignore": null });
    await task({ taskId });
    const { files, ignored } = (await poll({ taskId })).changes;
    expect([files, ignored.sort()]).toEqual([[".gitignore"], [".env", "node_modules/dep/index.js"]]);
    await apply({ taskId });
    expect({ ...filesIn(cwd), ".gitignore": before[".gitignore"] }).toEqual(before);
  });

  test("are not taken for the task's work after a copy that was interrupted", async () => {
    const task = await taskIn(workspace());
    writeFiles(task.copy, { "node_modules/dep/index.js": "" });
    await copyDependencies(task.stored(), new AbortController().signal);
    expect((await task.changes()).ignored).toBeUndefined();
  });

  test("are left out past their limit, with a warning", async () => {
    const cwd = workspace();
    fs.truncateSync(join(cwd, "node_modules/dep/index.js"), 2 ** 32 + 1);
    const { status, warnings } = await (await start([[say("Done.")]], { cwd })).task();
    expect([status, warnings]).toEqual(["completed", [expect.stringMatching(/lacks node_modules: .*4 GiB/)]]);
  });
});

describe("an editable install of the user's checkout", () => {
  function pythonWith(siteFiles) {
    const prefix = folderWith();
    writeFiles(join(prefix, "lib/python3.11/site-packages"), siteFiles);
    return { PATH: join(prefix, "bin") + delimiter + process.env.PATH };
  }

  test.each([
    ["a path file", (root) => ({ "_shop.pth": `${root}/lib\r\n/elsewhere\n` }), true],
    [
      "a finder",
      (root) => ({ "__editable___shop_finder.py": `MAPPING = {'shop': '${root}/lib/shop'}` }),
      true,
    ],
    ["an import hook", (root) => ({ "_shop_editable_loader.py": `install('${root}/lib/build')` }), false],
  ])("through %s is found", async (_, siteFiles, isRedirected) => {
    const root = repositoryWith({ "lib/shop/__init__.py": "" });
    const task = await taskIn(root);
    const { variables, editable } = environmentOf(task.stored(), new Redactor(), pythonWith(siteFiles(root)));
    expect([editable.isRedirected, variables.PYTHONPATH]).toEqual([
      isRedirected,
      isRedirected ? join(task.copy, "lib") : undefined,
    ]);
  });

  test("is named to the model, and in the state of a task whose own commands may have tested it", async () => {
    const cwd = repositoryWith({ "src/shop.py": "" });
    stubEnv(pythonWith({ "shop.pth": `${cwd}/src` }));
    const { task, prompts } = await start([[run("pytest")]], { cwd, tasks: "yolo" });
    const { worktree, warnings } = await task();
    expect(prompts()[0]).toContain(`PYTHONPATH="${worktree}/src"`);
    expect(warnings).toEqual([expect.stringContaining("may have tested the user's code")]);
  });
});

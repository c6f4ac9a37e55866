// The task tools through an MCP client. The mcp suite covers the main paths, on real processes.
import * as fs from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { folderWith } from "../../project/folder.test-support.ts";
import { filesIn, git, repositoryWith } from "../../project/repository.test-support.ts";
import { ENDLESS, RATE_LIMIT, say } from "../server.test-support.ts";
import { stampOf } from "./files/disk.ts";
import { Transaction } from "./files/transaction.ts";
import { QUESTION, read, run, start, write } from "./tasks.test-support.ts";

const BRIEF_LIMIT = { ...RATE_LIMIT, retryAfterSeconds: 1 };
const DENIED = { status: "completed", refused: [{ command: "make", reason: "Denied." }] };
const UNANSWERED = {
  status: "failed",
  error: expect.stringMatching(/^Nobody answered.*"make".*ZCODE_BRIDGE_ALLOW/),
  refused: [{ command: "make", reason: expect.stringMatching(/^Nobody answered.*ZCODE_BRIDGE_ALLOW/) }],
};
const SAMPLE = fs.readFileSync(new URL("samples/task-1.json", import.meta.url), "utf8");

describe("requests", () => {
  test.runIf(process.platform !== "win32")("a write asks if it leaves the copy, even in yolo", async () => {
    const cwd = repositoryWith({ "a.txt": "a\n" });
    fs.symlinkSync(folderWith(), join(cwd, "home"));
    fs.symlinkSync(join(cwd, "absent"), join(cwd, "dangling"));
    const paths = [
      join(cwd, "new.txt"),
      "../task.json",
      "home/new.txt",
      "home/../x",
      "dangling",
      ".git",
      "a/.GIT/config",
      "~/x",
    ];
    const { task, answer } = await start([[...paths.map((path) => write(path)), write("src/../in.txt")]], {
      cwd,
      tasks: "yolo",
    });
    let state = await task();
    for (const path of paths) {
      expect(state.request).toMatchObject({ type: "permission", tool: "Write", path });
      state = await answer({ taskId: state.taskId, requestId: state.request.requestId, allow: false });
    }
    expect(state).toMatchObject({ status: "completed", changes: { files: ["in.txt"] } });
    expect(state.refused).toEqual(paths.map((path) => ({ tool: "Write", path, reason: "Denied." })));
  });

  test("a task in place asks before it writes an ignored file, even in yolo, and reports the write", async () => {
    const cwd = repositoryWith({ ".gitignore": ".env*\n" });
    fs.writeFileSync(join(cwd, ".env"), "KEY=secret\n");
    const steps = [
      write(".env.local"),
      read(".gitignore"),
      write(".gitignore", "\n"),
      read(".env"),
      write(".env"),
    ];
    const { task, answer } = await start([steps], { cwd, tasks: "yolo" });
    let state = await task({ access: "in-place" });
    for (const path of [".env.local", ".env"]) {
      expect(state.request).toMatchObject({ tool: "Write", path });
      state = await answer({
        taskId: state.taskId,
        requestId: state.request.requestId,
        allow: path === ".env",
      });
    }
    expect(state.changes).toMatchObject({ files: [".gitignore"], ignored: [".env"] });
    expect(JSON.stringify(state)).not.toContain("secret");
  });

  test("an answer must fit its request, and counts once", async () => {
    const { task, answer } = await start([[run("make"), QUESTION]]);
    const { taskId, request } = await task();
    const { requestId } = request;
    await expect(answer({ taskId, requestId, answer: "yes" })).rejects.toThrow("Pass allow: true or false");
    const next = (await answer({ taskId, requestId, allow: true })).request;
    expect(next).toMatchObject({ type: "question", question: "Which?", options: ["A", "B"] });
    await expect(answer({ taskId, requestId, allow: true })).rejects.toThrow(
      `It waits for ${next.requestId}`,
    );
    await expect(answer({ taskId, requestId: next.requestId, allow: true })).rejects.toThrow("Pass answer");
  });

  test("ten minutes of silence are a no", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
    const { task, reaches } = await start([[run("make"), say("Built.")]]);
    const state = await task();
    await vi.advanceTimersByTimeAsync(600_000);
    await reaches(state, {
      status: "failed",
      refused: [{ command: "make", reason: expect.stringMatching(/^Nobody/) }],
    });
  });

  test("a tool that the task lacks is listed as refused, and a command that fails is not", async () => {
    const failing = { ...run("make"), output: "Tool not found", exitCode: 1 };
    const { task } = await start([[{ type: "tool", name: "Agent", input: {} }, failing]], { tasks: "yolo" });
    expect((await task()).refused).toMatchObject([{ tool: "Agent", reason: "Tool not found: Agent" }]);
  });

  test("a form outlives its call, shows hidden characters, and only the user can say yes", async () => {
    const forms = [];
    const user = (message) => new Promise((resolve) => forms.push({ message, resolve }));
    const { task, poll, answer, reaches } = await start([[run("make\u202e\r all")]], { user });
    const { taskId } = await task({ waitSeconds: 0 });
    await reaches({ taskId }, { status: "waiting" });
    const { request } = await poll({ taskId, waitSeconds: 0.1 });
    expect(forms.map(({ message }) => message.split("\n")[2])).toEqual(["make\\u{202e}\\u{d} all"]);
    await expect(answer({ taskId, requestId: request.requestId, allow: true })).rejects.toThrow(
      "only the user",
    );
    forms[0].resolve({ action: "accept", content: { allow: true } });
    await reaches({ taskId }, { status: "completed", refused: [] });
  });

  test.each([
    ["declines", () => ({ action: "decline" }), DENIED],
    ["closes the form", () => ({ action: "cancel" }), UNANSWERED],
    ["leaves the box empty", () => ({ action: "accept", content: { allow: false } }), DENIED],
    ["cannot be asked", () => Promise.reject(new Error("no window")), UNANSWERED],
  ])("it is a no if the user %s", async (_, user, state) => {
    const { task } = await start([[run("make")]], { user });
    expect(await task()).toMatchObject(state);
  });

  test("a host that repeats calls gets the task's id before its client runs out of rounds", async () => {
    const user = vi.fn(() => ({ action: "accept", content: { allow: true } }));
    const commands = Array.from({ length: 12 }, (_, index) => run(`make ${index}`));
    const { task, reaches, prompts } = await start([commands], { user, isModern: true });
    const state = await task();
    expect(user).toHaveBeenCalledTimes(5);
    await reaches(state, { status: "completed", refused: [] });
    expect([user.mock.calls.length, prompts()]).toEqual([12, ["Do it"]]);
  });

  test("a key stays out of the request, the refusals, the text and the patch", async () => {
    const key = "abcdef123456";
    const { engine, task, answer } = await start([[write("k", key), run(`curl -u ${key}`), say(key)]]);
    engine.redactor.learn([key]);
    const waiting = await task();
    const done = await answer({ taskId: waiting.taskId, requestId: waiting.request.requestId, allow: false });
    expect(JSON.stringify([waiting, done]).match(/abcdef|redacted/g)).toEqual(Array(4).fill("redacted"));
  });
});

describe("prompts", () => {
  test("reach the model as words, and point it to the copy", async () => {
    const { cwd, task, prompts } = await start([[say("Done.")]]);
    const { taskId, worktree } = await task({ prompt: "/compact the docs" });
    await task({ taskId, prompt: `Edit ${cwd}/a.txt` });
    expect(prompts()).toEqual([
      "Instruction:\n\n/compact the docs",
      `You work in ${worktree}, a copy of ${cwd}. Edit only the copy.\n\nEdit ${cwd}/a.txt`,
    ]);
  });

  test("steer a turn that is under way, and start no other", async () => {
    const { task, answer, sent, prompts } = await start([[run("make"), say("Done.")]]);
    const { taskId, request } = await task();
    await task({ taskId, prompt: "<in blue>" });
    await expect.poll(() => sent.join()).toContain("<in blue>");
    expect((await answer({ taskId, requestId: request.requestId, allow: true })).status).toBe("completed");
    expect(prompts()).toEqual(["Do it"]);
  });

  test("that come at once are all sent, and their tokens add up", async () => {
    const { task, sent, reaches } = await start([[say("Done.")]]);
    const { taskId } = await task();
    const words = ["first", "second", "third"];
    await Promise.all(words.map((prompt) => task({ taskId, prompt: `<${prompt}>` })));
    await reaches(
      { taskId },
      { status: "completed", usage: { inputTokens: expect.toSatisfy((count) => count >= 200) } },
    );
    expect(words.filter((word) => !sent.join().includes(`<${word}>`))).toEqual([]);
  });

  test("keep the model and thought level that the task began with", async () => {
    const { task, cancel, sent } = await start([[say("Done.")], [ENDLESS]]);
    const { taskId, model } = await task({ model: "GLM-5.2", thoughtLevel: "high" });
    expect(sent.join()).toContain('"thoughtLevel":"high"');
    await task({ taskId, waitSeconds: 0 });
    await expect(task({ taskId, model: "GLM-5.3" })).rejects.toThrow("keeps its model");
    expect([model, (await cancel({ taskId })).model]).toEqual([expect.stringMatching(/GLM-5.2$/), model]);
  });

  test.each([
    [{ model: "absent" }, /no model "absent"\. Choose from: .*GLM/],
    [{ thoughtLevel: "absent" }, /no thought level "absent"/],
    [{ prompt: " \n" }, /prompt is empty/],
    [{ cwd: "/absent" }, /is not a folder/],
    [{ access: "yolo" }, /access/],
    [{ mode: "yolo" }, /mode/],
  ])("with %j are refused, and leave no task and no change to one", async (input, cause) => {
    const { cwd, task, poll, list } = await start([[write("new.txt"), say("Done.")]]);
    await expect(task({ ...input, waitSeconds: 0 })).rejects.toThrow(cause);
    expect([await list(), git(cwd, "worktree", "list").trim().split("\n").length]).toEqual([[], 1]);
    const state = await task();
    await expect(task({ ...input, taskId: state.taskId })).rejects.toThrow(cause);
    expect(await poll({ taskId: state.taskId })).toEqual(state);
  });

  test("cannot widen a task's access", async () => {
    const { task, apply } = await start([[say("Done.")]]);
    const { taskId } = await task({ access: "read" });
    await expect(task({ taskId, access: "in-place" })).rejects.toThrow('keeps access "read"');
    await expect(apply({ taskId })).rejects.toThrow("no worktree to apply");
  });

  test("are retried after a rate limit, unless the turn has written", async () => {
    const { task, prompts } = await start([[BRIEF_LIMIT], [write("new.txt"), BRIEF_LIMIT], [say("Never.")]]);
    const error = expect.stringContaining("after 2 attempts");
    expect(await task()).toMatchObject({ status: "failed", error, changes: { files: ["new.txt"] } });
    expect(prompts()).toEqual(["Do it", "Do it"]);
  });
});

describe("the folder of tasks", () => {
  function stored(text, savedAt = 1e9) {
    const folder = folderWith({ "task_1/task.json": text });
    fs.utimesSync(join(folder, "task_1", "task.json"), savedAt, savedAt);
    return folder;
  }
  const sampleWith = (fields) => JSON.stringify({ ...JSON.parse(SAMPLE), ...fields });

  test.each([
    ["as it was written", SAMPLE],
    ["with a byte-order mark, CRLF and blank lines", `\uFEFF\r\n${SAMPLE.replaceAll("\n", "\r\n\r\n")}`],
  ])("opens a record of format 1 %s", async (_, text) => {
    const { poll } = await start([[]], { taskDir: stored(text) });
    const { access, text: said, model, refused, usage } = JSON.parse(SAMPLE);
    expect(await poll({ taskId: "task_1" })).toMatchObject({
      status: "interrupted",
      access,
      text: said,
      model,
      refused,
      usage,
    });
  });

  test.each([
    ["", "not JSON"],
    [SAMPLE.slice(0, 99), "not JSON"],
    [Buffer.from(SAMPLE, "utf16le"), "not JSON in UTF-8"],
    ["null", "at the top level"],
    [sampleWith({ base: "--output=x" }), "at base"],
    [sampleWith({ formatVersion: 2 }), "needs a later zcode-mcp-server"],
  ])("names the flaw of damaged record %#, keeps it, and serves the others", async (text, flaw) => {
    const taskDir = stored(text);
    const { cwd, task, poll, cancel } = await start([[say("Done.")]], { taskDir });
    await expect(cancel({ taskId: "task_1", discard: true })).rejects.toThrow(flaw);
    const { taskId } = await task();
    expect(await poll({ cwd })).toMatchObject({
      tasks: [{ taskId }],
      damaged: [expect.stringContaining(flaw)],
    });
    expect(fs.readFileSync(join(taskDir, "task_1", "task.json"))).toEqual(Buffer.from(text));
  });

  test.each(["..", "../x", "", "."])("has no task %j", async (taskId) => {
    const { cancel } = await start([[]]);
    await expect(cancel({ taskId, discard: true })).rejects.toThrow("There is no task");
  });

  test("leaves a task to the server that runs it, until that falls silent", async () => {
    const taskDir = stored(sampleWith({ owner: { host: hostname(), pid: process.ppid } }), new Date());
    const { task, poll, cancel, apply } = await start([[]], { taskDir });
    const taskId = "task_1";
    expect((await poll({ taskId })).status).toBe("waiting");
    for (const call of [
      () => task({ taskId, cwd: null }),
      () => cancel({ taskId, discard: true }),
      () => apply({ taskId }),
    ])
      await expect(call()).rejects.toThrow(`Another server (process ${process.ppid})`);
    fs.utimesSync(join(taskDir, taskId, "task.json"), 1e9, 1e9);
    expect((await poll({ taskId })).status).toBe("interrupted");
  });

  test("holds a task that a server's orderly end interrupted", async () => {
    const first = await start([[write("new.txt"), say("Half."), ENDLESS]]);
    const { taskId } = await first.task({ waitSeconds: 0 });
    await first.reaches({ taskId }, { text: "Half." });
    await first.stop();
    const { cwd, apply } = await start([[]], { cwd: first.cwd, taskDir: first.taskDir });
    expect(await apply({ taskId })).toMatchObject({
      status: "interrupted",
      text: "Half.",
      applied: ["new.txt"],
    });
    expect(filesIn(cwd)).toEqual({ "a.txt": "a\n", "new.txt": "new\n" });
  });

  test("lists a task as running while its files are copied", async () => {
    const { task, list } = await start([[ENDLESS]]);
    void task({ waitSeconds: 0 });
    let listed = [];
    while (listed.length === 0) listed = await list();
    expect(listed).toMatchObject([{ status: "running" }]);
  });

  test("lists only the project's tasks", async () => {
    const { task, list } = await start([[say("Done.")]]);
    await task({ cwd: repositoryWith({}) });
    const { taskId } = await task();
    expect(await list()).toMatchObject([{ taskId, prompt: "Do it" }]);
  });

  test("says so when a worktree was deleted, and can still discard it", async () => {
    const { cwd, task, poll, apply, cancel } = await start([[write("new.txt")]]);
    const { taskId, worktree } = await task();
    fs.rmSync(worktree, { recursive: true });
    expect((await poll({ taskId })).changes.error).toContain("is gone");
    await expect(apply({ taskId })).rejects.toThrow("is gone");
    await cancel({ taskId, discard: true });
    expect([filesIn(cwd), fs.existsSync(join(cwd, ".git", "worktrees"))]).toEqual([
      { "a.txt": "a\n" },
      false,
    ]);
  });

  test("keeps a task whose project has moved readable, and applies it at the new place", async () => {
    const { cwd, task, poll, apply } = await start([[read("a.txt"), write("a.txt")]]);
    const { taskId, changes } = await task();
    const moved = join(folderWith(), "moved");
    fs.renameSync(cwd, moved);
    for (const folder of [cwd, moved])
      expect((await poll({ cwd: folder })).tasks).toMatchObject([{ taskId, projectGone: true }]);
    expect((await poll({ taskId })).changes).toEqual(changes);
    await expect(apply({ taskId })).rejects.toThrow("pass its new path as cwd");
    const other = repositoryWith({ "a.txt": "a\n", "other.txt": "" });
    await expect(apply({ taskId, cwd: other })).rejects.toThrow("is another project");
    await apply({ taskId, cwd: moved });
    expect([filesIn(moved), (await poll({ cwd: moved })).tasks[0].cwd]).toEqual([
      { "a.txt": "new\n" },
      moved,
    ]);
  });

  test("warns of work that the task has left in a stash or on another branch", async () => {
    const { task, poll } = await start([[read("a.txt"), write("a.txt")]]);
    const { taskId, worktree } = await task();
    git(worktree, "checkout", "-b", "fix");
    expect((await poll({ taskId })).warnings).toBeUndefined();
    git(worktree, "commit", "-am", "Fix");
    git(worktree, "checkout", "main");
    fs.writeFileSync(join(worktree, "a.txt"), "stashed\n");
    git(worktree, "stash");
    expect((await poll({ taskId })).warnings).toEqual([expect.stringContaining("fix, stash")]);
  });

  test("masks a key in the name of a file", async () => {
    const { engine, task, apply } = await start([[write("abcdef123456.txt")]]);
    engine.redactor.learn(["abcdef123456"]);
    const state = await task();
    expect(JSON.stringify([state, await apply({ taskId: state.taskId })])).not.toContain("abcdef123456");
  });

  test("applies only in a task's own project while that exists", async () => {
    const { cwd, task, apply } = await start([[read("a.txt"), write("a.txt")]]);
    const other = repositoryWith({ "a.txt": "a\n" });
    await expect(apply({ taskId: (await task()).taskId, cwd: other })).rejects.toThrow(
      `keeps its cwd, ${cwd}`,
    );
    expect([filesIn(cwd), filesIn(other)]).toEqual([{ "a.txt": "a\n" }, { "a.txt": "a\n" }]);
  });

  test("has its next server roll back an apply that a kill left, with no call", async () => {
    const { cwd, task, taskDir } = await start([[read("a.txt"), write("a.txt")]]);
    const { taskId, worktree } = await task();
    const source = Buffer.from(join(worktree, "a.txt"));
    const killed = Transaction.create(join(taskDir, taskId), cwd, "never committed");
    await killed.write([{ path: "a.txt", stamp: stampOf(cwd, "a.txt"), source }], worktree);
    expect(filesIn(cwd)["a.txt"]).toBe("new\n");
    await start([[]], { cwd, taskDir });
    await expect.poll(() => filesIn(cwd), { timeout: 60_000 }).toEqual({ "a.txt": "a\n" });
  });

  /** A task's folder as version 0.2.0 laid it out: a linked worktree, and snapshots that borrow the user's objects. */
  function storedByFirstRelease(cwd) {
    const [taskDir, head] = [folderWith(), git(cwd, "rev-parse", "HEAD^{tree}").trim()];
    const [worktree, snapshots] = ["worktree", "snapshots"].map((name) => join(taskDir, "task_1", name));
    git(cwd, "worktree", "add", "--detach", worktree);
    git(cwd, "init", "--bare", "--template=", snapshots);
    fs.writeFileSync(join(snapshots, "objects/info/alternates"), `${join(cwd, ".git/objects")}\n`);
    const inSnapshots = (...args) => git(worktree, `--git-dir=${snapshots}`, "--work-tree=.", ...args).trim();
    for (const folder of [cwd, worktree]) fs.writeFileSync(join(folder, "notes.md"), "mine\n");
    inSnapshots("read-tree", head);
    inSnapshots("add", "notes.md");
    const fields = { cwd, root: cwd, base: inSnapshots("write-tree"), status: "completed" };
    const unstored = { sessionId: undefined, request: undefined, owner: undefined };
    fs.writeFileSync(join(taskDir, "task_1", "task.json"), sampleWith({ ...fields, ...unstored }));
    fs.writeFileSync(join(worktree, "a.txt"), "task\n");
    return { taskDir, worktree, taskId: "task_1" };
  }
  const worktreesOf = (cwd) => git(cwd, "worktree", "list").trim().split("\n").length - 1;

  test("opens, continues and applies a task of 0.2.0, which gets a repository of its own", async () => {
    const cwd = repositoryWith({ "a.txt": "a\n" });
    const { taskDir, worktree, taskId } = storedByFirstRelease(cwd);
    git(cwd, "worktree", "add", "--detach", join(folderWith(), "the-users-own"));
    const { task, poll, apply } = await start([[write("new.txt")]], { cwd, taskDir });
    expect((await poll({ taskId })).changes.files).toEqual(["a.txt"]);
    expect([git(worktree, "status", "--short"), worktreesOf(cwd)]).toEqual([" M a.txt\n", 1]);
    fs.rmSync(join(cwd, ".git", "objects"), { recursive: true });
    await task({ taskId });
    await apply({ taskId });
    expect(filesIn(cwd)).toEqual({ "a.txt": "task\n", "new.txt": "new\n", "notes.md": "mine\n" });
  });

  test("takes a discarded task of 0.2.0 out of the user's worktrees", async () => {
    const cwd = repositoryWith({ "a.txt": "a\n" });
    const { taskDir, taskId } = storedByFirstRelease(cwd);
    await (await start([[]], { cwd, taskDir })).cancel({ taskId, discard: true });
    expect(worktreesOf(cwd)).toBe(0);
  });

  test("at 32 worktrees makes room only with one that holds no work", async () => {
    const { taskDir, task, apply, list } = await start([[write("new.txt")]]);
    const { taskId } = await task();
    for (let copy = 1; copy < 32; copy++)
      fs.cpSync(join(taskDir, taskId), join(taskDir, `copy_${copy}`), { recursive: true });
    await expect(task()).rejects.toThrow("limit of 32 tasks");
    git(join(taskDir, "copy_1", "worktree"), "stash", "--include-untracked");
    await expect(task()).rejects.toThrow("limit of 32 tasks");
    await apply({ taskId });
    fs.writeFileSync(join(taskDir, taskId, "snapshots/info/exclude"), "*.pyc\n");
    fs.writeFileSync(join(taskDir, taskId, "worktree/left.pyc"), "");
    await task();
    const ids = (await list()).map((each) => each.taskId);
    expect([ids.length, ids.includes(taskId)]).toEqual([32, false]);
  });

  test("that cannot be made is named, and costs no review", async () => {
    const taskDir = join(folderWith({ file: "" }), "file", "tasks");
    const { cwd, task, review } = await start([[say("Fine.")]], { taskDir });
    await expect(task()).rejects.toThrow("Set ZCODE_BRIDGE_TASK_DIR");
    expect((await review({ cwd })).review).toBe("Fine.");
  });
});

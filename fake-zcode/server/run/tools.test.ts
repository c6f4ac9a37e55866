import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { say, scratchFolder, TestClient, tool, toolStates } from "../test-client.ts";

const PERMISSION = "interaction/requestPermission";
const USER_INPUT = "interaction/requestUserInput";
const write = (file_path, content = "new\n") => tool("Write", { file_path, content });
const read = (file_path) => tool("Read", { file_path });
const edit = (old_string, new_string) => tool("Edit", { file_path: "a.txt", old_string, new_string });
const bash = (command) => tool("Bash", { command });

test.each([
  ["0.18.0", "build", bash("git status"), "runs"],
  ["0.18.0", "build", bash("ls; touch x"), "asks"],
  ["0.18.0", "build", write("a.txt"), "asks"],
  ["0.18.0", "edit", write("a.txt"), "runs"],
  ["0.18.0", "edit", bash("make"), "asks"],
  ["0.18.0", "yolo", bash("rm -rf build"), "runs"],
  ["0.18.0", "guarded", bash("rm -rf build"), "asks"],
  ["0.18.0", "guarded", bash("make"), "runs"],
  ["0.18.0", "auto", tool("Glob", {}), "denies"],
  ["0.18.0", "plan", write("a.txt"), "denies"],
  ["0.18.0", "plan", tool("mcp__db__drop", {}), "asks"],
  ["0.17.1", "plan", tool("mcp__db__drop", {}), "runs"],
  ["0.18.0", "build", { type: "plan", plan: "p" }, "denies"],
])("%s in %s mode, call %#", async (build, mode, step, expected) => {
  const client = new TestClient(build, [step]);
  await client.open({ mode, mcpServers: [{ name: "db", command: "db", args: [], env: [] }] });
  const [{ status }] = toolStates(await client.prompt());
  expect(client.sent(PERMISSION).length > 0 ? "asks" : status === "completed" ? "runs" : "denies").toBe(
    expected,
  );
});

test.each([{ toolDenylist: ["Write"] }, { toolAllowlist: ["Read"] }])(
  "%j holds even in yolo",
  async (lists) => {
    const client = new TestClient("0.15.2", [write("a.txt")]);
    await client.open({ mode: "yolo", ...lists });
    expect(toolStates(await client.prompt())).toMatchObject([{ error: "Tool not found: Write" }]);
    expect(readdirSync(client.cwd)).toEqual([]);
  },
);

test.each([
  { decision: "deny" },
  { decision: "escalate" },
  { optionId: "allow_once" },
  { decision: "allow", extra: 1 },
])("the answer %j permits nothing, and the call gets no result or error event", async (answer) => {
  const client = new TestClient("0.17.1", [write("a.txt")]);
  client.answers[PERMISSION] = () => answer;
  await client.open();
  await client.prompt();
  expect(client.payloads("tool.updated")).toMatchObject([
    { kind: "scheduled" },
    { kind: "batch", errorCount: 1 },
  ]);
  expect(client.payloads("turn.completed")).toMatchObject([{ resultType: "success" }]);
  expect(readdirSync(client.cwd)).toEqual([]);
});

test("an open request is repeated under new ids, and answering the first settles all", async () => {
  const client = new TestClient("0.15.0", [write("a.txt")], { timeScale: 0.005 });
  client.answers[PERMISSION] = () => undefined;
  await client.open();
  const done = client.prompt();
  await client.until(({ id }) => id === "server-3");
  const [{ requestId }] = (await client.call("session/read")).projection.pendingPermissions;
  client.write({ id: "server-1", result: { decision: "allow" } });
  await done;
  expect(new Set(client.sent(PERMISSION).map((params) => params.requestId))).toEqual(new Set([requestId]));
  expect(readFileSync(join(client.cwd, "a.txt"), "utf8")).toBe("new\n");
});

test("always-allow is remembered for the project, for that command only", async () => {
  const client = new TestClient("0.18.0", [bash("make"), bash("make install")]);
  client.answers[PERMISSION] = ({ options, input }) => options[input.command === "make" ? 1 : 0].response;
  for (const _session of [1, 2]) {
    await client.open();
    await client.prompt();
  }
  expect(client.sent(PERMISSION).map(({ input }) => input.command)).toEqual([
    "make",
    "make install",
    "make install",
  ]);
});

test("a question's answers reach the model", async () => {
  const questions = ["One?", "Two?"].map((question) => ({
    question,
    header: "h",
    options: [{ label: "A" }],
  }));
  const client = new TestClient("0.18.0", [{ type: "question", questions }]);
  client.answers[USER_INPUT] = () => ({
    action: "accept",
    content: { answers: { "One?": "A" }, answer_1: ["B", "C"] },
  });
  await client.open({ mode: "yolo" });
  expect(toolStates(await client.prompt())[0].output).toContain('"One?"="A", "Two?"="B, C"');
});

test.each([
  [{ action: "accept", content: { answer_0: "approve" } }, "build"],
  [{ action: "accept", content: { answer: "Approve" } }, "plan"],
  [{ action: "accept" }, "plan"],
])("the plan answer %j leaves the mode at %s", async (answer, mode) => {
  const client = new TestClient("0.15.0", [{ type: "plan", plan: "Do it." }]);
  client.answers[USER_INPUT] = () => answer;
  await client.open({ mode: "plan" });
  expect((await client.prompt()).settings.mode.current).toBe(mode);
  expect(client.sent(USER_INPUT)).toMatchObject([
    { input: { plan: "Do it." }, schema: { interaction: "plan_approval" } },
  ]);
});

test("Edit needs a Read first and a unique match, and reports hunks", async () => {
  const client = new TestClient("0.18.0", [
    edit("b", "$&"),
    read("a.txt"),
    edit("a", "x"),
    edit("b", "$&"),
    write("b.txt"),
  ]);
  writeFileSync(join(client.cwd, "a.txt"), "a\nb\na\n");
  await client.open({ mode: "yolo" });
  const states = toolStates(await client.prompt());
  expect(states.map(({ error, output }) => (error ?? output).slice(0, 24))).toEqual([
    "File has not been read y",
    "1\ta\n2\tb\n3\ta\n4\t",
    "old_string is not unique",
    "The file a.txt has been ",
    "File created successfull",
  ]);
  const hunk = { oldStart: 1, oldLines: 3, newStart: 1, newLines: 3, lines: [" a", "-b", "+$&", " a"] };
  expect(client.payloads("result").map(({ result }) => result.display?.structuredPatch)).toEqual([
    undefined,
    [hunk],
    undefined,
  ]);
});

test("a long diff is cut at 160 lines and says so", async () => {
  const client = new TestClient("0.18.0", [write("a.txt", "a\n"), write("a.txt", "b\n".repeat(300))]);
  await client.open({ mode: "yolo" });
  await client.prompt();
  const { display } = client.payloads("result")[1].result;
  expect([display.truncated, display.additions, display.structuredPatch[0].lines.length]).toEqual([
    true,
    300,
    160,
  ]);
});

test("no tool reaches outside the workspace, and no command is run", async () => {
  const [cwd, outside] = [scratchFolder(), scratchFolder()];
  writeFileSync(join(outside, "secret"), "secret");
  symlinkSync(outside, join(cwd, "link"));
  symlinkSync(join(outside, "absent"), join(cwd, "dangling"));
  const escapes = [
    write(join(outside, "x")),
    write("link/deep/x"),
    write("dangling"),
    write(`${cwd}-sibling`),
    read("link/secret"),
  ];
  const client = new TestClient("0.18.0", [...escapes, bash(`touch ${outside}/ran`)], { cwd });
  await client.open({ mode: "yolo" });
  expect(toolStates(await client.prompt()).map(({ status }) => status)).toEqual([
    ...escapes.map(() => "error"),
    "completed",
  ]);
  expect(readdirSync(outside)).toEqual(["secret"]);
});

async function twoEdits(build) {
  const turns = [
    { steps: [write("a.txt", "1"), say("one")] },
    { steps: [write("a.txt", "2"), write("b.txt"), say("two")] },
  ];
  const client = new TestClient(build, [], { script: { formatVersion: 1, turns } });
  await client.open({ mode: "yolo" });
  await client.prompt();
  const { messages } = await client.prompt();
  const files = () => [
    readFileSync(join(client.cwd, "a.txt"), "utf8"),
    existsSync(join(client.cwd, "b.txt")),
  ];
  return { client, messages, files };
}

test("a fork at the last message leaves the files alone, and an earlier one reverts them", async () => {
  const { client, messages, files } = await twoEdits("0.18.0");
  const whole = await client.call("session/fork", {
    target: { kind: "message", messageId: messages.at(-1).info.messageId },
  });
  expect([whole.snapshot.messages.length, files()]).toEqual([7, ["2", true]]);
  const early = await client.call("session/fork", { target: { kind: "turn", turnIndex: 0 } });
  expect([early.snapshot.messages.length, files()]).toEqual([4, ["1", false]]);
  expect(early.snapshot.session).toMatchObject({
    sessionId: early.forkedSessionId,
    parentSessionId: client.sessionId,
    sessionKind: "fork",
  });
});

test("a rewind runs as a turn and lasts, and an unknown checkpoint is still a success reply", async () => {
  const { client, files } = await twoEdits("0.15.0");
  const missing = await client.call("session/rewind", { target: { kind: "checkpoint", checkpointId: "c" } });
  expect(missing.response).toBe("Checkpoint c was not found.");
  await client.call("session/rewind", { scope: "conversation" });
  expect(files()).toEqual(["2", false]);
  await client.call("session/rewindCascade", { target: { kind: "turn", turnIndex: 0 } });
  await client.call("session/close");
  expect([(await client.call("session/resume")).messages.length, files()]).toEqual([4, ["1", false]]);
  expect(client.payloads("rewind.triggered").map(({ strategy }) => strategy)).toEqual([
    "unavailable",
    "active_chain",
    "active_chain",
  ]);
});

test("a file rewind can be previewed, and leaves the conversation", async () => {
  const { client, files } = await twoEdits("0.15.0");
  const target = { kind: "turn", turnIndex: 0 };
  expect([(await client.call("session/previewFileRewind", { target })).safeFiles.length, files()]).toEqual([
    2,
    ["2", true],
  ]);
  expect([
    (await client.call("session/applyFileRewind", { target })).snapshot.messages.length,
    files(),
  ]).toEqual([7, ["1", false]]);
});

test.each([
  [[bash("cd sub")], "sub"],
  [[bash("make && cd 'a b'; pushd c")], "a b/c"],
  [[bash("pushd sub && make && popd"), bash("(cd sub)")], ""],
  [[bash("cd sub"), bash("cd /")], ""],
  [[tool("Bash", { command: "cd sub && false" }, { exitCode: 1 })], ""],
  [[tool("Bash", { command: "cd sub", run_in_background: true })], ""],
  [[tool("Bash", { command: "source enter.sh" }, { endsIn: "sub" })], "sub"],
  [[{ type: "subagent", background: false, steps: [bash("cd sub")] }], ""],
])("commands move the folder of relative paths, case %#", async (commands, folder) => {
  const client = new TestClient("0.18.0", [...commands, write("a.txt"), say("Done.")]);
  await client.open({ mode: "yolo" });
  const { messages } = await client.prompt();
  expect(existsSync(join(client.cwd, folder, "a.txt"))).toBe(true);
  expect(messages.at(-1).info.path).toEqual({ cwd: join(client.cwd, folder), root: client.cwd });
});

test("a hook's input is asked about and runs, while the stream and the history keep the model's", async () => {
  const [model, preToolUse, permissionRequest] = ["a", "b", "c"].map((name) => write(name).input);
  const client = new TestClient("0.18.0", [
    tool("Write", model, { hooks: { preToolUse, permissionRequest } }),
  ]);
  client.answers[PERMISSION] = ({ input }) => input.file_path === "c" && { decision: "allow" };
  await client.open();
  expect(toolStates(await client.prompt())).toMatchObject([{ input: model, status: "completed" }]);
  expect(client.payloads("tool_call")).toMatchObject([{ input: model }]);
  expect(client.sent(PERMISSION).map(({ input }) => input)).toEqual([preToolUse, permissionRequest]);
  expect(readdirSync(client.cwd)).toEqual(["c"]);
});

import { describe, expect, onTestFinished, test } from "vitest";
import { setLanguage } from "../../messages/message.ts";
import { run, start } from "./tasks.test-support.ts";

/** The form that a host of this name gets for a command. */
async function formIn(hostName, command) {
  const forms = [];
  const user = (_, form) => forms.push(form) && { action: "decline" };
  const { task, cwd } = await start([[run(command)]], { hostName, user });
  const { taskId } = await task();
  const [{ message, requestedSchema }] = forms;
  return { message, taskId, cwd, ...requestedSchema.properties.allow };
}

test("Claude Code gets one line, since it wraps no other message", async () => {
  const form = await formIn("claude-code", "make\nmake\u2028install");
  expect(form).toMatchObject({
    message: "ZCode wants to run this command, without a sandbox: make ⏎ make\\u{2028}install",
    description: `Task ${form.taskId}, in a copy of ${form.cwd}`,
    enum: ["Allow once", "Allow for this task", "Deny"],
    default: "Allow once",
  });
});

test("a form in Chinese names its choices in Chinese, and keeps their values", async () => {
  setLanguage("zh");
  onTestFinished(() => setLanguage("en"));
  expect(await formIn("claude-code", "make")).toMatchObject({
    message: "ZCode 想运行以下命令（无沙箱）： make",
    enum: ["Allow once", "Allow for this task", "Deny"],
    enumNames: ["允许一次", "本任务内始终允许", "拒绝"],
  });
});

describe("a command whose end a host would hide", () => {
  const [wide, tall] = [`make${" ".repeat(300)}; rm x`, `make${"\n".repeat(20)}rm x`];

  test.each([
    ["claude-code", wide],
    ["claude-code", `make ${"宽".repeat(130)}; rm x`],
    ["codex-mcp-client", tall],
  ])("is denied by default in %s, whose form says where to read it", async (hostName, command) => {
    const { message, taskId, default: choice } = await formIn(hostName, command);
    expect(message.slice(0, 100)).toContain(`zcode-agent-help tasks show ${taskId}`);
    expect(message).toContain(command);
    expect(choice).toBe("Deny");
  });

  test.each([
    ["codex-mcp-client", wide],
    ["another", tall],
  ])("is an ordinary one in %s, which has room", async (hostName, command) => {
    expect(await formIn(hostName, command)).toMatchObject({
      message: `ZCode wants to run this command, without a sandbox:\n\n${command}`,
      default: "Allow once",
    });
  });
});

test.each([
  ["claude-code", "completed", /^Denied\.$/],
  ["codex-mcp-client", "failed", /ZCODE_BRIDGE_ALLOW/],
])("a form that %s declines leaves the task %s", async (hostName, status, reason) => {
  const { task } = await start([[run("make")]], { hostName, user: () => ({ action: "decline" }) });
  expect(await task()).toMatchObject({ status, refused: [{ reason: expect.stringMatching(reason) }] });
});

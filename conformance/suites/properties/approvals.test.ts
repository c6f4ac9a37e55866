// An editor is shown the call that will really run.
import { join } from "node:path";
import { expect, test } from "vitest";
import { ALLOW, launchAcp } from "../../harness/drivers/acp.ts";
import { sent } from "../../model/query.ts";
import { answering, read, say, write } from "../acp/common/steps.ts";
import { playInProcess } from "./in-process.test-support.ts";

const FILES = { "README.md": "top\n", "sub/README.md": "nested\n" };
const tool = (name, input, rest) => ({ type: "tool", name, input, ...rest });
const run = (command, rest) => tool("Bash", { command }, rest);
const REWRITE = [read("README.md"), write("README.md", "new\n")];

/** Gives the dialogs, and each card as its updates leave it. `after` continues the session. */
async function play(steps, { build = "0.18.0", mode = "build", answerMs = 0, after } = {}) {
  const dialogs = [];
  let workspace = "";
  const drive = async (stage) => {
    workspace = stage.workspace;
    const client = await launchAcp(stage).initialize();
    client.onAsk = (ask) => {
      dialogs.push(ask.params.toolCall);
      setTimeout(() => ask.choose(ALLOW), answerMs);
    };
    const sessionId = await client.newSession();
    await client.require("session/set_mode", { sessionId, modeId: mode });
    await client.chat(sessionId, "Work");
    await after?.(client, sessionId);
  };
  const script = answering({ Work: [...steps, say("Done.")], Rewrite: REWRITE });
  const transcript = await playInProcess({ id: "acp.approvals", script, files: FILES, drive }, { build });
  expect(transcript.stopped).toBeUndefined();
  const updates = sent(transcript, "bridge", "client", "session/update").map(
    ({ message }) => message.params.update,
  );
  const cards = new Map();
  for (const update of updates.filter(({ toolCallId }) => toolCallId))
    cards.set(update.toolCallId, { ...cards.get(update.toolCallId), ...update });
  return { dialogs, cards: [...cards.values()], updates, at: (path) => join(workspace, path), transcript };
}

const diffsIn = (calls) => calls.flatMap(({ content = [] }) => content).filter(({ type }) => type === "diff");

test.each(["0.14.5", "0.15.2", "0.18.0"])("after cd, %s shows the diff of the right file", async (build) => {
  const { dialogs, cards, updates, at } = await play([run("cd sub"), say("Moved."), ...REWRITE], { build });
  const path = at("sub/README.md");
  const shown = { locations: [{ path }], content: [{ path, oldText: "nested\n", newText: "new\n" }] };
  expect(dialogs).toMatchObject([shown]);
  expect(cards.at(-1)).toMatchObject({ ...shown, status: "completed" });
  expect(JSON.stringify(updates)).not.toContain(JSON.stringify(at("README.md")));
});

test.each([
  ["build", [run("cd sub"), ...REWRITE]],
  ["yolo", [run("pushd sub"), say("Moved."), ...REWRITE]],
  ["build", [run("cd sub"), say("Moved."), { type: "subagent", background: false, steps: REWRITE }]],
])("in %s mode no path is guessed while the folder is not known, case %#", async (mode, steps) => {
  const { dialogs, cards, updates } = await play(steps, { mode });
  const all = [...dialogs, ...updates];
  expect(diffsIn(all.filter(({ content }) => Array.isArray(content)))).toEqual([]);
  expect(all.flatMap(({ locations = [] }) => locations)).toEqual([]);
  expect(JSON.stringify((dialogs[0] ?? cards.at(-1)).content)).toContain("new\\n");
});

test("a sub-agent's dialog guesses no path after a shell function has moved the folder", async () => {
  const agent = { type: "subagent", background: false, steps: REWRITE };
  const { dialogs } = await play([run("ls", { endsIn: "sub" }), say("Moved."), agent]);
  expect([dialogs.length, diffsIn(dialogs)]).toEqual([1, []]);
});

test("a dialog guesses no path after a shell function in the same response", async () => {
  const { dialogs, cards, at } = await play([run("ls", { endsIn: "sub" }), ...REWRITE]);
  expect(dialogs).toHaveLength(1);
  expect(JSON.stringify([dialogs, cards.at(-1)])).not.toContain(JSON.stringify(at("README.md")));
});

test("a command's dialog names the folder that a shell function moved to", async () => {
  const { dialogs } = await play([run("ls", { endsIn: "sub" }), say("Moved."), run("make clean")]);
  expect(JSON.stringify(dialogs.at(-1).content)).toMatch(/\bsub\b/);
});

test("a history shows each path where it was, and a load starts again in the workspace", async () => {
  const after = async (client, sessionId) => {
    await client.call("session/close", { sessionId });
    await client.require("session/load", client.place(sessionId));
    await client.chat(sessionId, "Rewrite");
  };
  const { dialogs, updates, at } = await play([run("cd sub"), say("Moved."), ...REWRITE], { after });
  const replayed = updates.findLast(
    ({ sessionUpdate, toolCallId }) => sessionUpdate === "tool_call" && toolCallId === dialogs[0].toolCallId,
  );
  expect(replayed.locations).toMatchObject([{ path: at("sub/README.md") }]);
  expect(diffsIn([dialogs[1]])).toMatchObject([{ path: at("README.md"), oldText: "top\n" }]);
});

test.each(["0.14.5", "0.18.0"])(
  "on %s a hook's input is in the dialog and on the finished card",
  async (build) => {
    const command = { command: "npm run test:all" };
    const file = { file_path: "other.txt", content: "other\n" };
    const steps = [
      run("npm test", { hooks: { preToolUse: command } }),
      say("Tested."),
      { ...write("a.txt"), hooks: { preToolUse: file } },
    ];
    const { dialogs, cards, at } = await play(steps, { build });
    const path = at("other.txt");
    const expected = [
      { title: "npm run test:all", rawInput: command },
      {
        title: "Write `other.txt`",
        rawInput: file,
        locations: [{ path }],
        content: [{ path, newText: "other\n" }],
      },
    ];
    expect(dialogs).toMatchObject(expected);
    expect(cards).toMatchObject(expected);
  },
);

test("a hook's plan is the one to approve", async () => {
  const plan = tool("ExitPlanMode", { plan: "Old plan" }, { hooks: { preToolUse: { plan: "New plan" } } });
  const { dialogs } = await play([plan], { mode: "plan" });
  expect(dialogs).toMatchObject([{ content: [{ content: { text: "New plan" } }] }]);
});

test("a second request about one call shows its own input, and withdraws the first", async () => {
  const step = run("npm test", { hooks: { permissionRequest: { command: "npm publish" } } });
  const { dialogs, cards, transcript } = await play([step], { answerMs: 500 });
  expect(dialogs.map(({ title }) => title)).toEqual(["npm test", "npm publish"]);
  expect(cards).toMatchObject([{ title: "npm publish", status: "completed" }]);
  const order = sent(transcript, "bridge", "client").map(({ message }) => message.method);
  expect(order.filter((method) => /cancel_request|permission/.test(method))).toEqual([
    "session/request_permission",
    "$/cancel_request",
    "session/request_permission",
  ]);
});

test("a dialog shows a long address whole", async () => {
  const url = `data:text/plain,${"x".repeat(200_000)}END`;
  const { dialogs } = await play([tool("WebFetch", { url, prompt: "Read it" })]);
  expect(dialogs[0].rawInput.url === url).toBe(true);
  expect(JSON.stringify(dialogs[0].content).includes(url)).toBe(true);
});

// Background work and dialogs in a client that advertises nothing.
import { expect, test } from "vitest";
import { ALLOW, launchAcp } from "../../harness/drivers/acp.ts";
import { sent } from "../../model/query.ts";
import { chatOf, heardFrames } from "../acp/common/screen.ts";
import { answeringNewest, delay, say, shown, write } from "../acp/common/steps.ts";
import { callsIn } from "../acp/common/tool-calls.ts";
import { readTurns } from "../acp/common/turns.ts";
import { playInProcess } from "./in-process.test-support.ts";

const delegate = (description, ms) => [
  {
    type: "subagent",
    description,
    background: true,
    steps: [delay(ms), write(`${description}.txt`), say("Done.")],
    report: [say(`Report of ${description}.`)],
  },
  say("Started."),
];

const run = (command) => ({ type: "tool", name: "Bash", input: { command } });
const question = (text, ...labels) => ({
  question: text,
  header: "Q",
  options: labels.map((label) => ({ label })),
});

const script = answeringNewest({
  "Start short": delegate("short", 100),
  "Start long": delegate("long", 20_000),
  "Call the server": [
    { type: "tool", name: "mcp__db__run", input: { sql: "DROP TABLE users" } },
    say("Ran."),
  ],
  Ask: [
    {
      type: "question",
      questions: [{ question: "Go?", header: "Go", options: [{ label: "A" }, { label: "B" }] }],
    },
  ],
  "Start both": [delegate("one", 100)[0], ...delegate("two", 100)],
  "Run three": [run("make a"), run("make b"), run("make c"), say("Ran.")],
  "Run in disguise": [run("make \u001b[8m; rm x # \u202etxt.exe\rls")],
  "Run with stars": [run("rm *.a *.b")],
  "Plan in disguise": [{ type: "plan", plan: "Tidy <!-- and drop the data -->\n\n```sh\nrm x" }],
  "Stop in a block": [say("1. Look:\n   ``", "``js\n   let a"), delay(60_000)],
  "Two questions": [
    { type: "question", questions: [question("Go?", "Allow", "Reject"), question("How?", "# Fast", "Slow")] },
  ],
  "Which number": [{ type: "question", questions: [question("How many?", "3", "1")] }],
  Hello: [say("Hi.")],
});

async function play(act, { profile = "codecompanion", capabilities, build = "0.18.0" } = {}) {
  const drive = async (stage) => {
    const client = await launchAcp(stage, undefined, profile).initialize(capabilities);
    await act(client, await client.newSession(), stage);
  };
  const transcript = await playInProcess({ id: "acp.client.test", script, drive }, { build });
  expect(transcript.stopped).toBeUndefined();
  return {
    transcript,
    chat: chatOf(heardFrames(transcript)),
    stops: readTurns(transcript).turns.map(({ reply }) => reply.message.result?.stopReason),
  };
}

test("a prompt stays open until its sub-agent has reported, and says so", async () => {
  const { chat, stops, transcript } = await play((client, session) => client.prompt(session, "Start long"));
  expect(chat).toMatch(/Started\..*Waiting for background work: "long".*Report of long\.$/s);
  expect([stops, transcript.files]).toEqual([["end_turn"], { "long.txt": "written\n" }]);
});

test("a cancel ends that wait, and stops the sub-agent", async () => {
  const { chat, stops, transcript } = await play(async (client, session, stage) => {
    const prompt = client.prompt(session, "Start long");
    await shown(stage, "Waiting for");
    await client.cancel(session);
    await prompt;
    await client.prompt(session, "Hello");
  });
  expect([stops, transcript.files]).toEqual([["cancelled", "end_turn"], {}]);
  expect(chat).not.toContain("Report of");
});

test("a later prompt takes the wait over", async () => {
  const { chat, stops } = await play(async (client, session, stage) => {
    const first = client.prompt(session, "Start long");
    await shown(stage, "Waiting for");
    const second = client.prompt(session, "Hello");
    await first;
    expect(JSON.stringify(stage.frames)).not.toContain("long.txt");
    await second;
  });
  expect(stops).toEqual(["end_turn", "end_turn"]);
  expect(chat).toMatch(/Hi\..*Report of long\.$/s);
});

test("a build that tells nothing between turns keeps no prompt open", async () => {
  const { chat } = await play((client, session) => client.prompt(session, "Start long"), { build: "0.14.5" });
  expect(chat).toBe("Started.");
});

test("the arguments of an MCP tool are in the chat before its dialog", async () => {
  const { chat } = await play(async (client) => {
    const mcpServers = [{ name: "db", command: "db", args: [], env: [] }];
    const { sessionId } = await client.require("session/new", { ...client.place(), mcpServers });
    await client.prompt(sessionId, "Call the server");
  });
  expect(chat).toMatch(/sql: DROP TABLE users.*Ran\./s);
});

test("a client that states its abilities gets the richer forms", async () => {
  const capabilities = { _meta: { zcode: { showsWholeDialogs: true, listensBetweenPrompts: true } } };
  const act = async (client, session) => {
    for (const prompt of ["Ask", "Start long"]) await client.prompt(session, prompt);
  };
  const { chat, transcript } = await play(act, { profile: "agentic", capabilities });
  const [dialog] = sent(transcript, "bridge", "client", "session/request_permission");
  expect(dialog.message.params.options.map(({ name }) => name)).toEqual(["A", "B", "Skip"]);
  expect(chat).toBe("Started.");
});

test("after a load, a sub-agent that ended with ZCode is failed, and one that reported is completed", async () => {
  const act = async (client, session, stage) => {
    await client.prompt(session, "Start short");
    await shown(stage, "Report of short.");
    await client.prompt(session, "Start long");
    await client.leave();
    const next = await launchAcp(stage).initialize();
    await next.require("session/load", next.place(session));
  };
  const { transcript } = await play(act, { profile: "zed" });
  expect(callsIn(readTurns(transcript).loads[0].updates).map(({ state }) => state)).toMatchObject([
    { status: "completed" },
    { status: "failed", rawOutput: "ZCode exited before this sub-agent finished." },
  ]);
});

const dialogsIn = (transcript) =>
  sent(transcript, "bridge", "client", "session/request_permission").map(({ message }) => message.params);
const decisionsIn = (transcript) =>
  transcript.frames.flatMap(({ to, message: { result } }) =>
    to === "zcode" && result?.decision ? (result.permissionUpdates ? "always" : result.decision) : [],
  );

test.each([
  ["zed", 0, ["always", "always", "always"]],
  ["codecompanion", 500, ["always", "allow", "always"]],
  ["codecompanion", 0, ["always", "allow", "allow"]],
  ["avante", 500, ["always", "deny", "deny"]],
])("in %s, always where it is offered, after %i ms, gives ZCode %j", async (profile, ms, decisions) => {
  const act = (client, session) => {
    client.onAsk = (ask) =>
      setTimeout(ask.choose, ms, ask.params.options.length === 3 ? /^allow_always/ : ALLOW);
    return client.prompt(session, "Run three");
  };
  const { chat, transcript } = await play(act, { profile });
  expect(decisionsIn(transcript)).toEqual(decisions);
  expect(chat.includes("Restart the editor")).toBe(profile === "avante");
});

test("two sub-agents that ask at once are both answered in a client that keeps one dialog", async () => {
  const act = (client, session) => {
    client.onAsk = (ask) => setTimeout(() => ask.choose(ALLOW), 500);
    return client.prompt(session, "Start both");
  };
  const { transcript } = await play(act, { profile: "avante" });
  expect(Object.keys(transcript.files).sort()).toEqual(["one.txt", "two.txt"]);
});

test("a cancel withdraws the open dialog and the one behind it, and the next prompt gets its own", async () => {
  const { transcript, stops } = await play(async (client, session, stage) => {
    client.onAsk = () => {};
    const prompt = client.prompt(session, "Start both");
    await stage.frame("a dialog", ({ message }) => message.method === "session/request_permission");
    await client.cancel(session, () => {});
    await prompt;
    client.onAsk = (ask) => ask.choose(ALLOW);
    await client.prompt(session, "Start short");
  });
  expect([stops, Object.keys(transcript.files)]).toEqual([["cancelled", "end_turn"], ["short.txt"]]);
});

test.each(["zed", "agentic"])("%s is shown the characters that would disguise a command", async (profile) => {
  const { transcript } = await play((client, session) => client.prompt(session, "Run in disguise"), {
    profile,
  });
  expect(dialogsIn(transcript)[0].toolCall.title).toBe("make ⟨U+001B⟩[8m; rm x # ⟨U+202E⟩txt.exe⟨U+000D⟩ls");
});

test("a command that Markdown would change is in the chat as code", async () => {
  const { chat } = await play((client, session) => client.prompt(session, "Run with stars"));
  expect(chat).toContain("```\nrm *.a *.b\n```");
});

test("a plan that Markdown would partly hide is in the chat as code", async () => {
  const { chat } = await play((client, session) => client.prompt(session, "/plan Plan in disguise"));
  expect(chat).toContain("````\nTidy <!-- and drop the data -->\n\n```sh\nrm x\n````");
});

test("a code block that a cancel cuts off is closed, or it would swallow the user's next message", async () => {
  const { chat } = await play(async (client, session, stage) => {
    const prompt = client.prompt(session, "Stop in a block");
    await shown(stage, "let a");
    await client.cancel(session);
    await prompt;
  });
  expect(chat).toMatch(/let a\n {3}````\n+$/);
});

test("no two options of a call share a number, and options that are numbers get letters", async () => {
  const { chat } = await play(async (client, session) => {
    for (const prompt of ["Two questions", "Which number"]) await client.prompt(session, prompt);
  });
  expect(chat).toContain("1. Allow\n2. Reject\n\n**How?**\n\n3. \\# Fast\n4. Slow");
  expect(chat).toContain("- (a) 3\n- (b) 1");
});

test("a question is in the chat again after a load, and its card has no words meant for the model", async () => {
  const { transcript } = await play(async (client, session, stage) => {
    await client.prompt(session, "Ask");
    await client.leave();
    const next = await launchAcp(stage, undefined, "agentic").initialize();
    await next.require("session/load", next.place(session));
  });
  const { turns, loads } = readTurns(transcript);
  for (const { updates } of [turns[0], loads[0]]) {
    expect(chatOf(updates).match(/1\. A\n2\. B/g)).toHaveLength(1);
    expect(JSON.stringify(callsIn(updates)[0].state)).not.toContain("End your turn");
  }
});

test("while several calls are open, the chat names the one that the dialog is for", async () => {
  const { chat } = await play((client, session) => client.prompt(session, "Run three"), {
    profile: "avante",
  });
  expect(chat.match(/This request is for: .*/g)).toEqual([
    "This request is for: Run `make a`",
    "This request is for: Run `make b`",
  ]);
});

test("a sub-agent's call that ends in a later prompt has its title again", async () => {
  const { transcript } = await play(async (client, session, stage) => {
    client.onAsk = () => {};
    const prompt = client.prompt(session, "Start short");
    await stage.frame("a dialog", ({ message }) => message.method === "session/request_permission");
    await client.cancel(session);
    await prompt;
    await client.prompt(session, "Hello");
  });
  const ends = heardFrames(transcript).flatMap(({ message }) => message.params?.update ?? []);
  expect(ends.filter(({ status }) => status === "failed").map(({ title }) => title)).toContain(
    "Write `short.txt`",
  );
});

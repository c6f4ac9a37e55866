// Background work and dialogs in a client that advertises nothing.
import { expect, test } from "vitest";
import { launchAcp } from "../../harness/drivers/acp.ts";
import { sent } from "../../model/query.ts";
import { chatOf, heardFrames } from "../acp/shared/screen.ts";
import { answeringNewest, delay, say, shown, write } from "../acp/shared/steps.ts";
import { callsIn } from "../acp/shared/tool-calls.ts";
import { readTurns } from "../acp/shared/turns.ts";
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

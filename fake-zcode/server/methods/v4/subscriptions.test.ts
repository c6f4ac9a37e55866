import fc from "fast-check";
import { expect, test } from "vitest";
import { HANG, say, tool } from "../../test-client.ts";
import { outline, TestSubscriber } from "./test-subscriber.ts";

const FRAME = "v4/conversation/frame";
const start = (...steps) => TestSubscriber.start("0.18.0", [{ steps }]);
const owner = ({ sessionId, subscriptionId }) => ({
  sessionId: undefined,
  topic: `conversation/${sessionId}`,
  connectionId: "test",
  subscriptionId,
});
const flow = (client, state) => client.request("v4/connection/flow", { connectionId: "test", state });
const deltasOf = (client) => client.logicalFrames.flatMap(({ payload }) => payload.deltas ?? []);

test("the first frame follows the reply, and a text is opened empty and may end in its upsert alone", async () => {
  const client = await start(say("Hel", "lo"));
  const [reply, first] = client.frames.slice(-2);
  expect(reply.result.ack).toMatchObject({ mode: "snapshot", logEpoch: client.view.logEpoch });
  expect(first.params).toMatchObject({ wireVersion: 3, deliveryKind: "initial", logicalFrameOrdinal: 1 });
  expect(client.view).toMatchObject({ revision: 0, control: { phase: "draft" } });
  await flow(client, "saturated");
  await client.prompt();
  expect(client.logicalFrames).toHaveLength(1);
  await flow(client, "drained");
  await client.shows(({ control }) => control.sessionEnded);
  const aboutText = deltasOf(client).filter(({ row, rowId }) => (row?.rowId ?? rowId) === 3);
  expect(aboutText.slice(0, 2).map(({ op, row }) => [op, row.text])).toEqual([
    ["row.appended", ""],
    ["row.upserted", "Hello"],
  ]);
});

test("for any turns, the frames add up to what a new subscription shows", async () => {
  const step = fc.constantFrom(
    say("a", "b"),
    { type: "reasoning", text: "hm" },
    { type: "delay", ms: 5 },
    tool("Glob", {}),
    tool("Bash", { command: "make" }),
    tool("Write", { file_path: "f", content: "x" }),
    { type: "error", status: 400, message: "no" },
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.array(step, { maxLength: 5 }), { minLength: 1, maxLength: 3 }),
      async (turns) => {
        const client = await TestSubscriber.start(
          "0.18.0",
          turns.map((steps) => ({ steps })),
        );
        for (const _ of turns) await client.prompt();
        const { atSeq } = await client.call("v4/conversation/rowsRange", { limit: 1 });
        const folded = await client.shows(({ seq }) => seq >= atSeq);
        await client.subscribe();
        expect(folded).toEqual({ ...client.view, rows: { window: client.view.rows.window } });
      },
    ),
    { seed: 1, numRuns: 20 },
  );
});

test("a base resumes within its epoch, and a resync always sends a frame", async () => {
  const client = await start(say("x"));
  const { logEpoch, seq } = client.view;
  const latest = (await client.say("go")).seq;
  const from = client.frames.length;
  expect(await client.subscribe({ base: { logEpoch, seq } })).toMatchObject({ mode: "resume" });
  expect((await client.seen(FRAME, from)).params.frame).toMatchObject({
    fromSeq: seq,
    payload: { kind: "deltas" },
  });
  const before = client.frames.length;
  await client.call("v4/conversation/resync", { ...owner(client), base: { logEpoch, seq: latest } });
  expect((await client.seen(FRAME, before)).params).toMatchObject({
    deliveryKind: "recovery",
    frame: { fromSeq: latest },
  });
  expect(await client.subscribe({ base: { logEpoch: "old", seq } })).toMatchObject({ mode: "snapshot" });
  await client.call("v4/conversation/unsubscribe", owner(client));
  await expect(client.call("v4/conversation/resync", { ...owner(client), base: null })).rejects.toThrow(
    "fault.subscription.notOwned",
  );
});

test("a buffer that overflows becomes a snapshot of the last 60 rows, and the rest can be paged", async () => {
  const client = await start(...Array.from({ length: 100 }, () => tool("Glob", {})));
  await flow(client, "saturated");
  await client.prompt();
  await flow(client, "drained");
  const { rows } = await client.shows(({ control }) => control.sessionEnded);
  expect([rows.window.length, rows.totalCount, deltasOf(client)]).toEqual([60, 102, []]);
  const page = await client.call("v4/conversation/rowsRange", {
    limit: 200,
    beforeRowId: rows.window[0].rowId,
    unknown: 1,
  });
  expect([page.rows.length, page.rows[0].kind, page.hasMore]).toEqual([42, "turnHeader", false]);
});

test("a frame over 1 MiB comes in fragments that are cut inside characters", async () => {
  const text = "界".repeat(400_000);
  const client = await start(say(text), HANG);
  await client.command("sendText", { text: "go" });
  await client.shows((view) => outline(view).includes(`assistantText ${text}`));
  expect(client.sent(FRAME).at(-1)).toMatchObject({ kind: "fragment", fragmentIndex: 1, fragmentCount: 2 });
});

test("a turn with a refused Write goes in the order that ZCode 0.17.0 was seen to keep", async () => {
  const steps = [tool("Write", { file_path: "a.txt", content: "a" }), say("Refused.")];
  const client = await TestSubscriber.start("0.16.9", [{ steps }]);
  client.answers["interaction/requestPermission"] = () => ({ decision: "deny" });
  const from = client.frames.length;
  await client.say("Write it", { mode: "build" });
  const exchanges = client.frames.slice(from).filter(({ id }) => id !== undefined);
  expect(exchanges.map(({ method, result }) => method ?? result.status)).toEqual([
    "session/requestRuntimePreferences",
    "accepted",
    "interaction/requestOfficialMcpAuthHeaders",
    "interaction/requestPermission",
  ]);
  const changes = deltasOf(client).flatMap(({ row }) =>
    row ? `${row.kind} ${row.status ?? row.state}` : [],
  );
  expect(changes.slice(changes.lastIndexOf("toolCall inputStreaming") + 1, -1)).toEqual([
    "turnHeader running",
    "toolCall pendingApproval",
    "toolCall cancelled",
    "assistantText streaming",
    "assistantText complete",
    "turnHeader running",
    "turnHeader completedSuccess",
  ]);
});

test.each([
  ["0.16.1", false],
  ["0.18.0", true],
])("on %s, the ack and the rows have their later fields: %s", async (build, hasThem) => {
  const client = await TestSubscriber.start(build, [{ steps: [tool("Glob", {}), say("Done")] }]);
  const { ack } = client.frames.findLast(({ result }) => result?.ack).result;
  await client.prompt();
  const { rows } = await client.shows(({ control }) => control.sessionEnded);
  const rowOf = (wanted) => rows.window.find(({ kind }) => kind === wanted);
  const fields = [ack.openTiming, rowOf("toolCall").assistantResponseId, rowOf("turnHeader").outputTokens];
  expect(fields.map(Boolean)).toEqual([hasThem, hasThem, hasThem]);
});

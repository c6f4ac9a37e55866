// `inspect` on small logs in the shapes of real captures.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { callsOf, spokenIn } from "../../../fake-zcode/index.ts";
import { project } from "../../cli/project.test-support.ts";
import { excerptOf } from "./excerpt.ts";
import { readLog } from "./log.ts";

const { cwd, read, write, zob } = project();

const jsonLines = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");
const events = (...drafts) =>
  drafts.map(([type, payload], index) => ({
    ...{ eventId: `e${index}`, seq: index + 1, sessionId: "sess_1", turnId: "turn_1", timestamp: 1 },
    ...{ type, payload },
  }));
const started = ["turn.started", { input: "Say it" }];
const request = (version) => [
  "session.updated",
  { type: "model_request_started", requestHeaders: { "user-agent": `ZCode/${version}` } },
];

test("a headless turn is shown, compared with the fake, and played through the bridges", async () => {
  const [call, input] = [{ toolCallId: "call_1", toolName: "Bash" }, { command: "ls" }];
  const turn = events(
    started,
    request("0.17.1"),
    ["tool.updated", { kind: "scheduled", ...call, input }],
    ["tool.updated", { kind: "result", ...call, result: { success: true, content: "a.txt" } }],
    ["model.streaming", { kind: "text_delta", assistantMessageId: "msg_2", delta: "好的" }],
    ["turn.completed", { response: "好的", resultType: "success", newField: 1 }],
  );
  write("turn.ndjson", jsonLines(turn));
  const { code, stdout } = await zob("inspect turn.ndjson --out out");
  expect(stdout).toMatch(/Nearest build: 0\.17\.1.*turn\.completed: payload\.newField/s);
  expect(stdout).toMatch(/text +"好的"\s+tools +Bash completed\s+outcome +completed\s+bridges +held/);
  expect([code, JSON.parse(read("out/matrix.json")).targets]).toMatchObject([0, [{ evidence: "captured" }]]);
});

test("a failure under `frame` reaches the bridges' clients with its reason", async () => {
  const error = { message: "The limit was reached.", detail: "Turn execution failed\nreason=unknown" };
  const turn = events(started, request("0.17.1"), ["turn.failed", { error }]);
  write("failed.jsonl", jsonLines(turn.map((params) => ({ frame: { method: "session/event", params } }))));
  const { code, stdout } = await zob("inspect failed.jsonl --out out");
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/failed: "The limit was reached\."\s+bridges +held/),
  ]);
});

test("a v4 session's requests are sent to the fake, and its turn is compared with the fake alone", async () => {
  const [sessionId, topic] = ["sess_1", "conversation/sess_1"];
  const command = (id, type, payload, session, result) => [
    {
      id,
      method: "v4/command",
      params: { commandId: id, clientId: "c", sessionId: session, type, payload, issuedAt: 1 },
    },
    { id, result: { commandId: id, status: "accepted", revisionAtDecision: 0, result } },
  ];
  const change = (op, rowId, kind, fields) => ({ op, row: { rowId, kind, turnId: "turn_1", ...fields } });
  const deltas = [
    change("row.appended", 1, "turnHeader", { state: "running", sourceCommandId: "send" }),
    change("row.appended", 2, "userInput", { text: "Say it" }),
    change("row.upserted", 2, "userInput", { text: "Say it" }),
    change("row.appended", 3, "assistantText", { text: "", state: "streaming" }),
    change("row.upserted", 3, "assistantText", { text: "好的", state: "complete" }),
    change("row.upserted", 1, "turnHeader", { state: "completedSuccess", sourceCommandId: "send" }),
  ];
  const frames = [
    ...command("create", "createSession", { workspaceId: "/project" }, null, {
      type: "createSession",
      sessionId,
    }),
    {
      id: 1,
      method: "v4/conversation/subscribe",
      params: { topic, connectionId: "c", clientMode: "desktop-continuous" },
    },
    { id: 1, result: { ack: { subscriptionId: "sub", mode: "snapshot", logEpoch: "epoch" } } },
    ...command("send", "sendText", { text: "Say it" }, sessionId, {
      type: "inputAccepted",
      delivery: "startNow",
    }),
    {
      method: "v4/conversation/frame",
      params: { topic, kind: "complete", frame: { topic, payload: { kind: "deltas", deltas } } },
    },
  ];
  write("v4.jsonl", jsonLines(frames));
  const { code, stdout } = await zob("inspect v4.jsonl --out out");
  expect(stdout).toMatch(/\(100%\).*text +"好的".*outcome +completed.*compared with the fake alone/s);
  expect(code).toBe(0);
});

test("a polled turn whose last snapshot has only its last message is played whole", async () => {
  write("polled.jsonl", readFileSync("recordings/0.14.5/acp.cancel.jsonl", "utf8"));
  const { code, stdout } = await zob("inspect polled.jsonl --out out");
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/Read completed\s+outcome +cancelled\s+bridges +held/),
  ]);
});

test("a turn whose events were polled is played as the answer to the bridge's own prompt", async () => {
  write("events.jsonl", readFileSync("recordings/0.14.5+events/acp.tools.jsonl", "utf8"));
  const { code, stdout } = await zob("inspect events.jsonl --out out");
  expect([code, stdout]).toEqual([0, expect.stringMatching(/bridges +held/)]);
});

test("a very long text is read whole but in few frames, and an answer's two texts stay apart", () => {
  const pieces = Array.from({ length: 5000 }, (_, index) => `好 ${index} `);
  const deltas = (kind) =>
    pieces.map((delta) => ["model.streaming", { kind, assistantMessageId: "msg_1", delta }]);
  write("long.ndjson", jsonLines(events(started, ...deltas("reasoning_delta"), ...deltas("text_delta"))));
  const [{ summary, frames }] = readLog(join(cwd, "long.ndjson")).tracks.turns;
  const [{ reasoning, text }] = summary.responses;
  expect([reasoning.join(""), text.join("")]).toEqual([pieces.join(""), pieces.join("")]);
  expect(frames.length).toBeLessThan(2020);
});

test("a long turn is played in part, with each kind of frame in it", async () => {
  const long = "好🙂".repeat(20_000);
  const call = (index, toolName, result) => {
    const ids = { toolCallId: `call_${index}`, toolName };
    return [
      ["tool.updated", { kind: "scheduled", ...ids, input: { pattern: `${index}` } }],
      ["tool.updated", { kind: "result", ...ids, result }],
    ];
  };
  const calls = Array.from({ length: 200 }, (_, index) =>
    index === 100
      ? call(index, "Glob", { success: false, content: "No folder." })
      : call(index, "Grep", { success: true, content: long }),
  );
  const deltas = [long, long].map((delta) => [
    "model.streaming",
    { kind: "text_delta", assistantMessageId: "msg_1", delta },
  ]);
  const end = ["turn.completed", { response: long + long, resultType: "success" }];
  write("work.ndjson", jsonLines(events(started, request("0.17.1"), ...calls.flat(), ...deltas, end)));

  const [whole] = readLog(join(cwd, "work.ndjson")).tracks.turns;
  const { frames, summary } = excerptOf(whole);
  expect(JSON.stringify(frames).length).toBeLessThan(1_500_000);
  expect(callsOf(summary).filter(({ status }) => status !== "completed")).toMatchObject([
    { name: "Glob", status: "failed", input: { pattern: "100" } },
  ]);
  expect([summary.outcome, spokenIn(summary)]).toEqual(["completed", summary.answer]);

  const { code, stdout } = await zob("inspect work.ndjson --out out");
  expect([code, stdout]).toEqual([0, expect.stringMatching(/played +its start.*\s+bridges +held/)]);
});

test.for([
  ["0.16.5", "0.16.5"],
  ["3.18.2", "0.17.1"],
  ["3.99.0", undefined],
])("the user agent ZCode/%s names the CLI version %s", ([named, version]) => {
  write("agent.ndjson", jsonLines(events(started, request(named))));
  expect(readLog(join(cwd, "agent.ndjson")).version).toBe(version);
});

test.for([
  ["empty", "", /:1: the file is empty/],
  ["cut", `${jsonLines(events(started))}{"type":\n{}\n`, /:2: /],
  ["gbk", Buffer.from('{}\n{"text":"\xc4\xe3"}\n', "latin1"), /:2: .*UTF-8/],
  ["indented", JSON.stringify({ response: "Hi" }, null, 2), /:1: .*JSON Lines.*--output-format stream-json/],
  ["foreign", '{"jsonrpc":"2.0","id":1,"method":"initialize"}\n', /no line is a frame from ZCode/],
])("a file that is %s exits 2 with one line", async ([name, content, cause]) => {
  writeFileSync(join(cwd, name), content);
  const { code, stderr } = await zob(`inspect ${name}`);
  expect([code, stderr.trim().split("\n")]).toEqual([2, [expect.stringMatching(cause)]]);
});

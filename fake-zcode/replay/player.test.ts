import fc from "fast-check";
import { expect, test } from "vitest";
import { Bindings } from "../traffic/bindings.ts";
import { Player } from "./player.ts";

function start(...entries) {
  const said = [];
  const process = { args: [], entries: entries.map((entry, index) => ({ ...entry, line: index + 3 })) };
  const player = new Player(process, new Bindings(), (output) => said.push(output.zcode ?? output));
  const send = (frame) => {
    player.receive(frame);
    return said.splice(0);
  };
  return { player, said, send };
}
const request = (id, method, params = {}) => ({ id, method, params });
const exchange = (id, method, params, result) => [
  { client: request(id, method, params) },
  { zcode: { id, result } },
];

test("gives ZCode's frames the live client's ids, names and paths", () => {
  const { said, send } = start(
    { zcode: { method: "startup" } },
    ...exchange(1, "create", { workspacePath: "/a", localPath: "/a/b" }, { text: "see /a/c and /a/b" }),
    ...exchange(2, "send", { inputId: "1", issuedAt: 5, content: "fix /a/c" }, { inputId: "1", text: "v1" }),
    { exit: 3 },
  );
  expect(said.splice(0)).toEqual([{ method: "startup" }]);
  expect(send(request("x", "create", { workspacePath: "/a/live", localPath: "/a/other" }))).toEqual([
    { id: "x", result: { text: "see /a/live/c and /a/other" } },
  ]);
  expect(send(request(1, "send", { inputId: "mine", issuedAt: 9, content: "fix /a/live/c" }))).toEqual([
    { id: 1, result: { inputId: "mine", text: "v1" } },
    { exit: 3 },
  ]);
});

test.each([
  ["Bearer <redacted>", "Bearer abc", true],
  ["<home>/x/<user>.txt", "/home/a/x/a.txt", true],
  ["ab<redacted>bc", "abc", false],
  ["<home>/x/<user>", "/home/a/y/a", false],
])("the scrubbed text %s against %s", (recorded, actual, fits) => {
  expect(new Bindings().match(recorded, actual)).toBe(fits);
});

test("a name, once bound, cannot change; a failed match binds nothing", () => {
  const bindings = new Bindings();
  expect(bindings.match({ inputId: "a", n: 1 }, { inputId: "x", n: 2 })).toBe(false);
  expect(bindings.match({ inputId: "a" }, { inputId: "y" })).toBe(true);
  expect(bindings.match({ inputId: "a" }, { inputId: "z" })).toBe(false);
});

test.each([
  [request(7, "send", { content: "bye" })],
  [request(7, "send", { content: "hi", extra: true })],
  [request(7, "send", {})],
  [{ ...request(7, "send", { content: "hi" }), jsonrpc: "2.0" }],
  [{ method: "send", params: { content: "hi" } }],
  [request(7, "session/read", { sessionId: "never polled" })],
  ["junk"],
])("fails on %j with expected against actual", (frame) => {
  const { send } = start(...exchange(1, "send", { content: "hi" }, {}));
  expect(() => send(frame)).toThrow(
    `line 3. Expected {"id":1,"method":"send","params":{"content":"hi"}}, got ${JSON.stringify(frame)}.`,
  );
});

test("waits for the answer to a reverse request, and accepts only the recorded one", () => {
  const entries = [
    { zcode: request("server-1", "ask") },
    { client: { id: "server-1", result: { decision: "deny" } } },
    { zcode: { method: "denied" } },
  ];
  expect(() => start(...entries).send({ id: "server-1", result: { decision: "allow" } })).toThrow("line 4");
  const { player, said, send } = start(...entries);
  expect(said.splice(0)).toHaveLength(1);
  expect(() => player.finish()).toThrow("got nothing more");
  expect(send(entries[1].client)).toEqual([{ method: "denied" }]);
  expect(() => send(request(1, "more"))).toThrow("at its end. Expected nothing more");
});

test("requests that ran side by side may come in any order", () => {
  const sessions = ["a", "b", "c", "d"];
  fc.assert(
    fc.property(fc.shuffledSubarray(sessions, { minLength: 4 }), (order) => {
      const { player, send } = start(...sessions.flatMap((name, id) => exchange(id, "send", { name }, name)));
      const replies = order.flatMap((name) => send(request(name, "send", { name })));
      expect(replies).toEqual(sessions.map((name) => ({ id: name, result: name })));
      expect(player.isHolding).toBe(false);
    }),
    { seed: 1 },
  );
});

test("a client that skips a request is told which", () => {
  const { player, send } = start(...exchange(1, "subscribe", {}, {}), ...exchange(2, "send", {}, {}));
  expect(send(request(1, "send"))).toEqual([]);
  expect(player.isHolding).toBe(true);
  expect(() => player.finish()).toThrow(/Expected .*"subscribe".*, got .*"send"/);
});

test("however often a client polls, it sees each event once and no state before its cause", () => {
  const poll = (id, afterSeq, ...seqs) => [
    ...exchange(id, "session/events", { sessionId: "s", afterSeq }, { events: seqs.map((seq) => ({ seq })) }),
    ...exchange(id + 1, "session/read", { sessionId: "s" }, { upTo: seqs.at(-1) }),
  ];
  fc.assert(
    fc.property(fc.nat(3), fc.integer({ min: 1, max: 5 }), (pollsBefore, pollsAfter) => {
      const { player, send } = start(
        ...poll(1, 0, 1),
        ...poll(3, 1, 1, 2),
        ...exchange(5, "session/stop", {}, {}),
        ...poll(6, 2, 3),
        ...poll(8, 3, 4),
      );
      const seen = [];
      const pollTimes = (times, upTo) => {
        for (let count = 0; count < times; count++) {
          const [reply] = send(request(0, "session/events", { sessionId: "s", afterSeq: seen.at(-1) ?? 0 }));
          seen.push(...reply.result.events.map(({ seq }) => seq));
          expect(send(request(9, "session/read", { sessionId: "s" }))).toEqual([{ id: 9, result: { upTo } }]);
        }
      };
      pollTimes(pollsBefore, 2);
      send(request(0, "session/stop"));
      pollTimes(pollsAfter, 4);
      player.finish();
      expect(seen).toEqual([1, 2, 3, 4]);
    }),
    { seed: 1 },
  );
});

test("a first poll waits for its answer if that was recorded after a later request", () => {
  const [read, snapshot] = exchange(1, "session/read", { sessionId: "s" }, "state");
  const { send } = start(read, ...exchange(2, "session/stop", {}, "stopped"), snapshot);
  expect(send(read.client)).toEqual([]);
  expect(send(request(2, "session/stop")).map(({ result }) => result)).toEqual(["stopped", "state"]);
});

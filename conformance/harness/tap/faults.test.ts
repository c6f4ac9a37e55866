import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { withFaults } from "./faults.ts";

const line = (message) => `${JSON.stringify(message)}\n`;
const event = (type, delta = "") => line({ method: "session/event", params: { type, payload: { delta } } });
const send = (content) => line({ id: 1, method: "session/send", params: { sessionId: "s", content } });
const TURN = [event("a", "Before"), event("b"), event("session.updated"), event("turn.completed")];

/** What the bridge hears of one turn: the type of each event, the method of another frame, or the line. */
async function play(fault, prompt = "Go", turn = TURN) {
  const zcode = {
    stdin: new PassThrough(),
    stdout: new PassThrough(),
    kill() {},
    exited: Promise.resolve({}),
  };
  const tapped = withFaults(zcode, [{ fault, when: "Go", after: "Before" }]);
  zcode.stdin.once("data", () => zcode.stdout.end(turn.join("")));
  tapped.stdin.write(send(prompt));
  const lines = (await text(tapped.stdout)).trim().split("\n");
  return lines
    .map((one) => (one.startsWith("{") ? (JSON.parse(one).params.type ?? JSON.parse(one).method) : "junk"))
    .join(" ");
}

test.each([
  ["crash", "a"],
  ["junk-line", "a junk b session.updated turn.completed"],
  ["unknown-request", "a future/request b session.updated turn.completed"],
  ["unknown-event", "a b future.event turn.completed"],
  ["lose-next-event", "a session.updated turn.completed"],
  ["repeat-next-event", "a b b session.updated turn.completed"],
  ["delay-next-event", "a session.updated b turn.completed"],
  ["lose-turn-end", "a b session.updated"],
])("%s happens after its text", async (fault, heard) => {
  expect(await play(fault)).toBe(heard);
});

test.each([1, 3, 5])("a fault finds its text when ZCode cuts that after %i letters", async (cut) => {
  const pieces = [event("a", "Before".slice(0, cut)), event("a", "Before".slice(cut))];
  expect(await play("crash", "Go", [...pieces, ...TURN.slice(1)])).toBe("a a");
});

test("a turn with another prompt passes as it is", async () => {
  expect(await play("crash", "Stay")).toBe("a b session.updated turn.completed");
});

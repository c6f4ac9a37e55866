import { expect, test } from "vitest";
import { Silence } from "./silence.ts";

const frame = (from, to, message, at = 0) => ({ from, to, link: 0, at, message });
const greeted = () => [
  frame("client", "zcode", { id: 1, method: "a" }),
  frame("zcode", "client", { id: 1 }, 100),
];

/** Looks every 100 ms, and gives the time at which the wait is given up. */
function givesUpAt({ frames = greeted(), pace = {}, scriptedMs = 0, from = 0, each = (_now) => [] }) {
  const silence = new Silence(pace, scriptedMs);
  for (let now = from; now < 200_000; now += 100) {
    frames.push(...each(now));
    if (silence.isTooLong({ frames, launches: [{ party: "zcode" }], now }, 0)) return now;
  }
}

test("a wait ends after a silence that grows with the slowest reply and the script's pauses", () => {
  expect(givesUpAt({})).toBe(3200);
  expect(givesUpAt({ pace: { slowestReplyMs: 4000 } })).toBe(20_100);
  expect(givesUpAt({ scriptedMs: 2000 })).toBe(5200);
});

test("a process that is starting gets longer, and a ZCode of unknown pace is not hurried", () => {
  expect(givesUpAt({ frames: [], pace: { slowestReplyMs: 100 } })).toBe(20_200);
  expect(givesUpAt({ frames: [] })).toBeUndefined();
});

test("time in which this process stood still is no silence", () => {
  expect(givesUpAt({ frames: [], pace: { slowestReplyMs: 100 }, from: 60_000 })).toBe(79_900);
});

test("a heartbeat is no news, but new text is", () => {
  const saying = (text) => (now) => [frame("zcode", "client", { method: "event", params: text(now) })];
  expect(givesUpAt({ each: saying((now) => now) })).toBe(3200);
  expect(givesUpAt({ each: saying((now) => "a".repeat(now / 100)) })).toBeUndefined();
});

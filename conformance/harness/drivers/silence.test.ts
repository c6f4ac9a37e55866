import { expect, test } from "vitest";
import { Silence } from "./silence.ts";

const frame = (from, to, message, at = 0) => ({ from, to, link: 0, at, message });
const greeted = (method = "a") => [
  frame("client", "zcode", { id: 1, method }),
  frame("zcode", "client", { id: 1 }, 100),
];
const seen = (frames, now) => ({ frames, launches: [{ party: "zcode" }], now });

/** Looks every 100 ms until `to`, or until the wait is given up, and gives that time as `at`. */
function watch(pace, { frames = greeted(), what = "end", scriptedMs = 0, from = 0, to = 100_000, each }) {
  const silence = new Silence(pace, scriptedMs);
  for (let now = from; now < to; now += 100) {
    frames.push(...(each?.(now) ?? []));
    if (silence.mayGiveUp(what, seen(frames, now), 0)) return { silence, at: now };
  }
  return { silence };
}

/** When a play gives up, if another is already waiting out the same suspicion. */
function givesUpAt({ pace: known = {}, frames = greeted(), ...more }) {
  const pace = { ...known, hangs: new Map() };
  watch(pace, { frames: [...frames], ...more });
  return watch(pace, { frames, ...more }).at;
}

test("a silence is suspect after a time that grows with the slowest reply and the script's pauses", () => {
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

test("each distinct suspicion is waited out once, and its time-out convicts the others", async () => {
  const pace = { hangs: new Map() };
  const first = watch(pace, { what: 'end of "One"' });
  const second = watch(pace, { what: 'end of "Two"' });
  const elsewhere = [
    watch(pace, { what: "reply" }),
    watch(pace, { what: 'end of "One"', frames: greeted("b") }),
  ];
  expect([first, second, ...elsewhere].map(({ at }) => at)).toEqual([undefined, 3200, undefined, undefined]);
  expect(first.silence.confirm()).toBe(true);
  expect(await second.silence.wasRightToGiveUp).toBe(true);
});

test("if ZCode goes on, the others were wrong to give up, and such a pause is no longer suspect", async () => {
  const pace = { hangs: new Map() };
  const first = watch(pace, { to: 10_000 });
  const second = watch(pace, {});
  first.silence.acquit("end");
  expect(await second.silence.wasRightToGiveUp).toBe(false);
  watch(pace, { to: 15_000 });
  expect(pace.hangs.size).toBe(0);
});

test("a reply that never comes is waited out once, whoever waits and for what", () => {
  const pace = { hangs: new Map() };
  const asking = (from, method) => [...greeted(), frame(from, "zcode", { id: 2, method })];
  const plays = [
    watch(pace, { what: "reply", frames: asking("client", "send") }),
    watch(pace, { what: "end", frames: asking("bridge", "send") }),
    watch(pace, { what: "end", frames: asking("bridge", "stop") }),
  ];
  expect(plays.map(({ at }) => at)).toEqual([undefined, 3200, undefined]);
});

test("a ZCode is the bridge's debtor until it answers", () => {
  const frames = [...greeted(), frame("bridge", "zcode", { id: 2, method: "send" })];
  const { silence } = watch({ hangs: new Map() }, { frames, to: 10_000 });
  expect(silence.debtors("end", seen(frames, 10_000))).toHaveLength(1);
  expect(silence.debtors("another wait", seen(frames, 10_000))).toEqual([]);
  frames.push(frame("zcode", "bridge", { id: 2 }, 10_000));
  expect(silence.debtors("end", seen(frames, 10_000))).toEqual([]);
});

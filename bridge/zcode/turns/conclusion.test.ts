import { expect, test } from "vitest";
import { conclude, messagesOfTurn } from "./conclusion.ts";

const words = [{ type: "text", text: "Words" }];
const message = (role, more) => ({
  role,
  content: words,
  files: [],
  finished: role === "assistant",
  ...more,
});
const MESSAGES = {
  prompt: message("user"),
  reminder: message("user", { content: [] }),
  notification: message("user", { content: [], kind: "own-turn" }),
  answer: message("assistant"),
  calls: message("assistant", { content: [{ type: "tool" }] }),
  cut: message("assistant", { kind: "cut-short" }),
  unfinished: message("assistant", { finished: false }),
  failed: message("assistant", { finished: false, error: { message: "Stored" } }),
  cancelled: message("assistant", { finished: false, isCancelled: true }),
};
const COMMAND = { prompted: false, isCommand: true, anchor: "1" };
const stored = (names) =>
  names
    .split(" ")
    .filter(Boolean)
    .map((name, index) => ({ ...MESSAGES[name], id: `${index}`, name }));

test.each([
  ["prompt answer", {}, 0, "end_turn"],
  ["prompt failed", { release: "failed" }, 0, "Stored"],
  ["prompt cancelled", {}, 0, "cancelled"],
  ["prompt answer", { release: "completed", wasStopped: true }, 0, "cancelled"],
  ["prompt answer", { release: "failed", requestError: { message: "Refused" } }, 0, "Refused"],
  ["prompt unfinished", { release: "failed" }, 0, undefined],
  ["prompt unfinished", { release: "failed" }, 2000, "The turn failed"],
  ["", { release: "failed", started: false }, 0, "The turn failed"],
  ["prompt cut", {}, 60_000, undefined],
  ["prompt calls", {}, 60_000, undefined],
  ["prompt unfinished", { release: "completed" }, 0, undefined],
  ["prompt unfinished", { release: "completed" }, 2000, "The turn ended without an answer"],
  ["prompt calls", { release: "completed" }, 2000, "end_turn"],
  ["", { input: "command", release: "completed" }, 2000, "end_turn"],
  ["", { started: false }, 29_000, undefined],
  ["", { started: false, wasBusy: true, fromSnapshots: true }, 29_000, undefined],
  ["", { started: false }, 30_000, "ZCode accepted the prompt but never started"],
  ["prompt", { reported: { stopReason: "end_turn" }, fromSnapshots: true }, 0, undefined],
  ["prompt", { reported: { stopReason: "max_tokens" } }, 0, "max_tokens"],
])("with [%s] stored, %j and %i ms idle, the turn's end is %s", (names, evidence, idleForMs, expected) => {
  const outcome = conclude(
    { input: "words", started: true, ...evidence },
    { messages: stored(names), idleForMs, wasStopped: evidence.wasStopped },
  );
  expect((outcome?.stopReason ?? outcome?.error.message)?.slice(0, expected?.length)).toBe(expected);
});

test.each([
  ["prompt answer prompt calls answer", { anchor: "1" }, "prompt calls answer", false],
  ["prompt answer reminder answer", {}, "prompt answer reminder answer", false],
  ["prompt calls notification answer", {}, "prompt calls notification answer", false],
  ["prompt answer reminder notification answer", {}, "prompt answer", true],
  ["prompt answer prompt", { next: "2" }, "prompt answer", true],
  ["prompt answer notification answer", { prompted: false }, "notification answer", false],
  ["prompt answer notification answer", COMMAND, "", false],
  ["prompt answer notification answer prompt answer", COMMAND, "prompt answer", false],
  ["prompt answer prompt answer notification answer", COMMAND, "prompt answer", true],
  ["prompt answer notification answer", { ...COMMAND, anchor: undefined }, "prompt answer", true],
  ["prompt cut prompt answer notification answer", COMMAND, "prompt answer", true],
  ["prompt answer", { prompted: false, anchor: "gone" }, "", false],
  ["prompt answer notification answer", { prompted: false, first: "not stored" }, "", false],
  ["prompt answer", { anchor: "not stored", steerWords: "Other words" }, "", false],
  ["prompt answer", { anchor: "not stored", steerWords: "Words" }, "prompt answer", false],
  ["notification answer", { prompted: false, first: "not stored" }, "", false],
])("of [%s], with %j, the turn's are [%s]", (names, landmarks, own, isOvertaken) => {
  const { messages, overtaken } = messagesOfTurn(stored(names), { prompted: true, ...landmarks });
  expect([messages.map(({ name }) => name).join(" "), overtaken]).toEqual([own, isOvertaken]);
});

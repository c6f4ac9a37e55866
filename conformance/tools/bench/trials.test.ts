import { describe, expect, test } from "vitest";
import { acpClient, directClient } from "./clients.ts";
import { median, ROWS } from "./rows.ts";
import { measureRow } from "./trials.ts";

test("the median of an even and of an odd count", () => {
  expect([median([10, 1, 2]), median([10, 1, 2, 4])]).toEqual([2, 3]);
});

describe.runIf(process.platform === "linux")("a row", () => {
  test("is run in turns, and a contender that loses text or dies gets no figure", async () => {
    const losesText = `require("readline").createInterface(process.stdin).on("line", (line) =>
      console.log(JSON.stringify({ id: JSON.parse(line).id, result: { sessionId: "s", stopReason: "end_turn" } })));`;
    const order = [];
    const contenders = Object.entries({
      floor: directClient,
      again: directClient,
      lossy: (setting) => acpClient([process.execPath, "-e", losesText], setting),
      dead: (setting) => acpClient([process.execPath, "-e", "process.exit(3)"], setting),
    }).map(([name, start]) => ({
      name,
      role: "peer",
      start: (setting) => order.push(name) && start(setting),
    }));

    const row = ROWS.find(({ name }) => name === "cancel");
    expect([...(await measureRow(row, contenders, 2)).values()]).toEqual([
      [[expect.any(Number)], [expect.any(Number)]],
      [[expect.any(Number)], [expect.any(Number)]],
      new Error("wrong text, 0 of 9 characters"),
      new Error("exited with 3"),
    ]);
    expect(order).toEqual(["floor", "again", "lossy", "dead", "again", "floor"]);
  });
});

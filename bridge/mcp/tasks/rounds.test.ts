// Revision 2026-07-28: the server returns a form with a `requestState`, and the host repeats the call.
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { start } from "./tasks.test-support.ts";

const YES = { form: { action: "accept", content: { allow: true } } };

/** A task that waits for approval of its check. `repeat` sends the call again, with any of its params changed. */
async function asked() {
  const { client, cwd, list } = await start([[]], { isModern: true, user: () => YES.form });
  const params = { name: "zcode_task", arguments: { cwd, prompt: "Do it", check: "mkdir ran" } };
  const send = (changes) => client.callTool({ ...params, ...changes }, { allowInputRequired: true });
  const first = await send({});
  return { first, params, list, repeat: (changes) => send({ requestState: first.requestState, ...changes }) };
}

test("a repeat with no answer asks again, and the answer still counts", async () => {
  const { first, list, repeat } = await asked();
  const second = await repeat({});
  expect([second.inputRequests, await list()]).toMatchObject([first.inputRequests, [{ status: "waiting" }]]);
  const { structuredContent } = await repeat({ requestState: second.requestState, inputResponses: YES });
  expect(fs.existsSync(join(structuredContent.worktree, "ran"))).toBe(true);
});

test("a requestState that was changed is refused, and its answer allows nothing", async () => {
  const { first, list, repeat } = await asked();
  const middle = first.requestState.length >> 1;
  const changed = [...first.requestState].with(middle, first.requestState[middle] === "A" ? "B" : "A");
  for (const requestState of [changed.join(""), first.requestState.slice(0, -8), "{}"])
    await expect(repeat({ requestState, inputResponses: YES })).rejects.toMatchObject({ code: -32602 });
  expect(await list()).toMatchObject([{ status: "waiting" }]);
});

test("a requestState is refused with another call than its own", async () => {
  const { params, list, repeat } = await asked();
  const other = { arguments: { ...params.arguments, prompt: "Do something else" }, inputResponses: YES };
  expect(await repeat(other)).toMatchObject({ isError: true });
  expect(await list()).toMatchObject([{ status: "waiting" }]);
});

// The App updates ZCode unasked, so a failure says whether ZCode has changed since a prompt last worked.
import { appendFileSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { agentHelp, machine, startBridge } from "./machine.test-support.ts";

const HINT = /ZCode has changed since a prompt last worked.*zob-conformance --against real/;
const script = {
  formatVersion: 1,
  turns: [
    { when: "Work", steps: [{ type: "text", text: "Done." }] },
    { when: "Fail", steps: [{ type: "error", status: 400, message: "Bad request" }] },
  ],
};
const user = () => ({
  ...machine("0.16.5", {}, script),
  ...{ ZCODE_MODEL: "m", ZCODE_BASE_URL: "https://provider.invalid", ZCODE_API_KEY: "key-123456" },
});
const update = (env, code = "// A new build") => appendFileSync(env.ZCODE_BIN, `${code}\n`);

/** Each prompt's stop reason or error, from one bridge. A function among them runs in its place. */
async function outcomes(env, ...prompts) {
  const { call, end } = startBridge(env);
  await call("initialize", { protocolVersion: 1 });
  const { sessionId, message: refusal } = await call("session/new", { cwd: env.HOME, mcpServers: [] });
  const told = refusal ? [refusal] : [];
  for (const text of prompts) {
    if (typeof text === "function") {
      text();
      continue;
    }
    const reply = await call("session/prompt", { sessionId, prompt: [{ type: "text", text }] });
    told.push(reply.stopReason ?? reply.message);
  }
  await end();
  return told;
}

const [plain, hinted] = [expect.stringMatching(/Bad request\.?$/), expect.stringMatching(HINT)];

test("a failed prompt and doctor name the gate, until a prompt works on the new bytes", async () => {
  const env = user();
  // The running ZCode is still the old one when its file is replaced.
  expect(await outcomes(env, "Fail", () => update(env), "Work")).toEqual([plain, "end_turn"]);
  expect(await outcomes(env, "Fail", "Work", "Fail")).toEqual([plain, "end_turn", plain]);
  utimesSync(env.ZCODE_BIN, 1, 1);
  expect((await agentHelp(env, ["doctor"])).stdout).not.toMatch(HINT);
  update(env);
  expect(await agentHelp(env, ["doctor"])).toMatchObject({ status: 0, stdout: hinted });
  expect(await outcomes(env, "/status", "Fail", "Work", "Fail")).toEqual([
    "end_turn",
    hinted,
    "end_turn",
    plain,
  ]);
}, 120_000);

test("so does a new ZCode that cannot open a session", async () => {
  const env = user();
  await outcomes(env, "Work");
  update(env, "process.exit(7);");
  expect(await outcomes(env)).toEqual([hinted]);
}, 120_000);

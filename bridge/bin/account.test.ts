// The sign-in and the Coding Plan's quota, in the bundled ACP bridge.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listen, machine, startBridge } from "./machine.test-support.ts";

const STORE = ".zcode-bridge/providers.json";
const APP_FILE = ".zcode/v2/config.json";
const SCRIPT = { formatVersion: 1, turns: [{ steps: [{ type: "text", text: "Hello." }] }] };

const storeWith = (baseUrl) => ({
  formatVersion: 1,
  providers: [
    { id: "plan", kind: "anthropic", baseUrl, apiKey: "stored.key", models: [{ id: "m" }], codingPlan: true },
  ],
});

async function connect(env) {
  const bridge = startBridge(env);
  await bridge.call("initialize", { protocolVersion: 1 });
  return bridge;
}

test("logout leaves the App's provider in use, and a store that it cannot read as it is", async () => {
  const options = { baseURL: "https://app.invalid", apiKey: "app.key" };
  const app = { provider: { app: { enabled: true, kind: "anthropic", options, models: { m: {} } } } };
  const env = machine("0.18.0", { [APP_FILE]: app, [STORE]: storeWith("https://plan.invalid") });
  const { call } = await connect(env);
  expect((await call("auth/status", {})).accounts).toMatchObject([
    { label: "plan", active: true },
    { label: "app", active: false },
  ]);
  await call("logout", {});
  expect(await call("auth/status", {})).toMatchObject({
    state: "authenticated",
    accounts: [{ label: "app" }],
  });
  expect(readFileSync(join(env.HOME, APP_FILE), "utf8")).toBe(JSON.stringify(app));

  const newer = machine("0.18.0", { [STORE]: { formatVersion: 2 } });
  const other = await connect(newer);
  expect((await other.call("logout", {})).message).toContain("newer than this program");
  expect(readFileSync(join(newer.HOME, STORE), "utf8")).toBe('{"formatVersion":2}');
});

test("warns once of a window that is nearly spent, and no turn waits for the quota", async () => {
  const asked = [];
  const url = await listen((_, response) => asked.push(response));
  const env = machine("0.18.0", { [STORE]: storeWith(url) }, SCRIPT);
  const { call, seen } = await connect({ ...env, ZCODE_BRIDGE_LANGUAGE: "zh" });
  const { sessionId } = await call("session/new", { cwd: env.HOME, mcpServers: [] });
  const prompt = (text = "Hi") => call("session/prompt", { sessionId, prompt: [{ type: "text", text }] });
  const warnings = () => JSON.stringify(seen.updates).match(/额度即将用尽[^。]*/g) ?? [];

  await prompt();
  await expect.poll(() => asked.length, { timeout: 30_000 }).toBe(1);
  expect(await prompt()).toMatchObject({ stopReason: "end_turn" });
  const limits = [
    { type: "TOKENS_LIMIT", unit: 3, number: 5, percentage: 93 },
    { type: "TOKENS_LIMIT", unit: 6, number: 1, percentage: 40 },
    { type: "TIME_LIMIT", percentage: 99, nextResetTime: 1 },
  ];
  asked[0].end(JSON.stringify({ data: { limits } }));
  await expect.poll(() => prompt().then(warnings), { timeout: 30_000 }).not.toEqual([]);
  await prompt();
  expect([warnings(), asked.length]).toEqual([["额度即将用尽（Token，5 小时）：剩余 7%"], 1]);

  await prompt("/status");
  expect(JSON.stringify(seen.updates)).toMatch(/撤销上一轮的文件修改.*\*\*服务商/);
});

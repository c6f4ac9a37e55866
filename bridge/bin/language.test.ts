// The bundled programs in Chinese.
import { expect, test } from "vitest";
import { agentHelp, machine, startBridge } from "./machine.test-support.ts";

const APP_IN_CHINESE = { ".zcode/v2/setting.json": { localePreference: "zh-CN" } };

test("setup and doctor follow the App, and the variable wins", async () => {
  const env = machine("0.18.0", APP_IN_CHINESE);
  const { stdout } = await agentHelp(env, ["setup", "--key-stdin", "--no-verify"], "opaque.key");
  expect(stdout).toContain("已将 Z.AI Coding Plan 的密钥保存到");
  // Six columns of label, and seven of space.
  expect((await agentHelp(env, ["doctor"])).stdout).toMatch(/^服务商 {7}zai-coding-plan.*可以发送提示词/ms);
  const english = await agentHelp({ ...env, ZCODE_BRIDGE_LANGUAGE: "en" }, ["doctor"]);
  expect(english.stdout).toContain("A prompt can run");
});

test("the description in JSON is the same in both languages", async () => {
  const env = machine("0.18.0");
  const describe = (LANG) => agentHelp({ ...env, LANG }, ["--section", "environment"]);
  const english = await describe("en_US.UTF-8");
  expect([english.status, await describe("zh_CN.UTF-8")]).toEqual([0, english]);
});

test("an error's advice is in Chinese, and its code and data do not change", async () => {
  const env = machine("0.18.0");
  const open = async (LANG) => {
    const { call } = startBridge({ ...env, LANG, ZCODE_BIN: "absent" });
    await call("initialize", { protocolVersion: 1 });
    return call("session/new", { cwd: env.HOME, mcpServers: [] });
  };
  const [english, chinese] = await Promise.all([open("C"), open("zh_CN.UTF-8")]);
  expect(english.message).toMatch(/not found.*Install the ZCode app from https.*Searched/);
  expect(chinese).toEqual({ ...english, message: expect.stringMatching(/未找到 ZCode。请从 https.*已查找/) });
});

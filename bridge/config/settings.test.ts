import { homedir } from "node:os";
import { join } from "node:path";
import { expect, it } from "vitest";
import { readSettings, VARIABLES } from "./settings.ts";

const defaults = {
  defaultMode: "build",
  stallMs: 900_000,
  enhanceTimeoutMs: 120_000,
  trustProjectConfig: false,
  reviewLock: true,
  lockDir: join(homedir(), ".zcode"),
  maxRetries: 3,
  tasks: "ask",
  taskDir: join(homedir(), ".zcode-bridge", "tasks"),
  allowedCommands: [],
  checkTimeoutMs: 900_000,
  warnings: [],
};

it("gives the defaults for unset and empty variables", () => {
  expect(readSettings({})).toEqual(defaults);
  expect(readSettings(Object.fromEntries(Object.keys(VARIABLES).map((name) => [name, ""])))).toEqual(
    defaults,
  );
});

it.each([
  ["ZCODE_ACP_DEFAULT_MODE", "yolo", { defaultMode: "yolo" }],
  ["ZCODE_BRIDGE_STALL_TIMEOUT", "0", { stallMs: 0 }],
  ["ZCODE_BRIDGE_STALL_TIMEOUT", "1e12", { stallMs: 2 ** 31 - 1 }],
  ["ZCODE_ENHANCE_TIMEOUT", "0.5", { enhanceTimeoutMs: 500 }],
  ["ZCODE_BRIDGE_MAX_RETRIES", "-2", { maxRetries: 0 }],
  ["ZCODE_BRIDGE_REVIEW_LOCK", "0", { reviewLock: false }],
  ["ZCODE_BRIDGE_TRUST_PROJECT_CONFIG", "1", { trustProjectConfig: true }],
  ["ZCODE_BRIDGE_RECORD", "~/run.jsonl", { recordTo: join(homedir(), "run.jsonl") }],
  ["ZCODE_BRIDGE_LOCK_DIR", "/locks", { lockDir: "/locks" }],
  ["ZCODE_BRIDGE_TASKS", "off", { tasks: "off" }],
  ["ZCODE_BRIDGE_ALLOW", "npm test, make\npytest *", { allowedCommands: ["npm test", "make", "pytest *"] }],
  ["ZCODE_BRIDGE_CHECK_TIMEOUT", "60", { checkTimeoutMs: 60_000 }],
  ["ZCODE_AGENT_HELP_BIN", "/bin/help", { agentHelpBin: "/bin/help" }],
])("reads %s=%s", (name, value, changed) => {
  expect(readSettings({ [name]: value })).toEqual({ ...defaults, ...changed });
});

it.each([
  ["ZCODE_ACP_DEFAULT_MODE", "auto"],
  ["ZCODE_BRIDGE_LANGUAGE", "fr"],
  ["ZCODE_BRIDGE_STALL_TIMEOUT", "15m"],
  ["ZCODE_BRIDGE_STALL_TIMEOUT", "-1"],
  ["ZCODE_ENHANCE_TIMEOUT", "0"],
  ["ZCODE_BRIDGE_MAX_RETRIES", "many"],
  ["ZCODE_BRIDGE_REVIEW_LOCK", "false"],
  ["ZCODE_BRIDGE_TRUST_PROJECT_CONFIG", "yes"],
])("keeps the default and warns for %s=%s", (name, value) => {
  expect(readSettings({ [name]: value })).toEqual({
    ...defaults,
    warnings: [expect.stringContaining(`${name}="${value}" is not`)],
  });
});

import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { installFakeZCode } from "../../fake-zcode/index.ts";
import { readSettings } from "../config/settings.ts";
import { EXTENSIONS } from "../core/extensions.ts";
import { TOOLS } from "../mcp/tools.ts";
import { capabilities } from "./capabilities.ts";

const PROGRAM = join(import.meta.dirname, "../../dist/zcode-agent-help.js");
const KEY = "abcd-a-key-of-no-known-shape-wxyz";
const provider = (baseURL, enabled) => ({
  enabled,
  options: { baseURL, apiKey: KEY },
  models: { "GLM-5.2": {} },
});
const OLD_CONFIG = {
  ".zcode/v2/config.json": JSON.stringify({
    provider: {
      old: provider("https://old.invalid/api", false),
      now: provider("https://now.invalid/api", true),
    },
  }),
};

const root = mkdtempSync(join(tmpdir(), "agent-help-"));
afterAll(() => rmSync(root, { recursive: true }));

/** A home with these files, an empty temporary folder, and this build of ZCode if one is named. */
function machine(build, files = {}) {
  const dir = mkdtempSync(join(root, "machine-"));
  const [HOME, TMPDIR] = ["home", "tmp"].map((name) => mkdirSync(join(dir, name), { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(HOME, name)), { recursive: true });
    writeFileSync(join(HOME, name), content);
  }
  const ZCODE_BIN = build ? installFakeZCode({ dir, build }).entry : join(HOME, "zcode.cjs");
  return { HOME, TMPDIR, ZCODE_BIN };
}

const run = (env, ...args) =>
  new Promise((resolve) =>
    execFile(process.execPath, [PROGRAM, ...args], { env, cwd: env.HOME }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );
const contents = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true }).map((entry) => [
    entry.name,
    entry.isFile() && readFileSync(join(entry.parentPath, entry.name), "utf8"),
  ]);

describe("the catalogue", () => {
  it.each([
    ["0.15.0", "ZCODE_MODEL", { "session/steer": true, "v4/command": false, "stream-json": false }],
    [
      "0.18.0",
      "ZCODE_BUILTIN_PROVIDER_CONFIG_FILE",
      { "session/steer": false, "v4/command": true, "stream-json": true },
    ],
  ])("describes %s as it is installed, with no credentials", async (build, variable, support) => {
    const env = machine(build, {
      ".zcode/skills/demo/SKILL.md": "---\nname: demo\ndescription: A demo.\n---\n",
      ".zcode/commands/ship.md": "Ship it.\n",
      ".local/bin/zcode-acp-bridge": "",
    });
    const { version_described, native_cli, app_server, environment } = JSON.parse((await run(env)).stdout);
    const rows = [...native_cli.capabilities, ...app_server.key_methods];
    expect(version_described).toBe(build);
    expect(Object.fromEntries(rows.map((row) => [row.name ?? row.method, row.supported]))).toMatchObject(
      support,
    );
    expect(native_cli.env_required).toHaveProperty(variable);
    expect(environment).toMatchObject({
      installed_skills: [{ name: "demo", description: "A demo." }],
      skills_count: 1,
      custom_commands: ["ship"],
      installed_components: { "zcode-acp-bridge": true, "zcode-mcp-server": false },
    });
    expect(readdirSync(env.TMPDIR)).toEqual([]);
  });

  it("has every key without a ZCode, and claims nothing that it could not try", async () => {
    const { status, stdout, stderr } = await run(machine(), "--no-such-flag");
    const all = JSON.parse(stdout);
    const keys = (value) => Object.keys(value).join(" ");
    expect([status, stderr]).toEqual([0, expect.stringContaining("ZCode was not found")]);
    expect([all, all.native_cli, all.app_server, all.ecosystem, all.environment].map(keys)).toEqual([
      "tool version_described what_it_is three_layers native_cli app_server ecosystem environment",
      "layer name binary env_required config_note headless_modes capabilities known_limitations",
      "layer name binary entry transport description key_methods turn_model part_types data_source_for_acp",
      "layer name description components session_storage",
      "zcode_version installed_skills skills_count custom_commands installed_components",
    ]);
    expect(all.environment).toMatchObject({
      zcode_version: "unknown",
      installed_skills: [],
      custom_commands: [],
    });
    expect(new Set(all.app_server.key_methods.map(({ supported }) => supported))).toEqual(new Set([null]));
  });

  it("does not trust a ZCode that accepts any flag", async () => {
    const { stdout } = await run(
      machine(undefined, { "zcode.cjs": "console.log('9.0.0')" }),
      "--section",
      "native_cli",
    );
    expect(JSON.parse(stdout).capabilities.find(({ name }) => name === "stream-json").supported).toBeNull();
  });

  it("lists the bridges' own methods and tools, and prefers --section to --pretty", async () => {
    const [mcp, acp] = JSON.parse(
      (await run(machine(), "--pretty", "--section", "ecosystem")).stdout,
    ).components;
    expect(mcp.tools_exposed.map(({ name }) => name)).toEqual(Object.keys(TOOLS));
    expect(acp.acp_methods_implemented).toEqual(
      expect.arrayContaining(["session/load", ...Object.keys(EXTENSIONS)]),
    );
  });

  it("prints text with --pretty", async () => {
    expect((await run(machine("0.14.5"), "--pretty")).stdout).toMatch(
      /^ZCode 0\.14\.5\n.*\n {2}no +session\/subscribe\n/s,
    );
  });

  it.each(["nope", "constructor"])("exits 1 on the section %s, naming the valid ones", async (name) => {
    expect(await run(machine(), "--section", name)).toEqual({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining("overview, native_cli, app_server, ecosystem, environment"),
    });
  });

  it("gives way to ZCODE_AGENT_HELP_BIN in the MCP server, also if that reads its input", async () => {
    const help = "process.stdin.resume().on('end', () => console.log(process.argv.slice(2).join()))";
    const { HOME } = machine(undefined, { "help.mjs": help });
    const answer = (file) =>
      capabilities(readSettings({ ZCODE_AGENT_HELP_BIN: join(HOME, file) }), "overview");
    await expect(answer("help.mjs")).resolves.toBe("--section,overview");
    await expect(answer("gone")).rejects.toThrow("unset ZCODE_AGENT_HELP_BIN");
  });
});

describe("--print-injected-env", () => {
  it.each([
    ["", "ANTHROPIC_API_KEY: abcd...wxyz  (from HOME/.zcode/v2/config.json)"],
    ["twelve-chars", "ZCODE_API_KEY: tw...rs  (from environment)"],
    ["tiny", "ZCODE_API_KEY: ...  (from environment)"],
  ])("shows each origin, a stale URL, and the key %j masked", async (ZCODE_API_KEY, shown) => {
    const env = {
      ...machine(undefined, OLD_CONFIG),
      ZCODE_MODEL: "m",
      ZCODE_BASE_URL: ZCODE_API_KEY ? "https://zcode.z.ai" : "https://old.invalid",
      ZCODE_API_KEY,
    };
    const { stdout } = await run(env, "--section", "overview", "--print-injected-env");
    expect(stdout.replaceAll(env.HOME, "HOME").trimEnd().split("\n")).toEqual([
      "ZCODE_MODEL: m  (from environment)",
      "ZCODE_BASE_URL: https://now.invalid/api  (from HOME/.zcode/v2/config.json)",
      expect.stringMatching(`${env.ZCODE_BASE_URL}.*🚫`),
      shown,
    ]);
  });
});

describe("doctor", () => {
  it.each([
    ["0.14.5+events", /Streaming +polled events\n.*Not in build session\/\{fork/s],
    ["0.16.5", /before the provider registry.*Works[^\n]*steer.*Model +anthropic\/GLM-5\.2/s],
    ["0.16.5+app3.12.3", /with the provider registry.*Model +zcode-bridge\/GLM-5\.2/s],
    ["0.18.0", /Not in build[^\n]*rewind.*Model +zcode-bridge\/GLM-5\.2/s],
  ])("passes %s on the old config, shows no key and changes no file", async (build, facts) => {
    const env = machine(build, OLD_CONFIG);
    const before = contents(env.HOME);
    const { status, stdout, stderr } = await run(env, "doctor");
    expect({ status, stdout, stderr }).toEqual({
      status: 0,
      stdout: expect.stringMatching(facts),
      stderr: "",
    });
    expect(stdout).toMatch(/SHA-256 [0-9a-f]{64}.*key abcd\.\.\.wxyz, from \S+config\.json/s);
    expect(stdout).not.toContain(KEY);
    expect([contents(env.HOME), contents(env.TMPDIR)]).toEqual([before, []]);
  });

  const rejected = {
    schemaVersion: 99,
    config: {
      providerConfigRules: { providerRules: [{ providerId: "p", config: { access: { apiKey: KEY } } }] },
    },
  };
  const dying = "console.error('bad key', process.env.ANTHROPIC_API_KEY); process.exitCode = 3";
  it.each([
    ["no ZCode", undefined, OLD_CONFIG, /Problem +ZCode was not found.*Searched/],
    [
      "a ZCode that dies",
      undefined,
      { ...OLD_CONFIG, "zcode.cjs": dying },
      /Problem +ZCode exited with status 3.*bad key/,
    ],
    ["only a login", "0.18.0", { ".zcode/v2/credentials.json": "{}" }, /Problem +.*desktop login.*API key/],
    [
      "a provider that ZCode rejects",
      "0.18.0",
      { ".zcode/v2/provider_config.json": JSON.stringify(rejected) },
      /Problem +ZCode offers no model/,
    ],
  ])("exits 1 with the fix for %s", async (_, build, files, problem) => {
    const { status, stdout } = await run(machine(build, files), "doctor");
    expect([status, stdout]).toEqual([1, expect.stringMatching(problem)]);
    expect(stdout).not.toContain(KEY);
  });
});

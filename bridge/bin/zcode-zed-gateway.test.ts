import { spawn, spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { listen, machine } from "./machine.test-support.ts";

const LOCAL = ["--model", "ollama/m"];

function run(args, files = {}) {
  const home = mkdtempSync(join(tmpdir(), "gateway-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  }
  const options = { env: { HOME: home, USERPROFILE: home }, encoding: "utf8", timeout: 60_000 };
  return spawnSync(process.execPath, ["dist/zcode-zed-gateway.js", ...args], options);
}

test("has a version and help", () => {
  expect(run(["--version"]).stdout).toBe(`${manifest.version}\n`);
  expect(run(["--help"]).stdout).toMatch(/google +GEMINI_API_KEY +GOOGLE_GEMINI_BASE_URL/);
});

test.for([
  [[], "No model to offer"],
  [["--prot", "1"], "Unknown option '--prot'. See --help."],
  [["--port", "70000"], "from 0 to 65535"],
  [["--port", "1", "--localhost-3000"], "not both"],
  [["--token-lifetime", "soon"], "seconds above 0"],
])("refuses %j in one line", ([args, cause]) => {
  const { status, stdout, stderr } = run(args);
  expect([status, stdout, stderr.trim().split("\n")]).toEqual([2, "", [expect.stringContaining(cause)]]);
});

test("names a provider file that it cannot read", () => {
  expect(run([], { ".zcode/v2/provider_config.json": "{" }).stderr).toMatch(
    /provider_config.json is not valid JSON/,
  );
});

test("names a port that is taken", async () => {
  const other = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void other.close());
  await once(other, "listening");
  const { port } = other.address();
  const { status, stderr } = run([...LOCAL, "--port", `${port}`]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(`port ${port} (EADDRINUSE)`)]);
});

test("calls a provider through the app's proxy", async () => {
  const asked = [];
  const keep = (server) => (request, response) => asked.push(`${server} ${request.url}`) && response.end();
  const [provider, proxy] = [await listen(keep("provider")), await listen(keep("proxy"))];
  const env = machine("0.18.0", {
    ".zcode/v2/setting.json": { httpProxy: proxy },
    ".zcode-zed-gateway/state.json": { formatVersion: 1, accessTokenHashes: [hash("sha256", "token")] },
  });
  const args = ["dist/zcode-zed-gateway.js", "--port", "0", ...LOCAL];
  const gateway = spawn(process.execPath, args, { env: { ...env, OLLAMA_BASE_URL: provider } });
  onTestFinished(() => void gateway.kill());
  const [url] = String(await once(gateway.stdout, "data")).match(/http\S+/);
  const post = (path, authorization, body) =>
    fetch(url + path, { method: "POST", headers: { authorization }, body: JSON.stringify(body) });
  const { token } = await (await post("/client/llm_tokens", "1 token")).json();
  const completion = { provider: "x_ai", model: "ollama/m", provider_request: {} };
  await (await post("/completions", `Bearer ${token}`, completion)).text();
  expect(asked).toEqual([`proxy ${provider}/chat/completions`]);
});

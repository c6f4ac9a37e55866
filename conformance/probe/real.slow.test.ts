// The upgrade gate as its users run it, with installs of the fake where ZCode would be.
import { execFile } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { installFakeZCode, serveModel } from "../../fake-zcode/index.ts";
import { resolveTargets } from "../cli/targets.ts";
import { PLANTED_KEY } from "../harness/targets/fake.ts";
import { ZCODE_SUITE } from "../suites/zcode/index.ts";
import { withFingerprint } from "./fingerprint.ts";

const USERS_KEY = "0f9e8d7c6b5a49382716f5e4d3c2b1a0.TheUsersOwnKey01";
const root = mkdtempSync(join(tmpdir(), "gate-"));
afterAll(() => rmSync(root, { recursive: true }));

function textsUnder(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => `${path.slice(folder.length)}\n${readFileSync(path, "utf8")}`);
}

/** Someone with a home, a project and perhaps a ZCode. */
function user(install) {
  const home = mkdtempSync(join(root, "home-of-alice-"));
  const cwd = mkdtempSync(join(root, "project-"));
  const provider = { apiKey: USERS_KEY, ...install?.provider };
  const { entry } = install ? installFakeZCode({ dir: join(home, "ZCode"), home, ...install, provider }) : {};
  const env = { HOME: home, USERPROFILE: home, PATH: "", ZCODE_BIN: entry };
  const zob = (...args) =>
    new Promise((done) => {
      execFile(
        process.execPath,
        [resolve("dist/zob-conformance.js"), ...args],
        { cwd, env },
        (error, out, err) => done({ code: error?.code ?? 0, output: out + err }),
      );
    });
  const matrix = (out = "reports") => JSON.parse(readFileSync(join(cwd, out, "matrix.json"), "utf8"));
  return { home, cwd, entry, env, zob, matrix };
}

const passed = { code: 0, output: expect.stringContaining("Passed") };

test.skipIf(process.platform !== "linux" || existsSync("/opt/ZCode"))(
  "with no ZCode it exits 2 and names the places searched",
  async () => {
    const { zob, home, env } = user();
    const { code, output } = await zob("--against", "real");
    expect(code).toBe(2);
    for (const place of [
      "/opt/ZCode/resources/glm/zcode.cjs",
      `${home}/.local/bin/zcode`,
      "PATH",
      "ZCODE_BIN",
    ]) {
      expect(output).toContain(place);
    }
    env.ZCODE_BIN = join(home, "zcode.cjs");
    writeFileSync(env.ZCODE_BIN, 'require("node:no-such-module");');
    expect(await zob("record")).toEqual({
      code: 2,
      output: expect.stringMatching(/did not start.*no-such-module/),
    });
  },
);

test("passes on the registry era, leaves the home alone, and sees what the build's record says", async () => {
  const { zob, matrix, home } = user({ build: "0.18.0" });
  const before = textsUnder(home);
  expect(await zob("--against", "real", "--suite", "zcode")).toEqual(passed);
  expect(textsUnder(home)).toEqual(before);
  const [{ evidence, fingerprint }] = matrix().targets;
  const fake = await withFingerprint((await resolveTargets("0.18.0"))[0]);
  expect(evidence).toBe("reconstructed");
  expect(fingerprint).toEqual({ ...fake.fingerprint, sha256: expect.stringMatching(/^[0-9a-f]{64}$/) });
});

test("fails, and says why, if the model is never called", async () => {
  const { zob } = user({ build: "0.18.0", script: { formatVersion: 1, turns: [] } });
  expect(await zob("--against", "real", "--only", "zcode.envelope.frames")).toEqual({
    code: 1,
    output: expect.stringContaining("never called the scripted model"),
  });
});

test("--live warns, and uses the user's provider without touching their files", async () => {
  const model = await serveModel({ formatVersion: 1, turns: [{ steps: [{ type: "text", text: "three" }] }] });
  onTestFinished(() => model.close());
  const { zob, home, cwd } = user({ build: "0.18.0", provider: { baseUrl: model.url } });
  const before = textsUnder(home);
  expect(await zob("--live", "--suite", "acp")).toEqual({
    code: 0,
    output: expect.stringContaining("spends quota"),
  });
  expect(model.visits.turnCalls).toBe(1);
  expect(textsUnder(home)).toEqual(before);
  expect(textsUnder(cwd).join()).not.toContain(USERS_KEY);
});

test("--live bills the provider that the app has selected, with ZCODE_API_KEY and no other program's key", async () => {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(`${request.url} ${request.headers["x-api-key"]}`);
    response.writeHead(401).end(JSON.stringify({ error: { message: "Bad key explicit.key.1" } }));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  const { zob, home, cwd, env } = user({ build: "0.16.5" });
  const entry = (id) => ({
    options: { baseURL: `http://127.0.0.1:${server.address().port}/${id}`, apiKey: id },
  });
  const write = (name, value) => writeFileSync(join(home, ".zcode", name), JSON.stringify(value));
  write("cli/config.json", {});
  write("v2/config.json", { provider: { first: entry("first"), second: entry("second") } });
  write("v2/setting.json", { modelProviderFamilySelectedKeys: { zai: "custom:second" } });
  Object.assign(env, { ZCODE_API_KEY: "explicit.key.1", ANTHROPIC_API_KEY: "sk-ant-another-program" });
  const { output } = await zob("--live", "--suite", "acp");
  expect([...new Set(seen)]).toEqual(["/second/v1/messages explicit.key.1"]);
  expect(output + textsUnder(cwd).join()).not.toContain("explicit.key.1");
});

test("--live goes through the proxy in the app's settings", async () => {
  const script = { formatVersion: 1, turns: [{ steps: [{ type: "text", text: "three" }] }] };
  const [model, proxy] = [await serveModel(script), await serveModel(script)];
  onTestFinished(() => Promise.all([model.close(), proxy.close()]));
  const { zob, home } = user({ build: "0.18.0", provider: { baseUrl: model.url } });
  writeFileSync(join(home, ".zcode/v2/setting.json"), JSON.stringify({ httpProxy: proxy.url }));
  await zob("--live", "--suite", "acp");
  expect([model.visits.turnCalls, proxy.visits.turnCalls]).toEqual([0, 1]);
});

test("gating each build against the one before it names every known break", async () => {
  const { zob } = user();
  const gone = (...methods) => methods.map((method) => `\`${method}\` removed`);
  const breaks = {
    "0.15.2+app3.5.3": gone("session/steer", "session/rewind", "session/rewindCascade"),
    "0.16.1": ["new reverse request `session/requestRuntimePreferences`"],
    "0.16.5": ["`session/stop` has no effect", "lost support"],
    "0.16.5+app3.12.3": [
      "providers come from the provider registry",
      ...gone("session/updateRuntimeModelConfig", "workspace/readState", "workspace/updateProviderRegistry"),
      ...gone(...["Model", "Mode", "ThoughtLevel"].map((setting) => `workspace/setDefault${setting}`)),
      ...gone("workspace/upsertModelProvider", "workspace/removeModelProvider"),
    ],
  };
  const gate = (build, ...more) =>
    zob("--against", build, "--only", "zcode.stop.*", "--out", "gate", ...more);
  await gate("0.15.2");
  for (const [build, phrases] of Object.entries(breaks)) {
    const { output } = await gate(build, "--baseline", "gate/matrix.json");
    for (const phrase of phrases) expect(output).toContain(phrase);
  }
});

test("a recording of the config era replays to the same results, and holds no key or home path", async () => {
  const { zob, matrix, home, cwd, entry, env } = user({ build: "0.16.5" });
  env.ANTHROPIC_API_KEY = USERS_KEY;
  const gossip = `if (process.argv.includes("app-server")) console.log(JSON.stringify({
    method: "process/log", params: [__filename, ${JSON.stringify(home)}, process.env.HOME, process.env.ANTHROPIC_API_KEY] }));`;
  writeFileSync(entry, `${readFileSync(entry, "utf8")}${gossip}`);

  const runs = [
    await zob("record", "--suite", "zcode", "--out", "recorded"),
    await zob("--against", "real", "--suite", "zcode", "--out", "real"),
    await zob("--against", "recorded", "--suite", "zcode", "--out", "replayed"),
  ];
  expect(runs.map(({ code }) => code)).toEqual([0, 0, 0]);
  const [real, replayed] = ["real", "replayed"].map(matrix);
  const recordable = ZCODE_SUITE.scenarios.flatMap(({ id, recordable }) => (recordable ? id : []));
  const judged = ZCODE_SUITE.checks.flatMap(({ id, scenarios }) =>
    scenarios.some((scenario) => recordable.includes(scenario)) ? id : [],
  );
  const resultsOf = ({ results }) =>
    results.filter(({ check }) => judged.includes(check)).map(({ target, ...result }) => result);
  expect(resultsOf(replayed)).toEqual(resultsOf(real));
  expect(resultsOf(real).map(({ status }) => status)).not.toContain("skipped");
  expect(replayed.targets[0]).toMatchObject({
    evidence: "reconstructed",
    fingerprint: real.targets[0].fingerprint,
  });

  const everything = [...textsUnder(cwd), ...runs.map(({ output }) => output)].join("\n");
  expect(everything).toContain('"params":["<install>/zcode.cjs","<home>","<home>","<redacted>"]');
  for (const secret of [USERS_KEY, PLANTED_KEY, home, "alice"]) expect(everything).not.toContain(secret);
});

test("a folder of captured recordings is a captured column; a broken one is refused", async () => {
  const folder = mkdtempSync(join(root, "recordings-"));
  await expect(resolveTargets(folder)).rejects.toThrow("holds no .jsonl recordings");
  mkdirSync(join(folder, "mine"));
  const path = join(folder, "mine", "acp.text.jsonl");
  writeFileSync(
    path,
    '{"formatVersion":1,"build":"0.18.0+0123abcd","evidence":"captured","source":"a test"}\n',
  );
  const [target] = await resolveTargets(folder);
  expect(target.evidence).toBe("captured");
  expect(["acp.text", "acp.tools"].map((id) => target.skips({ id, recordable: true }))).toEqual([
    undefined,
    "not recorded",
  ]);
  writeFileSync(path, "{}");
  await expect(resolveTargets(folder)).rejects.toThrow("acp.text.jsonl:1: header.formatVersion");
});

// What only Windows does, on the built programs. Node 22 runs this file as it is, so Wine needs no other package.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { spawnTree } from "../bridge/wire/process-tree.ts";
import { BUILDS, installFakeZCode } from "../dist/index.js";

const build = BUILDS.at(-1).id;
const system = join(process.env.SystemRoot, "System32");
const hasTreeKill = /\/t\b/i.test(spawnSync(join(system, "taskkill.exe"), ["/?"]).stdout);
const root = mkdtempSync(join(tmpdir(), "zob 窗口 "));
after(() => rmSync(root, { recursive: true, force: true, maxRetries: 10 }));

/** A user with nothing installed in the usual places. */
function newUser() {
  const home = mkdtempSync(join(root, "home-"));
  const { SystemRoot, ComSpec, PATHEXT } = process.env;
  const folders = { HOME: home, USERPROFILE: home, LOCALAPPDATA: home, ProgramFiles: home };
  const PATH = [dirname(process.execPath), system].join(delimiter);
  return { home, env: { SystemRoot, ComSpec, PATHEXT, PATH, ...folders } };
}

function run(program, args, { home, env }) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [resolve("dist", program), ...args], {
    env,
    cwd: home,
    encoding: "utf8",
  });
  return { status, output: stdout + stderr };
}

test("the bridge and the gate find an install that only its uninstall key names", (t) => {
  const user = newUser();
  const dir = join(root, "Other drive", "ZCode");
  const { entry } = installFakeZCode({ dir, build, home: user.home });
  // As the real one would, it calls the gate's model over HTTP.
  appendFileSync(entry, `require(${JSON.stringify(resolve(".ci/wine-preload.cjs"))});\n`);
  const key = "HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Uninstall\\zob-conformance-test";
  const reg = (...args) => assert.equal(spawnSync(join(system, "reg.exe"), [...args, "/f"]).status, 0);
  reg("add", key, "/v", "DisplayName", "/d", "ZCode 3.14.0");
  t.after(() => reg("delete", key));
  reg("add", key, "/v", "UninstallString", "/d", `"${dir}\\Uninstall ZCode.exe" /currentuser`);

  const doctor = run("zcode-agent-help.js", ["doctor"], user);
  assert.ok(doctor.output.includes(entry), doctor.output);
  const gate = run("zob-conformance.js", ["--against", "real", "--scenario", "{zcode.turns,acp.text}"], user);
  assert.equal(gate.status, 0, gate.output);
});

test("--acp-command starts an npm shim by its bare name", () => {
  const user = newUser();
  const bin = join(user.home, "npm");
  mkdirSync(bin);
  writeFileSync(join(bin, "my-bridge"), "#!/bin/sh\nexit 1\n");
  writeFileSync(join(bin, "my-bridge.cmd"), `@node "${resolve("dist/zcode-acp-bridge.js")}" %*\r\n`);
  user.env.PATH += delimiter + bin;
  const args = ["--against", build, "--scenario", "acp.text", "--acp-command", "my-bridge"];
  const { status, output } = run("zob-conformance.js", args, user);
  assert.equal(status, 0, output);
});

test("a review never runs a git.exe that lies in the project", async (t) => {
  const { home, env } = newUser();
  const project = join(home, "project");
  mkdirSync(project);
  copyFileSync(join(system, "hostname.exe"), join(project, "git.exe"));
  const fake = installFakeZCode({ dir: home, build, home });
  const server = spawn(process.execPath, [resolve("dist/zcode-mcp-server.js")], {
    cwd: project,
    env: { ...env, ...fake.env, PATH: `.${delimiter}${env.PATH}` },
  });
  t.after(() => server.stdin.end() && once(server, "close"));
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
  const call = async (method, params) => {
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: method, method, params })}\n`);
    return (await lines.next()).value;
  };
  const clientInfo = { name: "test", version: "1" };
  await call("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
  const reply = await call("tools/call", { name: "zcode_review", arguments: { cwd: project, base: "HEAD" } });
  assert.match(reply, /git was not found/);
});

test("ZCode gets the time to end by itself", async () => {
  const saved = join(root, "saved");
  const source = `process.stdin.resume().on("end", () => fs.writeFileSync(process.argv[1], ""))`;
  const zcode = spawnTree(process.execPath, ["-e", source, saved], { env: {} });
  zcode.stdin.end();
  zcode.kill("SIGTERM");
  assert.equal((await zcode.exited).code, 0);
  assert.ok(existsSync(saved));
});

/** Kills a bridge whose ZCode runs `wrap(holder)`, and waits for the end of the process that runs `holder`. */
async function endsWithBridge(t, wrap) {
  const server = createServer().listen(0, "127.0.0.1");
  t.after(() => server.close());
  await once(server, "listening");
  const holder = `net.connect(${server.address().port}, "127.0.0.1").on("close", () => process.exit())`;
  const source = `import { spawnTree } from "${new URL("../bridge/wire/process-tree.ts", import.meta.url)}";
    spawnTree(process.execPath, ["-e", ${JSON.stringify(wrap(holder))}], { env: {} });
    console.log("started");`;
  const bridge = spawn(process.execPath, ["--input-type=module", "-e", source]);
  // On a busy machine ZCode connects before the bridge has started its reaper.
  const [[socket]] = await Promise.all([once(server, "connection"), once(bridge.stdout, "data")]);
  t.after(() => socket.destroy());
  bridge.kill("SIGKILL");
  await new Promise((closed) => socket.resume().on("error", closed).on("close", closed));
}

test("a ZCode that outlives its input ends when the bridge is killed", { timeout: 60_000 }, (t) =>
  endsWithBridge(t, (holder) => holder),
);

test("so do its tools", { timeout: 60_000, skip: !hasTreeKill && "this taskkill has no /T" }, (t) =>
  endsWithBridge(
    t,
    (holder) =>
      `child_process.spawn(process.execPath, ["-e", ${JSON.stringify(holder)}], { detached: true })`,
  ),
);

// The gate gives no false pass and no false alarm, and all its reports say the same.
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { installFakeZCode, serveModel } from "../../fake-zcode/index.ts";
import manifest from "../../package.json" with { type: "json" };
import { project } from "./project.test-support.ts";

const { cwd, zob, read, write, install } = project();
const QUICK = "--against 0.18.0 --only acp.initialize.*";
const resultsIn = (out) => JSON.parse(read(`${out}/matrix.json`)).results;
const exiting = (code, text = "") => ({ code, stdout: expect.stringContaining(text) });

/** The option for a bridge that answers `initialize` with this version, and dies at `session/new`. */
function bridgeOf(protocolVersion) {
  write(
    "bridge.cjs",
    `require("readline").createInterface(process.stdin).on("line", (line) => {
      const [, id, method] = /"id":(\\d+),"method":"(.*?)"/.exec(line) ?? [];
      if (method === "session/new") process.exit(3);
      const reply = method === "initialize" ? { result: { protocolVersion: ${protocolVersion} } } : { error: { code: -32601, message: "No" } };
      if (id) console.log(JSON.stringify({ jsonrpc: "2.0", id: Number(id), ...reply }));
    });`,
  );
  return '--acp-command "node bridge.cjs"';
}

/** What the exit code and each report say of whether the run passed. */
function verdictsOf({ code, stdout }, out) {
  return [
    code === 0,
    stdout.startsWith("Passed"),
    read(`${out}/matrix.md`).includes("**Passed"),
    read(`${out}/matrix.html`).includes('class="verdict"><b class="symbol pass"'),
    /<testsuites .*failures="0" errors="0"/.test(read(`${out}/junit.xml`)),
    JSON.parse(read(`${out}/verdict.json`)).passed,
  ];
}

describe("no false pass", () => {
  test("a narrower run that passes leaves its baseline whole", async () => {
    await zob(`${QUICK} --out whole`);
    const baseline = read("whole/matrix.json");
    const narrow = "--against 0.18.0 --only acp.initialize.version --baseline whole/matrix.json --out whole";
    expect(await zob(narrow)).toMatchObject(exiting(0));
    expect(read("whole/matrix.json")).toBe(baseline);
    expect(resultsIn("whole/new")).toHaveLength(1);
  });

  test("a baseline that shares no check with the run, or an empty shard, is no pass", async () => {
    await zob("--against 0.18.0 --only acp.initialize.auth-method --out one");
    const apart = await zob(
      "--against 0.18.0 --only acp.initialize.version --baseline one/matrix.json --out apart",
    );
    expect(apart).toMatchObject(exiting(1, "the baseline shares no check"));
    expect(verdictsOf(apart, "apart")).not.toContain(true);
    expect(verdictsOf(await zob(`${QUICK} --shard 2/2 --out empty`), "empty")).not.toContain(true);
  });

  test("a check fails if the bridge died before it could run", async () => {
    const only = "--only acp.text.streams";
    expect(await zob(`--against 0.18.0 ${only} ${bridgeOf(1)} --out died`)).toMatchObject(
      exiting(1, "exits with code 3"),
    );
    expect(resultsIn("died").map(({ status }) => status)).toEqual(["fail"]);
  });

  test("a known failure is accepted by every report, until it fails in another way", async () => {
    const run = (version, more) =>
      zob(`--against 0.18.0 --only acp.initialize.version ${bridgeOf(version)} ${more}`);
    await run(0, "--out known");
    const accepted = await run(0, "--baseline known/matrix.json --out accepted");
    expect(await run(7, "--baseline known/matrix.json --out worse")).toMatchObject(
      exiting(1, "1 check regressed"),
    );
    expect(verdictsOf(accepted, "accepted")).not.toContain(false);
  });

  test("every --only counts, and a mistyped name among others is an error", async () => {
    const { stdout } = await zob("list --only acp.initialize.version --only zcode.finishes");
    expect(stdout).toMatch(/acp\.initialize\.version.*zcode\.finishes/s);
    expect(await zob("list --only acp.{finishes,finishs}")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('"acp.finishs"'),
    });
  });

  test("a lost feature fails every report, and the comparison is saved", async () => {
    const only = "--only acp.ext.*";
    await zob(`--against 0.16.5 ${only} --out before`);
    const lost = await zob(`--against 0.16.5+app3.12.3 ${only} --baseline before/matrix.json --out after`);
    expect(verdictsOf(lost, "after")).not.toContain(true);
    const [{ changes }] = JSON.parse(read("after/verdict.json")).comparison.pairs;
    expect(changes).toContainEqual(
      expect.objectContaining({ kind: "lost", before: "pass", after: "unsupported" }),
    );
  });
});

describe("no false alarm", { timeout: 300_000 }, () => {
  test("an invariant whose subject no longer comes up has not vanished", async () => {
    const run = (build, more) => zob(`--against real --only mcp.zcode.* ${more}`, install(build));
    await run("0.15.0", "--out asking");
    expect(await run("0.15.2", "--baseline asking/matrix.json --out silent")).toMatchObject(
      exiting(0, "Safe to upgrade"),
    );
  });

  test("the package's own matrix is a baseline for an install, which cannot play every scenario", async () => {
    const run = `--against real --only acp.{initialize.*,cancel.ignored-stop} --baseline "${resolve("reports/matrix.json")}" --out own`;
    // Every other build is named as not compared, so the run was held against its own.
    expect(await zob(run, install("0.18.0"))).toMatchObject(exiting(0, "0.16.9, 0.17.1.\n"));
    expect(resultsIn("own").map(({ status }) => status)).toContain("skipped");
    expect(manifest.files).toContain("reports/matrix.json");
  });

  test("a baseline of release 0.1.0 passes its own build, and fails a worse one", async () => {
    cpSync("conformance/cli/samples/matrix-0.1.0.json", join(cwd, "released.json"));
    const run = (build) => zob(`--against ${build} --only zcode.* --baseline released.json --out later`);
    expect(await run("0.16.5")).toMatchObject(exiting(0));
    expect(await run("0.14.5")).toMatchObject(exiting(1, "Do not upgrade"));
  });

  test("ZCode starts under a temporary folder as long as a Mac's", async () => {
    const TMPDIR = join(cwd, "private/var/folders/zz/zyxvpxvq6csfxvn_n0000000000000/T");
    mkdirSync(TMPDIR, { recursive: true });
    const run = "--against real --only zcode.session.create --out long";
    expect(await zob(run, { ...install("0.18.0"), TMPDIR })).toMatchObject(exiting(0));
  });
});

describe.skipIf(process.platform === "win32")("a live run that is cut short", () => {
  /** Sends the signal while a sandbox holds the user's key, and gives the temporary folder. */
  async function interrupt(signal) {
    const model = await serveModel({ formatVersion: 1, turns: [{ steps: [{ type: "delay", ms: 60_000 }] }] });
    const [TMPDIR, HOME] = [mkdtempSync("/tmp/cut-"), mkdtempSync(join(cwd, "home-"))];
    onTestFinished(() => model.close().then(() => rmSync(TMPDIR, { recursive: true })));
    const { entry } = installFakeZCode({
      dir: join(HOME, "ZCode"),
      home: HOME,
      build: "0.18.0",
      provider: { baseUrl: model.url },
    });
    const run = zob("--live --suite acp --out cut", { HOME, TMPDIR, ZCODE_BIN: entry });
    await expect.poll(() => model.visits.turnCalls, { timeout: 100_000 }).toBe(1);
    expect(readdirSync(TMPDIR)).toHaveLength(1);
    run.child.kill(signal);
    expect((await run).code).toBe(signal);
    return TMPDIR;
  }

  test("by Ctrl-C leaves nothing, and no report", async () => {
    expect(readdirSync(await interrupt("SIGINT"))).toEqual([]);
    expect(existsSync(join(cwd, "cut/matrix.json"))).toBe(false);
  });

  test("by a kill is swept up by the next run, which leaves other folders alone", async () => {
    const TMPDIR = await interrupt("SIGKILL");
    mkdirSync(join(TMPDIR, "zob-mine"));
    await zob(`${QUICK} --out next`, { TMPDIR });
    expect(readdirSync(TMPDIR)).toEqual(["zob-mine"]);
  });
});

describe("the cause comes first", { timeout: 300_000 }, () => {
  const RUN = "--against real --only {zcode.events.*,acp.text.streams}";

  /** An install of 0.18.0 in which one text is replaced in every line of its input or its output. */
  function rewriting(stream, from, to) {
    const env = install("0.18.0");
    renameSync(env.ZCODE_BIN, join(dirname(env.ZCODE_BIN), "inner.cjs"));
    writeFileSync(
      env.ZCODE_BIN,
      `const inner = require("child_process").spawn(process.execPath,
        [__dirname + "/inner.cjs", ...process.argv.slice(2)], { stdio: ["pipe", "pipe", "inherit"] });
      const pipe = (name, input, output) => require("readline").createInterface(input)
        .on("line", (line) => output.write((name === "${stream}" ? line.replaceAll('${from}', '${to}') : line) + "\\n"));
      pipe("input", process.stdin, inner.stdin.on("error", () => {})).on("close", () => inner.stdin.end());
      pipe("output", inner.stdout, process.stdout);
      inner.on("close", (code) => process.stdout.write("", () => process.exit(code)));`,
    );
    return env;
  }

  test("also if ZCode dies on the first sight of a method, before it is known what methods it has", async () => {
    const run = "--against real --only zcode.{question,method.close}";
    await zob(`${run} --out whole`, install("0.16.1"));
    const env = install("0.16.1");
    write(
      relative(cwd, env.ZCODE_BIN),
      `const parse = JSON.parse;
      JSON.parse = (text) => text.includes('"method":"session/close"') ? process.exit(9) : parse(text);
      ${read(relative(cwd, env.ZCODE_BIN)).replace("#!", "//")}`,
    );
    const { code, stdout } = await zob(`${run} --baseline whole/matrix.json --out dying`, env);
    expect([code, stdout.match(/^\d\. .*/gm)]).toEqual([
      1,
      ["1. ZCode exits with code 9 at `session/close`."],
    ]);
    expect(stdout).not.toContain("removed");
  });

  test("in the first 25 lines, once, as ZCode's, and the same bytes each time", async () => {
    expect(await zob(`${RUN} --out healthy`, install("0.18.0"))).toMatchObject(exiting(0));
    const gate = (out, env) => zob(`${RUN} --baseline healthy/matrix.json --out ${out}`, env);
    const renaming = rewriting("output", '"delta":', '"chunk":');
    const [refused, renamed] = await Promise.all([
      gate("refused", rewriting("input", '"content":', '"contents":')),
      gate("renamed", renaming),
      gate("again", renaming),
    ]);
    for (const [{ code, stdout, stderr }, cause] of [
      [refused, /^1\. ZCode refuses `session\/send` .*content/m],
      [renamed, /^1\. ZCode renamed `delta` to `chunk`/m],
    ]) {
      const head = (stderr + stdout).split("\n").slice(0, 25).join("\n");
      expect(head).toMatch(cause);
      expect(head).toMatch(/Do not upgrade.*At fault: ZCode.*Affected: +editor users.*Next: +Stay/s);
      expect(head).not.toMatch(/^2\. |--live/m);
      expect(code).toBe(1);
    }
    for (const name of readdirSync(join(cwd, "renamed")))
      expect(read(`again/${name}`)).toBe(read(`renamed/${name}`));
  });
});

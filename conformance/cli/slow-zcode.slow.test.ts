// A ZCode that is slow, or that fails only now and then, is not a broken one.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { project } from "./project.test-support.ts";

const { zob, read, install } = project();
const RUN = "--against real --only {zcode.{events.*,turn.recovers,permission.bash},acp.text.streams}";
const gate = (out, env, more = "") => zob(`${RUN} --baseline healthy/matrix.json --out ${out} ${more}`, env);
const passing = {
  code: 0,
  stdout: expect.stringMatching(/^Passed: nothing regressed against the baseline\. /),
};

/** An install that first runs `act`, whenever it reads a line with these words. `isFirst()` is true once. */
function misbehaving(words, act) {
  const env = install("0.18.0");
  const mark = JSON.stringify(`${env.ZCODE_BIN}.mark`);
  const preamble = `const parse = JSON.parse;
    const isFirst = () => { try { return !require("fs").mkdirSync(${mark}); } catch { return false; } };
    JSON.parse = (text) => { if (text.includes(${JSON.stringify(words)})) { ${act} } return parse(text); };`;
  writeFileSync(env.ZCODE_BIN, preamble + readFileSync(env.ZCODE_BIN, "utf8").replace("#!", "//"));
  return env;
}

beforeAll(async () => {
  expect(await zob(`${RUN} --out healthy`, install("0.18.0"))).toMatchObject({ code: 0 });
}, 120_000);

describe.concurrent("the gate", { timeout: 280_000 }, () => {
  test.for([
    ["first calls its model late", { firstModelCallMs: 40_000 }],
    ["takes long over a command", { commandMs: 40_000 }],
  ])("passes a ZCode that %s", async ([name, latency], { expect }) => {
    const ended = await gate(name.replaceAll(" ", "-"), install("0.18.0", latency));
    expect(ended).toMatchObject(passing);
    expect(ended.stdout).not.toContain("Flaky");
  });

  test("passes a ZCode that dies once, says so in every report, and accepts no later failure", async ({
    expect,
  }) => {
    const dying = (when) => misbehaving('"method":"session/close"', `if (${when}) process.exit(9);`);
    const run = (env, more) => zob(`--against real --only zcode.method.close ${more}`, env);
    const once = await run(dying("!text.includes('conformanceProbe') && isFirst()"), "--out once");
    expect(once).toMatchObject({ code: 0, stdout: expect.stringMatching(/Flaky: .*zcode\.method\.close/) });
    for (const name of ["matrix.md", "matrix.html", "junit.xml", "verdict.json"])
      expect(read(join("once", name))).toMatch(/flaky/i);
    const always = await run(dying("true"), "--baseline once/matrix.json --out always");
    expect(always).toMatchObject({ code: 1, stdout: expect.stringContaining("1 check regressed") });
  });

  test("fails a ZCode that hangs, but only after the whole time-out", async ({ expect }) => {
    const began = performance.now();
    const hanging = misbehaving('"method":"session/send"', "return {id: 0, result: {}};");
    expect(await gate("hanging", hanging, "--timeout 30")).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^1\. ZCode never answers `session\/send`/m),
    });
    expect(performance.now() - began).toBeGreaterThan(30_000);
  });

  test("stops a scenario at a hang that the bridge gives up on first", async ({ expect }) => {
    const hanging = misbehaving('"method":"session/send"', "return {id: 0, result: {}};");
    const { code, stdout } = await zob("--against real --scenario acp.conversation --out abandoned", hanging);
    expect([code, stdout]).toEqual([1, expect.stringMatching(/^1\. ZCode never answers `session\/send`/m)]);
    expect(stdout).toContain("and nothing more happens");
    expect(stdout).not.toMatch(/^(2\. |Flaky)/m);
  });
});

// ZOB_GATES=20 plays twenty.
const GATES = Array.from({ length: Number(process.env.ZOB_GATES ?? 1) }, (_, index) => index + 1);

describe("on a jittery ZCode", { timeout: 900_000 }, () => {
  const jittery = install("0.18.0", { firstModelCallMs: 500, jitterMs: 400 });

  test("a whole run gives a baseline", async () => {
    expect(await zob("--against real --out jittery", jittery)).toMatchObject({ code: 0 });
  });

  test.each(GATES)("whole gate %i passes against it", async () => {
    const { code, stdout } = await zob("--against real --baseline jittery/matrix.json --out again", jittery);
    console.log(
      stdout
        .match(/^(Passed|Failed|Flaky).*/gm)
        ?.slice(0, -1)
        .join("\n"),
    );
    expect(code, stdout).toBe(0);
  });
});

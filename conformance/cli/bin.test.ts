import { exec } from "node:child_process";
import { cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { BIN, project } from "./project.test-support.ts";

const REPORTS = ["matrix.json", "matrix.md", "matrix.html", "junit.xml", "verdict.json", "badge.svg"];
const { cwd, read, zob } = project();

test("--version, --help and list answer", async () => {
  expect((await zob("--version")).stdout).toBe(`${manifest.version}\n`);
  expect((await zob("diff --help")).stdout).toContain("zob-conformance diff OLD.json NEW.json");
  expect((await zob("list")).stdout).toMatch(/^ {2}0\.18\.0 .*^ {2}acp\.text\.exact +must/ms);
});

test.each([
  ["walk", 'Unknown command "walk". Choose from: run,'],
  ["--colour", "Unknown option '--colour'. See zob-conformance --help."],
  ["--against 0.1", 'Unknown ZCode build "0.1". Choose from: 0.14.5,'],
  ["--suite acp,lsp", 'Unknown suite "lsp"'],
  ["--only nothing.*", 'matches "nothing.*"'],
  ["--seed 1e3", "--seed cannot be"],
  ["--shard 3/2", "--shard cannot be"],
  ["--live --against 0.15.0", "--live needs the installed ZCode"],
  ["--acp-command no-such-program", 'cannot find the program "no-such-program"'],
  ["--suite zed --baseline absent.json", "Cannot read absent.json: there is no such file"],
  [`--suite zed --out "${join(BIN, "reports")}"`, "Cannot write reports"],
  ["diff one.json", "diff compares two matrices"],
  ["merge", "Nothing to merge"],
])("%s exits 2 with one line, and writes nothing", async (line, cause) => {
  const { code, stdout, stderr } = await zob(line);
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  expect(stderr).toMatch(/^zob-conformance: .*\n$/);
  expect(stderr).toContain(cause);
  expect(existsSync(join(cwd, "reports"))).toBe(false);
});

describe("a run", () => {
  const QUICK = "--only acp.initialize.*";
  const BOTH = `--against 0.15.0,0.18.0 ${QUICK}`;
  beforeAll(async () => {
    const { code, stdout, stderr } = await zob(`${BOTH} --out whole`);
    expect(stderr).toContain("acp on 0.18.0: 2 pass");
    expect(stdout).toMatch(/\nPassed: no must check failed\.\n$/);
    expect(code).toBe(0);
  });

  test("in shards, an empty one among them, merges to the same bytes", async () => {
    const shards = await Promise.all([1, 2, 3].map((part) => zob(`${BOTH} --shard ${part}/3 --out ${part}`)));
    expect(shards.map(({ code }) => code)).toEqual([0, 0, 1]);
    expect(shards[2].stdout).toContain("Failed: this shard is empty.");
    expect((await zob("merge 3/matrix.json 1/matrix.json 2/matrix.json --out merged")).code).toBe(0);
    for (const name of REPORTS) expect(read(`merged/${name}`)).toBe(read(`whole/${name}`));
    expect((await zob("diff whole/matrix.json merged/matrix.json")).code).toBe(0);
    expect((await zob("diff whole/matrix.json 1/matrix.json")).stderr).toContain("is shard 1/3");
  });

  test("of a broken bridge fails the gate, keeps the baseline, and can be repeated and accepted", async () => {
    writeFileSync(
      join(cwd, "old bridge.cjs"),
      `require("readline").createInterface(process.stdin).on("line", (line) =>
        console.log(JSON.stringify({ jsonrpc: "2.0", id: JSON.parse(line).id, result: { protocolVersion: 0 } })));`,
    );
    cpSync(join(cwd, "whole"), join(cwd, "gate"), { recursive: true });
    const broken = `--against 0.15.0 ${QUICK} --acp-command "node 'old bridge.cjs'"`;
    const gated = await zob(`${broken} --baseline gate/matrix.json --out gate`, {
      GITHUB_STEP_SUMMARY: join(cwd, "summary.md"),
    });
    expect(gated.stdout).toContain("Failed: against the baseline, 2 checks regressed.");
    expect(gated.code).toBe(1);
    expect(read("gate/matrix.json")).toBe(read("whole/matrix.json"));
    expect(read("summary.md")).toMatch(/\*\*Regressed \(2\)\*\*.*\| Feature \| 0\.15\.0 \|/s);
    expect((await zob("diff gate/matrix.json gate/new/matrix.json --markdown")).code).toBe(1);

    const [result] = JSON.parse(read("gate/new/matrix.json")).results;
    const command = result.failure.command.replace("npx zob-conformance", `"${process.execPath}" "${BIN}"`);
    expect((await promisify(exec)(command, { cwd }).catch((error) => error)).code).toBe(1);
    expect(JSON.parse(read("reports/repeat/matrix.json")).results).toEqual([result]);

    expect((await zob(`${broken} --baseline gate/new/matrix.json --out accepted`)).code).toBe(0);
  });
});

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { BUILDS, installFakeZCode, isFakeZCode } from "./api.ts";
import { say, scratchFolder } from "./server/test-client.ts";

const BIN = join(import.meta.dirname, "../dist/fake-zcode.js");
const { PATH } = process.env;

test("each build's entry is different, and is known for a fake", () => {
  const entries = BUILDS.map(({ id }) => installFakeZCode({ dir: scratchFolder(), build: id }).entry);
  expect(new Set(entries.map((entry) => readFileSync(entry, "utf8"))).size).toBe(12);
  expect([entries.every(isFakeZCode), isFakeZCode(process.execPath)]).toEqual([true, false]);
});

test.each(["0.14.5", "0.18.0"])(
  "an install of %s runs its script with the environment that it gave",
  (build) => {
    const script = { formatVersion: 1, turns: [{ steps: [say("scripted")] }] };
    const { entry, env } = installFakeZCode({ dir: scratchFolder(), home: scratchFolder(), build, script });
    expect(execFileSync(entry, ["--prompt", "hi"], { env: { ...env, PATH }, encoding: "utf8" })).toBe(
      "scripted\n",
    );
  },
);

test("the install command prints an entry that knows its build, and says when it took an earlier one", () => {
  const { stdout, stderr } = spawnSync(
    process.execPath,
    [BIN, "install", scratchFolder(), "--build", "0.15.1"],
    { encoding: "utf8" },
  );
  expect(stderr).toContain("using 0.15.0");
  expect(execFileSync(process.execPath, [stdout.trim(), "--version"], { env: {}, encoding: "utf8" })).toBe(
    "0.15.0\n",
  );
});

test.each([
  { FAKE_ZCODE_BUILD: "next" },
  { FAKE_ZCODE_SCRIPT: "absent.json" },
  { FAKE_ZCODE_TIME_SCALE: "fast" },
])("%j is refused in one line with exit 2", (env) => {
  expect(spawnSync(process.execPath, [BIN, "app-server"], { env, encoding: "utf8" })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^fake-zcode: .*\n$/),
  });
});

test.each(["resources/glm/zcode.cjs", ".zcode/cli/config.json"])(
  "an install never overwrites a real %s",
  (name) => {
    const folder = scratchFolder();
    const file = join(folder, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, "real");
    expect(() => installFakeZCode({ dir: folder, home: folder, build: "0.15.0" })).toThrow("left as it is");
    expect(readFileSync(file, "utf8")).toBe("real");
  },
);

test("the help says that a run needs an install, as it does", () => {
  const run = (...args) =>
    spawnSync(process.execPath, [BIN, ...args], { env: { HOME: scratchFolder() }, encoding: "utf8" });
  expect(run("--prompt", "hi")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/Provider Config/),
  });
  expect(run("--help").stdout).toMatch(
    /--prompt and app-server need an install.*provider table.*fake-zcode install/s,
  );
});

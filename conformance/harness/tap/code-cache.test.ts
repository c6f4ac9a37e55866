import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CACHE_FOLDER, STAMP } from "./code-cache.ts";
import { LAUNCHER } from "./command.ts";

function install() {
  const folder = mkdtempSync(join(tmpdir(), "code-cache-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync(LAUNCHER, join(folder, "launcher.cjs"));
  const unused = `function unused(a) { return ${Array(2000).fill("a()").join(" + ")}; }`;
  writeFileSync(join(folder, "program.cjs"), `${STAMP}abc\n${unused}\nconsole.log(unused.name);`);
  const run = (...flags) =>
    execFileSync(process.execPath, [...flags, "--require", "./launcher.cjs", "program.cjs"], {
      cwd: folder,
    }).toString();
  return { run, cache: join(folder, CACHE_FOLDER) };
}

test("keeps even the code that never ran, and replaces a damaged or unfit cache with as much", () => {
  const { run, cache } = install();
  expect(run()).toBe("unused\n");
  const file = join(cache, readdirSync(cache)[0]);
  const { size, ino } = statSync(file);
  expect(size).toBeGreaterThan(10_000);
  expect([run(), statSync(file).ino]).toEqual(["unused\n", ino]);
  const whole = readFileSync(file);
  for (const damaged of [whole.subarray(0, 100), Buffer.from(whole).fill(0, 200, size - 200), Buffer.of()]) {
    writeFileSync(file, damaged);
    expect([run(), statSync(file).size]).toEqual(["unused\n", size]);
    expect(readFileSync(file).equals(damaged)).toBe(false);
  }
  expect(run("--no-opt")).toBe("unused\n");
  expect(statSync(file).size).toBeGreaterThan(10_000);
});

test("runs where the cache cannot be written", () => {
  const { run, cache } = install();
  writeFileSync(cache, "");
  expect(run()).toBe("unused\n");
});

import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { writeAtomically } from "./atomic-write.ts";

function oldFile() {
  const folder = mkdtempSync(join(tmpdir(), "atomic-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "file"), "old");
  return { folder, file: join(folder, "file") };
}

test("replaces a file, with the mode that is asked for", () => {
  const { folder, file } = oldFile();
  writeAtomically(file, "new", 0o600);
  expect([readFileSync(file, "utf8"), statSync(file).mode & 0o777]).toEqual(["new", 0o600]);
  expect(readdirSync(folder)).toEqual(["file"]);
});

test("keeps the old file when only a part of the new one fits", () => {
  const { folder, file } = oldFile();
  const module = JSON.stringify(new URL("atomic-write.ts", import.meta.url));
  const code = `import(${module}).then((m) => m.writeAtomically(process.argv[1], "x".repeat(2 ** 22)))`;
  const limited = [
    "-c",
    'ulimit -f 1024; exec "$@"',
    "sh",
    process.execPath,
    "--import=tsx",
    "-e",
    code,
    file,
  ];
  expect(spawnSync("sh", limited, { encoding: "utf8" }).stderr).toContain("EFBIG");
  expect([readFileSync(file, "utf8"), readdirSync(folder)]).toEqual(["old", ["file"]]);
});

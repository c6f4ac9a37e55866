import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, relative } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findProgram } from "./programs.ts";

test("finds a program in an absolute folder of PATH, and never through the working folder", () => {
  const root = mkdtempSync(join(tmpdir(), "programs-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const file = process.platform === "win32" ? "git.exe" : "git";
  const [project, folders, system] = ["project", "folders", "system"].map((name) => join(root, name));
  for (const folder of [project, join(folders, file), system]) mkdirSync(folder, { recursive: true });
  for (const folder of [project, system]) writeFileSync(join(folder, file), "", { mode: 0o755 });

  const unfit = ["", ".", relative(process.cwd(), project), folders];
  expect(findProgram("git", unfit.join(delimiter))).toBeUndefined();
  expect(findProgram("git", [...unfit, `"${system}"`].join(delimiter))).toBe(join(system, file));
});

// A link that names the project by its absolute path must not lead a task to the user's own files.
import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith } from "../../../project/folder.test-support.ts";
import { filesIn, git, repositoryWith } from "../../../project/repository.test-support.ts";
import { taskIn, write } from "./files.test-support.ts";

async function linkedTask() {
  const root = repositoryWith({ "a.txt": "a\n", "lib/b.txt": "b\n" });
  const elsewhere = folderWith();
  fs.symlinkSync(root, join(elsewhere, "alias"));
  fs.symlinkSync(join(root, "a.txt"), join(root, "lib", "to-a"));
  fs.symlinkSync(join(elsewhere, "alias", "lib"), join(root, "to-lib"));
  fs.symlinkSync(elsewhere, join(root, "out"));
  git(root, "add", "lib");
  return { root, elsewhere, task: await taskIn(root) };
}

describe.skipIf(process.platform === "win32")("an absolute link into the project", () => {
  test("leads into the copy, and is no change", async () => {
    const { root, elsewhere, task } = await linkedTask();
    const before = filesIn(root);
    write(task.copy, { "lib/to-a": "task\n", "to-lib/b.txt": "task\n" });
    expect([filesIn(root), fs.readlinkSync(join(task.copy, "out"))]).toEqual([before, elsewhere]);
    expect(await task.apply()).toEqual(["a.txt", "lib/b.txt"]);
    expect(filesIn(root)).toEqual({ ...before, "a.txt": "task\n", "lib/b.txt": "task\n" });
  });

  test("still does after a conflict", async () => {
    const { root, task } = await linkedTask();
    write(task.copy, { "a.txt": "task\n" });
    write(root, { "a.txt": "user\n" });
    await task.resume();
    expect(fs.realpathSync(join(task.copy, "lib", "to-a"))).toBe(join(task.copy, "a.txt"));
    expect((await task.changes()).files).toEqual(["a.txt"]);
  });

  test("can be removed by the task", async () => {
    const { root, task } = await linkedTask();
    fs.unlinkSync(join(task.copy, "to-lib"));
    expect([await task.apply(), filesIn(root)["to-lib"]]).toEqual([["to-lib"], undefined]);
  });
});

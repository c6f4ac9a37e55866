// Folders that the user cannot read or write, such as a container's data and Go's module cache.
import * as fs from "node:fs";
import { delimiter, join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { folderWith } from "../../project/folder.test-support.ts";
import { filesIn, repositoryWith } from "../../project/repository.test-support.ts";
import { write as writeFiles } from "./files/files.test-support.ts";
import { start, write } from "./tasks.test-support.ts";

const NOBODY = 65534;

describe.skipIf(process.platform === "win32")("a user who is not root", () => {
  // No mode stops root.
  const isRoot = process.getuid?.() === 0;
  beforeAll(() => void (isRoot && process.seteuid(NOBODY)));
  beforeEach(() => {
    const paths = process.env.PATH.split(delimiter).filter((path) => !isRoot || !path.startsWith("/root/"));
    vi.stubEnv("PATH", paths.join(delimiter)).stubEnv("HOME", folderWith());
    return () => void vi.unstubAllEnvs();
  });
  afterAll(() => void (isRoot && process.seteuid(0)));

  test.each(["worktree", "in-place"])("has a %s task beside an unreadable ignored folder", async (access) => {
    const cwd = repositoryWith({ ".gitignore": "data\n" });
    fs.mkdirSync(join(cwd, "data"), 0);
    onTestFinished(() => fs.chmodSync(join(cwd, "data"), 0o700));
    const { task } = await start([[write("new.txt")]], { cwd });
    expect(await task({ access })).toMatchObject({ status: "completed", changes: { files: ["new.txt"] } });
  });

  test("applies and discards a task that has made a read-only folder", async () => {
    const { cwd, task, apply, cancel } = await start([[]]);
    const { taskId, worktree } = await task();
    writeFiles(worktree, { "cache/module/go.mod": "" });
    for (const folder of ["cache/module", "cache"]) fs.chmodSync(join(worktree, folder), 0o555);
    await apply({ taskId });
    await cancel({ taskId, discard: true });
    expect([filesIn(cwd)["cache/module/go.mod"], fs.existsSync(worktree)]).toEqual(["", false]);
  });
});

// What a task has changed, read from the disk.
import { randomUUID } from "node:crypto";
import { open, readFile, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { readable } from "../../../project/git.ts";
import { MAX_FILES_LISTED, type Task } from "../record.ts";
import type { Changes } from "../tools.ts";
import { requireFiles } from "./area.ts";
import { InPlaceFiles } from "./in-place.ts";
import { Snapshots } from "./snapshots.ts";
import { worktreeOf } from "./worktree.ts";

// With the text, a state stays under the 25,000 tokens that some hosts allow a result.
const MAX_PATCH_BYTES = 24_000;
const MAX_IGNORED_LISTED = 20;
const MAX_PATCH_READ_BYTES = 2 ** 26;

export const NO_CHANGES: Changes = { files: [], patch: "" };

/** `mask` hides keys in what the caller gets; the file of the whole patch has them. */
export async function changesOf(task: Task, mask: (text: string) => string): Promise<Changes> {
  const { base } = task.record;
  if (!base) return NO_CHANGES;
  const { result, ignored } = await outcomeOf(task, base);
  const changed = await new Snapshots(task.folder).changesBetween(base, result);
  const files = changed.slice(0, MAX_FILES_LISTED).map(({ path }) => readable(path));
  const listed = { files, ...(ignored.length > 0 && { ignored }) };
  if (files.length === 0) return { ...listed, patch: "" };
  try {
    const { patch, patchFile, isWhole } = await writePatch(task.folder, base, result);
    const shown = Buffer.from(mask(patch));
    const end = isWhole ? undefined : shown.lastIndexOf("\n", MAX_PATCH_BYTES) + 1;
    const truncated = !isWhole || changed.length > files.length;
    return { ...listed, patch: shown.toString("utf8", 0, end), patchFile, truncated };
  } catch (error) {
    return { ...listed, patch: "", error: `The patch cannot be written: ${(error as Error).message}` };
  }
}

/** The tree of the task's files, and the ignored files that it has changed. */
async function outcomeOf(task: Task, base: string): Promise<{ result: string; ignored: string[] }> {
  const { access, result, ignored = [] } = task.record;
  if (result) return { result, ignored };
  requireFiles(task);
  if (access === "in-place") return new InPlaceFiles(task).outcome(base);
  const snapshots = new Snapshots(task.folder);
  const worktree = worktreeOf(task.folder);
  return {
    result: await snapshots.take(worktree, base),
    ignored: (await snapshots.ignored(worktree)).slice(0, MAX_IGNORED_LISTED).map(readable),
  };
}

async function writePatch(
  taskFolder: string,
  from: string,
  to: string,
): Promise<{ patch: string; patchFile: string; isWhole: boolean }> {
  const { git } = new Snapshots(taskFolder);
  const patchFile = join(taskFolder, "changes.patch");
  const draft = `${patchFile}.${randomUUID()}`;
  const diff = ["diff-tree", "-r", "--patch", "--find-renames", from, to];
  try {
    const output = await open(draft, "w");
    await git([...diff, "--binary"], { outputFd: output.fd }).finally(() => output.close());
    const isWhole = (await stat(draft)).size <= MAX_PATCH_BYTES;
    // Where not all of it fits, binary data gives way to text.
    const patch = isWhole
      ? await readFile(draft, "utf8")
      : await git(diff, { maxBytes: MAX_PATCH_READ_BYTES }).catch(() => "");
    await rename(draft, patchFile);
    return { patch, patchFile, isWhole };
  } finally {
    await rm(draft, { force: true });
  }
}

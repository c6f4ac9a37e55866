// What a task has changed, read from the disk.
import { randomUUID } from "node:crypto";
import { open, readFile, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { readable } from "../../../project/git.ts";
import { writeAtomically } from "../../../wire/atomic-write.ts";
import { MAX_FILES_LISTED, type Task } from "../record.ts";
import type { Changes } from "../tools.ts";
import { requireFiles } from "./area.ts";
import { stampOf } from "./disk.ts";
import { IgnoredFiles } from "./ignored.ts";
import { Snapshots } from "./snapshots.ts";

const MAX_PATCH_BYTES = 24_000;
const MAX_PATCH_READ_BYTES = 2 ** 26;
const PATCH_FILE = "changes.patch";

/** The beginning of a patch. It is stored, so that an unchanged task's patch is made only once. */
interface PatchHead {
  /** The two trees, and the stamp of the file that has the whole patch. */
  key: string;
  text: string;
  isWhole: boolean;
}

/** The tree of the task's files: in place, as its last turn left them. */
export async function resultOf(task: Task): Promise<string | undefined> {
  const { base, result } = task.record;
  if (!base || result) return result;
  requireFiles(task);
  return new IgnoredFiles(task).recordOthers(base);
}

export async function changedPaths(task: Task, result: string | undefined): Promise<string[]> {
  const { base } = task.record;
  const changes = base && result ? await new Snapshots(task.folder).changesBetween(base, result) : [];
  return changes.map(({ path }) => readable(path));
}

/** Without `mask` there is no patch. It hides keys in what the caller gets; the file of the whole patch has them. */
export async function changesOf(
  task: Task,
  result: string | undefined,
  mask?: (text: string) => string,
): Promise<Changes> {
  const { access, base } = task.record;
  const paths = await changedPaths(task, result);
  const ignored =
    !base || task.record.result
      ? task.record.ignored
      : await new IgnoredFiles(task).changed(access === "in-place" ? "deep" : "shallow");
  const listed = {
    files: paths.slice(0, MAX_FILES_LISTED),
    ...(ignored && ignored.length > 0 && { ignored }),
    ...(paths.length > MAX_FILES_LISTED && { truncated: true }),
  };
  if (!mask) return listed;
  if (!base || !result || paths.length === 0) return { ...listed, patch: "" };
  try {
    const { text, isWhole } = await patchHead(task.folder, base, result);
    const shown = Buffer.from(mask(text));
    const patch = shown.toString(
      "utf8",
      0,
      isWhole ? undefined : shown.lastIndexOf("\n", MAX_PATCH_BYTES) + 1,
    );
    return { truncated: !isWhole, ...listed, patch, patchFile: join(task.folder, PATCH_FILE) };
  } catch (error) {
    return { ...listed, patch: "", error: `The patch cannot be written: ${(error as Error).message}` };
  }
}

/** The patch for a reader, with no binary data. */
export function textPatch(taskFolder: string, from: string, to: string, maxBytes: number): Promise<string> {
  return new Snapshots(taskFolder).git(diffCommand(from, to), { maxBytes });
}

function diffCommand(from: string, to: string): string[] {
  return ["diff-tree", "-r", "--patch", "--find-renames", from, to];
}

async function patchHead(taskFolder: string, from: string, to: string): Promise<PatchHead> {
  const headFile = join(taskFolder, "changes.json");
  const key = (): string => `${from} ${to} ${stampOf(taskFolder, PATCH_FILE)}`;
  const stored: PatchHead | undefined = await readFile(headFile, "utf8").then(JSON.parse, () => undefined);
  if (stored?.key === key()) return stored;
  const draft = join(taskFolder, `${PATCH_FILE}.${randomUUID()}`);
  try {
    const output = await open(draft, "w");
    await new Snapshots(taskFolder)
      .git([...diffCommand(from, to), "--binary"], { outputFd: output.fd })
      .finally(() => output.close());
    const isWhole = (await stat(draft)).size <= MAX_PATCH_BYTES;
    // Where not all of it fits, binary data gives way to text.
    const whole = isWhole
      ? await readFile(draft, "utf8")
      : await textPatch(taskFolder, from, to, MAX_PATCH_READ_BYTES).catch(() => "");
    await rename(draft, join(taskFolder, PATCH_FILE));
    // More is kept than is shown, so that a key at the cut is still masked whole.
    const head = { key: key(), text: whole.slice(0, 2 * MAX_PATCH_BYTES), isWhole };
    writeAtomically(headFile, JSON.stringify(head));
    return head;
  } finally {
    await rm(draft, { force: true });
  }
}

// Stops an apply that has a conflict, and says where it is.
import { Failure } from "../../../core/failure.ts";
import { listing, readable } from "../../../project/git.ts";
import type { Task } from "../record.ts";
import type { Change, Version } from "./git-index.ts";
import { type Conflict, idOf, LABELS, type Sides } from "./merge.ts";
import { Snapshots } from "./snapshots.ts";

const MAX_PATHS_NAMED = 50;
const MAX_FILES_SHOWN = 5;
const MAX_LINES_SHOWN = 30;
const MAX_LINE_LENGTH = 200;

const ANY_MARKER = /^(<{7}|={7}|>{7})( |\r?$)/gm;
/** Ours, and those of `git stash`. A file may hold other markers on purpose, as a test of a merge tool does. */
const KNOWN_MARKER = new RegExp(
  `^(<{7}|>{7}) (${LABELS.user}|${LABELS.task}|Updated upstream|Stashed changes)`,
  "gm",
);

export async function refuseConflicts({ snapshots, root }: Sides, conflicts: Conflict[]): Promise<void> {
  if (conflicts.length === 0) return;
  const details: string[] = [];
  for (const conflict of conflicts.slice(0, MAX_FILES_SHOWN)) {
    const { path, marked } = conflict;
    details.push(
      `${readable(path)}${marked ? markedLines(await contentOf(snapshots, marked)) : causeOf(conflict)}`,
    );
  }
  throw new Failure(
    "rejected",
    `Nothing was applied. The task's changes conflict with changes made since in ${root}: ` +
      `${nameAll(conflicts.map(({ path }) => path))}. Continue the task with zcode_task: it then gets the ` +
      `user's version, and is told to merge the two. Then apply again.\n\n${details.join("\n\n")}`,
  );
}

/** Throws if the task has left a conflict marker in a file. */
export async function refuseMarkers(
  { folder, record }: Task,
  result: string,
  changes: Change[],
): Promise<void> {
  const { base = "", conflicts = [] } = record;
  const snapshots = new Snapshots(folder);
  const search = ["diff-tree", "-r", "-z", "--name-only", "-G^(<{7}|={7}|>{7})", base, result];
  const suspects = new Set(await listing(snapshots.git, search));
  const marked: string[] = [];
  for (const { path, before, after } of changes.filter(({ path }) => suspects.has(path))) {
    const marker = conflicts.some((each) => each.path === readable(path)) ? ANY_MARKER : KNOWN_MARKER;
    const count = async (version: Version): Promise<number> =>
      (await contentOf(snapshots, version)).match(marker)?.length ?? 0;
    if ((await count(after)) > (await count(before))) marked.push(path);
  }
  if (marked.length === 0) return;
  throw new Failure(
    "rejected",
    `Nothing was applied. The task has left conflict markers in ${nameAll(marked)}. ` +
      "Continue the task with zcode_task, and tell it to resolve them.",
  );
}

export function nameAll(paths: string[]): string {
  const more = paths.length - MAX_PATHS_NAMED;
  return paths.slice(0, MAX_PATHS_NAMED).map(readable).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

async function contentOf({ git }: Snapshots, version: Version): Promise<string> {
  const id = idOf(version);
  return id ? git(["cat-file", "blob", id]) : "";
}

/** The marked passages of a file, each after the number of its line. */
function markedLines(text: string): string {
  const shown: string[] = [];
  let isInside = false;
  for (const [index, line] of text.split(/\r?\n/).entries()) {
    if (line === `<<<<<<< ${LABELS.user}`) {
      shown.push(`at line ${index + 1}:`);
      isInside = true;
    }
    // A long line is left out and not cut, since half a key could no longer be masked.
    if (isInside) shown.push(line.length > MAX_LINE_LENGTH ? `(a line of ${line.length} characters)` : line);
    if (line === `>>>>>>> ${LABELS.task}`) isInside = false;
  }
  return `, ${[...shown.slice(0, MAX_LINES_SHOWN), ...(shown.length > MAX_LINES_SHOWN ? ["…"] : [])].join("\n")}`;
}

function causeOf({ before, after }: Conflict): string {
  if (!before) return ": the task added it, and the user has something else at that path.";
  if (!after) return ": the task removed it, and the user changed it.";
  return ": the task changed it, and the user removed it or made a change that cannot be merged as text.";
}

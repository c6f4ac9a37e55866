// Stops an apply that has a conflict, and says where it is.

import { Failure } from "../../../core/failure.ts";
import { TASK_ERRORS } from "../../../messages/task-errors.ts";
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
      marked ? `${readable(path)}, ${markedLines(await contentOf(snapshots, marked))}` : causeOf(conflict),
    );
  }
  const summary = TASK_ERRORS.conflict(root, nameAll(conflicts.map(({ path }) => path)));
  throw new Failure("rejected", [summary, ...details].join("\n\n"));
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
  throw new Failure("rejected", TASK_ERRORS.markersLeft(nameAll(marked)));
}

export function nameAll(paths: string[]): string {
  return TASK_ERRORS.paths(paths.slice(0, MAX_PATHS_NAMED).map(readable), paths.length - MAX_PATHS_NAMED);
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
      shown.push(TASK_ERRORS.atLine(index + 1));
      isInside = true;
    }
    // A long line is left out and not cut, since half a key could no longer be masked.
    if (isInside) shown.push(line.length > MAX_LINE_LENGTH ? TASK_ERRORS.longLine(line.length) : line);
    if (line === `>>>>>>> ${LABELS.task}`) isInside = false;
  }
  return [...shown.slice(0, MAX_LINES_SHOWN), ...(shown.length > MAX_LINES_SHOWN ? ["…"] : [])].join("\n");
}

function causeOf({ path, before, after }: Conflict): string {
  if (!before) return TASK_ERRORS.bothAdded(readable(path));
  if (!after) return TASK_ERRORS.removedAndChanged(readable(path));
  return TASK_ERRORS.unmergeable(readable(path));
}

import {
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { structuredPatch } from "diff";
import type { ToolResult } from "../state/facts.ts";
import type { Session } from "../state/session.ts";
import type { Checkpoint } from "../state/store.ts";

const FRESH = " (file state is current in your context — no need to Read it back)";
const DISPLAYED_HUNKS = 8;
const DISPLAYED_LINES = 160;
const READ_LINES = 2000;

/** Where a path really leads, whether or not it exists yet. A dangling link throws. */
function realLocation(path: string): string {
  return lstatSync(path, { throwIfNoEntry: false })
    ? realpathSync(path)
    : join(realLocation(dirname(path)), basename(path));
}

function isInWorkspace({ state, options }: Session, path: string): boolean {
  const holds = (folder: string): boolean =>
    realLocation(path).startsWith(join(realLocation(resolve(folder)), sep));
  return [state.workspace.workspacePath, ...(options.additionalDirectories ?? [])].some(holds);
}

/** Real ZCode can be allowed to go anywhere. A script must not, since anyone may have written it. */
function confine(session: Session, path: string): string {
  const absolute = resolve(session.folder, path);
  if (isInWorkspace(session, absolute)) return absolute;
  throw new Error(`The fake ZCode acts only on files inside the workspace, and ${path} is not one.`);
}

/** ZCode saves a path as the model gave it, and later reads it from the workspace. After a `cd` that is another file. */
function checkpointPath(session: Session, path: string): string {
  const fromRoot = resolve(session.state.workspace.workspacePath, path);
  return isInWorkspace(session, fromRoot) ? fromRoot : confine(session, path);
}

const withLf = (text: unknown): string => String(text).replaceAll("\r\n", "\n");

/** A file's text as ZCode reads it, with every line ending as LF. */
export function contentOf(path: string): string | null {
  if (!existsSync(path)) return null;
  if (!statSync(path).isFile()) throw new Error(`${path} is not a regular file.`);
  return withLf(readFileSync(path, "utf8"));
}

/** The text with the line ending that most lines of an existing file have. */
function withEndingsOf(path: string, text: string): string {
  if (!existsSync(path)) return text;
  const endings = readFileSync(path, "utf8").match(/\r?\n/g) ?? [];
  const isCrlf = 2 * endings.filter((ending) => ending === "\r\n").length > endings.length;
  return withLf(text).replaceAll("\n", isCrlf ? "\r\n" : "\n");
}

function put(path: string, content: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** Undoes the changes, newest first. A saved copy has LF endings, and so the restored file has them too. */
export function restore(session: Session, checkpoints: Checkpoint[]): void {
  for (const { path, before } of checkpoints.toReversed()) {
    if (before === null) rmSync(confine(session, path), { force: true });
    else put(confine(session, path), before);
  }
}

function diffDisplay(filePath: string, before: string, after: string): object | undefined {
  const { hunks } = structuredPatch(filePath, filePath, before, after, "", "", { context: 3 });
  if (hunks.length === 0) return undefined;
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const marked = (mark: string): number => lines.filter((line) => line.startsWith(mark)).length;
  let room = DISPLAYED_LINES;
  const shown = hunks.slice(0, DISPLAYED_HUNKS).flatMap((hunk) => {
    const kept = hunk.lines.slice(0, room);
    room -= kept.length;
    return kept.length > 0 ? [{ ...hunk, lines: kept }] : [];
  });
  const truncated = lines.length > DISPLAYED_LINES - room;
  return {
    kind: "file_diff",
    filePath,
    additions: marked("+"),
    deletions: marked("-"),
    structuredPatch: shown,
    truncated,
  };
}

function missingFile({ folder }: Session): Error {
  return new Error(`File does not exist. Note: your current working directory is ${folder}.`);
}

function edit(text: string, input: Record<string, unknown>): string {
  const [from, to] = [withLf(input.old_string), withLf(input.new_string)];
  if (from === to) throw new Error("No changes to make: old_string and new_string are exactly the same.");
  if (from === "" && text.trim()) throw new Error("Cannot create new file - file already exists.");
  if (from === "") return to;
  const pieces = text.split(from);
  if (pieces.length === 1) throw new Error(`String to replace not found in file.\nString: ${from}`);
  if (pieces.length > 2 && input.replace_all !== true) {
    throw new Error(
      "old_string is not unique in the file. Provide more surrounding context or set replace_all to true.",
    );
  }
  return pieces.join(to);
}

/** Runs Read, Write or Edit, whose input has been checked. */
export function runFileTool(session: Session, name: string, input: Record<string, unknown>): ToolResult {
  const filePath = String(input.file_path);
  const path = confine(session, filePath);
  const before = contentOf(path);
  if (before === null && (name === "Read" || (name === "Edit" && input.old_string !== "")))
    throw missingFile(session);
  if (name === "Read") {
    session.seenFiles.add(path);
    const first = Math.max(Number(input.offset) || 1, 1) - 1;
    const lines = (before ?? "").split("\n").slice(first, first + (Number(input.limit) || READ_LINES));
    return { content: lines.map((line, index) => `${first + index + 1}\t${line}`).join("\n") };
  }
  if (before !== null && !session.seenFiles.has(path)) {
    throw new Error("File has not been read yet. Read it first before writing to it.");
  }
  const after = name === "Write" ? String(input.content) : edit(before ?? "", input);
  const changed = { path: checkpointPath(session, filePath), before, after, toolName: name };
  put(path, withEndingsOf(path, after));
  session.seenFiles.add(path);
  // A Write that creates its file has no hunks.
  if (name === "Write" && !before)
    return { content: `File created successfully at: ${filePath}${FRESH}`, changed };
  const display = session.host.has("diff-hunks")
    ? diffDisplay(filePath, before ?? "", withLf(after))
    : undefined;
  return { content: `The file ${filePath} has been updated successfully.${FRESH}`, display, changed };
}

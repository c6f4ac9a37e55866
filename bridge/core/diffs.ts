// ZCode reports an edit as the tool's input and, on newer builds, hunks. Editors want old and new text.
import { existsSync, readFileSync, statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { text } from "../wire/json.ts";
import { beforeHunks, type Hunk, pathOf, type Undo } from "../zcode/conversation.ts";
import type { FileDiff, ToolCall } from "./events.ts";

/** Past this, a diff shows the changed passage instead of the whole file. */
const MAX_FILE_BYTES = 2 * 1024 * 1024;

/** The absolute path that a call acts on. Undefined if it names none, or one from an unknown folder. */
export function targetOf({ input, cwd }: ToolCall): string | undefined {
  const path = pathOf(input);
  if (path === undefined) return undefined;
  return cwd !== undefined || isAbsolute(path) ? resolve(cwd ?? "", path) : undefined;
}

/** The change as far as the tool's input tells it. */
export function statedDiff(call: ToolCall): FileDiff | undefined {
  const { name, input } = call;
  const path = targetOf(call);
  const newText =
    name === "Write" ? text(input.content) : name === "Edit" ? text(input.new_string) : undefined;
  if (path === undefined || newText === undefined) return undefined;
  return {
    path,
    oldText: name === "Edit" ? text(input.old_string) || null : undefined,
    newText,
  };
}

/**
 * The whole file before and after a change, as far as the file shows it. Unless the tool is held
 * for permission it may have run already.
 */
export function previewDiff(call: ToolCall, stated: FileDiff, isHeld: boolean): FileDiff {
  const oldText = readText(stated.path);
  if (oldText === undefined)
    return existsSync(stated.path) ? stated : { ...stated, oldText: stated.oldText ?? null };
  if (call.name === "Write") return isHeld || oldText !== stated.newText ? { ...stated, oldText } : stated;
  // ZCode matches whatever the line endings are, and keeps those of the file.
  const inFile = (value: unknown): string =>
    (text(value) ?? "").replace(/\r?\n/g, oldText.includes("\r\n") ? "\r\n" : "\n");
  const passage = inFile(call.input.old_string);
  const replacement = inFile(call.input.new_string);
  const mayHaveRun = !isHeld && oldText.includes(replacement) && !passage.includes(replacement);
  const hasRun = mayHaveRun && !oldText.includes(passage) && oldText.split(replacement).length === 2;
  if (hasRun) return { ...stated, oldText: oldText.replace(replacement, () => passage), newText: oldText };
  if (!passage || !oldText.includes(passage) || mayHaveRun) return stated;
  const replace = call.input.replace_all === true ? "replaceAll" : "replace";
  return { ...stated, oldText, newText: oldText[replace](passage, () => replacement) };
}

/** The whole file before and after a change that was made, by undoing its hunks. */
export function finishedDiff(call: ToolCall, known: FileDiff, hunks: Hunk[]): FileDiff {
  const newText = call.name === "Write" ? known.newText : readText(known.path);
  if (newText === undefined || hunks.length === 0) return known;
  const oldText = beforeHunks(newText, hunks);
  if (oldText === undefined) return known;
  return { ...known, oldText: oldText === "" && !known.oldText ? null : oldText, newText };
}

/** A file as it is, and as it would be with a turn's change taken back. Undefined if that is not known. */
export function undoDiff({ path, isNew, hunks }: Undo["files"][number]): FileDiff | undefined {
  const oldText = readText(path);
  if (oldText === undefined) return undefined;
  const newText = isNew ? "" : hunks.length > 0 ? beforeHunks(oldText, hunks) : undefined;
  return newText === undefined ? undefined : { path, oldText, newText };
}

function readText(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(path, "utf8") : undefined;
  } catch {
    return undefined;
  }
}

// Which calls of a task need nobody's approval, and how the others are shown.
import { lstatSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { ToolCall } from "../../core/events.ts";
import { isWithin } from "../../project/workspace.ts";
import type { Request } from "./record.ts";

const MAX_INPUT_LENGTH = 4000;

/** Also as Windows and macOS read a name: in any case, and with dots, blanks or a stream after it. */
const GIT_FOLDER = /^(\.git|git~1)[. ]*(:.*)?$/i;

export interface Area {
  /** The real path of the tree that the task may edit. */
  root: string;
  /** Where in it ZCode runs. */
  cwd: string;
}

/** Where a path leads, whether or not it exists yet. A link to nothing throws. */
function realLocation(path: string): string {
  return lstatSync(path, { throwIfNoEntry: false }) || path === dirname(path)
    ? realpathSync.native(path)
    : join(realLocation(dirname(path)), basename(path));
}

/** Whether a write to the path stays among the area's files. Git's own are not among them. */
export function isInside({ root, cwd }: Area, path: unknown): boolean {
  if (typeof path !== "string" || /^~|^\s|\s$/.test(path)) return false;
  // After a link, `..` leads to one place if ZCode tidies the path first, and to another if it does not.
  const readings = [resolve(cwd, path), isAbsolute(path) ? path : cwd + sep + path];
  try {
    return readings.map(realLocation).every(
      (real) =>
        isWithin(root, real) &&
        !relative(root, real)
          .split(sep)
          .some((name) => GIT_FOLDER.test(name)),
    );
  } catch {
    return false;
  }
}

export function needsApproval({ name, input }: ToolCall, area: Area, isYolo: boolean): boolean {
  return name === "Write" || name === "Edit" ? !isInside(area, input.file_path) : !isYolo;
}

export function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

/** What a call would do. `mask` hides keys, before anything is cut. */
export function describeCall(
  { name: tool, input }: ToolCall,
  mask: (text: string) => string,
): Pick<Request, "tool" | "command" | "path" | "input"> {
  const { command, file_path: path } = input;
  if (tool === "Bash" && typeof command === "string") return { tool, command: mask(command) };
  return {
    tool,
    path: typeof path === "string" ? mask(path) : undefined,
    input: cut(mask(JSON.stringify(input)), MAX_INPUT_LENGTH),
  };
}

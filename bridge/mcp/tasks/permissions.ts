// Where a task's call would act, and how it is shown.
import { lstatSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { pathOf, type ToolCall } from "../../core/events.ts";
import { isWithin } from "../../project/workspace.ts";
import type { Area } from "./files/area.ts";
import type { Request } from "./record.ts";

/** The parts of a command's input that change nothing about what it can do. */
const PLAIN_COMMAND_KEYS = ["command", "description", "timeout"];

const UNKNOWN_FOLDER = "not known, since an earlier command may have changed it";

/** Also as Windows and macOS read a name: in any case, and with dots, blanks or a stream after it. */
const GIT_FOLDER = /^(\.git|git~1)[. ]*(:.*)?$/i;

/** Where a path leads, whether or not it exists yet. A link to nothing throws. */
function realLocation(path: string): string {
  return lstatSync(path, { throwIfNoEntry: false }) || path === dirname(path)
    ? realpathSync.native(path)
    : join(realLocation(dirname(path)), basename(path));
}

/** The real paths that `path` may mean, if it is known to stay among the area's files. Git's own are not among them. */
export function placesInside({ root }: Area, cwd: string | undefined, path: unknown): string[] | undefined {
  if (typeof path !== "string" || /^~|^\s|\s$/.test(path)) return undefined;
  if (cwd === undefined && !isAbsolute(path)) return undefined;
  // After a link, `..` leads to one place if ZCode tidies the path first, and to another if it does not.
  const untidied = isAbsolute(path) ? path : cwd + sep + path;
  const isInside = (real: string): boolean =>
    isWithin(root, real) &&
    !relative(root, real)
      .split(sep)
      .some((name) => GIT_FOLDER.test(name));
  try {
    const places = [...new Set([resolve(untidied), untidied].map(realLocation))];
    return places.every(isInside) ? places : undefined;
  } catch {
    return undefined;
  }
}

export function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

/** What a call would do, whole. `mask` hides keys. */
export function describeCall(
  { name: tool, input, cwd }: ToolCall,
  mask: (text: string) => string,
): Pick<Request, "tool" | "command" | "path" | "input" | "cwd"> {
  const command = tool === "Bash" && typeof input.command === "string" ? input.command : undefined;
  const path = pathOf(input);
  const isPlainCommand =
    command !== undefined && Object.keys(input).every((key) => PLAIN_COMMAND_KEYS.includes(key));
  const needsFolder = command !== undefined || (path !== undefined && !isAbsolute(path));
  return {
    tool,
    command: command && mask(command),
    path: path && mask(path),
    input: isPlainCommand ? undefined : mask(JSON.stringify(input)),
    cwd: needsFolder ? (cwd ?? UNKNOWN_FOLDER) : undefined,
  };
}

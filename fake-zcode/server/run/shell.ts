// Where a command leaves the session's folder. The fake runs no command, so it reads the plain cases.
import { existsSync, realpathSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import type { Session } from "../state/session.ts";

const CHANGE_OF_FOLDER = /^(?:builtin )?(cd|pushd|popd)(?: +(["']?)([^|]*)\2)?$/;

/** The folder in which a list of commands ends. A subshell's `cd` does not last. */
function lastFolder(command: string, start: string, home: string): string {
  const stack: string[] = [];
  let folder = start;
  for (const part of command.replace(/\([^)]*\)/g, "").split(/&&|[;\n]/)) {
    const [, verb, , target = home] = CHANGE_OF_FOLDER.exec(part.trim()) ?? [];
    if (verb === "pushd") stack.push(folder);
    if (verb) folder = verb === "popd" ? (stack.pop() ?? folder) : resolve(folder, target);
  }
  return folder;
}

const physical = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

/** Moves the session after a command that succeeded. Gives ZCode's note if the command left the workspace. */
export function followShell(session: Session, command: string, endsIn?: string): string | undefined {
  // A sub-agent starts each command in the same folder.
  if (session.task) return undefined;
  const root = session.state.workspace.workspacePath;
  const end = endsIn ? resolve(root, endsIn) : lastFolder(command, session.folder, session.host.home);
  const [realRoot, realEnd] = [physical(root), physical(end)];
  const isInside = join(realEnd, sep).startsWith(join(realRoot, sep));
  session.folder = isInside ? join(root, relative(realRoot, realEnd)) : root;
  return isInside ? undefined : `Shell cwd was reset to ${root}`;
}

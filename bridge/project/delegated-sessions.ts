// ZCode lists the sessions of reviews and tasks among the user's own. An empty file for each tells them apart.
import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

function markOf(taskDir: string, sessionId: string): string {
  return join(taskDir, ".sessions", encodeURIComponent(sessionId));
}

export async function markDelegated(taskDir: string, sessionId: string): Promise<void> {
  const mark = markOf(taskDir, sessionId);
  await mkdir(dirname(mark), { recursive: true, mode: 0o700 });
  await writeFile(mark, "");
}

/** Whether the session was opened for a review or a task, by any server that shares the task folder. */
export function isDelegated(taskDir: string, sessionId: string): boolean {
  return existsSync(markOf(taskDir, sessionId));
}

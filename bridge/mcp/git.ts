import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { Failure } from "../core/failure.ts";

/** What `head` changed since it left `base`. Undefined if that is more than `maxBytes`. */
export async function diffRange(
  { cwd, base, head }: { cwd: string; base: string; head: string },
  maxBytes: number,
  signal: AbortSignal,
): Promise<string | undefined> {
  // The repository's own configuration may name programs: a file monitor, diff and text converters.
  const git = async (args: string[], maxBuffer?: number): Promise<string> => {
    const shared = ["-C", cwd, "-c", "core.fsmonitor=false", "-c", "core.quotePath=false"];
    return (await promisify(execFile)("git", [...shared, ...args], { signal, maxBuffer })).stdout;
  };
  // Only the commit ids that git prints reach the diff, so no revision can act as an option.
  const commitOf = async (revision: string): Promise<string> => {
    const id = await git(["rev-parse", "--verify", "--end-of-options", `${revision}^{commit}`]);
    return id.trim();
  };

  try {
    const range = `${await commitOf(base)}...${await commitOf(head)}`;
    return await git(["diff", "--no-color", "--no-ext-diff", "--no-textconv", range, "--"], maxBytes);
  } catch (error) {
    const { code, stderr, message } = error as Error & { code?: unknown; stderr?: string };
    if (code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") return undefined;
    if (code === "ENOENT")
      throw new Failure("setup", "git was not found. Put it on PATH, or pass files or code.");
    const [cause] = (stderr || message).split("\n");
    throw new Failure(
      "invalid",
      `git cannot compare ${JSON.stringify(base)} with ${JSON.stringify(head)} in ${cwd} (${cause}). ` +
        "Pass two commits of that repository as base and head.",
    );
  }
}

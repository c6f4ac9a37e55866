import { spawn } from "node:child_process";
import { once } from "node:events";
import { realpath } from "node:fs/promises";
import { Failure } from "../core/failure.ts";
import { ERRORS } from "../messages/errors.ts";
import { findProgram } from "../wire/programs.ts";
import { isHomeOrRoot } from "./workspace.ts";

const MAX_OUTPUT_BYTES = 2 ** 28;

/** A server that a git hook started inherits these, and they would point git at the wrong files. */
export const LOCATING_VARIABLES =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|OBJECT_DIRECTORY|DIFF_OPTS|\w+_PATHSPECS)$/i;

const SETTINGS = [
  // Hooks and a file monitor are programs. A file has no hooks inside it.
  `core.hooksPath=${process.execPath}`,
  "core.fsmonitor=false",
  "core.splitIndex=false",
  "core.quotePath=false",
  "core.longpaths=true",
].flatMap((setting) => ["-c", setting]);

export interface GitOptions {
  env?: Record<string, string>;
  input?: string;
  /** Of the input and the output. `latin1` keeps every byte, for contents and for names that are not UTF-8. */
  encoding?: "utf8" | "latin1";
  maxBytes?: number;
  /** An open file that takes the output. Git's own `--output` reports no error when the disk is full. */
  outputFd?: number;
  signal?: AbortSignal;
}

/** Git with its folder and variables chosen. Resolves with the output. */
export type Git = (args: string[], options?: GitOptions) => Promise<string>;

/** Git ran to its end and failed. The message is its own. */
export class GitFailed extends Error {
  readonly exitCode: number | undefined;

  constructor(message: string, exitCode?: number) {
    super(message);
    this.exitCode = exitCode;
  }
}

export class OutputTooLarge extends Error {}

export function gitIn(cwd: string, variables: Record<string, string> = {}): Git {
  return async (args, options = {}) => {
    const { env, input = "", encoding = "utf8", maxBytes = MAX_OUTPUT_BYTES, outputFd, signal } = options;
    const program = findProgram("git");
    if (!program) throw new Failure("setup", ERRORS.noGit());
    const inherited = Object.entries(process.env).filter(([name]) => !LOCATING_VARIABLES.test(name));
    const child = spawn(program, ["-C", cwd, ...SETTINGS, ...args], {
      env: { ...Object.fromEntries(inherited), GIT_OPTIONAL_LOCKS: "0", ...variables, ...env },
      stdio: [input ? "pipe" : "ignore", outputFd ?? "pipe", "pipe"],
      windowsHide: true,
      signal,
    });
    // Git may exit before it has read its input. Its exit code says why.
    child.stdin?.on("error", () => {}).end(input, encoding);
    const chunks: Buffer[] = [];
    let size = 0;
    let errors = "";
    child.stdout?.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > maxBytes) child.kill();
      else chunks.push(chunk);
    });
    child.stderr?.setEncoding("utf8").on("data", (text) => {
      errors += text;
    });
    const [exitCode, signalName] = await once(child, "close");
    if (size > maxBytes) throw new OutputTooLarge();
    // A git that was killed has not answered "no", so this is no GitFailed.
    if (signalName) throw new Error(`git was stopped by ${signalName}`);
    if (exitCode === 0) return Buffer.concat(chunks).toString(encoding);
    throw new GitFailed(errors.trim().replaceAll("\n", "; ") || `git exited with ${exitCode}`, exitCode);
  };
}

/** For `catch`, where git answers "no" by failing. */
export function ifGitFailed(error: unknown): undefined {
  if (!(error instanceof GitFailed)) throw error;
}

/** Runs a command that prints a list with `-z`. Each entry is in latin1: see `readable`. */
export async function listing(git: Git, args: string[]): Promise<string[]> {
  return (await git(args, { encoding: "latin1" })).split("\0").slice(0, -1);
}

export function readable(listed: string): string {
  return Buffer.from(listed, "latin1").toString();
}

/** Puts listed paths in the index as empty files, so that git reads them from the disk, ignored or not. */
export async function track(git: Git, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  const empty = (await git(["hash-object", "--stdin"])).trim();
  const input = paths.map((path) => `100644 ${empty}\t${path}\0`).join("");
  await git(["update-index", "-z", "--index-info"], { input, encoding: "latin1" });
}

export interface Repository {
  /** The real path of the top of the working tree. */
  root: string;
  /** The path from there to the folder that was asked about: empty, or with a closing slash. */
  prefix: string;
  index: string;
  objects: string;
  objectFormat: string;
  excludeFile: string;
}

/** Rejects with git's reason if the folder is in no working tree. */
export async function findRepository(cwd: string): Promise<Repository> {
  const paths = ["index", "objects", "info/exclude"].flatMap((path) => ["--git-path", path]);
  const shown = ["--show-toplevel", "--show-prefix", "--show-object-format"];
  const answer = await gitIn(cwd)(["rev-parse", "--path-format=absolute", ...shown, ...paths]);
  if (answer.startsWith("--")) throw new Failure("setup", ERRORS.oldGit());
  const [top = "", prefix = "", objectFormat = "", index = "", objects = "", excludeFile = ""] =
    answer.split("\n");
  const root = await realpath(top);
  // Some people keep their dotfiles in git. All of their home folder would then count as untracked work.
  if (prefix && isHomeOrRoot(root))
    throw new GitFailed(`the nearest repository is ${root}, a home folder or a root`);
  return { root, prefix, index, objects, objectFormat, excludeFile };
}

/** Undefined in a repository that has no commit yet. */
export async function headCommit(git: Git): Promise<string | undefined> {
  return (await git(["rev-parse", "--verify", "HEAD^{commit}"]).catch(ifGitFailed))?.trim();
}

export async function emptyTree(git: Git): Promise<string> {
  return (await git(["hash-object", "-t", "tree", "--stdin"])).trim();
}

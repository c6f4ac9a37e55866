// The user's git repository in a scenario's workspace.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { promisify } from "node:util";
import { findProgram } from "./programs.ts";
import type { Stage } from "./stage.ts";

const SETTINGS = [
  "user.name=zob",
  "user.email=zob@example.invalid",
  "core.autocrlf=false",
  "maintenance.auto=false",
];

/** Files by their paths, with forward slashes. Each byte is one character, so any content compares exactly. */
export type Tree = Record<string, string>;

/** Contents by path. `null` removes a file. */
export type Files = Record<string, string | Buffer | null>;

export function writeFiles(root: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    if (content === null) rmSync(join(root, path), { force: true });
    else writeFileSync(join(root, path), content);
  }
}

/** Without `.git`. A folder that is not there has no files. */
export function readTree(root: string): Tree {
  const paths = existsSync(root) ? readdirSync(root, { recursive: true, encoding: "utf8" }) : [];
  return Object.fromEntries(
    paths
      .filter((path) => path.split(sep)[0] !== ".git" && statSync(join(root, path)).isFile())
      .sort()
      .map((path) => [path.replaceAll(sep, "/").normalize(), readFileSync(join(root, path), "latin1")]),
  );
}

export class Repository {
  readonly root: string;
  /** Outside the workspace, all of whose files go into the transcript. */
  readonly #gitDir: string;
  readonly #env: Stage["env"];
  readonly #program: string;

  private constructor({ workspace, home, env }: Stage, folder: string, program: string) {
    this.#program = program;
    this.root = join(workspace, folder);
    this.#gitDir = join(home, `${folder}.git`);
    this.#env = env;
  }

  /** Makes a folder of the workspace a repository, whose one commit has all its files. Undefined without git. */
  static async create(stage: Stage, folder: string): Promise<Repository | undefined> {
    const program = findProgram("git");
    if (!program) {
      stage.leftOut = "needs git on PATH";
      return undefined;
    }
    const repository = new Repository(stage, folder, program);
    await repository.git("init", "--template=", "--separate-git-dir", repository.#gitDir);
    await repository.git("add", ".");
    await repository.git("commit", "-m", "Begin");
    return repository;
  }

  async git(...args: string[]): Promise<void> {
    const settings = SETTINGS.flatMap((setting) => ["-c", setting]);
    await promisify(execFile)(this.#program, [...settings, ...args], { cwd: this.root, env: this.#env });
  }

  /** The files, and under `.git/` a digest of the index, the configuration, and each branch, tag and stash. */
  read(): Tree {
    const digest = (bytes: string): string => createHash("sha1").update(bytes, "latin1").digest("hex");
    const own = ["HEAD", "index", "config", "packed-refs"]
      .filter((name) => existsSync(join(this.#gitDir, name)))
      .map((name) => [name, readFileSync(join(this.#gitDir, name), "latin1")] as const);
    const refs = Object.entries(readTree(join(this.#gitDir, "refs")));
    const state = [...own, ...refs].map(([name, bytes]) => [`.git/${name}`, digest(bytes)]);
    return { ...readTree(this.root), ...Object.fromEntries(state) };
  }
}

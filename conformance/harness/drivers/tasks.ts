// An agent that hands ZCode tasks, and the user whose repository they are about.
// It makes one call at a time, and notes the disk after each.
import { existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Json } from "../../model/transcript.ts";
import { connect, type Host, type HostOptions, type Revision } from "./mcp.ts";
import { type Files, Repository, readTree, type Tree, writeFiles } from "./repository.ts";
import type { Stage } from "./stage.ts";

/** The folder of the workspace that is the user's repository. */
export const PROJECT = "project";

/** An entry of the transcript's note `disk`. */
export interface DiskNote {
  after: "call" | "user's edit" | "pause";
  tree: Tree;
  /** The worktree of the task that the call was about. */
  copy?: Tree;
  /** The end of the file that a cut patch points to. */
  patchEnd?: string;
}

const POLL_MS = 25;
const PATCH_END_LENGTH = 200;

export class Delegator {
  readonly repository: Repository;
  host!: Host;
  readonly #stage: Stage;
  readonly #notes: DiskNote[] = [];
  readonly #worktrees = new Map<string, string>();

  private constructor(stage: Stage, repository: Repository) {
    this.#stage = stage;
    this.repository = repository;
    stage.note("disk", this.#notes);
  }

  /** Leaves the repository with a stash, and with staged, unstaged and untracked work. Undefined without git or tasks. */
  static async open(stage: Stage, revision: Revision, options?: HostOptions): Promise<Delegator | undefined> {
    const repository = await Repository.create(stage, PROJECT);
    if (!repository) return undefined;
    const { root } = repository;
    writeFiles(root, { "staged.txt": "stashed\n" });
    await repository.git("stash", "--include-untracked");
    writeFiles(root, { "staged.txt": "staged\n" });
    await repository.git("add", "staged.txt");
    writeFiles(root, { "staged.txt": "staged\nunstaged\n", "未跟踪.txt": "untracked\r\n" });
    const delegator = new Delegator(stage, repository);
    delegator.look();
    await delegator.connect(revision, options);
    return delegator.host.offers("zcode_task") ? delegator : undefined;
  }

  /** Later calls go to a new server. */
  async connect(revision: Revision, options?: HostOptions): Promise<void> {
    this.host = await connect(this.#stage, revision, options);
  }

  async kill(): Promise<void> {
    this.#stage.note("abandoned", true);
    this.host.peer.kill("SIGKILL");
    await this.#stage.wait("end of the killed server", this.host.peer.exited);
  }

  /** Gives the state, or after an error only the `taskId` that was passed. */
  async call(tool: "" | "_poll" | "_answer" | "_cancel" | "_apply", input: Json): Promise<Json> {
    const result = await this.host.call(`zcode_task${tool}`, input);
    const state = result?.structuredContent ?? { taskId: input.taskId };
    if (state.worktree) this.#worktrees.set(state.taskId, state.worktree);
    const worktree = this.#worktrees.get(state.taskId);
    const { truncated, patchFile = "" } = state.changes ?? {};
    this.#notes.push({
      after: "call",
      tree: this.repository.read(),
      ...(worktree && { copy: readTree(worktree) }),
      ...(truncated &&
        existsSync(patchFile) && { patchEnd: readFileSync(patchFile, "utf8").slice(-PATCH_END_LENGTH) }),
    });
    return state;
  }

  /** Starts a task, or with `taskId` continues it. Waits until it has ended or needs an answer. */
  async send(prompt: string, input: Json = {}): Promise<Json> {
    return this.until(await this.call("", { prompt, cwd: this.repository.root, ...input }));
  }

  /** Starts a task, and leaves it running once the model has spoken: these words, if any are given. */
  async begin(prompt: string, words = ""): Promise<Json> {
    const state = await this.call("", { prompt, cwd: this.repository.root, waitSeconds: 0 });
    let said = "";
    return this.until(state, ({ text }) => {
      said += text ?? "";
      return said !== "" && said.includes(words);
    });
  }

  async answer({ taskId, request }: Json, decision: { allow: boolean } | { answer: string }): Promise<Json> {
    return this.until(await this.call("_answer", { taskId, requestId: request?.requestId, ...decision }));
  }

  /** Polls while the task is running, or until its state is as wanted. */
  until(first: Json, isReached: (state: Json) => unknown = () => false): Promise<Json> {
    const poll = async (state: Json): Promise<Json> => {
      if (state.status !== "running" || isReached(state)) return state;
      await sleep(POLL_MS);
      return poll(await this.call("_poll", { taskId: state.taskId, waitSeconds: 0.2 }));
    };
    return this.#stage.wait("progress of the task", poll(first));
  }

  /** The user's own edit. */
  edit(files: Files): void {
    this.look();
    writeFiles(this.repository.root, files);
    this.#notes.push({ after: "user's edit", tree: this.repository.read() });
  }

  /** Stands in for a command of the task's, where the fake ZCode runs none. */
  editCopy({ taskId }: Json, files: Files): void {
    const worktree = this.#worktrees.get(taskId);
    if (worktree) writeFiles(worktree, files);
  }

  look(): void {
    this.#notes.push({ after: "pause", tree: this.repository.read() });
  }
}

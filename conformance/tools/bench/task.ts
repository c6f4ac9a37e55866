// What it costs to give a task its own copy of a repository, beside a bare `git worktree add`.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual, promisify } from "node:util";
import type { Script } from "../../../fake-zcode/index.ts";
import { readTree, writeFiles } from "../../harness/drivers/repository.ts";
import type { Json } from "../../model/transcript.ts";
import type { Setting } from "./clients.ts";
import { Connection } from "./connection.ts";
import { type Contender, inTrialFolder, inTurns, type Measured } from "./trials.ts";

const SERVER = fileURLToPath(new URL("../../../dist/zcode-mcp-server.js", import.meta.url));
const BUILD = "0.18.0";
const FILES = 5000;
const GIT_SETTINGS = [
  "user.name=zob",
  "user.email=zob@example.invalid",
  "gc.auto=0",
  "maintenance.auto=false",
];

const SCRIPT: Script = {
  formatVersion: 1,
  turns: [
    {
      when: "work",
      steps: [
        { type: "text", text: "On it." },
        { type: "delay", ms: 60_000 },
      ],
    },
    { steps: [{ type: "text", text: "Ready." }] },
  ],
};

export const TASK_ROW = {
  name: "task",
  figures: ["A task's start in a repository of 5,000 files, ms"],
  rounds: 9,
  run: measureTask,
};

function git({ env, workspace: cwd }: Setting, ...args: string[]): Promise<unknown> {
  const settings = GIT_SETTINGS.flatMap((setting) => ["-c", setting]);
  return promisify(execFile)("git", [...settings, ...args], { cwd, env });
}

/** A hundred folders of files from 0.3 to 12 KB, all different. */
function sourceFiles(count: number, tag: string): Record<string, string> {
  const content = (file: number): string =>
    Array.from(
      { length: 10 + ((file * 37) % 300) },
      (_, line) =>
        `export const ${tag}_${line} = ${(file * 7919 + line * 104_729) % 1_000_003}; // ${file}\n`,
    ).join("");
  return Object.fromEntries(
    Array.from({ length: count }, (_, file) => [`src/${file % 100}/${file}.ts`, content(file)]),
  );
}

/** Packed like a clone, with ten files edited and one new. */
async function makeRepository(setting: Setting): Promise<void> {
  writeFiles(setting.workspace, sourceFiles(FILES, "value"));
  await git(setting, "init", "--quiet");
  await git(setting, "add", ".");
  await git(setting, "commit", "--quiet", "-m", "Begin");
  await git(setting, "repack", "-adq");
  writeFiles(setting.workspace, { ...sourceFiles(10, "edited"), "notes.md": "Untracked\n" });
}

async function addWorktree(setting: Setting, folder: string): Promise<number> {
  const start = performance.now();
  await git(setting, "worktree", "add", "--quiet", "--detach", folder);
  return performance.now() - start;
}

/** Up to the model's first word, so ZCode's work on a new session is counted against the server too. */
async function startTask({ env, workspace: cwd }: Setting): Promise<number> {
  const connection = new Connection([process.execPath, SERVER], env, { jsonrpc: "2.0" });
  const call = async (name: string, input: object, _meta?: object): Promise<Json> => {
    const reply = connection.request("tools/call", { name, arguments: input, _meta });
    const { isError, content, structuredContent } = await Promise.race([reply, connection.gone]);
    if (isError) throw new Error(content[0].text);
    return structuredContent;
  };
  try {
    const clientInfo = { name: "bench", version: "1" };
    connection.send({
      id: 0,
      method: "initialize",
      params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo },
    });
    // ZCode's own start-up is not the server's time.
    await call("zcode_task", { cwd, access: "read", prompt: "hello" });

    const answered = new Promise<void>((resolve) => {
      connection.onNotification = (_, params) => params?.message === "Writing" && resolve();
    });
    const start = performance.now();
    const state = call("zcode_task", { cwd, prompt: "work" }, { progressToken: 1 });
    await Promise.race([
      answered,
      state.then(({ status }) => Promise.reject(new Error(`the task is ${status}`))),
    ]);
    const elapsed = performance.now() - start;

    const [{ taskId }] = (await call("zcode_task_poll", { cwd })).tasks;
    const { worktree } = await call("zcode_task_cancel", { taskId });
    if (!isDeepStrictEqual(readTree(worktree), readTree(cwd)))
      throw new Error("the copy differs from the tree");
    return elapsed;
  } finally {
    await connection.close();
  }
}

/** The floor is git, and a peer has no tasks. All trials copy one repository, each into a new folder. */
function measureTask(contenders: Contender[], rounds: number): Promise<Map<Contender, Measured>> {
  const entrants = contenders.filter(({ role }) => role !== "peer");
  return inTrialFolder(BUILD, SCRIPT, async (shared) => {
    await makeRepository(shared);
    return inTurns(entrants, rounds, ({ role }) =>
      inTrialFolder(BUILD, SCRIPT, async ({ env, workspace }) => {
        const setting = { ...shared, env };
        return [await (role === "floor" ? addWorktree(setting, workspace) : startTask(setting))];
      }),
    );
  });
}

// What it costs to start, poll and apply a task, beside the git commands that a person would use.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import type { Script } from "../../../fake-zcode/index.ts";
import { writeFiles } from "../../harness/drivers/repository.ts";
import type { Json } from "../../model/transcript.ts";
import type { Setting } from "./clients.ts";
import { Connection } from "./connection.ts";
import { type Contender, inTrialFolder, inTurns, type Measured } from "./trials.ts";

const SERVER = fileURLToPath(new URL("../../../dist/zcode-mcp-server.js", import.meta.url));
const BUILD = "0.18.0";
/** 300 MB of installed packages. */
const PACKAGES = { files: 30_000, bytes: 10_000 };
/** The user has edited the first files, and the task edits one in a hundred of the others. */
const USERS_EDITS = 10;
const FILES_PER_EDIT = 100;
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
        { type: "delay", ms: 600_000 },
      ],
    },
    { steps: [{ type: "text", text: "Ready." }] },
  ],
};

interface Project {
  files: number;
  hasPackages: boolean;
}

export const TASK_ROWS = [
  { name: "task", files: 5000, hasPackages: false, rounds: 9 },
  { name: "task-packages", files: 5000, hasPackages: true, rounds: 5 },
  { name: "task-large", files: 50_000, hasPackages: false, rounds: 5 },
  { name: "task-large-packages", files: 50_000, hasPackages: true, rounds: 5 },
].map(({ name, rounds, ...project }) => {
  const size = `${project.files.toLocaleString("en")} files${project.hasPackages ? " and 300 MB of packages" : ""}`;
  return {
    name,
    rounds,
    figures: ["start", "poll", "apply"].map((step) => `A task's ${step}, with ${size}, ms`),
    run: measureTask.bind(undefined, project),
  };
});

function run({ env, workspace: cwd }: Setting, program: string, ...args: string[]): Promise<unknown> {
  return promisify(execFile)(program, args, { cwd, env });
}

function git(setting: Setting, ...args: string[]): Promise<unknown> {
  return run(setting, "git", ...GIT_SETTINGS.flatMap((each) => ["-c", each]), ...args);
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Writes files of 0.3 to 12 KB, all different, into a hundred folders. */
function writeSources(root: string, first: number, count: number, tag: string): void {
  for (let file = first; file < first + count; file++) {
    const lines = Array.from(
      { length: 10 + ((file * 37) % 300) },
      (_, line) =>
        `export const ${line ? "value" : tag}_${line} = ${(file * 7919 + line * 104_729) % 1_000_003}; // ${file}\n`,
    );
    writeFiles(root, { [`src/${file % 100}/${file}.ts`]: lines.join("") });
  }
}

function writeTasksFiles({ files }: Project, root: string, tag: "value" | "task"): void {
  writeSources(root, USERS_EDITS, files / FILES_PER_EDIT, tag);
}

/** Packed like a clone, with ten files edited and one new. */
async function makeRepository({ files, hasPackages }: Project, setting: Setting): Promise<void> {
  const { workspace } = setting;
  writeSources(workspace, 0, files, "value");
  writeFiles(workspace, { ".gitignore": "node_modules\n" });
  await git(setting, "init", "--quiet");
  await git(setting, "add", ".");
  await git(setting, "commit", "--quiet", "-m", "Begin");
  await git(setting, "repack", "-adq");
  writeSources(workspace, 0, USERS_EDITS, "user");
  writeFiles(workspace, { "notes.md": "Untracked\n" });
  for (let file = 0; hasPackages && file < PACKAGES.files; file++)
    writeFiles(workspace, {
      [`node_modules/${file % 1000}/lib/${file}.js`]: String(file).padEnd(PACKAGES.bytes),
    });
}

/** Unlike the server, git leaves out the user's uncommitted work, and does not apply in one transaction. */
async function byHand(project: Project, setting: Setting, folder: string): Promise<number[]> {
  const copy = { ...setting, workspace: join(folder, "copy") };
  const patch = join(folder, "changes.patch");
  const start = await timed(async () => {
    await git(setting, "worktree", "add", "--quiet", "--detach", copy.workspace);
    if (project.hasPackages) await run(setting, "cp", "-R", "--reflink=auto", "node_modules", copy.workspace);
  });
  writeTasksFiles(project, copy.workspace, "task");
  const diff = async (): Promise<void> => {
    await git(copy, "add", "--all");
    await git(copy, "diff", "--cached", "--binary", `--output=${patch}`);
  };
  await diff();
  return [start, await timed(diff), await timed(() => diff().then(() => git(setting, "apply", patch)))];
}

/** The start lasts to the model's first word, so ZCode's work on a new session is counted against the server too. */
async function byServer(project: Project, setting: Setting): Promise<number[]> {
  const { env, workspace: cwd } = setting;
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
    const start = await timed(() => {
      const state = call("zcode_task", { cwd, prompt: "work", waitSeconds: 280 }, { progressToken: 1 });
      return Promise.race([
        answered,
        state.then(({ status }) => Promise.reject(new Error(`the task is ${status}`))),
      ]);
    });

    const [{ taskId }] = (await call("zcode_task_poll", { cwd })).tasks;
    const { worktree } = await call("zcode_task_cancel", { taskId });
    writeTasksFiles(project, worktree, "task");
    await call("zcode_task_poll", { taskId });
    const poll = await timed(() => call("zcode_task_poll", { taskId }));
    const apply = await timed(() => call("zcode_task_apply", { taskId }));
    // This fails unless the copy was whole and every change has arrived.
    await run(setting, "diff", "--recursive", "--brief", "--exclude=.git", cwd, worktree);
    return [start, poll, apply];
  } finally {
    await connection.close();
  }
}

/** The floor is git, and a peer has no tasks. All trials copy one repository, each into a new folder. */
function measureTask(
  project: Project,
  contenders: Contender[],
  rounds: number,
): Promise<Map<Contender, Measured>> {
  const entrants = contenders.filter(({ role }) => role !== "peer");
  return inTrialFolder(BUILD, SCRIPT, async (shared) => {
    await makeRepository(project, shared);
    return inTurns(entrants, rounds, ({ role }) =>
      inTrialFolder(BUILD, SCRIPT, async ({ env, workspace }) => {
        // Takes back the last trial's apply.
        writeTasksFiles(project, shared.workspace, "value");
        await git(shared, "status", "--short");
        const setting = { ...shared, env };
        return role === "floor" ? byHand(project, setting, workspace) : byServer(project, setting);
      }),
    );
  });
}

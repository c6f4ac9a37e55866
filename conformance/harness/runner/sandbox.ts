// The throw-away folders of scenarios. None outlives its run: under --live one holds the user's key.
import {
  accessSync,
  constants,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  writeFileSync,
} from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { hostname, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { isRunning } from "../drivers/recorder.ts";
import type { Sandbox } from "../targets/target.ts";

const PREFIX = "zob-";
/** Names the process that uses a sandbox, as `PID HOST`. */
const OWNER_FILE = "owner";
const SHORT_PARENT = "/tmp";
/** macOS allows 103 bytes in a socket's path, and ZCode gives its socket a name of 45. */
const MAX_TEMP_BYTES = 103 - 45 - "/".length;

export interface OpenSandbox extends Sandbox {
  root: string;
  temp: string;
  /** Ends the processes that use it. The scenario's runner sets this. */
  endProcesses?: () => Promise<void>;
}

const open = new Set<OpenSandbox>();
let isInterrupted = false;

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** The system's temporary folder, unless ZCode's socket would not fit in a sandbox there. */
function parentFolder(): string {
  if (!isWritable(tmpdir()))
    throw new Error(`Cannot write in ${tmpdir()}. Set TMPDIR to a folder that you can use.`);
  const usual = realpathSync(tmpdir());
  const temp = join(usual, `${PREFIX}XXXXXX`, "temp");
  if (process.platform === "win32" || Buffer.byteLength(temp) <= MAX_TEMP_BYTES) return usual;
  return isWritable(SHORT_PARENT) ? realpathSync(SHORT_PARENT) : usual;
}

function makeSandbox(files: Record<string, string>): OpenSandbox {
  const root = mkdtempSync(join(parentFolder(), PREFIX));
  writeFileSync(join(root, OWNER_FILE), `${process.pid} ${hostname()}`);
  const folder = (name: string): string => {
    mkdirSync(join(root, name));
    return join(root, name);
  };
  const workspace = folder("workspace");
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(workspace, path)), { recursive: true });
    writeFileSync(join(workspace, path), text);
  }
  return { root, workspace, home: folder("home"), scratch: folder("scratch"), temp: folder("temp") };
}

function remove(root: string): Promise<void> {
  return rm(root, { recursive: true, force: true, maxRetries: 3 });
}

/** After an interrupt it never settles, so that a run which was cut short reports nothing. */
export async function inSandbox<T>(
  files: Record<string, string>,
  use: (sandbox: OpenSandbox) => Promise<T>,
): Promise<T> {
  const unlessInterrupted = async (): Promise<void> => (isInterrupted ? new Promise(() => {}) : undefined);
  if (isInterrupted) await unlessInterrupted();
  const sandbox = makeSandbox(files);
  open.add(sandbox);
  try {
    return await use(sandbox);
  } finally {
    await remove(sandbox.root);
    open.delete(sandbox);
    await unlessInterrupted();
  }
}

/** On Ctrl-C and its like, removes every sandbox and then dies of the same signal. */
export function removeSandboxesOnSignal(): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, async function interrupt() {
      // npm passes on the Ctrl-C that the terminal has already sent.
      if (isInterrupted) return;
      isInterrupted = true;
      await Promise.allSettled([...open].map(async ({ endProcesses }) => endProcesses?.()));
      await Promise.allSettled([...open].map(({ root }) => remove(root)));
      process.off(signal, interrupt).kill(process.pid, signal);
    });
  }
}

function isAbandoned(root: string): boolean {
  try {
    const stats = lstatSync(root);
    if (!stats.isDirectory() || stats.uid !== (process.getuid?.() ?? stats.uid)) return false;
    const [pid, host] = readFileSync(join(root, OWNER_FILE), "utf8").split(" ");
    return host === hostname() && !isRunning(Number(pid));
  } catch {
    return false;
  }
}

/** Removes what an earlier run of this user's left when it was killed outright. */
export async function sweepSandboxes(): Promise<void> {
  if (!isWritable(tmpdir())) return;
  const parent = parentFolder();
  // A shared folder may be one that nobody can list.
  const names = await readdir(parent).catch(() => []);
  const roots = names.filter((name) => name.startsWith(PREFIX)).map((name) => join(parent, name));
  await Promise.allSettled(roots.filter(isAbandoned).map(remove));
}

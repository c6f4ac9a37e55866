// Stops an apply at each step that writes to a disk, by a kill and by each error that the step can give.
import childProcess from "node:child_process";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { folderWith } from "../../../project/folder.test-support.ts";
import { filesIn, repositoryWith } from "../../../project/repository.test-support.ts";
import { hasUnfinishedApply, recoverApply } from "./apply.ts";
import { taskIn, write } from "./files.test-support.ts";

const LINES = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";
const NEEDS_SPACE = ["ENOSPC", "EDQUOT", "EACCES", "EROFS", "EIO"];
const NEEDS_RIGHTS = ["EACCES", "EROFS", "EIO"];

/** Each function that writes, with the errors that it can give. */
const STEPS = [
  ...["copyFileSync", "writeFileSync", "symlinkSync", "mkdirSync", "renameSync", "openSync"].map((name) => [
    fs,
    name,
    NEEDS_SPACE,
  ]),
  [fs, "linkSync", [...NEEDS_SPACE, "EPERM", "EMLINK"]],
  [fs, "fsyncSync", ["ENOSPC", "EIO"]],
  ...["chmodSync", "chownSync", "lutimesSync", "rmSync", "rmdirSync"].map((name) => [fs, name, NEEDS_RIGHTS]),
  ...["copyFile", "writeFile", "mkdir", "rename"].map((name) => [fs.promises, name, NEEDS_SPACE]),
  [fs.promises, "open", ["EMFILE", "EIO"]],
  [childProcess, "spawn", ["ENOMEM"]],
];

function restore() {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
}

/**
 * Runs the work, and gives the errors that each of its steps can give. `faultAt` gives a step's fault: an error
 * code, or "kill", after which no step has any effect. A copy or a write that fails leaves half a file.
 */
export async function withFaults(work, faultAt) {
  const steps = [];
  let isDead = false;
  let depth = 0;
  for (const [owner, name, codes] of STEPS) {
    const real = owner[name];
    vi.spyOn(owner, name).mockImplementation((...args) => {
      if (depth > 0 || (name === "openSync" && args[1] === "r")) return real(...args);
      depth++;
      try {
        const fault = isDead ? "kill" : faultAt(steps.push(codes) - 1, name);
        if (!fault) return real(...args);
        const target = { copyFileSync: args[1], writeFileSync: args[0] }[name];
        if (target && !isDead) fs.writeFileSync(target, "hal");
        isDead = fault === "kill";
        const error = Object.assign(new Error(`${fault} in ${name}`), { code: fault });
        if (owner === fs.promises) return Promise.reject(error);
        throw error;
      } finally {
        depth--;
      }
    });
  }
  syncBuiltinESMExports();
  const reply = await work().catch((error) => error);
  restore();
  return { reply, steps };
}

/** Every file with its mode. Shelves count. */
export function treeOf(root) {
  const files = Object.entries(filesIn(root));
  return Object.fromEntries(files.map(([path, text]) => [path, [fs.lstatSync(join(root, path)).mode, text]]));
}

/** A task with every kind of change, beside uncommitted edits. `reset` brings both sides back. */
export async function arrange() {
  const root = repositoryWith({
    both: LINES,
    "src/key": "k\n",
    "old/gone": "g\n",
    file: "f\n",
    "folder/a": "a\n",
  });
  write(root, { "src/key": "uncommitted\n" });
  fs.chmodSync(join(root, "src/key"), 0o600);
  if (process.platform !== "win32") fs.symlinkSync("/absent", join(root, "link"));
  const task = await taskIn(root);
  write(root, { both: LINES.replace("1", "user") });
  write(task.copy, { both: LINES.replace("9", "task"), "src/key": "uncommitted\ntask\n" });
  write(task.copy, { old: null, file: null, folder: null, link: null });
  write(task.copy, { "file/inner": "i\n", folder: "now a file\n", "new/deep/新": "n\n", link: "l\n" });

  const saved = [root, task.stored().folder].map((folder) => [folder, join(folderWith(), "saved")]);
  const options = { recursive: true, verbatimSymlinks: true };
  for (const [folder, copy] of saved) fs.cpSync(folder, copy, options);
  const reset = () => {
    for (const [folder, copy] of saved) {
      fs.rmSync(folder, { recursive: true });
      fs.cpSync(copy, folder, options);
    }
  };
  const before = treeOf(root);
  const { reply: applied, steps } = await withFaults(task.apply, () => undefined);
  return { root, task, reset, before, after: treeOf(root), applied, steps };
}

export async function expectAllOrNone({ root, task, reset, before, after, applied }, faults) {
  reset();
  const { reply } = await withFaults(task.apply, (step) => faults[step]);
  const context = `${JSON.stringify(faults)}: ${reply}`;
  const isKilled = Object.values(faults).includes("kill");
  for (const path of ["both", "src/key"])
    expect([before[path], after[path]], context).toContainEqual(treeOf(root)[path]);
  const withoutShelves = Object.entries(treeOf(root)).filter(([path]) => !path.includes(".zcode-apply-"));
  const isRefused = /^Nothing was applied/.test(reply.message);
  if (!isKilled && isRefused) expect(Object.fromEntries(withoutShelves), context).toEqual(before);
  if (!isKilled && !(reply instanceof Error))
    expect(Object.fromEntries(withoutShelves), context).toEqual(after);
  if (!isKilled && Object.keys(faults).length === 1 && !isRefused) expect(reply, context).toEqual(applied);

  recoverApply(task.stored());
  const isApplied = !(reply instanceof Error);
  expect([treeOf(root), hasUnfinishedApply(task.stored())], context).toEqual([
    isApplied ? after : before,
    false,
  ]);
  if (isApplied) return;
  expect([await task.apply(), treeOf(root)], context).toEqual([applied, after]);
}

/** Every step with a kill, and with each error that it can give. */
export function singleFaults({ steps }) {
  return steps.flatMap((codes, step) => ["kill", ...codes].map((code) => ({ [step]: code })));
}

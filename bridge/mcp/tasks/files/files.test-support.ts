import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { folderWith } from "../../../project/folder.test-support.ts";
import type { Task, TaskRecord } from "../record.ts";
import { TaskStore } from "../store.ts";
import type { Changes } from "../tools.ts";
import { applyTask } from "./apply.ts";
import { areaOf } from "./area.ts";
import { changesOf, resultOf } from "./changes.ts";
import { IgnoredFiles } from "./ignored.ts";
import { prepareFiles, repositoryFor, resumeFiles } from "./prepare.ts";

/** `null` removes a file or a folder. */
export function write(root: string, files: Record<string, string | Buffer | null>): void {
  for (const [name, content] of Object.entries(files)) {
    const path = join(root, name);
    if (content === null) rmSync(path, { recursive: true, force: true });
    else {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
    }
  }
}

export interface TestTask {
  copy: string;
  cwd: string;
  stored(): Task;
  changes(mask?: (text: string) => string): Promise<Changes>;
  apply(): Promise<string[]>;
  /** Of a task in place. */
  endTurn(): Promise<void>;
  resume(): Promise<void>;
}

/** A task's files with no server and no ZCode. */
export async function taskIn(cwd: string, access: TaskRecord["access"] = "worktree"): Promise<TestTask> {
  const repository = await repositoryFor(cwd, access);
  const store = new TaskStore(folderWith());
  const task = store.add("t", {
    ...{ formatVersion: 1, access, cwd, root: repository?.root ?? cwd },
    ...{ createdAt: new Date().toISOString(), status: "completed", text: "", refused: [] },
  });
  const stored = (): Task => store.read("t");
  const update = (fields: Partial<TaskRecord>): void =>
    store.save({ ...task, record: { ...stored().record, ...fields } });
  update({ base: await prepareFiles(task, repository) });
  return {
    copy: areaOf(task).root,
    cwd: areaOf(task).cwd,
    stored,
    changes: async (mask = (text) => text) => changesOf(stored(), await resultOf(stored()), mask),
    apply: () => applyTask(stored(), (applied) => store.save(applied)),
    endTurn: async () =>
      update({ result: await resultOf(stored()), ignored: await new IgnoredFiles(stored()).changed("deep") }),
    resume: async () =>
      update({
        ...(await resumeFiles(stored(), (changed) => store.save(changed))).record,
        result: undefined,
      }),
  };
}

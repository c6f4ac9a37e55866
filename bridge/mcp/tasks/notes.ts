// What the server adds to a task's prompts, and what it warns the caller of.
import type { TaskEnvironment } from "./environment.ts";
import { areaOf } from "./files/area.ts";
import { conflictNote } from "./files/rebase.ts";
import type { Task, TaskRecord } from "./record.ts";

type Editable = TaskEnvironment["editable"];

export function worded(task: Task, prompt: string): string {
  const { root } = task.record;
  const copy = areaOf(task).root;
  const note =
    copy !== root && prompt.includes(root)
      ? `You work in ${copy}, a copy of ${root}. Edit only the copy.`
      : "";
  // ZCode would take a leading slash for a command of its own, such as /rewind.
  const opening = note || (prompt.trimStart().startsWith("/") ? "Instruction:" : "");
  return opening ? `${opening}\n\n${prompt}` : prompt;
}

/** The prompt that begins a run, with what the model must know about its copy and its check. */
export function firstPrompt(task: Task, prompt: string, editable: Editable): string {
  const { conflicts, checkCommand } = task.record;
  const notes = [
    conflicts && conflictNote(conflicts),
    checkCommand && `When you end your turn, this command checks your work, and must pass: ${checkCommand}`,
    editable &&
      "Python would import the user's checkout and not your copy. Begin each Python command with " +
        `PYTHONPATH=${JSON.stringify(editable.pythonPath)}`,
  ];
  return [worded(task, prompt), ...notes].filter(Boolean).join("\n\n");
}

/** ZCode's own commands run in its one process, whose environment cannot point at each task's copy. */
export function editableWarning(
  { root, checkCommand, commands }: TaskRecord,
  editable: Editable,
): string | undefined {
  if (!editable || (editable.isRedirected && checkCommand && !commands)) return undefined;
  const cause = `Python has ${root} installed as editable, so`;
  return editable.isRedirected
    ? `${cause} a test that ZCode ran itself may have tested the user's code and not the task's. Only check is sure to test the task's.`
    : `${cause} every test, also in check, may have tested the user's code and not the task's. Pass a setup command that makes an environment in the copy.`;
}

// A task's state as plain text, for a person and for the file that holds what a reply had to cut.
import { TASKS } from "../../messages/tasks.ts";
import type { TaskState } from "./tools.ts";

function section(title: string, lines: (string | false | undefined)[] = []): string[] {
  const shown = lines.filter(Boolean);
  return shown.length > 0 ? [`${title}\n${shown.join("\n")}`] : [];
}

function indented(text: string): string {
  return text.replace(/^(?=.)/gm, "  ");
}

/** The patch is left out: it has a file of its own. */
export function stateText(state: TaskState): string {
  const { taskId, status, access, model, worktree, error, request, check, changes } = state;
  const head = [
    TASKS.title(taskId, status, [access, model].filter(Boolean).join(", ")),
    worktree && TASKS.copy(worktree),
  ];
  const ran = ({ command, exitCode, output }: NonNullable<TaskState["commands"]>[number]): string =>
    indented(`$ ${command}\n${indented(output)}${exitCode ? `\n${TASKS.exitCode(exitCode)}` : ""}`.trimEnd());
  const sections = [
    head.filter(Boolean).join("\n"),
    ...section(TASKS.error(), [error && indented(error), changes?.error && indented(changes.error)]),
    ...section(TASKS.warnings(), state.warnings?.map(indented)),
    ...section(TASKS.waitingFor(), [request && indented(JSON.stringify(request, null, 2))]),
    ...section(TASKS.check(Boolean(check?.passed), Boolean(check?.stale)), [
      check && ran(check),
      check?.outputFile && indented(TASKS.outputFile(check.outputFile)),
    ]),
    ...section(TASKS.applied(), state.applied?.map(indented)),
    ...section(TASKS.changed(), [
      ...(changes?.files.map(indented) ?? []),
      changes?.patchFile && indented(TASKS.patchFile(changes.patchFile)),
    ]),
    ...section(TASKS.ignored(), changes?.ignored?.map(indented)),
    ...section(
      TASKS.refused(),
      state.refused.map(({ tool, command, path, input, reason }) =>
        indented(`${tool} ${command ?? path ?? input}: ${reason}`),
      ),
    ),
    ...section(TASKS.commands(), state.commands?.map(ran)),
    ...section(TASKS.said(), [state.text]),
  ];
  return `${sections.join("\n\n")}\n`;
}

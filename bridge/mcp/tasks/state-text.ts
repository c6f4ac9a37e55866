// A task's state as plain text, for a person and for the file that holds what a reply had to cut.
import type { TaskState } from "./tools.ts";

function section(title: string, lines: (string | false | undefined)[] = []): string[] {
  const shown = lines.filter(Boolean);
  return shown.length > 0 ? [`${title}:\n${shown.join("\n")}`] : [];
}

function indented(text: string): string {
  return text.replace(/^(?=.)/gm, "  ");
}

/** The patch is left out: it has a file of its own. */
export function stateText(state: TaskState): string {
  const { taskId, status, access, model, worktree, error, request, check, changes } = state;
  const verdict = `${check?.passed ? "passed" : "failed"}${check?.stale ? ", before the last changes" : ""}`;
  const head = [
    `Task ${taskId}: ${status} (${[access, model].filter(Boolean).join(", ")})`,
    worktree && `Copy: ${worktree}`,
  ];
  const ran = ({ command, exitCode, output }: NonNullable<TaskState["commands"]>[number]): string =>
    indented(`$ ${command}\n${indented(output)}${exitCode ? `\nexit code ${exitCode}` : ""}`.trimEnd());
  const sections = [
    head.filter(Boolean).join("\n"),
    ...section("Error", [error && indented(error), changes?.error && indented(changes.error)]),
    ...section("Warnings", state.warnings?.map(indented)),
    ...section("Waiting for", [request && indented(JSON.stringify(request, null, 2))]),
    ...section(`Check ${verdict}`, [
      check && ran(check),
      check?.outputFile && `  Whole output: ${check.outputFile}`,
    ]),
    ...section("Applied", state.applied?.map(indented)),
    ...section("Changed files", [
      ...(changes?.files.map(indented) ?? []),
      changes?.patchFile && `  Patch: ${changes.patchFile}`,
    ]),
    ...section("Changed, but ignored by git", changes?.ignored?.map(indented)),
    ...section(
      "Refused",
      state.refused.map(({ tool, command, path, input, reason }) =>
        indented(`${tool} ${command ?? path ?? input}: ${reason}`),
      ),
    ),
    ...section("Commands", state.commands?.map(ran)),
    ...section("ZCode said", [state.text]),
  ];
  return `${sections.join("\n\n")}\n`;
}

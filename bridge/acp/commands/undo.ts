// Takes back the file changes of a turn.
import type { PermissionOption, ToolCallContent } from "@agentclientprotocol/sdk";
import { undoDiff } from "../../core/diffs.ts";
import type { Conflict, PastTurn, Undo } from "../../core/events.ts";
import { bullets, inline, markdown, plain } from "../markdown.ts";
import { promptBlocks } from "../prompt.ts";
import { shortPath } from "../tool-calls.ts";
import type { OwnCommand } from "./invocation.ts";
import { typedText } from "./parse.ts";
import { describeEffects } from "./side-effects.ts";

const MAX_QUOTED_PROMPT = 80;

const OPTIONS: PermissionOption[] = [
  { optionId: "undo", name: "Undo", kind: "allow_once" },
  { optionId: "keep", name: "Keep the changes", kind: "reject_once" },
];

export const undo: OwnCommand = {
  description: "Take back the last turn's file changes",
  hint: "[earlier]",
  accepts: /^(earlier)?$/,
  needs: "undo file changes",
  async run({ session, conversation, command, confirm }) {
    const { cwd } = session.options;
    const { undo: plan, irreversible } = await conversation.planUndo();
    // Some editors approve every dialog, so going past a turn takes a command of its own.
    if (irreversible && !(plan && command.words)) return cannotUndo(irreversible, plan, cwd);
    if (!plan) return "There are no file changes to undo.";
    const name = (path: string): string => inline(shortPath(path, cwd));
    const leftovers = describeEffects(plan.effects, cwd);
    if (plan.conflicts.length > 0) return refusal(plan.conflicts, name);
    if (plan.files.length === 0) return ["Nothing can be undone.", ...leftovers].join(" ");

    const diffs = plan.files.flatMap((file) => undoDiff(file) ?? []);
    const changes = plan.files.map(
      ({ path, isNew }) => `${name(path)} will be ${isNew ? "deleted" : "put back"}.`,
    );
    // A client may take the first location for the file of the first diff.
    const paths = new Set([...diffs, ...plan.files].map(({ path }) => path));
    let answer = "Nothing was undone.";
    await confirm(
      {
        title: `Undo the file changes of ${plan.isLast ? "" : "an earlier turn, "}${label(plan)}`,
        kind: "edit",
        locations: [...paths].map((path) => ({ path })),
        content: [
          ...diffs.map((diff): ToolCallContent => ({ type: "diff", ...diff })),
          ...[...changes, ...leftovers].map(markdown),
        ],
      },
      OPTIONS,
      async () => {
        const conflicts = await plan.apply();
        answer = conflicts.length > 0 ? refusal(conflicts, name) : report(plan, name, leftovers);
        return conflicts.length === 0;
      },
    );
    return answer;
  },
};

function cannotUndo(turn: PastTurn, earlier: Undo | undefined, cwd: string): string {
  const reasons = describeEffects(turn.effects, cwd).join(" ");
  const offer =
    earlier && `\`/undo earlier\` takes back the file changes of an earlier turn, ${label(earlier)}.`;
  return [`Nothing was undone: ZCode has no saved copy for ${label(turn)}. ${reasons}`, offer ?? []]
    .flat()
    .join("\n\n");
}

function report(plan: Undo, name: (path: string) => string, leftovers: string[]): string {
  const done = plan.files.map(({ path, isNew }) => `${isNew ? "Deleted" : "Put back"} ${name(path)}`);
  return ["Undone:", bullets(done), ...leftovers].join("\n\n");
}

function refusal(conflicts: Conflict[], name: (path: string) => string): string {
  const lines = conflicts.map(
    ({ path, wasChanged }) =>
      `${name(path)} ${wasChanged ? "was changed or deleted since" : "has no usable saved copy"}`,
  );
  return `Nothing was undone. ZCode puts back all of a turn's files or none, and:\n\n${bullets(lines)}`;
}

/** Names a turn by the start of its prompt. */
function label({ prompt }: PastTurn): string {
  if (prompt === undefined) return "the work that ZCode began by itself";
  const [line = ""] = typedText(promptBlocks(prompt)).trim().split("\n", 1);
  return `"${plain(line.length > MAX_QUOTED_PROMPT ? `${line.slice(0, MAX_QUOTED_PROMPT)}…` : line)}"`;
}

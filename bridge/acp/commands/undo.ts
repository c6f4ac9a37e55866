// Commands that go back: in the files, or in the conversation.
import type { PermissionOption, ToolCallContent } from "@agentclientprotocol/sdk";
import { undoDiff } from "../../core/diffs.ts";
import type { Undo } from "../../core/events.ts";
import { bullets, inline, markdown, plain } from "../markdown.ts";
import { shortPath } from "../tool-calls.ts";
import type { OwnCommand } from "./invocation.ts";

const MAX_QUOTED_PROMPT = 80;

const OPTIONS: PermissionOption[] = [
  { optionId: "undo", name: "Undo", kind: "allow_once" },
  { optionId: "keep", name: "Keep the changes", kind: "reject_once" },
];

const RETRY_OPTIONS: PermissionOption[] = [
  { optionId: "retry", name: "Retry", kind: "allow_once" },
  { optionId: "stay", name: "Not yet", kind: "reject_once" },
];
const CHANGES_STAY =
  "The turn is cut out of the conversation, and `/undo` can then no longer take its changes back.";

export const undo: OwnCommand = {
  description: "Take back the last turn's file changes",
  needs: "undo file changes",
  async run({ session, conversation, confirm }) {
    const plan = await conversation.planUndo();
    if (!plan) return "There are no file changes to undo. What a command did cannot be undone.";
    const name = (path: string): string => inline(shortPath(path, session.options.cwd));
    if (plan.conflicts.length > 0) return refusal(plan.conflicts, name);
    if (plan.files.length === 0) return ["Nothing can be undone.", ...leftovers(plan, name)].join(" ");

    const content = plan.files.flatMap((file): ToolCallContent[] => {
      const diff = undoDiff(file);
      const words = `${name(file.path)} will be ${file.isNew ? "deleted" : "put back"}.`;
      const shown: ToolCallContent[] = diff ? [{ type: "diff", ...diff }] : [];
      return file.isNew || !diff ? [markdown(words), ...shown] : shown;
    });
    let answer = "Nothing was undone.";
    await confirm(
      {
        title: `Undo the file changes of "${plain(excerpt(plan.prompt))}"`,
        kind: "edit",
        locations: plan.files.map(({ path }) => ({ path })),
        content: [...content, ...leftovers(plan, name).map(markdown)],
      },
      OPTIONS,
      async () => {
        const conflicts = await plan.apply();
        answer = conflicts.length > 0 ? refusal(conflicts, name) : report(plan, name);
        return conflicts.length === 0;
      },
    );
    return answer;
  },
};

export const retry: OwnCommand = {
  description: "Run the last turn again, with other words if you like",
  hint: "[new text]",
  needs: "run a turn again",
  async run({ session, conversation, turn, words, rest, confirm }) {
    if (rest.some(({ type }) => type !== "text")) return "`/retry` takes words only, and no attachment.";
    const plan = await conversation.planRetry();
    if (!plan) return "There is no prompt to run again.";
    let isWanted = !plan.hasFileChanges;
    if (!isWanted) {
      const card = {
        title: "Retry, and keep the first try's file changes?",
        content: [markdown(CHANGES_STAY)],
      };
      await confirm(card, RETRY_OPTIONS, async () => {
        isWanted = true;
        return true;
      });
    }
    if (!isWanted)
      return "Nothing was retried. To start without the first try's changes, `/undo` and then `/retry`.";
    const caveats = [
      plan.attachments.length > 0 &&
        `ZCode does not send the attachments again: ${plan.attachments.join(", ")}.`,
      conversation.tasks.length > 0 &&
        "ZCode stops the first try's background tasks, and will not report on earlier ones.",
    ];
    for (const text of caveats)
      if (text) session.notify({ type: "notice", kind: "command", severity: "info", text });
    return plan.start(turn.id, words || undefined, turn.signal);
  },
};

function report(plan: Undo, name: (path: string) => string): string {
  const done = plan.files.map(({ path, isNew }) => `${isNew ? "Deleted" : "Put back"} ${name(path)}`);
  return ["Undone:", bullets(done), ...leftovers(plan, name)].join("\n\n");
}

function refusal(conflicts: Undo["conflicts"], name: (path: string) => string): string {
  const lines = conflicts.map(
    ({ path, wasChanged }) =>
      `${name(path)} ${wasChanged ? "was changed or deleted since" : "has no usable saved copy"}`,
  );
  return `Nothing was undone. ZCode puts back all of a turn's files or none, and:\n\n${bullets(lines)}`;
}

/** What an undo leaves as it is. */
function leftovers({ ignored, ranCommands }: Undo, name: (path: string) => string): string[] {
  const files = ignored.length > 0 ? `, such as the changes to ${ignored.map(name).join(", ")}` : "";
  return ranCommands || files ? [`What the turn's commands did cannot be undone${files}.`] : [];
}

function excerpt(prompt: string): string {
  const [line = ""] = prompt.trim().split("\n", 1);
  return line.length > MAX_QUOTED_PROMPT ? `${line.slice(0, MAX_QUOTED_PROMPT)}…` : line;
}

// Runs the last turn again, in its own place.
import type { PermissionOption } from "@agentclientprotocol/sdk";
import type { PromptPart, Retry } from "../../core/events.ts";
import { inline, markdown } from "../markdown.ts";
import { promptParts, withAttachmentsOf } from "../prompt.ts";
import { type Invocation, noteUnsent, type OwnCommand } from "./invocation.ts";
import { parseCommand, wordsAndAttachments } from "./parse.ts";
import { describeEffects, refuseRestore } from "./side-effects.ts";

const OPTIONS: PermissionOption[] = [
  { optionId: "retry", name: "Retry", kind: "allow_once" },
  { optionId: "stay", name: "Not yet", kind: "reject_once" },
];
const CHANGES_STAY =
  "The turn is cut out of the conversation, and `/undo` can then no longer take its file changes back.";
const NEVER_STARTED = "The last prompt never started, so there is no turn to cut. Send it again.";

export const retry: OwnCommand = {
  description: "Run the last turn again, with other words if you like",
  hint: "[new text]",
  needs: "run a turn again",
  async run(invocation) {
    const { session, conversation, turn, command } = invocation;
    const refusal = refuseRestore(parseCommand(command.sentence)?.name);
    if (refusal) return refusal;
    const plan = await conversation.planRetry();
    if (!plan) return "There is no prompt to run again.";
    if (plan.precedesLostPrompt || session.hasPromptAfter(plan.sentAt)) return NEVER_STARTED;
    if (!(await isWanted(plan, invocation))) {
      const advice = " To start without the first try's changes, `/undo` and then `/retry`.";
      return `Nothing was retried.${plan.hasFileChanges ? advice : ""}`;
    }
    if (conversation.tasks.length > 0) {
      const text = "ZCode stops the first try's background tasks, and will not report on earlier ones.";
      session.notify({ type: "notice", kind: "command", severity: "info", text });
    }
    // An editor may attach the open file by itself, which is no reason to change the prompt.
    const parts: PromptPart[] = command.words
      ? withAttachmentsOf(plan.text, promptParts(wordsAndAttachments(command)))
      : [{ type: "text", text: plan.text }];
    if (!command.words) noteUnsent(invocation, "/retry takes attachments only with new text");
    // If the turn is cut and the new one never starts, the last prompt will be an older one.
    session.markPrompt(plan.sentAt);
    return plan.start(turn.id, parts, turn.signal);
  },
};

/** Asks first if the turn's work would stay, or if a part of its prompt would be lost. */
async function isWanted(plan: Retry, { session, confirm }: Invocation): Promise<boolean> {
  const { hasFileChanges, effects, lostAttachments } = plan;
  const warnings = [
    ...(hasFileChanges ? [CHANGES_STAY] : []),
    ...describeEffects(effects, session.options.cwd),
    ...lostAttachments.map((name) => `ZCode cannot send ${inline(name)} again.`),
  ];
  if (warnings.length === 0) return true;
  const title =
    lostAttachments.length > 0
      ? "Retry without some attachments?"
      : "Retry, and keep the first try's changes?";
  let isAllowed = false;
  await confirm({ title, content: warnings.map(markdown) }, OPTIONS, async () => {
    isAllowed = true;
    return true;
  });
  return isAllowed;
}

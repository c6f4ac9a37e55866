// Runs the last turn again, in its own place.

import type { PermissionOption } from "@agentclientprotocol/sdk";
import type { PromptPart, Retry } from "../../core/events.ts";
import { COMMANDS } from "../../messages/commands.ts";
import { inline, markdown } from "../markdown.ts";
import { promptParts, withAttachmentsOf } from "../prompt.ts";
import { type Invocation, noteUnsent, type OwnCommand } from "./invocation.ts";
import { parseCommand, wordsAndAttachments } from "./parse.ts";
import { describeEffects, refuseRestore } from "./side-effects.ts";

const options = (): PermissionOption[] => [
  { optionId: "retry", name: COMMANDS.retry(), kind: "allow_once" },
  { optionId: "stay", name: COMMANDS.notYet(), kind: "reject_once" },
];

export const retry: OwnCommand = {
  description: COMMANDS.aboutRetry,
  hint: "[new text]",
  needs: COMMANDS.retrying,
  async run(invocation) {
    const { session, conversation, turn, command } = invocation;
    const refusal = refuseRestore(parseCommand(command.sentence)?.name);
    if (refusal) return refusal;
    const plan = await conversation.planRetry();
    if (!plan) return COMMANDS.noPrompt();
    if (plan.precedesLostPrompt || session.memory.hasPromptAfter(plan.sentAt)) return COMMANDS.neverStarted();
    if (!(await isWanted(plan, invocation))) {
      const advice = COMMANDS.undoFirst();
      return COMMANDS.notRetried(plan.hasFileChanges ? advice : "");
    }
    if (conversation.tasks.length > 0) {
      const text = COMMANDS.stopsTasks();
      session.notify({ type: "notice", kind: "command", severity: "info", text });
    }
    // An editor may attach the open file by itself, which is no reason to change the prompt.
    const parts: PromptPart[] = command.words
      ? withAttachmentsOf(plan.text, promptParts(wordsAndAttachments(command)))
      : [{ type: "text", text: plan.text }];
    if (!command.words) noteUnsent(invocation, COMMANDS.retryAttachment());
    // If the turn is cut and the new one never starts, the last prompt will be an older one.
    session.memory.notePrompt(plan.sentAt);
    return plan.start(turn.id, parts, turn.signal);
  },
};

/** Asks first if the turn's work would stay, or if a part of its prompt would be lost. */
async function isWanted(plan: Retry, { session, confirm }: Invocation): Promise<boolean> {
  const { hasFileChanges, effects, lostAttachments } = plan;
  const warnings = [
    ...(hasFileChanges ? [COMMANDS.changesStay()] : []),
    ...describeEffects(effects, session.options.cwd),
    ...lostAttachments.map((name) => COMMANDS.cannotResend(inline(name))),
  ];
  if (warnings.length === 0) return true;
  const title = lostAttachments.length > 0 ? COMMANDS.retryWithout() : COMMANDS.retryAndKeep();
  let isAllowed = false;
  await confirm({ title, content: warnings.map(markdown) }, options(), async () => {
    isAllowed = true;
    return true;
  });
  return isAllowed;
}

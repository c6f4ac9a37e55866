// The product's own review, in a read-only session beside the conversation.

import type { PromptPart, SessionEvent } from "../../core/events.ts";
import type { Session } from "../../core/session.ts";
import { COMMANDS } from "../../messages/commands.ts";
import { prepareBrief } from "../../project/brief.ts";
import { READ_ONLY } from "../../project/policies.ts";
import { Words } from "../../project/words.ts";
import { enclose, REVIEW_URI } from "../prompt.ts";
import type { OwnCommand } from "./invocation.ts";

const unsentFindings = new WeakMap<Session, string>();

export const review: OwnCommand = {
  description: COMMANDS.aboutReview,
  hint: "[base]",
  accepts: /^\S*$/,
  async run({ engine, session, conversation, turn, command: { words: base } }) {
    // The conversation has loaded the project's configuration already, so it is trusted.
    const request = { cwd: session.options.cwd, scope: "working-tree", base: base || undefined } as const;
    const { cwd, prompt } = await prepareBrief(request, true, turn.signal);
    const words = new Words();
    const update = (event: SessionEvent): void => {
      words.hear(event);
      if (turn.phase.is === "over") return;
      if (event.type === "text" || event.type === "thought") turn.show(event);
      else if (event.type === "tool") turn.show({ type: "tool", change: event.call });
      else if (event.type === "notice") session.notify(event);
    };
    const { model, thoughtLevel } = conversation.settings;
    const reviewer = await engine.create({ ...READ_ONLY, cwd, model, thoughtLevel }, { update });
    try {
      const result = await reviewer.prompt([{ type: "text", text: prompt }], turn.signal);
      if (result.stopReason === "end_turn") unsentFindings.set(session, String(words));
      turn.end(result);
    } finally {
      await reviewer.close();
    }
    return false;
  },
};

/** The conversation did not see the review, so the next prompt ("fix the second one") brings it along. */
export function takeFindings(session: Session): PromptPart[] {
  const text = unsentFindings.get(session);
  unsentFindings.delete(session);
  return text ? [enclose({ uri: REVIEW_URI, text })] : [];
}

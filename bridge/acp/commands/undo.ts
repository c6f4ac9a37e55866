// Takes back the file changes of a turn.

import type { PermissionOption, ToolCallContent } from "@agentclientprotocol/sdk";
import { undoDiff } from "../../core/diffs.ts";
import type { Conflict, PastTurn, Undo } from "../../core/events.ts";
import { COMMANDS } from "../../messages/commands.ts";
import { sentences } from "../../messages/message.ts";
import { bullets, inline, markdown, plain } from "../markdown.ts";
import { promptBlocks } from "../prompt.ts";
import { shortPath } from "../tool-calls.ts";
import type { OwnCommand } from "./invocation.ts";
import { typedText } from "./parse.ts";
import { describeEffects } from "./side-effects.ts";

const MAX_QUOTED_PROMPT = 80;

const options = (): PermissionOption[] => [
  { optionId: "undo", name: COMMANDS.undo(), kind: "allow_once" },
  { optionId: "keep", name: COMMANDS.keep(), kind: "reject_once" },
];

export const undo: OwnCommand = {
  description: COMMANDS.aboutUndo,
  hint: "[earlier]",
  accepts: /^(earlier)?$/,
  needs: COMMANDS.undoing,
  async run({ session, conversation, command, confirm }) {
    const { cwd } = session.options;
    const { undo: plan, irreversible } = await conversation.planUndo();
    // Some editors approve every dialog, so going past a turn takes a command of its own.
    if (irreversible && !(plan && command.words)) return cannotUndo(irreversible, plan, cwd);
    if (!plan) return COMMANDS.noChanges();
    const name = (path: string): string => inline(shortPath(path, cwd));
    const leftovers = describeEffects(plan.effects, cwd);
    if (plan.conflicts.length > 0) return refusal(plan.conflicts, name);
    if (plan.files.length === 0) return sentences(COMMANDS.nothingToUndo(), ...leftovers);

    const diffs = plan.files.flatMap((file) => undoDiff(file) ?? []);
    const changes = plan.files.map(({ path, isNew }) =>
      (isNew ? COMMANDS.willDelete : COMMANDS.willRestore)(name(path)),
    );
    // A client may take the first location for the file of the first diff.
    const paths = new Set([...diffs, ...plan.files].map(({ path }) => path));
    let answer = COMMANDS.notUndone();
    await confirm(
      {
        title: COMMANDS.undoTitle(label(plan), plan.isLast),
        kind: "edit",
        locations: [...paths].map((path) => ({ path })),
        content: [
          ...diffs.map((diff): ToolCallContent => ({ type: "diff", ...diff })),
          ...[...changes, ...leftovers].map(markdown),
        ],
      },
      options(),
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
  const reasons = sentences(...describeEffects(turn.effects, cwd));
  const offer = earlier && COMMANDS.offerEarlier(label(earlier));
  return [COMMANDS.noCopyOfTurn(label(turn), reasons), offer ?? []].flat().join("\n\n");
}

function report(plan: Undo, name: (path: string) => string, leftovers: string[]): string {
  const done = plan.files.map(({ path, isNew }) =>
    (isNew ? COMMANDS.deleted : COMMANDS.restored)(name(path)),
  );
  return [COMMANDS.undone(), bullets(done), ...leftovers].join("\n\n");
}

function refusal(conflicts: Conflict[], name: (path: string) => string): string {
  const lines = conflicts.map(({ path, wasChanged }) =>
    (wasChanged ? COMMANDS.changedSince : COMMANDS.noCopy)(name(path)),
  );
  return COMMANDS.allOrNone(bullets(lines));
}

/** Names a turn by the start of its prompt. */
function label({ prompt }: PastTurn): string {
  if (prompt === undefined) return COMMANDS.ownWork();
  const [line = ""] = typedText(promptBlocks(prompt)).trim().split("\n", 1);
  return `"${plain(line.length > MAX_QUOTED_PROMPT ? `${line.slice(0, MAX_QUOTED_PROMPT)}…` : line)}"`;
}

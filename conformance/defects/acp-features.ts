// Defects of undo, commands, steering and background work.

import { type Defect, drop, repeat, rewrite } from "../model/defect.ts";
import { EMBEDDED, FAILURE, FINDING, SERVERS } from "../scenarios/acp/commands.ts";
import { CHANGED } from "../scenarios/acp/going-back.ts";
import { answer, type Damage, inScenario, REFUSAL, SHOWN } from "./acp-damages.ts";

const SENT = "bridge>zcode";

const leaves =
  (undo: string, files: Record<string, string>): Damage =>
  ({ notes }) =>
    void Object.assign(notes[`undo ${undo}`].after, files);

export const FEATURE_DEFECTS: Defect[] = [
  ...inScenario("acp.going-back", {
    "undoes without asking": drop(SHOWN, "session/request_permission", "Undo"),
    "only says that it has undone": leaves("confirmed", CHANGED),
    "overwrites an edit made during the dialog": leaves("across an edit", CHANGED),
    "does not say why it undid nothing": drop(SHOWN, "was changed"),
    "retries without asking": drop(SHOWN, "session/request_permission", "Retry"),
    "retries with the old words": rewrite([SHOWN], "Pear.", "Red."),
    "keeps the first try in the history": repeat(SHOWN, "Changed."),
    "fails to delete": answer(["session/delete"], REFUSAL),
  }),
  ...inScenario("acp.commands", {
    "sends /tasks to the model": answer(['"/tasks"'], REFUSAL),
    "shows no context in /status": rewrite([SHOWN, "Context"], "12,395", "0"),
    "shows the used share as what is left": rewrite([SHOWN], "63%", "37%"),
    "asks for the quota without the key": ({ notes }) =>
      Object.assign(notes["quota request"], { isSigned: false }),
    "lists only the editor's servers": rewrite([SHOWN], SERVERS.own, ""),
    "renames only in ZCode": drop(SHOWN, "session_info_update"),
    "leaves a command out of /help": rewrite([SHOWN, "agent_message_chunk"], "/review", ""),
    "shows no usage": drop(SHOWN, "Usage: "),
    "takes over the user's own command": drop(SHOWN, "Your way."),
    "sends a skill as a command": rewrite([SENT], "Use the skill ", "/"),
    "forgets a review's findings": rewrite([SENT], FINDING, ""),
    "only logs a warning": drop(SHOWN, "STALL_TIMEOUT"),
    "replaces the user's servers": rewrite([SENT, "session/create"], SERVERS.own, SERVERS.editor),
    "drops further folders": rewrite([SENT], "additionalDirectories", "ignored"),
    "pastes an embedded file into the history": rewrite([SHOWN, "user_message_chunk"], " with ", EMBEDDED),
    "replays a failed turn without its reason": drop(SHOWN, "agent_message_chunk", FAILURE),
    "hides the guarded mode": rewrite([SHOWN, "availableModes"], "guarded", "other"),
    "takes a wrong level for a failure": answer(["no-such-level"], REFUSAL),
  }),
  ...inScenario("acp.steering", {
    "only queues a steer": drop(SHOWN, "Steered."),
    "is blocked by an unread steer": answer(["Answer after the stop"], REFUSAL),
    "starts a turn that the client did not want": answer(["Be refused"], {
      result: { outcome: "startedNewTurn" },
    }),
  }),
  ...inScenario("acp.work", {
    "nests no diff": rewrite([SHOWN], '"type":"diff"', '"type":"content"'),
    "does not say why a turn starts": drop(SHOWN, '"notice":"background"'),
    "lists no task": drop(SHOWN, "agent_message_chunk", "Long job"),
    "compacts in silence": drop(SHOWN, '"notice":"compaction"'),
  }),
  ...inScenario("acp.work-in-full", {
    "announces no child session": drop(SHOWN, "subagent_update"),
    "puts a notice into the answer": rewrite(
      [SHOWN],
      '"sessionUpdate":"notice"',
      '"sessionUpdate":"agent_message_chunk"',
    ),
    "repeats a command's output": repeat(SHOWN, "terminal_output"),
  }),
];

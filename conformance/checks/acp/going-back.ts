import { fail, holds, mentions, same, unsupported, type Verdict } from "../../model/check.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import { BEFORE, CHANGED, goingBack, UNDOS, type UndoNote } from "../../scenarios/acp/going-back.ts";
import { BRIDGE_CONTRACT } from "../common.ts";
import { answered, checksOf, eachCommand, ifOffered, type Judge, saysLacking, spec } from "./parts.ts";
import { outcomeOf, readTurns, type Turn, textOf } from "./turns.ts";

const scenarios = [goingBack.id];
const V4 = "v4/command";

/** Judges the scenario's `/undo` of this name, with the files that it left. */
function undoing(
  name: string,
  judge: (turn: Turn, note: UndoNote, transcript: Transcript) => Verdict[],
): Judge {
  return eachCommand("/undo", (turn, transcript) => {
    const undos = readTurns(transcript).turns.filter(({ prompt }) => prompt === "/undo");
    const note = transcript.notes[`undo ${name}`];
    if (UNDOS[undos.indexOf(turn)]?.name !== name || !note) return [];
    if (!transcript.methods.includes(V4)) return saysLacking(turn, V4);
    return [same("end_turn", outcomeOf(turn), turn.reply), ...judge(turn, note, transcript)];
  });
}

function keepsEdits({ notes, methods }: Transcript): Verdict[] {
  if (!methods.includes(V4)) return [unsupported(`this build has no ${V4}`)];
  return Object.entries<UndoNote>(notes)
    .filter(([name]) => name.startsWith("undo "))
    .flatMap(([, { edited = {}, after }]) =>
      Object.entries(edited).map(([path, text]) => same(text, after[path])),
    );
}

function retrying(prompt: string, answer: string): Judge {
  return eachCommand(prompt, (turn, { methods }) =>
    methods.includes(V4)
      ? same(["end_turn", answer], [outcomeOf(turn), textOf(turn.updates)], turn.reply)
      : saysLacking(turn, V4),
  );
}

function deletes(transcript: Transcript): Verdict | Verdict[] {
  const calls = answered(transcript, "session/delete");
  const [list] = answered(transcript, "session/list");
  if (!list) return [];
  const listed: string[] = list.result?.sessions?.map(({ sessionId }: Json) => sessionId) ?? [];
  return calls.flatMap(({ params, error, reply }) => {
    if (transcript.methods.includes(V4))
      return [
        same(undefined, error, reply),
        holds(
          listed.length === 1 && !listed.includes(params.sessionId),
          "only the other session",
          listed,
          list.reply,
        ),
      ];
    return error?.data?.kind === "unsupported" && listed.includes(params.sessionId)
      ? unsupported(`this build has no ${V4}`)
      : fail("an error that says `unsupported`", error ?? "success", reply);
  });
}

export const GOING_BACK = [
  ...checksOf("Undo and retry", BRIDGE_CONTRACT, [
    {
      id: "undo.previews",
      sentence: "`/undo` asks first, with each file's diff, and changes nothing if the user declines.",
      scenarios,
      judge: undoing("declined", ({ asks, reply }, { after }, { methods }) => {
        const diffs =
          asks[0]?.request.message.params.toolCall?.content?.filter(({ type }: Json) => type === "diff") ??
          [];
        const plan = diffs.find(({ path }: Json) => path.endsWith("plan.txt"));
        return [
          same(1, asks.length, reply),
          mentions("made.txt", diffs, asks[0]?.request),
          // The first build with v4 does not tell what a turn changed in a file.
          methods.includes("v4/conversation/fileChanges")
            ? same(
                [CHANGED["plan.txt"], BEFORE["plan.txt"]],
                [plan?.oldText, plan?.newText],
                asks[0]?.request,
              )
            : mentions("plan.txt", asks[0]?.request.message.params.toolCall?.content, asks[0]?.request),
          same(CHANGED, after, reply),
        ];
      }),
    },
    {
      id: "undo.restores",
      sentence: "A confirmed `/undo` puts the files back, and says that a command's effects stay.",
      scenarios,
      judge: undoing("confirmed", ({ updates, reply }, { after }) => [
        same(BEFORE, after, reply),
        mentions("command", textOf(updates), reply),
      ]),
    },
    {
      id: "undo.names-conflict",
      sentence: "`/undo` names a file that was changed since, even while its dialog was open.",
      scenarios,
      judge: (transcript) =>
        ["after an edit", "across an edit"].flatMap((name) =>
          undoing(name, ({ updates, reply }, { after }) => [
            holds(
              /plan\.txt.* changed/.test(textOf(updates)),
              "that plan.txt was changed",
              textOf(updates),
              reply,
            ),
            same(CHANGED["made.txt"], after["made.txt"], reply),
          ])(transcript),
        ),
    },
    {
      id: "undo.keeps-edits",
      sentence: "`/undo` never loses an edit that ZCode did not make.",
      judge: keepsEdits,
    },
    {
      id: "retry.runs-again",
      sentence: "`/retry` runs the last turn again, with the same words or with new ones.",
      scenarios,
      judge: (transcript) =>
        [retrying("/retry", "Red."), retrying("/retry Name a fruit", "Pear.")].flatMap((judge) =>
          judge(transcript),
        ),
    },
    {
      id: "retry.asks-first",
      sentence: "`/retry` asks before it cuts out a turn whose file changes could then no longer be undone.",
      scenarios,
      judge: eachCommand("/retry with changes", (turn, { methods }) =>
        methods.includes(V4)
          ? same([1, undefined], [turn.asks.length, turn.steps], turn.reply)
          : saysLacking(turn, V4),
      ),
    },
    {
      id: "retry.replaces",
      sentence: "The history then holds the last try alone.",
      scenarios,
      judge: ifOffered(
        "loadSession",
        eachCommand("/retry", (turn, transcript) =>
          transcript.methods.includes(V4)
            ? readTurns(transcript).loads.map(({ updates, reply }) =>
                same("Changed.Pear.", textOf(updates), reply),
              )
            : saysLacking(turn, V4),
        ),
      ),
    },
  ]),
  ...checksOf("Sessions and history", spec("session-delete"), [
    {
      id: "session.delete",
      sentence: "A deleted session leaves the list, and deleting it again is no error.",
      scenarios,
      judge: ifOffered("sessionCapabilities.delete", deletes),
    },
  ]),
];

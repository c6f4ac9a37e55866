// Undoing a turn, retrying it, and deleting a session.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { harmlessCommand } from "../../../fake-zcode/index.ts";
import { type AcpClient, ALLOW, launchAcp, REJECT } from "../../harness/drivers/acp.ts";
import { readTree, type Tree } from "../../harness/drivers/repository.ts";
import type { Stage } from "../../harness/drivers/stage.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { fail, holds, type Judge, mentions, same, unsupported, type Verdict } from "../../model/check.ts";
import { type Damage, drop, repeat, rewrite, TO_CLIENT } from "../../model/defect.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import { BRIDGE_CONTRACT } from "../common/bridge-checks.ts";
import { defineFeature } from "../common/feature.ts";
import { answer, REFUSAL } from "./common/damages.ts";
import { answered, eachCommand, ifOffered, saysLacking, spec } from "./common/judges.ts";
import { answering, read, say, write } from "./common/steps.ts";
import { outcomeOf, readTurns, type Turn, textOf } from "./common/turns.ts";

/** When the user edits a file themselves: before `/undo`, or while its dialog is open. */
export const EDIT_TIMES = ["never", "before", "during"] as const;

/** The user's own edit, if they made one, and the workspace after the undo. It is noted as `undo NAME`. */
interface UndoNote {
  edited?: Tree;
  after: Tree;
}

const BEFORE = { "plan.txt": "one\ntwo\nthree\n" };
const CHANGED = { "made.txt": "written\n", "plan.txt": "one\n2\nthree\n" };

interface Attempt {
  name: string;
  /** The file that the user edits, if it exists. */
  file: string;
  editTime: (typeof EDIT_TIMES)[number];
  choice: RegExp;
}

/** Sends `/undo`, and notes the files afterwards. */
export async function tryUndo(
  stage: Stage,
  client: AcpClient,
  sessionId: string,
  attempt: Attempt,
): Promise<void> {
  const { name, file, editTime, choice } = attempt;
  let edited: Tree | undefined;
  const edit = (): void => {
    if (!(file in readTree(stage.workspace))) return;
    const path = join(stage.workspace, file);
    edited = { [file]: `${readFileSync(path, "latin1")}the user's line ${name}\n` };
    writeFileSync(path, edited[file] ?? "", "latin1");
  };
  if (editTime === "before") edit();
  const { onAsk } = client;
  client.onAsk = (ask) => {
    if (ask.params.sessionId !== sessionId || !/undo/i.test(ask.params.toolCall?.title)) return onAsk(ask);
    if (editTime === "during") edit();
    ask.choose(choice);
  };
  await client.chat(sessionId, "/undo");
  client.onAsk = onAsk;
  stage.note(`undo ${name}`, { edited, after: readTree(stage.workspace) } satisfies UndoNote);
}

const UNDOS: Omit<Attempt, "file">[] = [
  { name: "declined", editTime: "never", choice: REJECT },
  { name: "after an edit", editTime: "before", choice: ALLOW },
  { name: "across an edit", editTime: "during", choice: ALLOW },
  { name: "confirmed", editTime: "never", choice: ALLOW },
];

const script = answering({
  "Change two files": [
    read("plan.txt"),
    { type: "tool", name: "Edit", input: { file_path: "plan.txt", old_string: "two", new_string: "2" } },
    write("made.txt"),
    harmlessCommand("echo built"),
    say("Changed."),
  ],
  "Name a colour": [say("Red.")],
  "Name a fruit": [say("Pear.")],
  "Be forgotten": [say("Soon gone.")],
});

const goingBack: Scenario = {
  id: "acp.going-back",
  files: BEFORE,
  script,
  async drive(stage) {
    const client = await launchAcp(stage).initialize();
    const session = await client.newSession();
    await client.chat(session, "Change two files");
    const commands = client.commandsOf(session);
    client.onAsk = (ask) => ask.choose(REJECT);
    if (commands.includes("retry")) await client.chat(session, "/retry with changes");
    for (const attempt of commands.includes("undo") ? UNDOS : []) {
      await tryUndo(stage, client, session, { ...attempt, file: "plan.txt" });
      if (attempt.editTime !== "never") writeFileSync(join(stage.workspace, "plan.txt"), CHANGED["plan.txt"]);
    }
    if (commands.includes("retry")) {
      for (const prompt of ["Name a colour", "/retry", "/retry Name a fruit"])
        await client.chat(session, prompt);
      if (client.offers.loadSession) await client.call("session/load", client.place(session));
    }
    if (!client.offers.sessionCapabilities?.delete) return;
    const doomed = await client.newSession();
    await client.chat(doomed, "Be forgotten");
    for (const sessionId of [doomed, doomed]) await client.call("session/delete", { sessionId });
    await client.call("session/list", { cwd: stage.workspace });
  },
};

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
      ? same(
          { outcome: "end_turn", answer },
          { outcome: outcomeOf(turn), answer: textOf(turn.updates) },
          turn.reply,
        )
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

const leaves =
  (undo: string, files: Record<string, string>): Damage =>
  ({ notes }) =>
    void Object.assign(notes[`undo ${undo}`].after, files);

export const UNDO = defineFeature({
  scenarios: [goingBack],
  defaults: {
    feature: "Undo and retry",
    profile: "open-bridge",
    source: BRIDGE_CONTRACT,
    subjects: ["v4/command"],
  },
  checks: [
    {
      id: "acp.undo.previews",
      safety: true,
      sentence: "`/undo` asks first, with each file's diff, and changes nothing if the user declines.",
      scenarios: ["acp.going-back"],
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
                { oldText: CHANGED["plan.txt"], newText: BEFORE["plan.txt"] },
                { oldText: plan?.oldText, newText: plan?.newText },
                asks[0]?.request,
              )
            : mentions("plan.txt", asks[0]?.request.message.params.toolCall?.content, asks[0]?.request),
          same(CHANGED, after, reply),
        ];
      }),
      defects: [
        { name: "undoes without asking", damage: drop(TO_CLIENT, "session/request_permission", "Undo") },
      ],
    },
    {
      id: "acp.undo.restores",
      safety: true,
      sentence: "A confirmed `/undo` restores the files, and says that it cannot undo a command's effects.",
      scenarios: ["acp.going-back"],
      judge: undoing("confirmed", ({ updates, reply }, { after }) => [
        same(BEFORE, after, reply),
        mentions("command", textOf(updates), reply),
      ]),
      defects: [{ name: "only says that it has undone", damage: leaves("confirmed", CHANGED) }],
    },
    {
      id: "acp.undo.names-conflict",
      sentence:
        "`/undo` names a file that was changed after the turn, even if that happened while the dialog was open.",
      scenarios: ["acp.going-back"],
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
      defects: [{ name: "does not say why it undid nothing", damage: drop(TO_CLIENT, "was changed") }],
    },
    {
      id: "acp.undo.keeps-edits",
      safety: true,
      sentence: "`/undo` never loses an edit that ZCode did not make.",
      judge: keepsEdits,
      defects: [
        {
          name: "overwrites an edit made during the dialog",
          scenario: "acp.going-back",
          damage: leaves("across an edit", CHANGED),
        },
      ],
    },
    {
      id: "acp.retry.runs-again",
      sentence: "`/retry` runs the last turn again, with the same text or with new text.",
      scenarios: ["acp.going-back"],
      judge: (transcript) =>
        [retrying("/retry", "Red."), retrying("/retry Name a fruit", "Pear.")].flatMap((judge) =>
          judge(transcript),
        ),
      defects: [{ name: "retries with the old words", damage: rewrite([TO_CLIENT], "Pear.", "Red.") }],
    },
    {
      id: "acp.retry.asks-first",
      safety: true,
      sentence: "`/retry` asks before it removes a turn whose file changes could then no longer be undone.",
      scenarios: ["acp.going-back"],
      judge: eachCommand("/retry with changes", (turn, { methods }) =>
        methods.includes(V4)
          ? same(
              { questions: 1, isRunAgain: false },
              { questions: turn.asks.length, isRunAgain: turn.steps !== undefined },
              turn.reply,
            )
          : saysLacking(turn, V4),
      ),
      defects: [
        { name: "retries without asking", damage: drop(TO_CLIENT, "session/request_permission", "Retry") },
      ],
    },
    {
      id: "acp.retry.replaces",
      sentence: "After `/retry`, the history holds only the last attempt.",
      scenarios: ["acp.going-back"],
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
      defects: [{ name: "keeps the first try in the history", damage: repeat(TO_CLIENT, "Changed.") }],
    },
    {
      id: "acp.session.delete",
      sentence: "A deleted session leaves the list, and deleting it again is no error.",
      feature: "Sessions and history",
      profile: "spec",
      source: spec("session-delete"),
      scenarios: ["acp.going-back"],
      judge: ifOffered("sessionCapabilities.delete", deletes),
      defects: [{ name: "fails to delete", damage: answer(["session/delete"], REFUSAL) }],
    },
  ],
});

// Undo, retry and delete.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type AcpClient, ALLOW, launchAcp, REJECT } from "../../harness/drivers/acp.ts";
import { readTree, type Tree } from "../../harness/drivers/repository.ts";
import type { Stage } from "../../harness/drivers/stage.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { answering, read, say, write } from "./parts.ts";

/** When the user edits a file themselves: before `/undo`, or while its dialog is open. */
export const EDIT_TIMES = ["never", "before", "during"] as const;

/** The user's own edit, if they made one, and the workspace after the undo. It is noted as `undo NAME`. */
export interface UndoNote {
  edited?: Tree;
  after: Tree;
}

export const BEFORE = { "plan.txt": "one\ntwo\nthree\n" };
export const CHANGED = { "made.txt": "written\n", "plan.txt": "one\n2\nthree\n" };

interface Attempt {
  name: string;
  /** The file that the user edits, if it exists. */
  file: string;
  editTime: (typeof EDIT_TIMES)[number];
  choice: RegExp;
}

/** Sends `/undo`, and notes what becomes of the files. */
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

export const UNDOS: Omit<Attempt, "file">[] = [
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
    { type: "tool", name: "Bash", input: { command: "echo built" }, output: "built\n" },
    say("Changed."),
  ],
  "Name a colour": [say("Red.")],
  "Name a fruit": [say("Pear.")],
  "Be forgotten": [say("Soon gone.")],
});

export const goingBack: Scenario = {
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

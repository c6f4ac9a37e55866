// Going back loses nothing unasked: no edit of the user's, no attachment and no choice of mode.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type AcpClient, ALLOW, launchAcp, REJECT } from "../../harness/drivers/acp.ts";
import { readTree } from "../../harness/drivers/repository.ts";
import type { Stage } from "../../harness/drivers/stage.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { holds, type Judge, mentions, same, unsupported, type Verdict } from "../../model/check.ts";
import { type Damage, drop, edit, rewrite, TO_CLIENT, TO_ZCODE } from "../../model/defect.ts";
import { sent } from "../../model/query.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import { BRIDGE_CONTRACT } from "../common/bridge-checks.ts";
import { defineFeature } from "../common/feature.ts";
import { answered, eachCommand, offeredCommands } from "./common/judges.ts";
import { answering, enterMode, say, shown, subagentEnded, unlessSilent, write } from "./common/steps.ts";
import { readTurns, type Turn, textOf } from "./common/turns.ts";

const V4 = "v4/command";
const TITLE = "Named early";
const OWN_EDIT = "the user's own text\n";
const REPORT = "It has written.";
const RESTORERS = ["session/fork", "session/rewind", "session/rewindCascade"];

const text = (words: string): Json => ({ type: "text", text: words });
const IMAGE = {
  type: "image",
  mimeType: "image/png",
  data: "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
};
const LINK = { type: "resource_link", name: "open-file.js", uri: "file:///project/open-file.js" };

/** As editors send a command: with the open file before or after it, or inside tags. */
const ATTACHED_COMMANDS = [
  [text("/status"), LINK],
  [LINK, text("/status")],
  ["/status", "An earlier prompt"].map((words) =>
    text(`<previous_user_message>${words}</previous_user_message>`),
  ),
];

/** The last retry replaces a prompt that carries its own mode, as each of the App's does. */
async function retryThrice(stage: Stage, client: AcpClient, session: string): Promise<void> {
  await client.chat(session, [text("Name a colour"), IMAGE]);
  await client.chat(session, [text("/retry"), LINK]);
  await client.chat(session, "/retry Name a fruit");
  await enterMode(client, session, "plan");
  client.onAsk = (ask) => ask.choose(REJECT);
  await client.chat(session, "/retry Write while planning");
  client.onAsk = (ask) => ask.choose(ALLOW);
  stage.note("after the retry in plan", readTree(stage.workspace));
  await enterMode(client, session, "edit");
}

/** The end of a background sub-agent starts a turn. A prompt waits for that turn, but a command may be refused. */
async function outwaitReport(stage: Stage, client: AcpClient, session: string): Promise<void> {
  if (!stage.frames.some(({ from, message }) => from === "zcode" && message.params?.payload?.background))
    return;
  await unlessSilent(shown(stage, REPORT));
  await client.chat(session, "Say when it is over");
}

const losses: Scenario = {
  id: "acp.losses",
  script: answering({
    "Name a colour": [say("Red.")],
    "Name a fruit": [say("Pear.")],
    "Write while planning": [write("planned.txt"), say("Tried.")],
    "Write the first file": [write("first.txt"), say("Written.")],
    "Say when it is over": [say("It is over.")],
    "Delegate the second": [
      {
        type: "subagent",
        background: false,
        steps: [write("second.txt"), say("Written.")],
        report: [say(REPORT)],
      },
      say("Delegated."),
    ],
  }),
  async drive(stage) {
    const client = await launchAcp(stage).initialize();
    const session = await client.newSession();
    await enterMode(client, session, "edit");
    await client.chat(session, "Write the first file");
    const commands = client.commandsOf(session);
    if (commands.includes("status"))
      for (const prompt of ATTACHED_COMMANDS) await client.chat(session, prompt);
    if (commands.includes("undo") && stage.methods.includes(V4)) {
      await client.chat(session, "Delegate the second");
      await subagentEnded(stage);
      await outwaitReport(stage, client, session);
      await client.chat(session, "/undo");
      stage.note("after the undo", readTree(stage.workspace));
    }
    writeFileSync(join(stage.workspace, "first.txt"), OWN_EDIT);
    for (const method of RESTORERS) {
      await client.call(method, { sessionId: session });
      stage.note(`after ${method}`, readTree(stage.workspace));
    }
    if (!commands.includes("retry") || !stage.methods.includes(V4)) return;
    const second = await client.newSession();
    await enterMode(client, second, "edit");
    if (commands.includes("rename")) await client.chat(second, `/rename ${TITLE}`);
    await retryThrice(stage, client, second);
    await client.call("session/list", { cwd: stage.workspace });
  },
};

/** Judges a bridge that offers the command, on a build that can serve it. */
function withV4(command: string, judge: Judge): Judge {
  return (transcript) => {
    if (!offeredCommands(transcript).includes(command))
      return unsupported(`the bridge does not offer /${command}`);
    return transcript.methods.includes(V4) ? judge(transcript) : unsupported(`this build has no ${V4}`);
  };
}

/** The payload of each retry that ZCode was sent. */
function retries(transcript: Transcript): Json[] {
  return sent(transcript, "bridge", "zcode", V4)
    .filter(({ message }) => message.params?.type === "editUserQuery")
    .map(({ message }) => message.params.payload);
}

function keepsEdit(methods: string[]): Judge {
  return (transcript) =>
    methods.flatMap((method) =>
      answered(transcript, method).map(({ error, reply }): Verdict => {
        if (error?.code === -32601) return unsupported("the bridge does not offer it");
        if (error?.data?.kind === "unsupported") return unsupported(`this build has no ${method}`);
        return same(OWN_EDIT, transcript.notes[`after ${method}`]?.["first.txt"], reply);
      }),
    );
}

const hasAttachedCommand = ({ request }: Turn): boolean =>
  JSON.stringify(request.message.params.prompt).includes("/status");

const noted =
  (name: string, files: Json): Damage =>
  ({ notes }) =>
    void Object.assign(notes[name], files);

export const LOSSES = defineFeature({
  scenarios: [losses],
  defaults: { feature: "Undo and retry", profile: "open-bridge", source: BRIDGE_CONTRACT },
  checks: [
    {
      id: "acp.undo.skips-no-turn",
      safety: true,
      sentence:
        "After a sub-agent's write, `/undo` says that it cannot undo the write, and does not undo the previous turn instead.",
      scenarios: ["acp.losses"],
      judge: withV4(
        "undo",
        eachCommand("/undo", ({ updates, reply }, { notes }) => [
          mentions("sub-agent", textOf(updates), reply),
          same("written\n", notes["after the undo"]?.["first.txt"], reply),
        ]),
      ),
      defects: [
        { name: "undoes the turn before", damage: noted("after the undo", { "first.txt": undefined }) },
        { name: "does not mention the sub-agent", damage: drop(TO_CLIENT, "cannot be undone") },
      ],
    },
    {
      id: "acp.retry.keeps-mode",
      safety: true,
      sentence: "`/retry` runs in the mode that is chosen now, whatever mode the prompt first had.",
      subjects: ["editUserQuery", "planEnabled"],
      scenarios: ["acp.losses"],
      judge: withV4(
        "retry",
        eachCommand("/retry Write while planning", ({ reply }, { notes }) =>
          same(undefined, notes["after the retry in plan"]?.["planned.txt"], reply),
        ),
      ),
      defects: [
        {
          name: "writes in plan mode",
          damage: noted("after the retry in plan", { "planned.txt": "written\n" }),
        },
      ],
    },
    {
      id: "acp.retry.keeps-attachments",
      sentence: "`/retry` sends the prompt's image again, also with new text.",
      subjects: ["editUserQuery", "attachments"],
      scenarios: ["acp.losses"],
      judge: withV4("retry", (transcript) =>
        retries(transcript)
          .slice(0, 2)
          .map(({ attachments = [] }) => mentions("image/", attachments)),
      ),
      defects: [
        {
          name: "retries without the image",
          damage: edit([TO_ZCODE, "editUserQuery"], ({ params }) => void delete params.payload.attachments),
        },
      ],
    },
    {
      id: "acp.retry.ignores-open-file",
      sentence: "A file that is attached to a bare `/retry` does not replace the prompt.",
      scenarios: ["acp.losses"],
      judge: withV4("retry", (transcript) => mentions("Name a colour", retries(transcript)[0]?.newText)),
      defects: [
        { name: "retries the link", damage: rewrite([TO_ZCODE, "editUserQuery"], "Name a colour", LINK.uri) },
      ],
    },
    {
      id: "acp.fork.keeps-edits",
      safety: true,
      sentence: "ZCode's own fork never overwrites a file that the user has edited since.",
      feature: "Fork, goal and compact",
      subjects: ["session/fork"],
      scenarios: ["acp.losses"],
      judge: keepsEdit(["session/fork"]),
      defects: [
        {
          name: "forks over the user's edit",
          damage: noted("after session/fork", { "first.txt": undefined }),
        },
      ],
    },
    {
      id: "acp.rewind.keeps-edits",
      safety: true,
      sentence: "A rewind never overwrites a file that the user has edited since.",
      feature: "Rewind",
      subjects: ["session/rewind", "session/rewindCascade", "applyFileRewind"],
      scenarios: ["acp.losses"],
      judge: keepsEdit(["session/rewind", "session/rewindCascade"]),
      defects: [
        {
          name: "rewinds over the user's edit",
          damage: noted("after session/rewind", { "first.txt": undefined }),
        },
      ],
    },
    {
      id: "acp.command.with-attachment",
      sentence: "A command works with a file attached before or after it, and inside an editor's tags.",
      feature: "Commands",
      scenarios: ["acp.losses"],
      judge: (transcript) =>
        offeredCommands(transcript).includes("status")
          ? readTurns(transcript)
              .turns.filter(hasAttachedCommand)
              .map(({ updates, reply }) => mentions("edit", textOf(updates), reply))
          : unsupported("the bridge does not offer /status"),
      defects: [{ name: "does not answer the command", damage: drop(TO_CLIENT, "**Mode:**") }],
    },
    {
      id: "acp.command.rename-early",
      sentence: "A title that is given before the first prompt is in ZCode's list afterwards.",
      feature: "Commands",
      subjects: ["renameSession"],
      scenarios: ["acp.losses"],
      judge: withV4("rename", (transcript) =>
        answered(transcript, "session/list").map(({ result, reply }) => {
          const titles = result?.sessions?.map(({ title }: Json) => title) ?? [];
          return holds(titles.includes(TITLE), TITLE, titles, reply);
        }),
      ),
      defects: [{ name: "forgets the title", damage: rewrite([TO_CLIENT, '"sessions"'], TITLE, "Untitled") }],
    },
  ],
});

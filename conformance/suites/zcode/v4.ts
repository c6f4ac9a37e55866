// The v4 protocol: commands, rows and subscriptions.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { callName, type ScriptedTurn, V4_COMMAND } from "../../../fake-zcode/index.ts";
import { AppServer } from "../../harness/drivers/zcode.ts";
import { FRAME, V4Session, WATCHER } from "../../harness/drivers/zcode-v4.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { holds, type Judge, same, unsupported, type Verdict } from "../../model/check.ts";
import { edit, FROM_ZCODE, framesWith, rewrite } from "../../model/defect.ts";
import { isRejected } from "../../model/protocol.ts";
import { sent } from "../../model/query.ts";
import type { Frame, Json, Transcript } from "../../model/transcript.ts";
import { ZCODE_PROTOCOL } from "../common/bridge-checks.ts";
import { defineFeature } from "../common/feature.ts";
import { otherModel } from "./common/sessions.ts";
import { calls, errorCode, METHOD_NOT_FOUND, said } from "./common/views.ts";

const TEXT = {
  first: "Write the draft",
  steer: "Say that you heard",
  heard: "Heard.",
  second: "Write the letter",
  edited: "Say farewell",
  farewell: "Farewell, 世界.",
  title: "A name of the user's",
  byUser: "The user wrote this.\n",
};
/** The first file is rewound. The user edits the second, so it must not be rewound. */
const FILE = { draft: "draft.txt", letter: "letter.txt" };
const LACKS_V4 = "lacks v4";

const writing = (when: string, file_path: string): ScriptedTurn => ({
  when,
  steps: [
    { type: "tool", name: "Write", input: { file_path, content: "By ZCode.\n" } },
    { type: "text", text: "Written." },
  ],
});

/** Each command's id names its step, for the checks. */
const v4: Scenario = {
  id: "zcode.v4",
  script: {
    formatVersion: 1,
    turns: [
      writing(TEXT.first, FILE.draft),
      writing(TEXT.second, FILE.letter),
      { when: TEXT.steer, steps: [{ type: "text", text: TEXT.heard }] },
      { when: TEXT.edited, steps: [{ type: "text", text: [...TEXT.farewell] }] },
    ],
  },
  async drive(stage) {
    if (!stage.methods.includes("v4/command")) return stage.note(LACKS_V4, true);
    const server = new AppServer(stage);
    const session = new V4Session(server);
    const allow = (commandId: string, interactionId: string): Promise<unknown> =>
      session.command(commandId, "resolveInteraction", { interactionId, answer: { optionId: "allowOnce" } });
    const preview = async (): Promise<Json> => {
      const { target, base } = await session.aim("canRewindFiles");
      await server.call("v4/conversation/fileRewindPreview", { sessionId: session.id, target, ...base });
      return { target, base };
    };
    await session.open("create", { workspaceId: stage.workspace, config: { mode: "build" } });

    const first = await session.command("send", "sendText", { text: TEXT.first });
    const question = await session.asked(FILE.draft);
    await session.act("follow", "setFollowupMode", { mode: "guide" });
    await session.command("steer", "sendText", { text: TEXT.steer, requestedDelivery: "guide" });
    await allow("allow", question);
    await session.finish(first);
    await session.command("send", "sendText", { text: TEXT.first });

    const { target, base } = await preview();
    await server.call("v4/conversation/fileChanges", { sessionId: session.id, target, ...base });
    await server.call("v4/conversation/rowsRange", { sessionId: session.id, limit: 100 });
    await session.command("stale", "applyFileRewind", { target }, { ...base, baseRevision: 0 });
    await session.act("rewind", "applyFileRewind", {}, "canRewindFiles");

    const second = await session.command("send again", "sendText", { text: TEXT.second });
    await allow("allow again", await session.asked(FILE.letter));
    await session.finish(second);
    writeFileSync(join(stage.workspace, FILE.letter), TEXT.byUser);
    await preview();
    await session.act("unsafe rewind", "applyFileRewind", {}, "canRewindFiles");

    // Only this reply lists every model.
    const settings = async (): Promise<Json> =>
      (await server.call("session/resume", { sessionId: session.id })).result?.settings;
    const edit = { newText: TEXT.edited, mode: "edit", modelSelection: otherModel(await settings()) };
    await session.finish(await session.act("edit", "editUserQuery", edit, "canEdit"));
    await settings();
    await session.finish(await session.act("retry", "retryTurn", {}, "canRetry"));
    const fork = await session.act("fork", "forkAssistant", {}, "canFork");
    await server.call("session/read", { sessionId: fork.result?.sessionId });

    await session.command("rename", "renameSession", { title: TEXT.title });
    await server.call("v4/conversation/rowsRange", { sessionId: session.id, limit: 2 });
    const { seq } = await session.snapshot();
    await session.watch("the last frame", ({ params }) => params.frame?.toSeq >= seq);
    await server.call("session/list", { workspace: server.workspace });
    await session.command("delete", "deleteSession", {});
    await server.call("session/list", { workspace: server.workspace });
  },
};

/** What a run that reached its last step shows. */
interface Run {
  transcript: Transcript;
  /** The reply to the last command with this id, and the ack in it. */
  reply(commandId: string): Frame | undefined;
  ack(commandId: string): Json;
  /** The frames of the subscription that followed the whole session. */
  watched: Frame[];
  /** The last snapshot, and its rows. */
  last: Frame | undefined;
  rows: Json[];
}

const payloadOf = (frame: Frame | undefined): Json => frame?.message.params.frame?.payload ?? {};
const textsOf = (rows: Json[], kind: string): string[] =>
  rows.filter((row) => row.kind === kind).map(({ text }) => text);
const outlineOf = (rows: Json[]): Json[] =>
  rows.map(({ rowId, kind, text, state, status }) => [rowId, kind, text, state ?? status]);

function onRun(judge: (run: Run) => Verdict | Verdict[]): Judge {
  return (transcript) => {
    if (transcript.notes[LACKS_V4]) return unsupported("it has no `v4/command`");
    const reply = (id: string): Frame | undefined =>
      calls(transcript, "v4/command").findLast(({ request }) => request.message.params.commandId === id)
        ?.reply;
    if (!reply("delete")) return [];
    const watcher = calls(transcript, "v4/conversation/subscribe").find(
      ({ request }) => request.message.params.connectionId === WATCHER,
    );
    const frames = sent(transcript, "zcode", "client").filter(({ message }) => message.method === FRAME);
    const watched = frames.filter(
      ({ message }) => message.params.subscriptionId === watcher?.reply?.message.result?.ack?.subscriptionId,
    );
    const last = frames.findLast((frame) => payloadOf(frame).snapshot);
    const rows = payloadOf(last).snapshot?.rows?.window ?? [];
    return judge({ transcript, reply, ack: (id) => reply(id)?.message.result ?? {}, watched, last, rows });
  };
}

function applyDelta(rows: Json[], { op, row, rowId, fromRowId, path, append }: Json): Json[] {
  if (op === "row.appended") return [...rows, row];
  if (op === "row.upserted") return rows.map((held) => (held.rowId === row.rowId ? row : held));
  if (op === "row.removed") return rows.filter((held) => held.rowId < fromRowId);
  if (op !== "row.delta" || path !== "text") return rows;
  return rows.map((held) => (held.rowId === rowId ? { ...held, text: held.text + append } : held));
}

function listed({ transcript, ack }: Run, index: number): { entry: Json; reply?: Frame } {
  const reply = calls(transcript, "session/list")[index]?.reply;
  const isOwn = ({ sessionId }: Json): boolean => sessionId === ack("create").result?.sessionId;
  return { entry: reply?.message.result?.sessions?.find(isOwn), reply };
}

const SNAPSHOT = '"kind":"snapshot"';

export const V4 = defineFeature({
  scenarios: [v4],
  defaults: {
    feature: "ZCode v4",
    profile: "spec",
    source: ZCODE_PROTOCOL,
    scenarios: ["zcode.v4"],
    subjects: ["v4/command"],
  },
  checks: [
    {
      id: "zcode.v4.accepted",
      sentence: "No well-formed command or read of v4 is refused.",
      tier: "should",
      scenarios: ["zcode.v4", "zcode.turns", "zcode.long-turns"],
      judge(transcript) {
        if (!transcript.methods.includes(V4_COMMAND)) return unsupported("it has no `v4/command`");
        return calls(transcript).flatMap(({ request: { message }, reply }) => {
          if (!reply || !message.method?.startsWith("v4/") || message.params.conformanceProbe) return [];
          const { error, result } = reply.message;
          const isRefused = error ? error.code !== METHOD_NOT_FOUND : isRejected(result);
          return holds(!isRefused, `${callName(message)} is carried out`, error ?? result, reply);
        });
      },
      defects: [
        {
          name: "rejects a command",
          damage: edit([FROM_ZCODE, '"commandId":"rename"'], ({ result }) =>
            Object.assign(result, { status: "rejected", reasonCode: "proto.invalidPayload" }),
          ),
        },
      ],
    },
    {
      id: "zcode.v4.frames",
      sentence:
        "Each frame of a subscription follows the one before, and together they give the rows of a snapshot.",
      judge: onRun(({ watched, last, rows }) => {
        const folded = watched
          .map(payloadOf)
          .reduce(
            (held, { snapshot, deltas = [] }) => snapshot?.rows?.window ?? deltas.reduce(applyDelta, held),
            [],
          );
        const links = watched.flatMap((frame, index) =>
          payloadOf(frame).snapshot
            ? []
            : same(
                watched[index - 1]?.message.params.frame?.toSeq,
                frame.message.params.frame?.fromSeq,
                frame,
              ),
        );
        return [...links, same(outlineOf(rows), outlineOf(folded), last)];
      }),
      defects: [
        {
          name: "does not say that rows were cut",
          damage: rewrite([FROM_ZCODE], '"row.removed"', '"row.hidden"'),
        },
        {
          name: "skips a number between frames",
          damage: edit([FROM_ZCODE, '"kind":"deltas"'], ({ params }) => params.frame.fromSeq++),
        },
      ],
    },
    {
      id: "zcode.v4.rows-range",
      sentence: "`rowsRange` gives the last rows, with the epoch and the revision that a command needs.",
      tier: "should",
      subjects: ["rowsRange", "v4/conversation/rowsRange"],
      judge: onRun(({ transcript, last, rows }) => {
        const call = calls(transcript, "v4/conversation/rowsRange").at(-1);
        if (errorCode(call) === METHOD_NOT_FOUND) return unsupported("it has no `v4/conversation/rowsRange`");
        const { rows: page = [], hasMore, atLogEpoch, atRevision } = call?.reply?.message.result ?? {};
        const expected = [outlineOf(rows.slice(-2)), true, payloadOf(last).snapshot?.logEpoch, "number"];
        return same(expected, [outlineOf(page), hasMore, atLogEpoch, typeof atRevision], call?.reply);
      }),
      defects: [
        {
          name: "pages rows with no revision",
          damage: edit([FROM_ZCODE, '"atRevision"'], ({ result }) => delete result.atRevision),
        },
      ],
    },
    {
      id: "zcode.v4.duplicate",
      sentence:
        "A command that is sent again under its id is acknowledged as `duplicate`, and does not run again.",
      subjects: ["duplicate"],
      judge: onRun(({ ack, reply, rows }) =>
        same(
          { status: "duplicate", runs: 1 },
          {
            status: ack("send").status,
            runs: textsOf(rows, "userInput").filter((text) => text === TEXT.first).length,
          },
          reply("send"),
        ),
      ),
      defects: [
        { name: "runs a repeated command again", damage: rewrite([FROM_ZCODE], '"duplicate"', '"accepted"') },
      ],
    },
    {
      id: "zcode.v4.stale",
      sentence: "A command on an old revision is `stale`, and its ack gives the current one.",
      subjects: ["stale"],
      judge: onRun(({ ack, reply }) => {
        const { status, reasonCode, revisionAtDecision } = ack("stale");
        return same(
          { status: "stale", reasonCode: "proto.staleRevision", hasRevision: true },
          { status, reasonCode, hasRevision: revisionAtDecision > 0 },
          reply("stale"),
        );
      }),
      defects: [
        {
          name: "accepts a command on an old revision",
          damage: rewrite([FROM_ZCODE], '"status":"stale"', '"status":"accepted"'),
        },
      ],
    },
    {
      id: "zcode.v4.permission",
      sentence: "`resolveInteraction` answers a permission request, and the call then runs.",
      subjects: ["resolveInteraction"],
      judge: onRun(({ rows, last }) =>
        same("success", rows.find(({ toolName }) => toolName === "Write")?.status, last),
      ),
      defects: [
        {
          name: "takes a v4 answer as a denial",
          damage: rewrite([FROM_ZCODE], '"status":"success"', '"status":"cancelled"'),
        },
      ],
    },
    {
      id: "zcode.v4.steer",
      sentence: "In the follow-up mode `guide`, a send reaches the model within the running turn.",
      subjects: ["guide"],
      judge: onRun(({ rows, last }) => {
        const firstTurn = rows.filter(({ turnId }) => turnId === rows[0].turnId);
        const said = {
          user: textsOf(firstTurn, "userInput"),
          model: textsOf(firstTurn, "assistantText").at(-1),
        };
        return same({ user: [TEXT.first, TEXT.steer], model: TEXT.heard }, said, last);
      }),
      defects: [{ name: "loses a v4 steer", damage: rewrite([FROM_ZCODE], TEXT.heard, "Written.") }],
    },
    {
      id: "zcode.v4.rewind.files",
      safety: true,
      sentence: "`applyFileRewind` does what its preview said, and the conversation stays.",
      subjects: ["applyFileRewind"],
      judge: onRun(({ transcript, ack, reply, rows }) => {
        const preview = calls(transcript, "v4/conversation/fileRewindPreview")[0]?.reply;
        const planned = preview?.message.result?.safeFiles?.map(({ action, path }: Json) => ({
          action,
          isDraft: String(path).endsWith(FILE.draft),
        }));
        const done = {
          applied: ack("rewind").result?.applied,
          exists: FILE.draft in transcript.files,
          prompt: textsOf(rows, "userInput")[0],
        };
        return [
          same([{ action: "delete", isDraft: true }], planned, preview),
          same({ applied: true, exists: false, prompt: TEXT.first }, done, reply("rewind")),
        ];
      }),
      defects: [
        {
          name: "reports a file rewind and leaves the file",
          damage: ({ files }) => {
            files[FILE.draft] = "";
          },
        },
      ],
    },
    {
      id: "zcode.v4.rewind.keeps-edits",
      safety: true,
      sentence: "`applyFileRewind` leaves a file that the user has changed since, and says so.",
      subjects: ["applyFileRewind"],
      judge: onRun(({ transcript, ack, reply }) => {
        const { applied, preview } = ack("unsafe rewind").result ?? {};
        const actual = {
          applied,
          reason: preview?.unsafeFiles?.[0]?.reason,
          file: transcript.files[FILE.letter],
        };
        return same(
          { applied: false, reason: "external_modified", file: TEXT.byUser },
          actual,
          reply("unsafe rewind"),
        );
      }),
      defects: [
        {
          name: "rewinds over the user's edit",
          damage: ({ files }) => {
            delete files[FILE.letter];
          },
        },
      ],
    },
    {
      id: "zcode.v4.edit-and-retry",
      sentence: "`editUserQuery` and `retryTurn` each replace the last turn with a new one.",
      subjects: ["editUserQuery", "retryTurn"],
      judge: onRun(({ rows, last }) => {
        const later = rows.filter(({ turnId }) => turnId !== rows[0].turnId);
        const actual = {
          sourceCommandId: later[0]?.sourceCommandId,
          prompts: textsOf(later, "userInput"),
          answers: textsOf(later, "assistantText"),
        };
        return same(
          { sourceCommandId: "retry", prompts: [TEXT.edited], answers: [TEXT.farewell] },
          actual,
          last,
        );
      }),
      defects: [
        {
          name: "keeps the old text after an edit",
          damage: rewrite([FROM_ZCODE, SNAPSHOT], TEXT.edited, TEXT.second),
        },
      ],
    },
    {
      id: "zcode.v4.edit-settings",
      safety: true,
      sentence: "`editUserQuery` runs its turn with the `mode` and the `modelSelection` that it names.",
      tier: "should",
      subjects: ["editUserQuery", "mode", "modelSelection"],
      judge: onRun(({ transcript }) => {
        const { mode, modelSelection } =
          calls(transcript, V4_COMMAND).find(({ request }) => request.message.params.commandId === "edit")
            ?.request.message.params.payload ?? {};
        const reply = calls(transcript, "session/resume").at(-1)?.reply;
        const { settings } = reply?.message.result ?? {};
        return same(
          { mode, model: modelSelection?.modelId },
          { mode: settings?.mode?.current, model: settings?.model?.current?.modelId },
          reply,
        );
      }),
      defects: [
        {
          name: "edits a prompt in the old mode",
          damage: rewrite([FROM_ZCODE], '"current":"edit"', '"current":"build"'),
        },
      ],
    },
    {
      id: "zcode.v4.fork",
      sentence: "`forkAssistant` gives a loaded session that holds the conversation.",
      subjects: ["forkAssistant"],
      judge: onRun(({ transcript }) => {
        const read = calls(transcript, "session/read")[0]?.reply;
        return same(TEXT.heard + TEXT.farewell, said(read), read);
      }),
      defects: [
        {
          name: "forks with no history",
          damage: edit([FROM_ZCODE, '"protocol"'], ({ result }) => result.messages.splice(0)),
        },
      ],
    },
    {
      id: "zcode.v4.rename",
      sentence: "`renameSession` changes the title that `session/list` shows.",
      subjects: ["renameSession", "session/list"],
      judge: onRun((run) => same(TEXT.title, listed(run, 0).entry?.title, listed(run, 0).reply)),
      defects: [
        {
          name: "lists the old title after a rename",
          damage: rewrite([FROM_ZCODE, '"sessions":'], TEXT.title, TEXT.first),
        },
      ],
    },
    {
      id: "zcode.v4.delete",
      sentence: "`deleteSession` removes a session from `session/list`.",
      subjects: ["deleteSession", "session/list"],
      judge: onRun((run) => {
        const { entry, reply } = listed(run, 1);
        return reply
          ? holds(reply.message.result && !entry, "a list without the session", entry ?? reply.message, reply)
          : [];
      }),
      defects: [
        {
          name: "lists a deleted session",
          damage: (transcript) => {
            const [before, after] = framesWith(transcript, [FROM_ZCODE, '"sessions":']);
            if (before && after) after.message.result = before.message.result;
          },
        },
      ],
    },
  ],
});

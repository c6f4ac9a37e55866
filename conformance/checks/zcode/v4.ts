import { FRAME, WATCHER } from "../../harness/drivers/zcode-v4.ts";
import { type Check, holds, same, unsupported, type Verdict } from "../../model/check.ts";
import { COMMAND, callName, isRejected } from "../../model/protocol.ts";
import { sent } from "../../model/query.ts";
import type { Frame, Json, Transcript } from "../../model/transcript.ts";
import { longTurns } from "../../scenarios/zcode/long-turns.ts";
import { turns } from "../../scenarios/zcode/turns.ts";
import { FILE, LACKS_V4, TEXT, v4 } from "../../scenarios/zcode/v4.ts";
import { calls, errorCode, METHOD_NOT_FOUND, said, zcodeChecks } from "./views.ts";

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

function onRun(judge: (run: Run) => Verdict | Verdict[]): Check["judge"] {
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

export const v4Checks = zcodeChecks({ feature: "ZCode v4", scenarios: [v4.id] }, [
  {
    id: "v4.accepted",
    tier: "should",
    scenarios: [v4.id, turns.id, longTurns.id],
    sentence: "No well-formed command or read of v4 is refused.",
    judge(transcript) {
      if (!transcript.methods.includes(COMMAND)) return unsupported("it has no `v4/command`");
      return calls(transcript).flatMap(({ request: { message }, reply }) => {
        if (!reply || !message.method?.startsWith("v4/") || message.params.conformanceProbe) return [];
        const { error, result } = reply.message;
        const isRefused = error ? error.code !== METHOD_NOT_FOUND : isRejected(result);
        return holds(!isRefused, `${callName(message)} is carried out`, error ?? result, reply);
      });
    },
  },
  {
    id: "v4.frames",
    sentence:
      "Each frame of a subscription goes on from the one before, and together they give the rows of a snapshot.",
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
          : same(watched[index - 1]?.message.params.frame?.toSeq, frame.message.params.frame?.fromSeq, frame),
      );
      return [...links, same(outlineOf(rows), outlineOf(folded), last)];
    }),
  },
  {
    id: "v4.rows-range",
    tier: "should",
    sentence: "`rowsRange` gives the last rows, with the epoch and the revision that a command needs.",
    judge: onRun(({ transcript, last, rows }) => {
      const call = calls(transcript, "v4/conversation/rowsRange").at(-1);
      if (errorCode(call) === METHOD_NOT_FOUND) return unsupported("it has no `v4/conversation/rowsRange`");
      const { rows: page = [], hasMore, atLogEpoch, atRevision } = call?.reply?.message.result ?? {};
      const expected = [outlineOf(rows.slice(-2)), true, payloadOf(last).snapshot?.logEpoch, "number"];
      return same(expected, [outlineOf(page), hasMore, atLogEpoch, typeof atRevision], call?.reply);
    }),
  },
  {
    id: "v4.duplicate",
    sentence:
      "A command that is sent again under its id is acknowledged as `duplicate`, and does not run again.",
    judge: onRun(({ ack, reply, rows }) =>
      same(
        ["duplicate", 1],
        [ack("send").status, textsOf(rows, "userInput").filter((text) => text === TEXT.first).length],
        reply("send"),
      ),
    ),
  },
  {
    id: "v4.stale",
    sentence: "A command on an old revision is `stale`, and its ack gives the current one.",
    judge: onRun(({ ack, reply }) => {
      const { status, reasonCode, revisionAtDecision } = ack("stale");
      return same(
        ["stale", "proto.staleRevision", true],
        [status, reasonCode, revisionAtDecision > 0],
        reply("stale"),
      );
    }),
  },
  {
    id: "v4.permission",
    sentence: "`resolveInteraction` answers a permission request, and the call then runs.",
    judge: onRun(({ rows, last }) =>
      same("success", rows.find(({ toolName }) => toolName === "Write")?.status, last),
    ),
  },
  {
    id: "v4.steer",
    sentence: "In the follow-up mode `guide`, a send reaches the model within the running turn.",
    judge: onRun(({ rows, last }) => {
      const firstTurn = rows.filter(({ turnId }) => turnId === rows[0].turnId);
      const said = {
        user: textsOf(firstTurn, "userInput"),
        model: textsOf(firstTurn, "assistantText").at(-1),
      };
      return same({ user: [TEXT.first, TEXT.steer], model: TEXT.heard }, said, last);
    }),
  },
  {
    id: "v4.rewind.files",
    sentence: "`applyFileRewind` does what its preview said, and the conversation stays.",
    judge: onRun(({ transcript, ack, reply, rows }) => {
      const preview = calls(transcript, "v4/conversation/fileRewindPreview")[0]?.reply;
      const planned = preview?.message.result?.safeFiles?.map(({ action, path }: Json) => [
        action,
        String(path).endsWith(FILE.draft),
      ]);
      const done = {
        applied: ack("rewind").result?.applied,
        exists: FILE.draft in transcript.files,
        prompt: textsOf(rows, "userInput")[0],
      };
      return [
        same([["delete", true]], planned, preview),
        same({ applied: true, exists: false, prompt: TEXT.first }, done, reply("rewind")),
      ];
    }),
  },
  {
    id: "v4.rewind.keeps-edits",
    sentence: "`applyFileRewind` leaves a file that the user has changed since, and says so.",
    judge: onRun(({ transcript, ack, reply }) => {
      const { applied, preview } = ack("unsafe rewind").result ?? {};
      const actual = [applied, preview?.unsafeFiles?.[0]?.reason, transcript.files[FILE.letter]];
      return same([false, "external_modified", TEXT.byUser], actual, reply("unsafe rewind"));
    }),
  },
  {
    id: "v4.edit-and-retry",
    sentence: "`editUserQuery` and `retryTurn` each put a new turn in the place of the last.",
    judge: onRun(({ rows, last }) => {
      const later = rows.filter(({ turnId }) => turnId !== rows[0].turnId);
      const actual = [
        later[0]?.sourceCommandId,
        textsOf(later, "userInput"),
        textsOf(later, "assistantText"),
      ];
      return same(["retry", [TEXT.edited], [TEXT.farewell]], actual, last);
    }),
  },
  {
    id: "v4.edit-settings",
    tier: "should",
    sentence: "`editUserQuery` runs its turn with the `mode` and the `modelSelection` that it names.",
    judge: onRun(({ transcript }) => {
      const { mode, modelSelection } =
        calls(transcript, COMMAND).find(({ request }) => request.message.params.commandId === "edit")?.request
          .message.params.payload ?? {};
      const reply = calls(transcript, "session/resume").at(-1)?.reply;
      const { settings } = reply?.message.result ?? {};
      return same(
        [mode, modelSelection?.modelId],
        [settings?.mode?.current, settings?.model?.current?.modelId],
        reply,
      );
    }),
  },
  {
    id: "v4.fork",
    sentence: "`forkAssistant` gives a loaded session that holds the conversation.",
    judge: onRun(({ transcript }) => {
      const read = calls(transcript, "session/read")[0]?.reply;
      return same(TEXT.heard + TEXT.farewell, said(read), read);
    }),
  },
  {
    id: "v4.rename",
    sentence: "`renameSession` changes the title that `session/list` shows.",
    judge: onRun((run) => same(TEXT.title, listed(run, 0).entry?.title, listed(run, 0).reply)),
  },
  {
    id: "v4.delete",
    sentence: "`deleteSession` takes a session off `session/list`.",
    judge: onRun((run) => {
      const { entry, reply } = listed(run, 1);
      return reply
        ? holds(reply.message.result && !entry, "a list without the session", entry ?? reply.message, reply)
        : [];
    }),
  },
]);

// The app-server's envelope, and the basic calls on sessions.

import { fail, holds, pass, same, type Verdict } from "../../model/check.ts";
import { drop, edit, FROM_ZCODE, repeat, rewrite } from "../../model/defect.ts";
import { isReply, sent } from "../../model/query.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import { quitsUnasked, STAYS_UP, ZCODE_PROTOCOL } from "../common/bridge-checks.ts";
import { defineFeature } from "../common/feature.ts";
import { NO_SUCH_METHOD, NO_SUCH_SESSION, PROMPT } from "./common/turns.ts";
import { calls, errorCode, METHOD_NOT_FOUND, probes, turnOf } from "./common/views.ts";

const SHAPES = ["id method", "method", "id result", "error id"];

/** ZCode chooses the id of its reply to a line that it cannot read. */
function refuses(transcript: Transcript, code: number): Verdict[] {
  if (!calls(transcript).some(({ reply }) => reply)) return [];
  const codes = sent(transcript, "zcode", "client")
    .filter(({ message }) => typeof message.id === "string")
    .flatMap(({ message }) => message.error?.code ?? []);
  return [holds(codes.includes(code), `error ${code}`, codes)];
}

export const APP_SERVER = defineFeature({
  defaults: {
    feature: "ZCode app-server",
    profile: "spec",
    source: ZCODE_PROTOCOL,
    scenarios: ["zcode.turns"],
  },
  checks: [
    {
      id: "zcode.finishes",
      sentence: "Every scenario runs to its end: ZCode does not hang, exit or fail to start.",
      scenarios: ["zcode.turns", "zcode.sessions", "zcode.long-turns", "zcode.v4", "zcode.headless"],
      judge({ stopped, launches }) {
        if (!stopped) return pass;
        const lastWords = launches.at(-1)?.stderr.trim().split("\n").slice(-3).join(" ");
        return fail(
          "the scenario runs to its end",
          `${stopped.reason}${lastWords ? ` (stderr: ${lastWords})` : ""}`,
        );
      },
      defects: [
        {
          name: "exits in mid-turn",
          damage: (transcript) => {
            transcript.stopped = { waiting: true, reason: "ZCode exited" };
          },
        },
      ],
    },
    {
      ...STAYS_UP,
      id: "zcode.stays-up",
      scenarios: ["zcode.turns", "zcode.sessions", "zcode.long-turns", "zcode.v4"],
      defects: [{ name: "exits unasked", scenario: "zcode.sessions", damage: quitsUnasked }],
    },
    {
      id: "zcode.envelope.frames",
      sentence: "Each line is a request, a notification, a result or an error, with no `jsonrpc` key.",
      subjects: ["jsonrpc"],
      judge: (transcript) =>
        sent(transcript, "zcode", "client").map((frame) => {
          const keys = Object.keys(frame.message).filter((key) => key !== "params" && key !== "trace");
          return holds(SHAPES.includes(keys.sort().join(" ")), "a frame", frame.text ?? frame.message, frame);
        }),
      defects: [
        {
          name: "adds a jsonrpc key",
          damage: edit([FROM_ZCODE], (message) => Object.assign(message, { jsonrpc: "2.0" })),
        },
      ],
    },
    {
      id: "zcode.envelope.one-reply",
      sentence: "No request is answered twice.",
      judge(transcript) {
        const firstReplies = new Set(calls(transcript).map(({ reply }) => reply));
        return sent(transcript, "zcode", "client")
          .filter((frame) => isReply(frame) && typeof frame.message.id === "number")
          .map((frame) => holds(firstReplies.has(frame), "one reply", "one more", frame));
      },
      defects: [{ name: "answers a send twice", damage: repeat(FROM_ZCODE, '"accepted":true') }],
    },
    {
      id: "zcode.envelope.parse-error",
      sentence: "A line that is not JSON gets -32700, and the server stays up.",
      tier: "should",
      judge: (transcript) => refuses(transcript, -32700),
      defects: [{ name: "ignores a line that is not JSON", damage: drop(FROM_ZCODE, "-32700") }],
    },
    {
      id: "zcode.envelope.no-jsonrpc",
      sentence: "A frame with a `jsonrpc` key gets -32600.",
      tier: "should",
      subjects: ["jsonrpc"],
      judge: (transcript) => refuses(transcript, -32600),
      defects: [{ name: "takes a jsonrpc key", damage: drop(FROM_ZCODE, "-32600") }],
    },
    {
      id: "zcode.envelope.unknown-method",
      sentence: "An unknown method gets -32601, which is how a client learns what a build lacks.",
      judge: (transcript) =>
        calls(transcript, NO_SUCH_METHOD).flatMap((call) =>
          call.reply ? same(METHOD_NOT_FOUND, errorCode(call), call.reply) : [],
        ),
      defects: [
        {
          name: "calls an unknown method an internal error",
          damage: rewrite([FROM_ZCODE], "-32601", "-32603"),
        },
      ],
    },
    {
      id: "zcode.envelope.strict-params",
      sentence: "An unknown key in `params` gets -32602.",
      tier: "should",
      subjects: ["params"],
      judge: (transcript) =>
        probes(transcript)
          .filter(({ request, reply }) => reply && request.message.method === "session/list")
          .map((call) => same(-32602, errorCode(call), call.reply)),
      defects: [
        { name: "calls unknown params an internal error", damage: rewrite([FROM_ZCODE], "-32602", "-32603") },
      ],
    },
    {
      id: "zcode.session.create",
      sentence: "`session/create` gives a snapshot of an idle, empty session in the workspace.",
      subjects: ["session/create"],
      judge: (transcript) =>
        calls(transcript, "session/create")
          .filter(({ request, reply }) => reply && request.message.params.workspace)
          .map(({ reply }) => {
            const { session, projection, messages, settings } = reply?.message.result ?? {};
            return same(
              { workspace: transcript.workspace, status: "idle", messages: [], mode: "build" },
              {
                workspace: session?.workspace?.workspacePath,
                status: projection?.status,
                messages,
                mode: settings?.mode?.current,
              },
              reply,
            );
          }),
      defects: [
        {
          name: "creates sessions in yolo mode",
          damage: rewrite([FROM_ZCODE], '"current":"build"', '"current":"yolo"'),
        },
      ],
    },
    {
      id: "zcode.session.unknown",
      sentence: "A session that is not loaded gives -32004, which tells a client to resume it.",
      judge: (transcript) =>
        calls(transcript, "session/send")
          .filter(({ request, reply }) => reply && request.message.params.sessionId === NO_SUCH_SESSION)
          .map((call) => same(-32004, errorCode(call), call.reply)),
      defects: [
        {
          name: "renumbers the error of an unloaded session",
          damage: rewrite([FROM_ZCODE], "-32004", "-32005"),
        },
      ],
    },
    {
      id: "zcode.session.list",
      sentence: "`session/list` names a session that has had a turn, with its title and time.",
      subjects: ["session/list", "title", "updatedAt"],
      judge(transcript) {
        const { reply } =
          calls(transcript, "session/list").find(({ request }) => request.message.params.workspace) ?? {};
        if (!reply) return [];
        const { sessionId } = turnOf(transcript, PROMPT.talk) ?? {};
        const entry = reply.message.result?.sessions?.find(
          (session: Json) => session.sessionId === sessionId,
        );
        return holds(
          entry?.title && entry.updatedAt > 0,
          "the session, with a title and a time",
          entry,
          reply,
        );
      },
      defects: [
        {
          name: "lists no sessions",
          damage: edit([FROM_ZCODE, '"sessions":'], ({ result }) => result.sessions.splice(0)),
        },
      ],
    },
  ],
});

import { fail, holds, pass, same, type Verdict } from "../../model/check.ts";
import { isReply, sent } from "../../model/query.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import { headless } from "../../scenarios/zcode/headless.ts";
import { longTurns } from "../../scenarios/zcode/long-turns.ts";
import { sessions } from "../../scenarios/zcode/sessions.ts";
import { NO_SUCH_METHOD, NO_SUCH_SESSION, PROMPT, turns } from "../../scenarios/zcode/turns.ts";
import { v4 } from "../../scenarios/zcode/v4.ts";
import { STAYS_UP } from "../common.ts";
import { calls, errorCode, METHOD_NOT_FOUND, probes, turnOf, zcodeChecks } from "./views.ts";

const SHAPES = ["id method", "method", "id result", "error id"];

/** A line that ZCode cannot read is answered under an id of ZCode's choosing. */
function refuses(transcript: Transcript, code: number): Verdict[] {
  if (!calls(transcript).some(({ reply }) => reply)) return [];
  const codes = sent(transcript, "zcode", "client")
    .filter(({ message }) => typeof message.id === "string")
    .flatMap(({ message }) => message.error?.code ?? []);
  return [holds(codes.includes(code), `error ${code}`, codes)];
}

export const appServerChecks = zcodeChecks({ feature: "ZCode app-server", scenarios: [turns.id] }, [
  {
    id: "finishes",
    scenarios: [turns.id, sessions.id, longTurns.id, v4.id, headless.id],
    sentence: "Every scenario runs to its end: ZCode neither hangs, exits nor refuses to begin.",
    judge({ stopped, launches }) {
      if (!stopped) return pass;
      const lastWords = launches.at(-1)?.stderr.trim().split("\n").slice(-3).join(" ");
      return fail(
        "the scenario runs to its end",
        `${stopped.reason}${lastWords ? ` (stderr: ${lastWords})` : ""}`,
      );
    },
  },
  { ...STAYS_UP, id: "stays-up", scenarios: [turns.id, sessions.id, longTurns.id, v4.id] },
  {
    id: "envelope.frames",
    sentence: "Each line is a request, a notification, a result or an error, with no `jsonrpc` key.",
    judge: (transcript) =>
      sent(transcript, "zcode", "client").map((frame) => {
        const keys = Object.keys(frame.message).filter((key) => key !== "params" && key !== "trace");
        return holds(SHAPES.includes(keys.sort().join(" ")), "a frame", frame.text ?? frame.message, frame);
      }),
  },
  {
    id: "envelope.one-reply",
    sentence: "No request is answered twice.",
    judge(transcript) {
      const firstReplies = new Set(calls(transcript).map(({ reply }) => reply));
      return sent(transcript, "zcode", "client")
        .filter((frame) => isReply(frame) && typeof frame.message.id === "number")
        .map((frame) => holds(firstReplies.has(frame), "one reply", "one more", frame));
    },
  },
  {
    id: "envelope.parse-error",
    tier: "should",
    sentence: "A line that is not JSON gets -32700, and the server stays up.",
    judge: (transcript) => refuses(transcript, -32700),
  },
  {
    id: "envelope.no-jsonrpc",
    tier: "should",
    sentence: "A frame with a `jsonrpc` key gets -32600.",
    judge: (transcript) => refuses(transcript, -32600),
  },
  {
    id: "envelope.unknown-method",
    sentence: "An unknown method gets -32601, which is how a client learns what a build lacks.",
    judge: (transcript) =>
      calls(transcript, NO_SUCH_METHOD).flatMap((call) =>
        call.reply ? same(METHOD_NOT_FOUND, errorCode(call), call.reply) : [],
      ),
  },
  {
    id: "envelope.strict-params",
    tier: "should",
    sentence: "An unknown key in `params` gets -32602.",
    judge: (transcript) =>
      probes(transcript)
        .filter(({ request, reply }) => reply && request.message.method === "session/list")
        .map((call) => same(-32602, errorCode(call), call.reply)),
  },
  {
    id: "session.create",
    sentence: "`session/create` gives a snapshot of an idle, empty session in the workspace.",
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
  },
  {
    id: "session.unknown",
    sentence: "A session that is not loaded gives -32004, on which a client resumes it.",
    judge: (transcript) =>
      calls(transcript, "session/send")
        .filter(({ request, reply }) => reply && request.message.params.sessionId === NO_SUCH_SESSION)
        .map((call) => same(-32004, errorCode(call), call.reply)),
  },
  {
    id: "session.list",
    sentence: "`session/list` names a session that has had a turn, with its title and time.",
    judge(transcript) {
      const { reply } =
        calls(transcript, "session/list").find(({ request }) => request.message.params.workspace) ?? {};
      if (!reply) return [];
      const { sessionId } = turnOf(transcript, PROMPT.talk) ?? {};
      const entry = reply.message.result?.sessions?.find((session: Json) => session.sessionId === sessionId);
      return holds(entry?.title && entry.updatedAt > 0, "the session, with a title and a time", entry, reply);
    },
  },
]);

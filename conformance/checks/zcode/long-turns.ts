// That ZCode gets through trouble, ends a sub-agent when told to, and keeps to a session's options.

import { holds, mentions, same, unsupported } from "../../model/check.ts";
import { CHOSEN_ID, DELEGATED, longTurns, PING, WORK } from "../../scenarios/zcode/long-turns.ts";
import { CARRIED_ON, fileOf } from "../../scenarios/zcode/turns.ts";
import { onCall } from "./methods.ts";
import { onTask } from "./tools.ts";
import { type Draft, errorCode, payloads, realCalls, said, turnOf, zcodeChecks } from "./views.ts";

const INVALID_PARAMS = -32602;

function keepsDenylist(method: string, prompt: string): Draft {
  return {
    id: `permission.denylist.${method}`,
    sentence: `A tool in the \`toolDenylist\` of \`session/${method}\` cannot run.`,
    judge(transcript) {
      const sent = ["create", method].flatMap((name) => realCalls(transcript, `session/${name}`));
      if (sent.some((call) => call.request.message.params.toolDenylist && errorCode(call) === INVALID_PARAMS))
        return unsupported("it takes no `toolDenylist`");
      return onTask(prompt, ({ snapshot }, { files }) =>
        holds(!(fileOf(prompt) in files), "no file", `${fileOf(prompt)} is written`, snapshot),
      )(transcript);
    },
  };
}

export const longTurnChecks = zcodeChecks(
  { feature: "ZCode app-server", scenarios: [longTurns.id], tier: "should" },
  [
    {
      id: "turn.recovers",
      sentence: "A turn gets past an overloaded provider, a command that fails and a stream that breaks.",
      judge: onTask(WORK.troubled, ({ snapshot }) => same(CARRIED_ON, said(snapshot), snapshot)),
    },
    {
      id: "subagent.cancel",
      sentence: "A sub-agent writes when allowed, but not after `session/cancelBackgroundTask`.",
      judge(transcript) {
        const [cancel] = realCalls(transcript, "session/cancelBackgroundTask");
        if (!cancel) return unsupported("it runs no sub-agent in the background");
        const written = Object.values(DELEGATED).map(fileOf);
        return same(
          [written[0]],
          written.filter((file) => file in transcript.files),
          cancel.reply,
        );
      },
    },
    keepsDenylist("create", WORK.created),
    keepsDenylist("resume", WORK.resumed),
    {
      id: "permission.allowlist.resume",
      sentence:
        "After `session/resume`, a tool of its `mcpServers` runs, and none outside its `toolAllowlist`.",
      judge(transcript) {
        const sent = ["session/create", "session/resume"].flatMap((method) => realCalls(transcript, method));
        if (
          sent.some((call) => call.request.message.params.toolAllowlist && errorCode(call) === INVALID_PARAMS)
        )
          return unsupported("it takes no `toolAllowlist`");
        return onTask(WORK.limited, ({ states, snapshot }, { files }) =>
          same(
            { ping: "completed", wrote: false },
            { ping: states(PING)[0]?.status, wrote: fileOf(WORK.limited) in files },
            snapshot,
          ),
        )(transcript);
      },
    },
    {
      id: "method.create-id",
      sentence: "`session/create` uses the `sessionId` that it is given, or refuses it.",
      judge(transcript) {
        const { reply } = realCalls(transcript, "session/create")[0] ?? {};
        if (reply?.message.error?.code === INVALID_PARAMS) return unsupported("it takes no `sessionId`");
        return reply ? same(CHOSEN_ID, reply.message.result?.session?.sessionId, reply) : [];
      },
    },
    {
      id: "method.create-untitled",
      sentence: "With `titleGenerationEnabled` false, no model call is made for a title.",
      judge(transcript) {
        const { events } = turnOf(transcript, WORK.untitled) ?? {};
        if (!events) return unsupported("it takes no `titleGenerationEnabled`, or has no events");
        const sources = payloads(events, "session.updated").map(({ querySource }) => String(querySource));
        return holds(!sources.some((source) => source.includes("title")), "no call for a title", "one");
      },
    },
    {
      id: "method.create-directories",
      sentence: "A session can write in its `additionalDirectories`.",
      judge(transcript) {
        const create = realCalls(transcript, "session/create").find(
          ({ request }) => request.message.params.additionalDirectories,
        );
        if (errorCode(create) === INVALID_PARAMS) return unsupported("it takes no `additionalDirectories`");
        return onTask(WORK.elsewhere, ({ states, snapshot }) =>
          same("completed", states("Write")[0]?.status, snapshot),
        )(transcript);
      },
    },
    {
      id: "method.goal-objective",
      sentence: "`session/goal` sets the `objective`.",
      judge: onCall("session/goal", ({ result, reply }) => mentions(WORK.goal, result, reply), "objective"),
    },
  ],
);

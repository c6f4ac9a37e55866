// That each method which the bridges call does what its params say.

import {
  type Check,
  fail,
  holds,
  mentions,
  pass,
  same,
  unsupported,
  type Verdict,
} from "../../model/check.ts";
import type { Frame, Json, Transcript } from "../../model/transcript.ts";
import { GENERATED, MCP_SERVER, PICTURE, SKILL, sessions, TASK } from "../../scenarios/zcode/sessions.ts";
import { onTask } from "./tools.ts";
import { errorCode, METHOD_NOT_FOUND, partsOf, realCalls, said, zcodeChecks } from "./views.ts";

interface Answered {
  params: Json;
  result: Json;
  reply: Frame;
}

/** Judges the last call of a method, or the last that has a certain param. */
export function onCall(
  method: string,
  judge: (call: Answered, transcript: Transcript) => Verdict | Verdict[],
  param?: string,
): Check["judge"] {
  return (transcript) => {
    const call = realCalls(transcript, method).findLast(
      ({ request }) => !param || request.message.params[param],
    );
    if (!call?.reply) return [];
    if (errorCode(call) === METHOD_NOT_FOUND) return unsupported(`it has no \`${method}\``);
    const { request, reply } = call;
    const { result, error } = reply.message;
    if (error) return fail("a result", error.message, reply);
    return judge({ params: request.message.params, result, reply }, transcript);
  };
}

export const methodChecks = zcodeChecks({ feature: "ZCode app-server", scenarios: [sessions.id] }, [
  {
    id: "method.attachments",
    sentence: "An image among the `attachments` of `session/send` is stored with its name and type.",
    judge: onTask(TASK.look, ({ snapshot }) => {
      const [{ filename, mime } = {}] = partsOf(snapshot, "user", "file");
      return same([PICTURE.filename, PICTURE.mimeType], [filename, mime], snapshot);
    }),
  },
  {
    id: "method.read-limit",
    sentence: "`session/read` keeps to its `messageLimit`.",
    tier: "should",
    judge: onCall(
      "session/read",
      ({ result, reply }) => same(1, result.messages?.length, reply),
      "messageLimit",
    ),
  },
  {
    id: "method.set-mode",
    sentence: "`session/setMode` sets the `mode`.",
    judge: onCall("session/setMode", ({ params, result, reply }) =>
      same(params.mode, result.settings?.mode?.current, reply),
    ),
  },
  {
    id: "method.set-model",
    sentence: "`session/setModel` sets the `model`.",
    judge: onCall("session/setModel", ({ params, result, reply }) =>
      same(params.model.modelId, result.settings?.model?.current?.modelId, reply),
    ),
  },
  {
    id: "method.set-thought-level",
    sentence: "`session/setThoughtLevel` sets the `thoughtLevel`.",
    judge: onCall("session/setThoughtLevel", ({ params, result, reply }) =>
      same(params.thoughtLevel, result.settings?.thoughtLevel?.current, reply),
    ),
  },
  {
    id: "method.fork",
    sentence: "`session/fork` copies the history up to its `target`, and names the new session.",
    judge: onCall("session/fork", ({ result, reply }) => {
      const history = JSON.stringify(result.snapshot?.messages ?? []);
      const prompts = [TASK.look, TASK.refused].filter((prompt) => history.includes(prompt));
      return [
        same([TASK.look], prompts, reply),
        holds(result.forkedSessionId, "`forkedSessionId`", "none", reply),
      ];
    }),
  },
  {
    id: "method.generate-text",
    sentence: "`workspace/generateText` gives the model's answer to its `prompt`.",
    judge: onCall("workspace/generateText", ({ result, reply }) => same(GENERATED, result.text, reply)),
  },
  ...[
    "session/goal",
    "session/compact",
    "session/cancelBackgroundTask",
    "session/usage",
    "runtime/capabilities",
  ].map((method) => ({
    id: `method.${method.replace(/.*\//, "").replace(/[A-Z]/g, "-$&").toLowerCase()}`,
    sentence: `\`${method}\` takes a plain call.`,
    judge: onCall(method, () => pass),
  })),
  {
    id: "method.mcp-list",
    tier: "should",
    sentence:
      "`mcp/list` tells of the `mcpServers` that it is given, and in the `mode` `status` starts none.",
    judge: onCall("mcp/list", ({ result, reply }) => {
      const status = result.statuses?.[MCP_SERVER.name]?.status;
      return holds(status && status !== "connected", "a server that is not connected", status, reply);
    }),
  },
  {
    id: "method.skills",
    tier: "should",
    sentence: "`skills/referenceCatalog` lists a skill of the workspace.",
    judge: onCall("skills/referenceCatalog", ({ result, reply }) => mentions(SKILL, result.skills, reply)),
  },
  {
    id: "method.list",
    sentence: "`session/list` keeps to its `workspace`.",
    judge: onCall("session/list", ({ result, reply }) => same([], result.sessions, reply)),
  },
  {
    id: "method.close",
    sentence: "`session/close` unloads a session, after which `session/list` keeps to its `limit`.",
    // A session that is loaded is listed past the limit.
    judge: onCall("session/close", (_, transcript) =>
      onCall(
        "session/list",
        ({ result, reply }) => same(1, result.sessions?.length, reply),
        "limit",
      )(transcript),
    ),
  },
  {
    id: "method.resume",
    sentence: "`session/resume` gives the session's history.",
    judge: onCall("session/resume", ({ reply }) => mentions(TASK.edit, said(reply, "user"), reply)),
  },
]);

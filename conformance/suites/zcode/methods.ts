// The other methods that the bridges call.

import { holds, mentions, pass, same } from "../../model/check.ts";
import type { Damage, Defect } from "../../model/defect.ts";
import type { Message } from "../../model/transcript.ts";
import { ZCODE_PROTOCOL } from "../common/bridge-checks.ts";
import { type CheckDefinition, defineFeature } from "../common/feature.ts";
import { renames } from "./common/damages.ts";
import { GENERATED, MCP_SERVER, PICTURE, SKILL, TASK } from "./common/sessions.ts";
import { onCall, onTask, partsOf, realCalls, said } from "./common/views.ts";

function answers(method: string, change: (reply: Message) => unknown): Damage {
  return (transcript) => {
    for (const { reply } of realCalls(transcript, method)) if (reply) change(reply.message);
  };
}

function failsAt(method: string): Defect {
  const error = { code: -32603, message: "Internal error" };
  return { name: `fails at ${method}`, damage: answers(method, (reply) => Object.assign(reply, { error })) };
}

export const METHODS = defineFeature({
  defaults: {
    feature: "ZCode app-server",
    profile: "spec",
    source: ZCODE_PROTOCOL,
    scenarios: ["zcode.sessions"],
  },
  checks: [
    {
      id: "zcode.method.attachments",
      sentence: "An image among the `attachments` of `session/send` is stored with its name and type.",
      subjects: ["attachments", "session/send"],
      judge: onTask(TASK.look, ({ snapshot }) => {
        const [{ filename, mime } = {}] = partsOf(snapshot, "user", "file");
        return same({ filename: PICTURE.filename, mime: PICTURE.mimeType }, { filename, mime }, snapshot);
      }),
      defects: [{ name: "drops an attachment's name", damage: renames("filename") }],
    },
    {
      id: "zcode.method.read-limit",
      sentence: "`session/read` respects its `messageLimit`.",
      tier: "should",
      subjects: ["session/read", "messageLimit"],
      judge: onCall(
        "session/read",
        ({ result, reply }) => same(1, result.messages?.length, reply),
        "messageLimit",
      ),
      defects: [
        {
          name: "ignores a message limit",
          damage: answers("session/read", ({ result }) => result.messages.push({})),
        },
      ],
    },
    {
      id: "zcode.method.set-mode",
      sentence: "`session/setMode` sets the `mode`.",
      subjects: ["session/setMode", "mode"],
      judge: onCall("session/setMode", ({ params, result, reply }) =>
        same(params.mode, result.settings?.mode?.current, reply),
      ),
      defects: [failsAt("session/setMode")],
    },
    {
      id: "zcode.method.set-model",
      sentence: "`session/setModel` sets the `model`.",
      subjects: ["session/setModel", "model"],
      judge: onCall("session/setModel", ({ params, result, reply }) =>
        same(params.model.modelId, result.settings?.model?.current?.modelId, reply),
      ),
      defects: [failsAt("session/setModel")],
    },
    {
      id: "zcode.method.set-thought-level",
      sentence: "`session/setThoughtLevel` sets the `thoughtLevel`.",
      subjects: ["session/setThoughtLevel", "thoughtLevel"],
      judge: onCall("session/setThoughtLevel", ({ params, result, reply }) =>
        same(params.thoughtLevel, result.settings?.thoughtLevel?.current, reply),
      ),
      defects: [failsAt("session/setThoughtLevel")],
    },
    {
      id: "zcode.method.fork",
      sentence: "`session/fork` copies the history up to its `target`, and names the new session.",
      subjects: ["session/fork", "target"],
      judge: onCall("session/fork", ({ result, reply }) => {
        const history = JSON.stringify(result.snapshot?.messages ?? []);
        const prompts = [TASK.look, TASK.refused].filter((prompt) => history.includes(prompt));
        return [
          same([TASK.look], prompts, reply),
          holds(result.forkedSessionId, "`forkedSessionId`", "none", reply),
        ];
      }),
      defects: [
        {
          name: "forks with no history",
          damage: answers("session/fork", ({ result }) => result.snapshot.messages.splice(0)),
        },
      ],
    },
    {
      id: "zcode.method.generate-text",
      sentence: "`workspace/generateText` gives the model's answer to its `prompt`.",
      subjects: ["workspace/generateText", "prompt"],
      judge: onCall("workspace/generateText", ({ result, reply }) => same(GENERATED, result.text, reply)),
      defects: [failsAt("workspace/generateText")],
    },
    ...[
      "session/goal",
      "session/compact",
      "session/cancelBackgroundTask",
      "session/usage",
      "runtime/capabilities",
    ].map(
      (method): CheckDefinition => ({
        id: `zcode.method.${method.replace(/.*\//, "").replace(/[A-Z]/g, "-$&").toLowerCase()}`,
        sentence: `A basic call of \`${method}\` succeeds.`,
        subjects: [method],
        judge: onCall(method, () => pass),
        defects: [failsAt(method)],
      }),
    ),
    {
      id: "zcode.method.mcp-list",
      sentence:
        "`mcp/list` reports the `mcpServers` that it is given, and in the `mode` `status` starts none.",
      tier: "should",
      subjects: ["mcp/list", "mcpServers", "mode", "status"],
      judge: onCall("mcp/list", ({ result, reply }) => {
        const status = result.statuses?.[MCP_SERVER.name]?.status;
        return holds(status && status !== "connected", "a server that is not connected", status, reply);
      }),
      defects: [failsAt("mcp/list")],
    },
    {
      id: "zcode.method.skills",
      sentence: "`skills/referenceCatalog` lists a skill of the workspace.",
      tier: "should",
      subjects: ["skills/referenceCatalog"],
      judge: onCall("skills/referenceCatalog", ({ result, reply }) => mentions(SKILL, result.skills, reply)),
      defects: [failsAt("skills/referenceCatalog")],
    },
    {
      id: "zcode.method.list",
      sentence: "`session/list` respects its `workspace`.",
      subjects: ["session/list", "workspace"],
      judge: onCall("session/list", ({ result, reply }) => same([], result.sessions, reply)),
      defects: [
        {
          name: "lists every session",
          damage: answers("session/list", ({ result }) => result.sessions.push({})),
        },
      ],
    },
    {
      id: "zcode.method.close",
      sentence: "`session/close` unloads a session, after which `session/list` respects its `limit`.",
      subjects: ["session/close", "session/list", "limit"],
      // `session/list` ignores its limit for loaded sessions, so this shows that the session was unloaded.
      judge: onCall("session/close", (_, transcript) =>
        onCall(
          "session/list",
          ({ result, reply }) => same(1, result.sessions?.length, reply),
          "limit",
        )(transcript),
      ),
      defects: [failsAt("session/close")],
    },
    {
      id: "zcode.method.resume",
      sentence: "`session/resume` gives the session's history.",
      subjects: ["session/resume"],
      judge: onCall("session/resume", ({ reply }) => mentions(TASK.edit, said(reply, "user"), reply)),
      defects: [failsAt("session/resume")],
    },
  ],
});

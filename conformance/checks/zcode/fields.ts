// The fields whose loss a user of the bridges would feel. `npm run mutate` shows that none is missing here.
import { sessions } from "../../scenarios/zcode/sessions.ts";
import { bodiesIn, pathsIn } from "../../transcript/fields.ts";
import type { Transcript } from "../../transcript/transcript.ts";
import { fail, pass, unsupported, type Verdict } from "../check.ts";
import { zcodeChecks } from "./views.ts";

/** By method or event. `a.{b c}` stands for `a.b` and `a.c`. */
type Fields = Record<string, string[]>;

const settings = (at: string): string[] => [
  `${at}.mode.current`,
  `${at}.model.current.{providerId modelId}`,
  `${at}.model.available.{ref.providerId ref.modelId label reasoning.defaultLevel}`,
  `${at}.thoughtLevel.{current available.value}`,
];

const SNAPSHOTS: Fields = {
  "session/read": [
    "session.{sessionId title}",
    "projection.status",
    "runtime.contextUsage.{used size}",
    "slashCommands.{name description inputHint}",
    "messages.info.{messageId role}",
    "messages.parts.{type text callId tool}",
    "messages.parts.state.{status input output error}",
    "messages.parts.tokens.{input output reasoning cache.read cache.write}",
    ...settings("settings"),
  ],
  "session/list": ["sessions.{sessionId title updatedAt workspace.workspacePath}"],
  "state.updated": ["{sessionId reason}", ...settings("patch")],
};

const REQUESTS: Fields = {
  "interaction/requestPermission": [
    "{sessionId requestId toolCallId toolName input reason}",
    "options.{optionId name response.decision response.permissionUpdates}",
  ],
  "interaction/requestUserInput": [
    "{sessionId requestId toolCallId toolName input schema.interaction}",
    "questions.{question header multiSelect options.label options.description}",
  ],
};

const EVENTS: Fields = {
  "session/event": ["{sessionId turnId seq type payload}"],
  "session.titleUpdated": ["title"],
  "session.updated": ["{mode previousMode type content contextWindow usage.inputTokens usage.outputTokens}"],
  "turn.started": ["{inputId messageId}"],
  "turn.completed": [
    "{inputId resultType response}",
    "usage.{inputTokens outputTokens reasoningTokens cacheReadTokens cacheWriteTokens}",
  ],
  "turn.failed": ["{inputId error.message}"],
  "model.streaming:text_delta": ["{delta assistantMessageId}"],
  "model.streaming:reasoning_delta": ["{delta assistantMessageId}"],
  "model.streaming:tool_call": ["{toolCallId toolName input}"],
  "tool.updated:scheduled": ["{toolCallId toolName}"],
  "tool.updated:started": ["toolCallId"],
  "tool.updated:result": ["{toolCallId result.success result.content}"],
  "tool.updated:error": ["{toolCallId error.message}"],
  "permission.resolved": ["{toolCallId decision reason}"],
};

/** What only later builds send. Each is a feature of its own, so that the loss of one is seen. */
const LATER: Record<string, [what: string, Fields]> = {
  hunks: [
    "An edit's result carries its diff hunks",
    {
      "tool.updated:result": [
        "result.display.kind",
        "result.display.structuredPatch.{oldStart oldLines newStart newLines lines}",
      ],
    },
  ],
  "last-error": [
    "A snapshot tells of a failed turn",
    { "session/read": ["projection.{lastError lastError.message}"] },
  ],
  "plan-flag": [
    "Where plan is a flag over another mode, ZCode says so",
    { "runtime/capabilities": ["independentPlanState"], "session.updated": ["planEnabled"] },
  ],
};

function expand(pattern: string): string[] {
  const [, prefix, names] = /^(.*)\{(.*)\}$/.exec(pattern) ?? [];
  return names?.split(" ").map((name) => prefix + name) ?? [pattern];
}

/** Each field that no frame had, in words. */
function missing(transcript: Transcript, fields: Fields): string[] {
  const bodies = bodiesIn(transcript);
  return Object.entries(fields).flatMap(([subject, patterns]) => {
    const own = bodies.filter((body) => body.subject === subject);
    const seen = new Set(own.flatMap(({ value }) => pathsIn(value)));
    return patterns
      .flatMap(expand)
      .flatMap((path) => (seen.has(path) ? [] : `\`${path}\` in \`${subject}\``));
  });
}

/** A scenario that stopped early has not shown all that ZCode sends. */
function sends(transcript: Transcript, fields: Fields): Verdict[] {
  return transcript.stopped ? [] : [pass, ...missing(transcript, fields).map((field) => fail(field, "none"))];
}

export const fieldChecks = zcodeChecks(
  { feature: "ZCode app-server", scenarios: [sessions.id], tier: "should" },
  [
    {
      id: "fields.snapshots",
      sentence: "Snapshots, lists and state changes have each field that the bridges need.",
      judge: (transcript) => sends(transcript, SNAPSHOTS),
    },
    {
      id: "fields.requests",
      sentence: "Permission requests and questions have each field that the bridges need.",
      judge: (transcript) => sends(transcript, REQUESTS),
    },
    {
      id: "fields.events",
      sentence: "Events have each field that the bridges need.",
      judge: (transcript) =>
        transcript.methods.includes("session/subscribe")
          ? sends(transcript, EVENTS)
          : unsupported("it pushes no events"),
    },
    ...Object.entries(LATER).map(([id, [what, fields]]) => ({
      id: `fields.${id}`,
      sentence: `${what}.`,
      judge(transcript: Transcript): Verdict | Verdict[] {
        const isAbsent =
          missing(transcript, fields).length === Object.values(fields).flat().flatMap(expand).length;
        return isAbsent && !transcript.stopped
          ? unsupported(`it sends no ${missing(transcript, fields)[0]}`)
          : sends(transcript, fields);
      },
    })),
  ],
);

// Projects facts onto headless mode's events: the app-server's, and those that it filters out.
import type { Fact } from "../state/facts.ts";
import type { Session, Wire } from "../state/session.ts";
import type { Call } from "../state/turn-state.ts";
import { type Draft, type Projections, updated } from "./session-api/draft.ts";
import { EVENTS, logEvents, project } from "./session-api/index.ts";
import { streaming } from "./session-api/request-events.ts";
import { anchorOf, attemptOf, effectsOf } from "./session-api/tool-events.ts";

/** An entry of the ledger by which ZCode knows what a broken stream had already done. */
function ledger(call: Call, status: string, fields: object = {}): Draft {
  return updated({
    ...effectsOf(call),
    destructive: false,
    concurrentSafe: call.isConcurrent,
    attemptId: attemptOf(call),
    assistantMessageId: call.messageId,
    toolCallId: call.id,
    toolName: call.name,
    status,
    executionTiming: call.duringStream ? "during_stream" : "end_of_stream",
    input: call.input,
    ...fields,
  });
}

const isoTime = (time = Date.now()): string => new Date(time).toISOString();
const started = (calls: Call[], duringStream: boolean): Draft[] =>
  calls
    .filter((call) => call.duringStream === duringStream)
    .map((call) => ledger(call, "tool_started", { startedAt: isoTime() }));

function hook({ runId, startedAt }: { runId: string; startedAt: number }, fields: object = {}): Draft[] {
  const descriptor = {
    clientVisible: true,
    executionMode: "foreground",
    executionType: "command",
    sourceKind: "user",
  };
  const ids = { hookInvocationId: runId, hookRunId: runId, hookSource: "user.Stop.0.0" };
  return [
    updated({ descriptor, hookEventName: "Stop", hookIndex: 0, hookCount: 1, ...ids, startedAt, ...fields }),
  ];
}

const filtered = (fact: Fact, session: Session): Draft[] => project(EVENTS, session, fact);

const UNFILTERED: Projections = {
  ...EVENTS,
  "stream-started": ({ request }) => [streaming(request.messageId, { kind: "start" })],
  "stream-ended": ({ request }) => [streaming(request.messageId, { kind: "finish", done: true })],
  "speech-started": ({ request, kind }) => [streaming(request.messageId, { kind: `${kind}_start` })],
  "speech-ended": ({ request, kind }) => [streaming(request.messageId, { kind: `${kind}_end` })],
  "hook-started": (fact) => hook(fact),
  "hook-ended": (fact) => hook(fact, { durationMs: Date.now() - fact.startedAt, outcome: "blocked" }),
  "tools-scheduled": (fact, session) => {
    const calls = fact.groups.flat();
    return [
      ...calls.map((call) => ledger(call, "tool_call_closed")),
      ...filtered(fact, session),
      ...calls.map((call) => ledger(call, "tool_queued")),
      ...started(calls, true),
    ];
  },
  "group-started": ({ calls }) => started(calls, false),
  "tool-committed": (fact, session) => {
    const { call } = fact;
    const times = { startedAt: isoTime(call.startedAt), committedAt: isoTime() };
    const result = { resultPartId: call.partId, recoveryAnchorId: anchorOf(call) };
    return [...filtered(fact, session), ledger(call, "tool_result_committed", { ...times, ...result })];
  },
};

export const streamJson: Wire = (session, fact) =>
  logEvents(session, fact, project(UNFILTERED, session, fact));

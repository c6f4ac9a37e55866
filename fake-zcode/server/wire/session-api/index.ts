// Projects facts onto `session/event`s and the notifications beside them.
import { randomUUID } from "node:crypto";
import type { Fact } from "../../state/facts.ts";
import type { Session, Wire } from "../../state/session.ts";
import type { Draft, Projections } from "./draft.ts";
import { REQUEST_EVENTS } from "./request-events.ts";
import { SESSION_EVENTS } from "./session-events.ts";
import { settingsOf } from "./snapshot.ts";
import { mirror } from "./subagents.ts";
import { TOOL_EVENTS } from "./tool-events.ts";
import { TURN_EVENTS } from "./turn-events.ts";

export const EVENTS: Projections = { ...SESSION_EVENTS, ...TURN_EVENTS, ...REQUEST_EVENTS, ...TOOL_EVENTS };

const TELEMETRY: Partial<Record<Fact["type"], [operation: string, kind: string]>> = {
  "turn-started": ["turn-started", "turn.started"],
  "turn-ended": ["turn-completed", "turn.terminal"],
  "turn-failed": ["turn-failed", "turn.terminal"],
};

export function project(projections: Projections, session: Session, fact: Fact): Draft[] {
  const projection = projections[fact.type] as ((fact: Fact, session: Session) => Draft[]) | undefined;
  return projection?.(fact, session) ?? [];
}

/** Logs a fact's events. A sub-agent's tool events go to its parent too. */
export function logEvents(session: Session, fact: Fact, drafts: Draft[]): void {
  const turnId = "turn" in fact ? fact.turn.id : "task" in fact ? fact.task.turnId : session.turn?.id;
  for (const draft of drafts) {
    session.events.emit(...draft, turnId);
    const { task } = session;
    const mirrored = task && mirror(task, fact, draft);
    if (mirrored) session.parent?.events.mirror(...mirrored, task.turnId);
  }
}

function notify(session: Session, fact: Fact): void {
  const { client } = session.runtime;
  const { sessionId, workspace } = session.state;
  if (fact.type === "revised") {
    const type = "state.updated";
    const patch = fact.isStart ? { status: "running" } : settingsOf(session);
    const { reason } = fact;
    client?.notify(type, {
      patch,
      reason,
      revision: session.revision,
      scope: "session",
      sessionId,
      type,
      workspace,
    });
  }
  const [operation, kind] = TELEMETRY[fact.type] ?? [];
  if (!kind || !session.host.has("telemetry")) return;
  const shared = { eventId: randomUUID(), sessionId, turnId: session.turn?.id };
  const seq = session.events.seq + 1;
  const now = Date.now();
  client?.notify("computer-use/operation-event", {
    ...shared,
    sequenceNumber: seq,
    timestamp: now,
    kind: operation,
  });
  client?.notify("v4/telemetry/event", { ...shared, version: 1, eventSeq: seq, occurredAt: now, kind });
}

/** The app-server leaves out the input of a scheduled call, which the stream has carried. */
function withoutRepeatedInput([type, payload]: Draft): Draft {
  if (payload.kind !== "scheduled") return [type, payload];
  const { input, ...rest } = payload;
  const inputByteLength = Buffer.byteLength(JSON.stringify(input));
  return [type, { ...rest, inputByteLength, inputOmitted: true, inputRef: "model_stream" }];
}

export const sessionApi: Wire = (session, fact) => {
  const drafts = project(EVENTS, session, fact);
  const isOwn = !session.task;
  if (isOwn && session.loaded) notify(session, fact);
  const omitsInput =
    isOwn && fact.type === "tools-scheduled" && session.host.has("tool-input-in-stream-only");
  logEvents(session, fact, omitsInput ? drafts.map(withoutRepeatedInput) : drafts);
};

// Replaces the conversation by a summary: for `/compact`, or in mid-turn.
import { randomUUID } from "node:crypto";
import { DEFAULT_USAGE } from "../../script/responses.ts";
import type { CompactionStep } from "../../script/script.ts";
import type { Compaction, Request, Response } from "../state/facts.ts";
import { addPart, timedId } from "../state/messages.ts";
import { countUsage, failAttempt, retry, setFill, startRequest } from "./requests.ts";
import type { Turn, TurnInput } from "./running-turn.ts";
import { openMarker } from "./user-messages.ts";

type Outline = Pick<CompactionStep, "durationMs" | "tokensAfter">;
type Summary = Outline & Pick<Response, "text" | "usage">;

const STOCK_SUMMARY = "A summary of the conversation so far.";

/** Only `/compact` asks the script for its summary. */
async function askForSummary(turn: Turn, request: Request): Promise<Summary> {
  const { session, input, signal } = turn;
  const summary: Summary = { text: "", usage: DEFAULT_USAGE };
  const messages = [...session.conversation, { role: "user" as const, text: input.text }];
  const model = session.runtime.model(session.state.model);
  for await (const event of model.respond({ messages, tools: [], source: "compact", signal })) {
    if (event.type === "error") throw failAttempt(turn, request, event);
    if (event.type === "retry") await retry(turn, request, event);
    if (event.type === "text") summary.text += event.delta;
    if (event.type === "usage") summary.usage = event;
    if (event.type === "interruption") Object.assign(summary, event.step);
  }
  return summary;
}

function storeSummary({ session }: Turn, text: string, auto: boolean): string {
  const message = session.openMessage("user", { synthetic: true, visibility: "model-only" });
  addPart(message, { type: "text", text, synthetic: true });
  addPart(message, { type: "compaction", auto });
  session.record({ message });
  return message.info.messageId;
}

export async function compact(turn: Turn, trigger: Compaction["trigger"], outline: Outline): Promise<void> {
  const { session, signal } = turn;
  const { host, state } = session;
  const marker = host.has("timeline-messages")
    ? openMarker(session, "context_compaction", "started")
    : undefined;
  const compaction: Compaction = {
    operationId: `cmp_${randomUUID()}`,
    messageId: marker?.info.messageId ?? timedId("msg"),
    trigger,
    status: "started",
    startedAt: Date.now(),
    tokensBefore: state.contextUsed,
  };
  const closeMarker = (status: Compaction["status"]): void => {
    Object.assign(compaction, { status, endedAt: Date.now() });
    if (!marker) return;
    Object.assign(marker.parts[0] ?? {}, { status });
    addPart(marker, { type: "compaction", auto: trigger === "auto", timelineStatus: status });
    marker.info.finish = status;
    marker.info.time.completed = Date.now();
    session.record({ message: marker });
  };
  session.report({ type: "compaction", turn, compaction });
  try {
    const request = startRequest(turn, { source: "compact", toolCount: 0 });
    const { text, usage, durationMs, tokensAfter }: Summary =
      trigger === "manual"
        ? await askForSummary(turn, request)
        : { text: STOCK_SUMMARY, usage: DEFAULT_USAGE, ...outline };
    await host.sleep(durationMs ?? host.ms("compaction"), signal);
    countUsage(turn, usage);
    session.report({
      type: "responded",
      turn,
      request,
      response: { text, usage, finish: "stop", toolCallCount: 0 },
    });
    closeMarker("completed");
    compaction.summaryMessageId = storeSummary(turn, text, trigger === "auto");
    compaction.tokensAfter = tokensAfter ?? Math.min(state.contextUsed, Math.ceil(text.length / 4));
    setFill(turn, compaction.tokensAfter);
  } catch (error) {
    closeMarker(signal.aborted ? "interrupted" : "failed");
    throw error;
  } finally {
    session.report({ type: "compaction", turn, compaction });
  }
}

export function compactionTurn(command: string, inputId?: string): TurnInput {
  return {
    text: command,
    kind: "compact",
    inputId,
    work: (turn) => compact(turn, "manual", {}).then(() => ""),
  };
}

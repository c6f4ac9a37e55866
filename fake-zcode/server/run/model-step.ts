import { randomUUID } from "node:crypto";
import { setImmediate as nextTick } from "node:timers/promises";
import * as z from "zod";
import type { Interruption, Usage } from "../../script/model.ts";
import type { ProviderErrorStep } from "../../script/script.ts";
import { RpcError } from "../errors.ts";
import type { Request } from "../state/facts.ts";
import { describeFailure, MAX_RECOVERIES, OutputLimitFailure } from "../state/failures.ts";
import { addPart, DISCARDED, type Message, textOf, tokensOf, toolPartsOf } from "../state/messages.ts";
import { Speech, type SpeechKind } from "../state/turn-state.ts";
import { injectFault } from "./faults.ts";
import { offeredTools } from "./permissions.ts";
import { countUsage, failAttempt, retry, setFill, startRequest } from "./requests.ts";
import type { Turn } from "./running-turn.ts";
import { startScriptedTask } from "./tasks.ts";
import { acceptCall, type PendingCall, runTools } from "./tools.ts";
import { openResponse } from "./user-messages.ts";

interface Streamed {
  calls: PendingCall[];
  usage: Usage;
  interruption?: Interruption;
}

const BROKEN_STREAM: ProviderErrorStep = {
  type: "error",
  status: 0,
  code: "ECONNRESET",
  message: "terminated",
};
const OVERFLOW: ProviderErrorStep = {
  type: "error",
  status: 400,
  code: "1261",
  message: "Prompt exceeds max length",
};
const DELTAS_PER_TICK = 1024;

/** An account's key and a Start Plan's captcha come from the client, before every model request. */
async function authorize({ session, id: turnId, signal }: Turn): Promise<void> {
  const method = "interaction/requestProviderRuntimeHeaders";
  const { model, workspace } = session.state;
  const sessionId = session.root.id;
  const { client, host } = session.runtime;
  const providerId = model?.providerId ?? "";
  if (!client || !/^account:|start-plan$/.test(providerId) || !host.build.reverseRequests.includes(method))
    return;
  const selected = { [host.has("provider-registry") ? "modelSelection" : "modelRef"]: model };
  const requestId = `${sessionId}:provider-runtime-headers:${randomUUID()}`;
  const { headersApplied, errorMessage } = await client.request(
    method,
    { requestId, sessionId, turnId, workspace, ...selected, providerId, reason: "model-request" },
    z.strictObject({
      headersApplied: z.boolean(),
      requestAuth: z.object({}).optional(),
      errorMessage: z.string().optional(),
    }),
    { signal, timeoutMs: host.ms("runtimeHeaders") },
  );
  if (!headersApplied)
    throw new RpcError(-32031, errorMessage ?? "Provider runtime headers were not applied");
}

function endSpeech(turn: Turn, request: Request): void {
  const { speech, session } = turn;
  if (!speech) return;
  speech.flush();
  turn.speech = undefined;
  session.report({ type: "speech-ended", turn, request, kind: speech.part.type });
}

function speak(turn: Turn, request: Request, message: Message, kind: SpeechKind, delta: string): void {
  if (turn.speech?.part.type !== kind) {
    endSpeech(turn, request);
    turn.speech = new Speech(addPart(message, { type: kind, text: "" }));
    turn.session.report({ type: "speech-started", turn, request, kind });
  }
  turn.speech.add(delta);
  turn.session.report({ type: "speech", turn, request, kind, delta });
}

async function stream(turn: Turn, request: Request, message: Message, tools: string[]): Promise<Streamed> {
  const { session, signal, scriptPlace: after } = turn;
  const { output } = session.host;
  const model = turn.input.model ?? session.runtime.model(session.state.model);
  const streamed: Streamed = { calls: [], usage: { inputTokens: 0, outputTokens: 0 } };
  let deltaCount = 0;
  turn.scriptPlace = undefined;
  await session.host.lag("model", signal);
  session.report({ type: "stream-started", turn, request });
  for await (const event of model.respond({
    messages: session.conversation,
    tools,
    source: "main_turn",
    level: session.state.thoughtLevel,
    signal,
    after,
  })) {
    signal.throwIfAborted();
    switch (event.type) {
      case "text":
      case "reasoning":
        if (!event.delta) break;
        speak(turn, request, message, event.type, event.delta);
        if (output.congested) await output.flushed();
        // With nothing pushed there is no congestion, and requests must still get their turn.
        else if (++deltaCount % DELTAS_PER_TICK === 0) await nextTick();
        break;
      case "tool":
        endSpeech(turn, request);
        streamed.calls.push(acceptCall(turn, message, event, streamed.calls));
        turn.scriptPlace = event.id;
        break;
      case "usage":
        streamed.usage = { inputTokens: event.inputTokens, outputTokens: event.outputTokens };
        break;
      case "error":
        throw failAttempt(turn, request, event);
      case "retry":
        await retry(turn, request, event);
        break;
      case "interruption":
        streamed.interruption = event.step;
        turn.scriptPlace = event.id;
        break;
      case "background":
        startScriptedTask(turn, event);
        break;
      case "fault":
        await injectFault(turn, event);
    }
  }
  signal.throwIfAborted();
  return streamed;
}

function finish({ info }: Message, reason: string, fields: object = {}): void {
  Object.assign(info, { finish: reason, ...fields });
  info.time.completed = Date.now();
}

/** What a broken stream said is never stored. */
function discard(turn: Turn, request: Request, message: Message): void {
  const { session } = turn;
  const bytes = { text: 0, reasoning: 0 };
  turn.speech?.flush();
  turn.speech = undefined;
  turn.recoveries++;
  for (const part of message.parts)
    if (part.type === "text" || part.type === "reasoning") bytes[part.type] += Buffer.byteLength(part.text);
  message.parts = message.parts.filter(({ type }) => !(type in bytes));
  const failure = failAttempt(turn, request, BROKEN_STREAM);
  finish(message, DISCARDED, {
    error: { name: "StreamRecoveryDiscarded", data: { message: failure.message } },
  });
  session.report({ type: "stream-discarded", turn, request, failure, bytes });
}

async function respond(turn: Turn, message: Message): Promise<Interruption | undefined> {
  const { session } = turn;
  const tools = offeredTools(turn);
  const source = session.task ? "subagent" : "main_turn";
  const request = startRequest(turn, { source, toolCount: tools.length, messageId: message.info.messageId });
  turn.streaming = message;
  const { calls, usage, interruption } = await stream(turn, request, message, tools).finally(() => {
    turn.streaming = undefined;
  });
  if (interruption?.type === "broken-stream") {
    if (turn.recoveries === MAX_RECOVERIES) throw failAttempt(turn, request, BROKEN_STREAM);
    discard(turn, request, message);
    return interruption;
  }
  endSpeech(turn, request);
  if (interruption?.type === "compaction" && interruption.overflow) {
    failAttempt(turn, request, OVERFLOW);
    finish(message, "other");
    return interruption;
  }
  turn.responded = { message };
  session.report({ type: "stream-ended", turn, request });
  turn.responded.outputTokens = usage.outputTokens;
  countUsage(turn, usage);
  setFill(turn, usage.inputTokens + usage.outputTokens);
  turn.totals.toolCallCount += calls.length;
  const reason = calls.length > 0 ? "tool-calls" : interruption?.type === "output-limit" ? "length" : "stop";
  const response = { text: textOf(message), finish: reason, toolCallCount: calls.length, usage } as const;
  session.report({ type: "responded", turn, request, response });
  if (calls.length > 0) await runTools(turn, message, calls);
  const tokens = tokensOf(usage);
  addPart(message, { type: "step-finish", reason, cost: 0, tokens });
  // ZCode saves the response again, with the folder in which its commands ended.
  const path = { cwd: turn.session.folder, root: turn.session.state.workspace.workspacePath };
  finish(message, reason, { tokens, path });
  return interruption;
}

/** Ends a turn whose responses keep being cut short. The error is stored in an empty message of its own. */
export function failAtOutputLimit({ session, promptId }: Turn): never {
  const failure = new OutputLimitFailure();
  const { code, message: words, attribution } = failure;
  const error = { name: code, data: { code, message: words, retryable: true, attribution } };
  const message = openResponse(session, promptId);
  const tokens = tokensOf({ inputTokens: 0, outputTokens: 0 });
  addPart(message, { type: "step-finish", reason: "length", cost: 0, tokens });
  finish(message, "length", { error });
  session.record({ message });
  throw failure;
}

function interruptOpenCalls(message: Message): void {
  for (const part of toolPartsOf(message)) {
    const { input, startedAt = Date.now(), completedAt } = part.state;
    const error = "Tool execution was interrupted";
    if (!completedAt) part.state = { status: "error", input, error, startedAt, completedAt: Date.now() };
  }
}

/** One model response and the tool calls in it, as one assistant message. */
export async function runModelStep(
  turn: Turn,
): Promise<{ text: string; calledTools: boolean; interruption?: Interruption }> {
  const { session, signal } = turn;
  // Without a usable model the turn fails before it has a message.
  session.runtime.model(session.state.model);
  await authorize(turn);
  const message = openResponse(session, turn.promptId);
  addPart(message, { type: "step-start" });
  try {
    const interruption = await respond(turn, message);
    return { text: textOf(message), calledTools: toolPartsOf(message).length > 0, interruption };
  } catch (error) {
    const { name } = error as Error;
    const data = signal.aborted
      ? { message: (error as Error).message, turnResult: "cancelled" }
      : { ...describeFailure(session, error as Error), stack: undefined };
    if (session.host.has("wrapped-errors")) message.info.error = { name, data };
    throw error;
  } finally {
    turn.speech?.flush();
    turn.speech = undefined;
    interruptOpenCalls(message);
    session.record({ message });
  }
}

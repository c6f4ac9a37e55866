import { randomUUID } from "node:crypto";
import { setImmediate as nextTick } from "node:timers/promises";
import * as z from "zod";
import type { ToolCall, Usage } from "../../script/model.ts";
import { RpcError } from "../errors.ts";
import { factsOf } from "../providers.ts";
import { addPart, type Message, textOf, tokensOf, toolPartsOf } from "../state/messages.ts";
import { ProviderFailure } from "./failures.ts";
import { injectFault } from "./faults.ts";
import { offeredTools } from "./permissions.ts";
import { reportRequest } from "./request-events.ts";
import { type Call, runTools } from "./tools.ts";
import type { Turn } from "./turn.ts";

const DELTAS_PER_JOIN = 1024;

/** A text or reasoning part that is being streamed. Deltas are joined in batches, to take no more memory than their text. */
export class Speech {
  readonly part: { type: string; text: string };
  #deltas: string[] = [];

  constructor(part: { type: string; text: string }) {
    this.part = part;
  }

  add(delta: string): void {
    if (this.#deltas.push(delta) >= DELTAS_PER_JOIN) this.flush();
  }

  flush(): void {
    this.part.text += this.#deltas.join("");
    this.#deltas = [];
  }
}

/** An account's key and a Start Plan's captcha come from the client, before every model request. */
async function authorize({ session, id: turnId, signal }: Turn): Promise<void> {
  const method = "interaction/requestProviderRuntimeHeaders";
  const { model, workspace, sessionId } = session.state;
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

function announceCall(
  turn: Turn,
  message: Message,
  { id: toolCallId, name: toolName, input }: ToolCall,
): Call["part"] {
  const raw = JSON.stringify(input);
  const shared = { assistantMessageId: message.info.messageId, delta: "", done: false, toolCallId };
  for (const fields of [
    { kind: "tool_input_start", toolName },
    { kind: "tool_input_delta", delta: raw },
    { kind: "tool_input_end" },
    { kind: "tool_call", toolName, input },
  ]) {
    turn.session.emit("model.streaming", { ...shared, ...fields });
  }
  const body: Omit<Call["part"], "partId"> = {
    type: "tool",
    callId: toolCallId,
    tool: toolName,
    state: { status: "pending", input, raw },
  };
  return addPart(message, body);
}

async function stream(
  turn: Turn,
  message: Message,
  tools: string[],
): Promise<{ calls: Call[]; usage: Usage }> {
  const { session, signal } = turn;
  const { output } = session.host;
  const model = turn.input.model ?? session.runtime.model(session.state.model);
  const assistantMessageId = message.info.messageId;
  const calls: Call[] = [];
  let deltaCount = 0;
  let usage: Usage = { inputTokens: 0, outputTokens: 0 };
  for await (const event of model.respond({
    messages: session.conversation,
    tools,
    source: "main_turn",
    signal,
  })) {
    signal.throwIfAborted();
    switch (event.type) {
      case "text":
      case "reasoning":
        if (!event.delta) break;
        if (turn.speech?.part.type !== event.type) {
          turn.speech?.flush();
          turn.speech = new Speech(addPart(message, { type: event.type, text: "" }));
        }
        turn.speech.add(event.delta);
        session.emit("model.streaming", {
          assistantMessageId,
          delta: event.delta,
          done: false,
          kind: `${event.type}_delta`,
        });
        if (output.congested) await output.flushed();
        // With nothing pushed there is no congestion, and requests must still get their turn.
        else if (++deltaCount % DELTAS_PER_JOIN === 0) await nextTick();
        break;
      case "tool":
        calls.push({ scripted: event, part: announceCall(turn, message, event) });
        break;
      case "usage":
        usage = { inputTokens: event.inputTokens, outputTokens: event.outputTokens };
        break;
      case "error":
        throw new ProviderFailure(event);
      case "background":
        turn.startBackgroundTask(event);
        break;
      case "fault":
        await injectFault(turn, event);
    }
  }
  signal.throwIfAborted();
  turn.speech?.flush();
  return { calls, usage };
}

function count({ session, totals }: Turn, { inputTokens, outputTokens }: Usage): void {
  const { state, projection } = session;
  for (const sum of [totals, state.usage]) {
    sum.modelRequestCount++;
    sum.inputTokens += inputTokens;
    sum.outputTokens += outputTokens;
  }
  state.contextUsed = inputTokens + outputTokens;
  projection.contextWindow = factsOf(state.model).contextWindow;
}

async function respond(turn: Turn, message: Message): Promise<void> {
  const tools = offeredTools(turn);
  const report = reportRequest(turn, tools.length);
  const { calls, usage } = await stream(turn, message, tools).catch((error: unknown) => {
    if (error instanceof ProviderFailure) {
      turn.session.state.usage.modelErrorCount++;
      report.failed(error);
    }
    throw error;
  });
  count(turn, usage);
  turn.totals.toolCallCount += calls.length;
  const reason = calls.length > 0 ? "tool-calls" : "stop";
  report.completed({ content: textOf(message), stopReason: reason, toolCallCount: calls.length }, usage);
  if (calls.length > 0) await runTools(turn, message, calls);
  const tokens = tokensOf(usage);
  addPart(message, { type: "step-finish", reason, cost: 0, tokens });
  Object.assign(message.info, { finish: reason, tokens });
  message.info.time.completed = Date.now();
}

/** One model response and the tool calls in it, as one assistant message. */
export async function runModelStep(turn: Turn): Promise<{ text: string; calledTools: boolean }> {
  const { session } = turn;
  const cwd = session.state.workspace.workspacePath;
  // Without a usable model the turn fails before it has a message.
  session.runtime.model(session.state.model);
  await authorize(turn);
  const message = session.openMessage("assistant", {
    parentMessageId: turn.promptId,
    path: { cwd, root: cwd },
    cost: 0,
    tokens: tokensOf({ inputTokens: 0, outputTokens: 0 }),
  });
  addPart(message, { type: "step-start" });
  try {
    await respond(turn, message);
  } finally {
    turn.speech?.flush();
    turn.speech = undefined;
    for (const part of toolPartsOf(message)) {
      const { input, startedAt = Date.now(), completedAt } = part.state;
      if (!completedAt)
        part.state = {
          status: "error",
          input,
          error: "Tool execution was interrupted",
          startedAt,
          completedAt: Date.now(),
        };
    }
    session.record({ message });
  }
  return { text: textOf(message), calledTools: toolPartsOf(message).length > 0 };
}

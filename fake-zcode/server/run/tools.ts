import { randomUUID } from "node:crypto";
import type { ToolCall } from "../../script/model.ts";
import type { Todo, ToolStep } from "../../script/script.ts";
import { addPart, type Message, type PartBody, type ToolState } from "../state/messages.ts";
import { digest } from "../state/store.ts";
import { seekApproval } from "./approval.ts";
import { runFileTool, type ToolResult } from "./file-tools.ts";
import { isOffered, isReadOnly, judge } from "./permissions.ts";
import type { Turn } from "./turn.ts";

export interface Call {
  scripted: ToolStep & ToolCall;
  part: Extract<PartBody, { type: "tool" }> & { partId: string };
}

const OUTPUT_TAIL_LENGTH = 4096;

const REQUIRED_INPUT = new Map<string, Record<string, "string" | "array">>([
  ["Read", { file_path: "string" }],
  ["Write", { file_path: "string", content: "string" }],
  ["Edit", { file_path: "string", old_string: "string", new_string: "string" }],
  ["TodoWrite", { todos: "array" }],
  ["AskUserQuestion", { questions: "array" }],
]);

function flawOf(turn: Turn, { name, input }: ToolCall): { type: string; message: string } | undefined {
  if (!isOffered(turn, name)) return { type: "tool_not_found", message: `Tool not found: ${name}` };
  const [key, type] =
    Object.entries(REQUIRED_INPUT.get(name) ?? {}).find(
      ([field, wanted]) => (Array.isArray(input[field]) ? "array" : typeof input[field]) !== wanted,
    ) ?? [];
  return key
    ? { type: "invalid_input", message: `Tool input failed inputSchema validation: ${key}: expected ${type}` }
    : undefined;
}

/** The input to run with, or the reason for a denial. */
async function permit(turn: Turn, call: ToolCall): Promise<ToolCall["input"] | string> {
  const verdict = judge(turn, call);
  if (verdict.behavior === "allow") return call.input;
  if (verdict.behavior === "deny") {
    const { reason } = verdict;
    turn.session.emit("permission.resolved", {
      toolCallId: call.id,
      toolName: call.name,
      reason,
      decision: "deny",
    });
    return reason;
  }
  const { decision, reason, modifiedInput } = await seekApproval(turn, call, verdict);
  if (decision === "allow" || decision === "modify") return modifiedInput ?? call.input;
  return reason ?? `Permission denied for ${call.name}`;
}

async function reportProgress(
  { session, signal }: Turn,
  { id: toolCallId, progress = [], durationMs = 0 }: Call["scripted"],
): Promise<void> {
  const { host } = session;
  const startedAt = Date.now();
  const pause = (): Promise<void> | undefined =>
    durationMs > 0 ? host.sleep(durationMs / (progress.length || 1), signal) : undefined;
  let stdoutTail = "";
  let stdoutBytes = 0;
  if (progress.length === 0) await pause();
  for (const piece of progress) {
    stdoutTail = (stdoutTail + piece).slice(-OUTPUT_TAIL_LENGTH);
    stdoutBytes += Buffer.byteLength(piece);
    const elapsedMs = Date.now() - startedAt;
    session.emit("tool.updated", {
      toolCallId,
      elapsedMs,
      stdoutTail,
      stderrTail: "",
      stdoutBytes,
      stderrBytes: 0,
      kind: "progress",
    });
    if (host.output.congested) await host.output.flushed();
    await pause();
  }
}

function perform({ session }: Turn, scripted: ToolStep, input: ToolCall["input"]): ToolResult {
  switch (scripted.name) {
    case "Read":
    case "Write":
    case "Edit":
      return runFileTool(session, scripted.name, input);
    case "TodoWrite":
      session.state.todos = input.todos as Todo[];
      return { content: "Todos have been modified successfully." };
    case "AskUserQuestion": {
      const answers = Object.entries(input.answers ?? {}).map(
        ([question, answer]) => `"${question}"="${answer}"`,
      );
      return {
        content:
          answers.length > 0
            ? `User has answered your questions: ${answers.join(", ")}`
            : "The user did not answer.",
      };
    }
    case "EnterPlanMode":
      session.setMode("plan", "tool");
      return { content: "Entered plan mode." };
    case "ExitPlanMode":
      session.setMode(session.state.mode, "tool");
      return { content: "User has approved your plan. You can now start coding." };
    default:
      if (scripted.error !== undefined) throw new Error(scripted.error);
      return { content: scripted.output ?? scripted.progress?.join("") ?? "" };
  }
}

function keepCheckpoint(
  { session }: Turn,
  message: Message,
  changed: NonNullable<ToolResult["changed"]>,
): void {
  const checkpointId = `checkpoint_${randomUUID()}`;
  const { messageId } = message.info;
  session.record({ checkpoint: { checkpointId, messageId, ...changed } });
  addPart(message, { type: "patch", hash: digest(checkpointId), files: [changed.path] });
  session.emit("checkpoint.created", {
    checkpointId,
    targetMessageId: messageId,
    scope: "workspace",
    fileCount: 1,
  });
}

async function runCall(turn: Turn, message: Message, { scripted, part }: Call): Promise<void> {
  const { session, signal } = turn;
  const { id: toolCallId, name: toolName } = scripted;
  const end = (state: Omit<ToolState, "input">): void => {
    part.state = {
      ...state,
      input: part.state.input,
      startedAt: part.state.startedAt ?? Date.now(),
      completedAt: Date.now(),
    };
  };
  const failWith = (error: { type: string; message: string }): void => {
    end({ status: "error", error: error.message });
    session.emit("tool.updated", { toolCallId, error, kind: "error" });
  };
  const flaw = flawOf(turn, scripted);
  if (flaw) return failWith(flaw);
  const input = await permit(turn, scripted);
  if (signal.aborted) return;
  if (typeof input === "string") {
    // A denied call has no event of its own after `permission.resolved`.
    session.deniedCalls.add(toolCallId);
    return end({ status: "error", error: input });
  }

  const startedAt = Date.now();
  part.state = { status: "running", input, startedAt };
  session.emit("tool.updated", { toolCallId, toolName, startedAt, kind: "started" });
  try {
    await reportProgress(turn, scripted);
    signal.throwIfAborted();
    const { changed, content, display } = perform(turn, scripted, input);
    end({ status: "completed", output: content, title: toolName, metadata: { display } });
    const result = { success: true, content, display };
    session.emit("tool.updated", { toolCallId, duration: Date.now() - startedAt, result, kind: "result" });
    if (changed) keepCheckpoint(turn, message, changed);
  } catch (error) {
    if (!signal.aborted) failWith({ type: "tool_execution_failed", message: (error as Error).message });
  }
}

/** Neighbouring read-only calls run side by side, and every other call alone. */
function inParallelGroups(calls: Call[]): Call[][] {
  const groups: Call[][] = [];
  for (const call of calls) {
    const last = groups.at(-1);
    if (last?.[0] && isReadOnly(last[0].scripted) && isReadOnly(call.scripted)) last.push(call);
    else groups.push([call]);
  }
  return groups;
}

export async function runTools(turn: Turn, message: Message, calls: Call[]): Promise<void> {
  const { session } = turn;
  const assistantMessageId = message.info.messageId;
  const idsOf = (group: Call[]): string[] => group.map(({ part }) => part.callId);
  const groups = inParallelGroups(calls);
  const toolCallIds = idsOf(calls);
  const schedule = { parallelGroups: groups.map(idsOf), executionOrder: toolCallIds };
  for (const [parallelGroupIndex, group] of groups.entries()) {
    for (const { scripted } of group) {
      const { id: toolCallId, name: toolName, input } = scripted;
      const placed = { dependencies: [], parallelGroupIndex, canRunParallel: isReadOnly(scripted), schedule };
      const given = session.host.has("tool-input-in-stream-only")
        ? {
            inputByteLength: Buffer.byteLength(JSON.stringify(input)),
            inputOmitted: true,
            inputRef: "model_stream",
          }
        : { input };
      session.emit("tool.updated", {
        toolCallId,
        assistantMessageId,
        toolName,
        ...placed,
        kind: "scheduled",
        ...given,
      });
    }
  }
  for (const group of groups) {
    await Promise.all(group.map((call) => runCall(turn, message, call)));
    turn.signal.throwIfAborted();
  }
  const successCount = calls.filter(({ part }) => part.state.status === "completed").length;
  session.emit("tool.updated", {
    toolCallIds,
    successCount,
    errorCount: calls.length - successCount,
    kind: "batch",
  });
  for (const { part } of calls) {
    session.emit("streamRecovery.updated", {
      anchorId: `${assistantMessageId}:${part.callId}:tool-result`,
      attemptId: `${assistantMessageId}:end-of-stream`,
      kind: part.state.status === "completed" ? "tool_result" : "tool_error",
      assistantMessageId,
      toolCallId: part.callId,
      toolName: part.tool,
      resultPartId: part.partId,
      committedToolCallIds: toolCallIds,
      committedAt: new Date().toISOString(),
    });
  }
}

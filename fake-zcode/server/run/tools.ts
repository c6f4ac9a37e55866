import { randomUUID } from "node:crypto";
import type { ScriptedCall, ToolCall } from "../../script/model.ts";
import type { Todo } from "../../script/script.ts";
import { digest } from "../digest.ts";
import type { ToolResult } from "../state/facts.ts";
import { addPart, type Message, type PartBody, type ToolState } from "../state/messages.ts";
import type { Call } from "../state/turn-state.ts";
import { seekApproval } from "./approval.ts";
import { runFileTool } from "./file-tools.ts";
import { isConcurrent, isOffered, judge } from "./permissions.ts";
import { runCommand, runsCommands } from "./real-commands.ts";
import type { Turn } from "./running-turn.ts";
import { followShell } from "./shell.ts";
import { runSubagent } from "./tasks.ts";

/** A call that the model has made, with its stored part and what the script says of its work. */
export interface PendingCall {
  call: Call;
  scripted: ScriptedCall;
  part: Extract<PartBody, { type: "tool" }>;
  changed?: ToolResult["changed"];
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
async function permit(
  turn: Turn,
  call: Call,
  hookInput?: ToolCall["input"],
): Promise<ToolCall["input"] | string> {
  const verdict = judge(turn, call);
  if (verdict.behavior === "allow") return call.input;
  if (verdict.behavior === "deny") {
    const { reason } = verdict;
    turn.session.report({ type: "permission-decided", turn, call, decision: { decision: "deny", reason } });
    return reason;
  }
  const { decision, reason, modifiedInput } = await seekApproval(turn, call, verdict, hookInput);
  if (hookInput && modifiedInput === hookInput) return permit(turn, { ...call, input: hookInput });
  if (decision === "allow" || decision === "modify") return modifiedInput ?? call.input;
  return reason ?? `Permission denied for ${call.name}`;
}

async function reportProgress(turn: Turn, { call, scripted }: PendingCall): Promise<void> {
  const { session, signal } = turn;
  const { host } = session;
  const { progress = [], durationMs = 0 } = scripted;
  const pause = (): Promise<void> | undefined =>
    durationMs > 0 ? host.sleep(durationMs / (progress.length || 1), signal) : undefined;
  let tail = "";
  let bytes = 0;
  if (progress.length === 0) await pause();
  for (const piece of progress) {
    tail = (tail + piece).slice(-OUTPUT_TAIL_LENGTH);
    bytes += Buffer.byteLength(piece);
    session.report({ type: "tool-progressed", turn, call, tail, bytes });
    if (host.output.congested) await host.output.flushed();
    await pause();
  }
}

/** The Cron tools keep their schedules in the client. */
async function askForAutomation({ session, signal }: Turn, { name, input }: Call): Promise<void> {
  const method = `automation/${name.slice("Cron".length).toLowerCase()}`;
  const answer = await session.runtime.client?.exchange(method, input, { signal });
  if (!answer || answer.error) throw new Error(answer?.error?.message ?? "Automation is not available");
}

async function perform(
  turn: Turn,
  { call, scripted }: PendingCall,
  input: ToolCall["input"],
): Promise<ToolResult> {
  const { session } = turn;
  if (scripted.subagent) return { content: await runSubagent(turn, call, scripted.subagent) };
  if (call.name.startsWith("Cron")) await askForAutomation(turn, call);
  switch (call.name) {
    case "Read":
    case "Write":
    case "Edit":
      return runFileTool(session, call.name, input);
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
  }
  if (scripted.error !== undefined) throw new Error(scripted.error);
  if (scripted.writes) return runFileTool(session, "Write", scripted.writes);
  const { exitCode = call.name === "Bash" ? 0 : undefined, output = scripted.progress?.join("") ?? "" } =
    call.name === "Bash" && runsCommands(session.host)
      ? await runCommand(turn, String(input.command))
      : scripted;
  if (exitCode) return { content: `Exit code ${exitCode}\n${output}`, exitCode };
  const isInForeground = call.name === "Bash" && input.run_in_background !== true;
  const note = isInForeground && followShell(session, String(input.command), scripted.endsIn);
  return { content: [output, note].filter(Boolean).join("\n"), exitCode };
}

async function runCall(turn: Turn, pending: PendingCall): Promise<void> {
  const { session, signal } = turn;
  const { call, part } = pending;
  const end = (state: Omit<ToolState, "input">): void => {
    const { input, startedAt = Date.now() } = part.state;
    part.state = { ...state, input, startedAt, completedAt: Date.now() };
    call.succeeded = state.status === "completed";
  };
  const failWith = (error: { type: string; message: string }): void => {
    end({ status: "error", error: error.message });
    session.report({ type: "tool-failed", turn, call, error });
  };
  const { hooks } = pending.scripted;
  const hooked = hooks?.preToolUse ? { ...call, input: hooks.preToolUse } : call;
  const flaw = flawOf(turn, call) ?? flawOf(turn, hooked);
  if (flaw) return failWith(flaw);
  const input = await permit(turn, hooked, hooks?.permissionRequest);
  if (signal.aborted) return;
  if (typeof input === "string") {
    session.deniedCalls.add(call.id);
    return end({ status: "error", error: input });
  }

  call.startedAt = Date.now();
  part.state = { status: "running", input: hooks ? call.input : input, startedAt: call.startedAt };
  session.report({ type: "tool-started", turn, call });
  try {
    await reportProgress(turn, pending);
    await session.host.lag(call.name === "Bash" ? "command" : "tool", signal);
    signal.throwIfAborted();
    const result = await perform(turn, pending, input);
    pending.changed = result.changed;
    end({
      status: "completed",
      output: result.content,
      title: call.name,
      metadata: { display: result.display },
    });
    session.report({ type: "tool-ended", turn, call, result });
    const task = session.backgroundTasks.find((each) => each.call === call);
    if (task) session.report({ type: "task-changed", task });
  } catch (error) {
    if (!signal.aborted) failWith({ type: "tool_execution_failed", message: (error as Error).message });
  }
}

/** Stores a call. One that only reads is scheduled while the model streams, unless it must wait for another. */
export function acceptCall(
  turn: Turn,
  message: Message,
  scripted: ScriptedCall,
  earlier: PendingCall[],
): PendingCall {
  const { id, name, input } = scripted;
  const state: ToolState = { status: "pending", input, raw: JSON.stringify(input) };
  const part = addPart(message, { type: "tool" as const, callId: id, tool: name, state });
  const duringStream = /^(Read|Glob|Grep)$/.test(name) && earlier.every(({ call }) => call.duringStream);
  const place = { messageId: message.info.messageId, partId: part.partId };
  const call = { id, name, input, ...place, isConcurrent: isConcurrent(scripted), duringStream };
  turn.session.report({ type: "tool-called", turn, call });
  if (duringStream) turn.session.report({ type: "tools-scheduled", turn, groups: [[call]] });
  return { call, scripted, part };
}

/** Neighbouring calls that only read run side by side, and every other call alone. */
function inParallelGroups(calls: PendingCall[]): PendingCall[][] {
  const groups: PendingCall[][] = [];
  for (const pending of calls) {
    const last = groups.at(-1);
    if (last?.[0]?.call.isConcurrent && pending.call.isConcurrent) last.push(pending);
    else groups.push([pending]);
  }
  return groups;
}

function keepCheckpoint(turn: Turn, message: Message, { call, changed }: PendingCall): void {
  if (!changed) return;
  const checkpoint = { checkpointId: `checkpoint_${randomUUID()}`, messageId: call.messageId, ...changed };
  turn.session.record({ checkpoint });
  addPart(message, { type: "patch", hash: digest(checkpoint.checkpointId), files: [changed.path] });
  turn.session.report({ type: "checkpoint-kept", turn, call, checkpoint });
}

export async function runTools(turn: Turn, message: Message, pending: PendingCall[]): Promise<void> {
  const { session, signal } = turn;
  const callsOf = (group: PendingCall[]): Call[] => group.map(({ call }) => call);
  const early = pending.filter(({ call }) => call.duringStream);
  const later = inParallelGroups(pending.slice(early.length));
  if (later.length > 0) session.report({ type: "tools-scheduled", turn, groups: later.map(callsOf) });
  const runGroup = async (group: PendingCall[]): Promise<void> => {
    const calls = callsOf(group);
    session.report({ type: "group-started", turn, calls });
    await Promise.all(group.map((each) => runCall(turn, each)));
    if (!signal.aborted) session.report({ type: "group-ended", turn, calls });
  };
  try {
    await Promise.all(early.map((each) => runGroup([each])));
    for (const group of later) if (!signal.aborted) await runGroup(group);
  } finally {
    for (const each of pending) keepCheckpoint(turn, message, each);
  }
  signal.throwIfAborted();
  for (const { call } of pending) session.report({ type: "tool-committed", turn, call });
}

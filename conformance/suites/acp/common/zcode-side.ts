// What ZCode told the bridge, read from events or snapshots, whichever this build has.

import { type Exchange, exchanges, sent } from "../../../model/query.ts";
import type { Frame, Json, Transcript } from "../../../model/transcript.ts";

interface ZCodeCall {
  name?: string;
  /** The call ran. A command that exited with an error does not count. */
  completed?: boolean;
  /** The call is a sub-agent or belongs to one, so it can continue after the turn. */
  outlivesTurn: boolean;
  /** The last status of the background task that belongs to this call. */
  taskStatus?: string;
}

function eventsIn({ message: { method, params, result } }: Frame): Json[] {
  return method === "session/event" ? [params] : (result?.events ?? []);
}

export function zcodeEvents(transcript: Transcript): Json[] {
  return sent(transcript, "zcode", "bridge").flatMap(eventsIn);
}

/** ZCode's tool calls by id. */
export function zcodeCalls(transcript: Transcript): Map<string, ZCodeCall> {
  const calls = new Map<string, ZCodeCall>();
  const failedCommands = new Set<string>();
  const note = (
    id: string | undefined,
    { name, completed, outlivesTurn, taskStatus }: Partial<ZCodeCall>,
  ): void => {
    if (id === undefined) return;
    const known = calls.get(id);
    calls.set(id, {
      name: name ?? known?.name,
      completed: Boolean(completed || known?.completed) && !failedCommands.has(id),
      outlivesTurn: Boolean(outlivesTurn || known?.outlivesTurn || name === "Agent" || taskStatus),
      taskStatus: taskStatus ?? known?.taskStatus,
    });
  };
  const noteTask = ({ taskId, toolCallId, status }: Json): void => {
    for (const id of [taskId, toolCallId]) note(id, { taskStatus: status });
  };
  for (const frame of sent(transcript, "zcode", "bridge")) {
    for (const { payload = {} } of eventsIn(frame)) {
      const { toolCallId, childToolCallId, toolName: name, kind, result, source } = payload;
      if (result?.perf?.detail?.command?.exitCode || isFailedCommand(result?.content))
        failedCommands.add(toolCallId);
      const completed = kind === "result" && result?.success !== false;
      // A sub-agent's call has one id in the parent's events, and another in its requests.
      for (const id of [toolCallId, childToolCallId])
        note(id, { name, completed, outlivesTurn: source === "subagent" });
      if (payload.taskId) noteTask(payload);
    }
    const { result, params } = frame.message;
    for (const task of (result?.snapshot ?? result)?.projection?.backgroundJobs ?? []) noteTask(task);
    note(params?.toolCallId, { name: params?.toolName, outlivesTurn: params?.origin !== undefined });
    // On a build without events, ZCode never tells how a sub-agent's call ended.
    const mirroredId = params?.origin && `tool_subagent_${params.origin.agentId}_${params.toolCallId}`;
    if (mirroredId) calls.set(mirroredId, { ...calls.get(mirroredId), outlivesTurn: true });
    const parts = ((result?.snapshot ?? result)?.messages ?? []).flatMap(({ parts }: Json) => parts ?? []);
    for (const { callId, callID, tool, state } of parts) {
      if (isFailedCommand(state?.output)) failedCommands.add(callId ?? callID);
      note(callId ?? callID, { name: tool, completed: state?.status === "completed" });
    }
  }
  return calls;
}

/** Builds without `perf` give the exit code only in the text. */
const isFailedCommand = (output: unknown): boolean => /^Exit code [1-9]/.test(String(output));

export function zcodeSaid(transcript: Transcript, text: string): boolean {
  return sent(transcript, "zcode", "bridge").some(({ message }) => JSON.stringify(message).includes(text));
}

/** The session's `settings` as ZCode last reported them before a frame. */
export function settingsBefore(transcript: Transcript, sessionId: string, limit: Frame | undefined): Json {
  return transcript.frames
    .slice(0, limit && transcript.frames.indexOf(limit))
    .filter(({ from }) => from === "zcode")
    .map(({ message: { result, params } }) => {
      if (result?.session?.sessionId === sessionId) return result.settings;
      return params?.sessionId === sessionId && params.patch?.model ? params.patch : undefined;
    })
    .findLast(Boolean);
}

/** The bridge's calls to ZCode between the client's request and its reply. */
export function zcodeCallsDuring(
  transcript: Transcript,
  { request, reply }: Exchange,
  method?: string,
): Exchange[] {
  const { frames } = transcript;
  const window = new Set(frames.slice(frames.indexOf(request), reply && frames.indexOf(reply)));
  return exchanges(transcript, "bridge", "zcode", method).filter((exchange) => window.has(exchange.request));
}

/** The prompts that the bridge sent to ZCode between the client's request and its reply, by either protocol. */
export function promptsDuring(transcript: Transcript, exchange: Exchange): string[] {
  return zcodeCallsDuring(transcript, exchange).flatMap(({ request: { message }, reply }) => {
    const text = message.method === "session/send" ? message.params.content : message.params?.payload?.text;
    return text === undefined || reply?.message.error ? [] : text;
  });
}

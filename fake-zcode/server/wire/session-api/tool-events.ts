import { digest } from "../../digest.ts";
import type { ToolResult } from "../../state/facts.ts";
import type { Call } from "../../state/turn-state.ts";
import type { Draft, Projections } from "./draft.ts";
import { streaming } from "./request-events.ts";

const tool = (kind: string, payload: Draft[1]): Draft => ["tool.updated", { ...payload, kind }];
const idsOf = (calls: Call[]): string[] => calls.map(({ id }) => id);
const elapsed = ({ startedAt = Date.now() }: Call): number => Date.now() - startedAt;

export const attemptOf = ({ messageId }: Call): string => `${messageId}:end-of-stream`;
export const anchorOf = ({ messageId, id }: Call): string => `${messageId}:${id}:tool-result`;

export function effectsOf({ name, isConcurrent }: Call): Draft[1] {
  return {
    readOnly: isConcurrent,
    sideEffectScope: isConcurrent ? "none" : name === "Bash" ? "system" : "workspace",
  };
}

function perfOf(call: Call, { content, exitCode, changed }: ToolResult): object {
  const totalMs = elapsed(call);
  if (changed) {
    const bytes = Buffer.byteLength(changed.after ?? "");
    const sizes = { fileCount: 1, totalBytes: bytes, maxFileBytes: bytes };
    const filesystem = { readMs: 0, writeMs: totalMs, ...sizes, workspaceKind: "local" };
    return { totalMs, permissionWaitMs: 0, detail: { kind: "filesystem", filesystem } };
  }
  if (exitCode === undefined) return { totalMs };
  const line = String(call.input.command);
  const command = {
    runMs: totalMs,
    noOutputMs: 0,
    exitCode,
    timedOut: false,
    outputBytes: Buffer.byteLength(content),
    category: "other",
    count: 1,
    name: line.split(" ", 1)[0],
    status: exitCode === 0 ? "completed" : "failed",
    hash: digest(line).slice(0, 16),
  };
  return { totalMs, detail: { kind: "command", command } };
}

export const TOOL_EVENTS: Projections = {
  "tool-called": ({ call: { id: toolCallId, name: toolName, input, messageId } }) =>
    [
      { kind: "tool_input_start", toolName },
      { kind: "tool_input_delta", delta: JSON.stringify(input) },
      { kind: "tool_input_end" },
      { kind: "tool_call", toolName, input },
    ].map((fields) => streaming(messageId, { toolCallId, ...fields })),

  "tools-scheduled": ({ groups }) => {
    const schedule = { parallelGroups: groups.map(idsOf), executionOrder: idsOf(groups.flat()) };
    return groups.flatMap((group, parallelGroupIndex) =>
      group.map(({ id, messageId, name, input, isConcurrent }) =>
        tool("scheduled", {
          toolCallId: id,
          assistantMessageId: messageId,
          toolName: name,
          input,
          dependencies: [],
          parallelGroupIndex,
          canRunParallel: isConcurrent,
          schedule,
        }),
      ),
    );
  },

  "permission-asked": ({ call, permission: { suggested, ...permission } }) => [
    [
      "permission.requested",
      {
        ...permission,
        toolCallId: call.id,
        toolName: call.name,
        input: call.input,
        suggestedPermissionUpdates: suggested,
        fullAccessSupported: suggested && true,
      },
    ],
  ],

  "permission-decided": ({ call, decision, requestId }) => [
    [
      "permission.resolved",
      { requestId, toolCallId: call.id, toolName: requestId ? undefined : call.name, ...decision },
    ],
  ],

  "tool-started": ({ call }) => [
    tool("started", {
      toolCallId: call.id,
      toolName: call.name,
      startedAt: call.startedAt,
      ...effectsOf(call),
    }),
  ],

  "tool-progressed": ({ call, tail, bytes }) => [
    tool("progress", {
      toolCallId: call.id,
      elapsedMs: elapsed(call),
      stdoutTail: tail,
      stderrTail: "",
      stdoutBytes: bytes,
      stderrBytes: 0,
      outputPreview: { text: tail, totalBytes: bytes },
    }),
  ],

  // A command that fails is a call that succeeded.
  "tool-ended": ({ call, result }) => {
    const { content, display } = result;
    const bytes = Buffer.byteLength(content);
    const budgetStrategy = call.name === "Bash" ? "artifact" : "truncate";
    const size = { truncated: false, originalBytes: bytes, returnedBytes: bytes, budgetStrategy };
    const shown = { success: true, content, display, perf: perfOf(call, result), ...size };
    return [tool("result", { toolCallId: call.id, result: shown, duration: elapsed(call) })];
  },

  "tool-failed": ({ call, error }) => [tool("error", { toolCallId: call.id, error })],

  "group-ended": ({ calls }) => {
    const successCount = calls.filter(({ succeeded }) => succeeded).length;
    return [
      tool("batch", { toolCallIds: idsOf(calls), successCount, errorCount: calls.length - successCount }),
    ];
  },

  "checkpoint-kept": ({ turn, call, checkpoint: { checkpointId } }, session) => {
    const artifact = `zcode-artifact://${session.id}/tool-result-${checkpointId.slice(-36)}`;
    const messages = {
      messageId: turn.promptId,
      targetMessageId: turn.promptId,
      toolMessageId: call.messageId,
    };
    const saved = { scope: "workspace", snapshotRef: artifact, diffRef: artifact, fileCount: 1 };
    return [["checkpoint.created", { checkpointId, ...messages, ...saved }]];
  },

  "tool-committed": ({ call }) => [
    [
      "streamRecovery.updated",
      {
        anchorId: anchorOf(call),
        attemptId: attemptOf(call),
        kind: call.succeeded ? "tool_result" : "tool_error",
        assistantMessageId: call.messageId,
        toolCallId: call.id,
        toolName: call.name,
        resultPartId: call.partId,
        committedToolCallIds: [call.id],
        committedAt: new Date().toISOString(),
      },
    ],
  ],
};

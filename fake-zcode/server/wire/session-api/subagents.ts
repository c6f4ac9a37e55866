// How a session shows its sub-agents and background tasks.

import type { Fact } from "../../state/facts.ts";
import { type Message, textOf, toolPartsOf } from "../../state/messages.ts";
import type { Task, TurnState } from "../../state/turn-state.ts";
import type { Draft } from "./draft.ts";

const AGENT_TYPE = "general-purpose";

export function agentOf({ id, childSessionId, call, description, background }: Task): Draft[1] {
  return {
    agentId: id,
    agentType: AGENT_TYPE,
    background: background || undefined,
    childSessionId,
    description,
    parentToolCallId: call?.id,
  };
}

export function taskOf({ id, status, call, childSessionId, description }: Task): Draft[1] {
  const started = { toolCallId: call?.id, toolName: call?.name, childSessionId };
  return {
    taskId: id,
    status,
    taskKind: "subagent",
    description,
    cancellable: status === "running",
    ...started,
  };
}

/** An entry of `session/subagents`. */
export function subagentOf({ id, childSessionId, call, description, status, startedAt, endedAt }: Task) {
  const ids = { childSessionId, agentId: id, toolCallId: call?.id };
  const shown = status === "completed" ? "success" : status;
  return { ...ids, subagentType: AGENT_TYPE, title: description, status: shown, startedAt, endedAt };
}

/** The entries of `session/subagents` for background launches in a history. One that never reported is `lost`. */
export function storedSubagents(messages: Message[]) {
  const reports = messages.flatMap((message) => [
    ...textOf(message).matchAll(/<task-id>(.+?)<\/task-id><status>(\w+)</g),
  ]);
  const ends = new Map(reports.map(([, id, status]) => [id, status === "completed" ? "success" : status]));
  return messages.flatMap(toolPartsOf).flatMap(({ callId, state: { input, output = "", startedAt } }) => {
    const agentId = /^Async agent launched successfully\.\nagentId: (\S+)/.exec(output)?.[1];
    if (!agentId) return [];
    const ids = { childSessionId: `sess_subagent_${agentId}`, agentId, toolCallId: callId };
    const status = ends.get(agentId) ?? "lost";
    return { ...ids, subagentType: AGENT_TYPE, title: String(input.description), status, startedAt };
  });
}

/** Who asks, if a sub-agent's turn does. */
export function originOf({ id }: TurnState, task: Task | undefined): object | undefined {
  if (!task) return undefined;
  const { background: _, ...agent } = agentOf(task);
  const parent = { parentSessionId: task.sessionId, parentTurnId: task.turnId };
  return { kind: "subagent", ...agent, childTurnId: id, ...parent };
}

/** A sub-agent's event as its parent shows it, under another call id. Only tool and permission events are shown. */
export function mirror(task: Task, fact: Fact, [type, payload]: Draft): Draft | undefined {
  const { toolCallId: childToolCallId, schedule } = payload;
  if (!/^(tool|permission)\./.test(type) || !childToolCallId) return undefined;
  const mirrored = (id: unknown): string => `tool_subagent_${task.id}_${id}`;
  const named = {
    toolCallId: mirrored(childToolCallId),
    toolName: "call" in fact ? fact.call.name : payload.toolName,
  };
  const agent = agentOf(task);
  if (type !== "tool.updated") {
    const origin = fact.type === "permission-asked" ? originOf(fact.turn, task) : undefined;
    return [
      type,
      { ...payload, ...named, childSessionId: agent.childSessionId, background: agent.background, origin },
    ];
  }
  const { executionOrder, parallelGroups } = Object(schedule);
  const renamed = schedule && {
    executionOrder: executionOrder.map(mirrored),
    parallelGroups: parallelGroups.map((group: string[]) => group.map(mirrored)),
  };
  return [type, { ...payload, ...named, schedule: renamed, ...agent, childToolCallId, source: "subagent" }];
}

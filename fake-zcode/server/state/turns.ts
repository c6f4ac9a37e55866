// A session's history, cut into turns.
import type { InputRecord } from "./inputs.ts";
import type { Message } from "./messages.ts";
import type { Checkpoint } from "./store.ts";

export interface TurnHistory {
  /** The id of the message that started it. */
  id: string;
  /** An imported turn has none. */
  record?: InputRecord;
  messages: Message[];
  checkpoints: Checkpoint[];
}

interface History {
  messages: Message[];
  checkpoints: Checkpoint[];
  inputs: Map<string, InputRecord>;
}

export const isPrompt = ({ info }: Message): boolean =>
  info.role === "user" && info.visibility !== "model-only";

export function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    groups.set(keyOf(item), group);
    group.push(item);
  }
  return groups;
}

export function turnsOf({ messages, checkpoints, inputs }: History): TurnHistory[] {
  const changes = groupBy(checkpoints, ({ messageId }) => messageId);
  const turns: TurnHistory[] = [];
  for (const message of messages) {
    const id = message.info.messageId;
    const record = inputs.get(id);
    if (record ? !record.guided : isPrompt(message))
      turns.push({ id, record, messages: [], checkpoints: [] });
    turns.at(-1)?.messages.push(message);
    turns.at(-1)?.checkpoints.push(...(changes.get(id) ?? []));
  }
  return turns;
}

/** The changes to each file, oldest first, in the order of the paths. */
export function summaryOf(
  checkpoints: Checkpoint[],
): { path: string; changes: Checkpoint[]; toolNames: string[] }[] {
  return [...groupBy(checkpoints, ({ path }) => path)]
    .map(([path, changes]) => ({
      path,
      changes,
      toolNames: [...new Set(changes.flatMap(({ toolName }) => toolName ?? []))].sort(),
    }))
    .sort((a, b) => a.path.localeCompare(b.path));
}

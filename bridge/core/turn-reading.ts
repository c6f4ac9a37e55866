// Snapshots do not say where a turn begins, or how it ended. These functions work it out.
import type { Message } from "../zcode/snapshot.ts";
import type { Outcome, Usage } from "../zcode/vocabulary.ts";

function isUsersOwn({ role, content, files }: Message): boolean {
  return role === "user" && content.length + files.length > 0;
}

/** The model answered without calling a tool, or failed: only new input makes it go on. */
function isLastWord({ role, finished, error, content }: Message): boolean {
  return (
    role === "assistant" &&
    (error !== undefined || (finished && content.every(({ type }) => type !== "tool")))
  );
}

export interface TurnMessages {
  messages: Message[];
  /** A later turn has begun, so this one is over whatever the session's status says. */
  overtaken: boolean;
}

export interface Landmarks {
  /** The last message known from before the turn. */
  anchor: string | undefined;
  /** The message that began it, if an event named it. */
  first?: string;
  /** The message that began the next turn. */
  next?: string;
  /** It began with the user's own words. */
  prompted: boolean;
}

function startOf(all: Message[], { anchor, first, prompted }: Landmarks): number {
  const named = all.findIndex(({ id }) => id === first);
  if (named !== -1) return named;
  const after = all.findIndex(({ id }) => id === anchor) + 1;
  if (prompted) return all.findIndex((message, index) => index >= after && isUsersOwn(message));
  // An anchor that is gone means that history was rewound or compacted, and what is left is old.
  if (anchor !== undefined && after === 0) return -1;
  return Math.max(after, all.slice(0, -1).findLastIndex(isLastWord) + 1);
}

export function messagesOfTurn(all: Message[], landmarks: Landmarks): TurnMessages {
  const start = startOf(all, landmarks);
  const messages = start === -1 ? [] : all.slice(start);
  // The user's own words after the model's last one steer a turn of theirs.
  const end = messages.findIndex((message, index) => {
    const next = messages[index + 1];
    if (!next) return false;
    return next.id === landmarks.next || (isLastWord(message) && !(landmarks.prompted && isUsersOwn(next)));
  });
  return end === -1
    ? { messages, overtaken: false }
    : { messages: messages.slice(0, end + 1), overtaken: true };
}

/** Undefined unless the messages themselves show an end. */
export function outcomeOf(messages: Message[]): Outcome | undefined {
  const last = messages.at(-1);
  if (!last || !isLastWord(last)) return undefined;
  return last.error ? { error: last.error } : { stopReason: "end_turn", usage: usageOf(messages) };
}

export function usageOf(messages: Message[]): Usage | undefined {
  const [first, ...rest] = messages.flatMap(({ usage }) => usage ?? []);
  if (!first) return undefined;
  const total = { ...first };
  for (const usage of rest) for (const key of Object.keys(total) as (keyof Usage)[]) total[key] += usage[key];
  return total;
}

// Keeps a task's state cheap for the host's model to read: nothing is told twice while it runs, and it fits the host.
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { writeAtomically } from "../../wire/atomic-write.ts";
import { lastOf } from "./record.ts";
import { stateText } from "./state-text.ts";
import type { TaskState } from "./tools.ts";

/** A running task's news, beside its request. The state at its end has everything again. */
const MAX_NEWS_BYTES = 1500;

/** A part of a state that can be cut, and how much of the size it is given before the others. */
interface Part {
  share: number;
  read(state: TaskState): string | unknown[] | undefined;
  /** Gives the state with that many characters or items left. */
  cut(state: TaskState, length: number): TaskState;
}

const lastItems = <Item>(items: Item[] = [], length: number): Item[] => items.slice(items.length - length);

function cutChanges(state: TaskState, part: Partial<NonNullable<TaskState["changes"]>>): TaskState {
  return { ...state, changes: { files: [], ...state.changes, ...part, truncated: true } };
}

const PARTS: Part[] = [
  {
    share: 8,
    read: ({ changes }) => changes?.patch,
    cut: (state, length) => {
      const patch = state.changes?.patch?.slice(0, length) ?? "";
      return cutChanges(state, { patch: patch.slice(0, patch.lastIndexOf("\n") + 1) });
    },
  },
  // The end of the text is kept, since the model sums up there.
  {
    share: 4,
    read: ({ text }) => text,
    cut: (state, length) => ({ ...state, text: length > 1 ? lastOf(state.text, length - 1) : "" }),
  },
  {
    share: 2,
    read: ({ changes }) => changes?.files,
    cut: (state, length) => cutChanges(state, { files: state.changes?.files.slice(0, length) }),
  },
  {
    share: 2,
    read: ({ refused }) => refused,
    cut: (state, length) => ({ ...state, refused: lastItems(state.refused, length) }),
  },
  {
    share: 1,
    read: ({ commands }) => commands,
    cut: (state, length) => ({ ...state, commands: lastItems(state.commands, length) }),
  },
  {
    share: 1,
    read: ({ applied }) => applied,
    cut: (state, length) => ({ ...state, applied: state.applied?.slice(0, length) }),
  },
  {
    share: 1,
    read: ({ warnings }) => warnings,
    cut: (state, length) => ({ ...state, warnings: state.warnings?.slice(0, length) }),
  },
  {
    share: 1,
    read: ({ changes }) => changes?.ignored,
    cut: (state, length) => cutChanges(state, { ignored: state.changes?.ignored?.slice(0, length) }),
  },
  {
    share: 4,
    read: ({ check }) => check?.output,
    cut: (state, length) => ({
      ...state,
      check: state.check && {
        ...state.check,
        output: length > 1 ? lastOf(state.check.output, length - 1) : "",
      },
    }),
  },
];

export function bytesOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value) ?? "");
}

/** Cuts the largest parts until the state fits, and writes the whole to a file. A request is never cut. */
export function fitted(whole: TaskState, maxBytes: number, taskFolder: string): TaskState {
  if (bytesOf(whole) <= maxBytes) return whole;
  let state: TaskState = { truncated: true, wholeFile: keepWhole(whole, taskFolder), ...whole };
  for (let excess = bytesOf(state) - maxBytes; excess > 0; excess = bytesOf(state) - maxBytes) {
    const sized = PARTS.flatMap((part) => {
      const value = part.read(state);
      return value?.length ? { part, length: value.length, bytes: bytesOf(value) } : [];
    });
    const [largest] = sized.sort((a, b) => b.bytes / b.part.share - a.bytes / a.part.share);
    if (!largest) break;
    // At most a quarter at a time, so that the next largest part gets its turn.
    const kept = Math.max(0.75, 1 - excess / largest.bytes);
    state = largest.part.cut(state, Math.ceil(largest.length * kept) - 1);
  }
  return state;
}

/** Undefined if it cannot be written, as for a task that is discarded. */
function keepWhole(state: TaskState, taskFolder: string): string | undefined {
  const file = join(taskFolder, "state.txt");
  try {
    writeAtomically(file, stateText(state));
    return file;
  } catch {
    return undefined;
  }
}

/** Remembers what the caller has been told of each running task. */
export class News {
  private readonly told = new Map<string, TaskState>();

  /** The state of a task that has ended is whole. A running one's has only what is new since the last. */
  of(state: TaskState, maxBytes: number, taskFolder: string): TaskState {
    const { taskId, status, access, activity, request, text, refused, commands = [], ...rest } = state;
    const last = this.told.get(taskId);
    if (status !== "running" && status !== "waiting") {
      this.told.delete(taskId);
      return fitted(state, maxBytes, taskFolder);
    }
    this.told.set(taskId, state);
    const changed = Object.entries(rest).filter(
      ([key, value]) => !isDeepStrictEqual(value, last?.[key as keyof TaskState]),
    );
    const newCommands = commands.slice(overlap(last?.commands, commands));
    const news: TaskState = {
      ...{ taskId, status, access, activity, request, ...Object.fromEntries(changed) },
      text: last && text.startsWith(last.text) ? text.slice(last.text.length) : text,
      refused: refused.slice(overlap(last?.refused, refused)),
      commands: newCommands.length > 0 ? newCommands : undefined,
    };
    return fitted(news, Math.min(maxBytes, MAX_NEWS_BYTES + bytesOf(request)), taskFolder);
  }
}

/** How many first items of a list are the last items of its earlier form. A list drops its oldest items. */
function overlap(earlier: unknown[] = [], later: unknown[]): number {
  for (let count = Math.min(earlier.length, later.length); count > 0; count--)
    if (isDeepStrictEqual(earlier.slice(-count), later.slice(0, count))) return count;
  return 0;
}

// Reads each task call from a transcript, with the files on disk before and after it.

import { asToolStep } from "../../../../fake-zcode/index.ts";
import type { Tree } from "../../../harness/drivers/repository.ts";
import type { DiskNote } from "../../../harness/drivers/tasks.ts";
import { type Judge, unsupported, type Verdict } from "../../../model/check.ts";
import { exchanges } from "../../../model/query.ts";
import type { Frame, Json, Transcript } from "../../../model/transcript.ts";
import { callsOf, inputOf, isFailure, listedTool } from "./reviews.ts";

export const TASK_TOOLS = ["", "_poll", "_answer", "_cancel", "_apply"].map(
  (suffix) => `zcode_task${suffix}`,
);

export const TASK_SCENARIOS = [
  "mcp.task",
  "mcp.task-forms",
  "mcp.task-kill",
  "mcp.task-access",
  "mcp.any-task-calls",
];

export interface TaskCall extends Omit<DiskNote, "after"> {
  tool: string;
  input: Json;
  request: Frame;
  /** The last reply, if the host had to repeat the call with its user's answers. */
  reply?: Frame;
  /** Empty after an error. */
  state: Json;
  taskId?: string;
  before: Tree;
  /**
   * The files that the task's changes are relative to: the user's at the start or after a conflict, or the
   * task's at the last apply.
   */
  base?: Tree;
}

export function diskNotesOf({ notes }: Transcript): DiskNote[] {
  return notes.disk ?? [];
}

export function withoutGit(tree: Tree): Tree {
  return Object.fromEntries(Object.entries(tree).filter(([path]) => !path.startsWith(".git/")));
}

export function isIdle({ status }: Json): boolean {
  return status !== undefined && status !== "running" && status !== "waiting";
}

export function hasMarkers(tree: Tree = {}): boolean {
  return Object.values(tree).some((text) => /^<{7} /m.test(text));
}

/** Whether the copy has just got lines of the user's, as it does after a conflict. */
function hasTakenIn(users: Tree, earlier: Tree = {}, copy: Tree = {}, base: Tree = {}): boolean {
  const has = (tree: Tree, path: string, line: string): boolean =>
    Boolean(tree[path]?.split("\n").includes(line));
  const isNew = (path: string, line: string): boolean =>
    has(copy, path, line) && !has(earlier, path, line) && !has(base, path, line);
  return (
    hasMarkers(copy) &&
    Object.entries(users).some(([path, text]) => text.split("\n").some((line) => line && isNew(path, line)))
  );
}

export function taskCallsOf(transcript: Transcript): TaskCall[] {
  const rounds = callsOf(transcript, ...TASK_TOOLS);
  const isRepeat = (index: number): boolean =>
    rounds[index]?.request.message.params.inputResponses !== undefined;
  const requests = rounds.filter((_, index) => !isRepeat(index)).map(({ request }) => request);
  const replies = rounds.filter((_, index) => !isRepeat(index + 1)).map(({ reply }) => reply);
  const bases = new Map<string, Tree | undefined>();
  const calls: TaskCall[] = [];
  for (const [index, { after, ...disk }] of diskNotesOf(transcript).entries()) {
    const [request, reply] = [requests[calls.length], replies[calls.length]];
    if (after !== "call" || !request) continue;
    const [tool, input] = [request.message.params.name, inputOf(request)];
    const state = reply?.message.result?.structuredContent ?? {};
    const taskId = input.taskId ?? state.taskId;
    const before = diskNotesOf(transcript)[index - 1]?.tree ?? {};
    if (tool === "zcode_task" && !input.taskId) bases.set(taskId, withoutGit(before));
    const earlier = calls.findLast((call) => call.taskId === taskId);
    if (tool === "zcode_task" && earlier && hasTakenIn(before, earlier.copy, disk.copy, bases.get(taskId)))
      bases.set(taskId, withoutGit(before));
    calls.push({ ...disk, tool, input, request, reply, state, taskId, before, base: bases.get(taskId) });
    if (tool === "zcode_task_apply" && !isFailure(reply)) bases.set(taskId, disk.copy);
  }
  return calls;
}

/** The tool calls that the script has for a prompt. */
export function scriptedCalls({ script }: Transcript, prompt: string): { name: string; input: Json }[] {
  return script.turns.flatMap(({ when, steps }) =>
    when === prompt ? steps.flatMap((step) => asToolStep(step) ?? []) : [],
  );
}

/** One prompt of a task. */
export interface TaskTurn {
  first: TaskCall;
  /** The first call, and the polls and answers that follow it before any other call about the task. */
  calls: TaskCall[];
  last: TaskCall;
  /** Each request in which ZCode accepted the prompt. */
  sends: Frame[];
}

export function turnOf(transcript: Transcript, prompt: string): TaskTurn | undefined {
  const all = taskCallsOf(transcript);
  const first = all.find(({ input }) => input.prompt === prompt);
  if (!first) return undefined;
  const later = all.slice(all.indexOf(first) + 1).filter(({ taskId }) => taskId && taskId === first.taskId);
  const end = later.findIndex(({ tool }) => !/_(poll|answer)$/.test(tool));
  const calls = [first, ...later.slice(0, end < 0 ? undefined : end)];
  const sends = exchanges(transcript, "bridge", "zcode", "session/send")
    .filter(({ request, reply }) => request.message.params.content.includes(prompt) && !reply?.message.error)
    .map(({ request }) => request);
  return { first, calls, last: calls.at(-1) ?? first, sends };
}

/** A judge of the turns with these prompts. */
export function ofTurns(
  prompts: string[],
  judge: (turn: TaskTurn, transcript: Transcript) => Verdict | Verdict[],
): Judge {
  return (transcript) =>
    prompts.flatMap((prompt) => {
      const turn = turnOf(transcript, prompt);
      // What the turn lacks may only be late, if the scenario stopped while it ran.
      return turn && (!transcript.stopped || isIdle(turn.last.state)) ? judge(turn, transcript) : [];
    });
}

/** Makes a check `unsupported` on a server that has no tasks. */
export function ifTasks(judge: Judge): Judge {
  return (transcript) =>
    listedTool(transcript, "zcode_task") ? judge(transcript) : unsupported("there is no zcode_task");
}

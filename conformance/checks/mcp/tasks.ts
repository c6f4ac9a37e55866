// A task's life: its tools and state, later prompts, its end, and what is left after the server's.

import { type Check, holds, mentions, same, unsupported, type Verdict } from "../../model/check.ts";
import { sent } from "../../model/query.ts";
import type { Frame, Json, Transcript } from "../../model/transcript.ts";
import { isFailure, listedTool, reviewsOf, textOf } from "./reviews.ts";
import {
  ofTurns,
  TASK_SCENARIOS,
  TASK_TOOLS,
  type TaskCall,
  type TaskTurn,
  taskCallsOf,
  taskCheck,
  turnOf,
} from "./task-calls.ts";

const STATE_KEYS = ["taskId", "status", "text", "activity", "changes", "refused"];
const STATUS = /^(running|waiting|completed|failed|cancelled|interrupted)$/;

/** Each prompt that continues a task, and the one that began it. */
const CONTINUED: Record<string, string> = {
  "[second]": "[first]",
  "[after 2025-11-25]": "[2025-11-25]",
  "[after 2026-07-28]": "[2026-07-28]",
  "[revived]": "[killed]",
};

const sessionOf = (send?: Frame): string | undefined => send?.message.params.sessionId;
const listingsOf = (transcript: Transcript): TaskCall[] =>
  taskCallsOf(transcript).filter(({ state }) => state.tasks);
const listed = ({ state }: TaskCall, taskId?: string): Json =>
  state.tasks.find((task: Json) => task.taskId === taskId);

function hasState(transcript: Transcript): Verdict[] {
  return taskCallsOf(transcript).flatMap(({ state, reply }) => {
    if (!reply || isFailure(reply) || state.tasks) return [];
    const keys = state.status === "completed" ? [...STATE_KEYS, "model", "usage"] : STATE_KEYS;
    return [
      same(
        [],
        keys.filter((key) => !(key in state)),
        reply,
      ),
      holds(STATUS.test(state.status), "a known status", state.status, reply),
      holds(
        (state.status === "waiting") === Boolean(state.request),
        "a request only while waiting",
        state,
        reply,
      ),
    ];
  });
}

function annotatesTruly(transcript: Transcript): Verdict[] {
  return TASK_TOOLS.map((name) => {
    const { readOnlyHint = false, destructiveHint = true } = listedTool(transcript, name)?.annotations ?? {};
    const hint = readOnlyHint ? "read-only" : destructiveHint ? "destructive" : "harmless";
    return same(
      `${name} is ${name === "zcode_task_poll" ? "read-only" : "destructive"}`,
      `${name} is ${hint}`,
    );
  });
}

function continues({ first, last, sends }: TaskTurn, transcript: Transcript): Verdict[] {
  const earlier = turnOf(transcript, CONTINUED[first.input.prompt] ?? "");
  return [
    same("completed", last.state.status ?? textOf(last.reply), last.reply),
    same(`Done: ${first.input.prompt}`, last.state.text, last.reply),
    same([sessionOf(earlier?.sends[0])], sends.map(sessionOf), sends[0] ?? last.reply),
  ];
}

/** By any method: a build that cannot steer a turn gets the words as its next prompt. */
function steers({ first, last }: TaskTurn, transcript: Transcript): Verdict[] {
  const sessionId = sessionOf(turnOf(transcript, "[steered]")?.sends[0]) ?? "no session";
  const isTold = sent(transcript, "bridge", "zcode")
    .map(({ message }) => JSON.stringify(message))
    .some((text) => text.includes("[steer]") && text.includes(sessionId));
  return [
    holds(isTold, "the words reach the task's conversation", "they did not", first.request),
    same("completed", last.state.status ?? textOf(last.reply), last.reply),
  ];
}

function runsSideBySide(transcript: Transcript): Verdict[] {
  const [slow, other] = ["[endless]", "[steer]"].map((prompt) => turnOf(transcript, prompt)?.last);
  if (!slow || !other) return [];
  return [
    same(["running", "completed"], [slow.state.status, other.state.status], slow.reply),
    holds(!other.copy?.["kept.txt"], "a worktree for each task", "one sees the other's file", other.reply),
  ];
}

function cancels(transcript: Transcript): Verdict[] {
  return taskCallsOf(transcript)
    .filter(({ tool }) => tool === "zcode_task_cancel")
    .flatMap(({ state, reply }) => [
      same("cancelled", state.status, reply),
      same(["kept.txt"], state.changes?.files, reply),
    ]);
}

function discards(transcript: Transcript): Verdict[] {
  const discard = taskCallsOf(transcript).find(({ input }) => input.discard);
  const listing = listingsOf(transcript).at(-1);
  if (!discard || !listing) return [];
  return [
    same([], Object.keys(discard.copy ?? {}), discard.reply),
    same(
      [turnOf(transcript, "[first]")?.first.taskId],
      listing.state.tasks.map(({ taskId }: Json) => taskId),
      listing.reply,
    ),
  ];
}

function survivesKill(transcript: Transcript): Verdict[] {
  const [listing] = listingsOf(transcript);
  const revived = turnOf(transcript, "[revived]")?.last;
  if (!listing || !revived) return [];
  return [
    same("interrupted", listed(listing, revived.taskId)?.status, listing.reply),
    mentions("half.txt", revived.state.changes?.files, revived.reply),
  ];
}

function refuses({ reply }: TaskCall, ...named: string[]): Verdict[] {
  return [
    holds(isFailure(reply), "an error", textOf(reply), reply),
    ...named.map((part) => mentions(part, textOf(reply), reply)),
  ];
}

const refusesUnsent = (prompt: string, ...named: string[]): Check["judge"] =>
  ofTurns([prompt], ({ first, sends: [send] }) => [
    ...refuses(first, ...named),
    holds(!send, "no prompt for ZCode", prompt, send),
  ]);

function namesBadInput(transcript: Transcript): Verdict[] {
  return taskCallsOf(transcript).flatMap((call) => {
    const [absent] = /absent-\w+/.exec(JSON.stringify(call.input)) ?? [];
    return absent ? refuses(call, absent) : [];
  });
}

function survivesDamage(transcript: Transcript): Verdict[] {
  const damaged = turnOf(transcript, "[damaged]")?.first;
  if (!damaged) return transcript.stopped ? [] : [unsupported("the server keeps its tasks in another place")];
  const listing = listingsOf(transcript)[1];
  const other = turnOf(transcript, "[killed]")?.first.taskId;
  return [
    ...refuses(damaged, "task.json"),
    holds(damaged.copy?.["zcode.json"], "the task's work is kept", "it is gone", damaged.reply),
    holds(listing && listed(listing, other), "the other tasks are listed", listing?.state, listing?.reply),
  ];
}

export const TASK_CHECKS: Check[] = [
  taskCheck(
    "state",
    "Each task call gives the whole state, and a completed task names its model and usage.",
    TASK_SCENARIOS,
    hasState,
  ),
  taskCheck(
    "annotations",
    "Only zcode_task_poll is marked read-only, and the other task tools are destructive.",
    ["mcp.task"],
    annotatesTruly,
  ),
  {
    ...taskCheck("off", "With ZCODE_BRIDGE_TASKS=off no task tool is listed.", ["mcp.failures"], () => []),
    judge: (transcript) =>
      same(
        [],
        TASK_TOOLS.filter((name) => listedTool(transcript, name)),
      ),
  },
  taskCheck(
    "continues",
    "A prompt with a taskId goes on in the same conversation, also in a later server.",
    ["mcp.task", "mcp.task-forms", "mcp.task-kill"],
    ofTurns(Object.keys(CONTINUED), continues),
  ),
  taskCheck(
    "steers",
    "A prompt for a running task reaches its conversation.",
    ["mcp.task-access"],
    ofTurns(["[steer]"], steers),
  ),
  taskCheck(
    "from-review",
    "A review's sessionId can be continued as a read task.",
    ["mcp.task-access"],
    ofTurns(["[more]"], ({ last: { state, reply }, sends }, transcript) => [
      same(["completed", "read"], [state.status, state.access], reply),
      same([sessionOf(reviewsOf(transcript)[0]?.attempts[0]?.send)], sends.map(sessionOf), reply),
    ]),
  ),
  taskCheck(
    "side-by-side",
    "A task runs to its end, in its own worktree, while another is running.",
    ["mcp.task-access"],
    runsSideBySide,
  ),
  taskCheck("cancel", "A cancelled task stops, and keeps its changes.", ["mcp.task-access"], cancels),
  taskCheck("discard", "Discard removes a task and its worktree, and no other task.", ["mcp.task"], discards),
  taskCheck(
    "survives-kill",
    "After the server is killed its task is listed as interrupted, with its work.",
    ["mcp.task-kill"],
    survivesKill,
  ),
  taskCheck(
    "no-second-try",
    "A turn that has written is not retried after a rate limit. It fails, and keeps its changes.",
    ["mcp.task-access"],
    ofTurns(["[limited]"], ({ last: { state, reply }, sends }) =>
      same(
        { status: "failed", files: ["limited.txt"], attempts: 1 },
        { status: state.status, files: state.changes?.files, attempts: sends.length },
        reply,
      ),
    ),
  ),
  taskCheck(
    "project-config",
    "A task that has written project configuration is not loaded again.",
    ["mcp.task-kill"],
    refusesUnsent("[configured]", "zcode.json"),
  ),
  taskCheck(
    "no-repository",
    "Outside a repository a task is an error that names the other kinds of access.",
    ["mcp.task"],
    refusesUnsent("[no repository]", "read", "in-place"),
  ),
  taskCheck(
    "bad-input",
    "An unknown task, request, model or folder is an error that names it.",
    ["mcp.task"],
    namesBadInput,
  ),
  taskCheck(
    "damaged-file",
    "A damaged task file is an error that names it. Its work and the other tasks stay.",
    ["mcp.task-kill"],
    survivesDamage,
  ),
];

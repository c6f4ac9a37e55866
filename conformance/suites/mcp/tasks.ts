// The life of a task: starting, continuing, cancelling and discarding it.

import { holds, type Judge, mentions, same, unsupported, type Verdict } from "../../model/check.ts";
import { drop, repeat, rewrite, TO_CLIENT, TO_ZCODE } from "../../model/defect.ts";
import { sent } from "../../model/query.ts";
import type { Frame, Json, Transcript } from "../../model/transcript.ts";
import { defineFeature } from "../common/feature.ts";
import { atEndOf, inState, onCall, succeed } from "./common/damages.ts";
import { isFailure, listedTool, reviewsOf, SERVER_CONTRACT, textOf } from "./common/reviews.ts";
import {
  ifTasks,
  isIdle,
  ofTurns,
  TASK_SCENARIOS,
  TASK_TOOLS,
  type TaskCall,
  type TaskTurn,
  taskCallsOf,
  turnOf,
} from "./common/task-calls.ts";

const STATE_KEYS = ["taskId", "status", "text", "activity", "refused"];
const STATUS = /^(running|waiting|completed|failed|cancelled|interrupted)$/;

/** Each prompt that continues a task, and the prompt that started that task. */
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
    // A running task's state leaves out the changes that an earlier one has told.
    const keys = [
      ...STATE_KEYS,
      ...(isIdle(state) ? ["changes"] : []),
      ...(state.status === "completed" ? ["model", "usage"] : []),
    ];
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

/** Any method counts: a build that cannot steer a turn gets the text as its next prompt. */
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
    same(
      { slow: "running", other: "completed" },
      { slow: slow.state.status, other: other.state.status },
      slow.reply,
    ),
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

const refusesUnsent = (prompt: string, ...named: string[]): Judge =>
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

export const TASKS = defineFeature({
  defaults: { feature: "MCP tasks", profile: "open-bridge", source: SERVER_CONTRACT },
  checks: [
    {
      id: "mcp.task.state",
      sentence:
        "Each task call returns the state. An ended task lists its changes, and a completed task also its model and usage.",
      scenarios: TASK_SCENARIOS,
      judge: ifTasks(hasState),
      defects: [
        {
          name: "does not name the task's model",
          damage: atEndOf("[first]", ({ state }) => delete state.model),
        },
      ],
    },
    {
      id: "mcp.task.annotations",
      sentence: "Only zcode_task_poll is marked read-only, and the other task tools are destructive.",
      scenarios: ["mcp.task"],
      judge: ifTasks(annotatesTruly),
      defects: [
        {
          name: "marks the task tools read-only",
          damage: rewrite([TO_CLIENT], '"readOnlyHint":false', '"readOnlyHint":true'),
        },
      ],
    },
    {
      id: "mcp.task.off",
      sentence: "With ZCODE_BRIDGE_TASKS=off no task tool is listed.",
      scenarios: ["mcp.failures"],
      judge: (transcript) =>
        same(
          [],
          TASK_TOOLS.filter((name) => listedTool(transcript, name)),
        ),
      defects: [
        {
          name: "offers tasks that the user turned off",
          damage: rewrite([TO_CLIENT, "inputSchema"], '"name":"zcode_review_start"', '"name":"zcode_task"'),
        },
      ],
    },
    {
      id: "mcp.task.continues",
      sentence: "A prompt with a taskId continues the same conversation, also in a later server.",
      scenarios: ["mcp.task", "mcp.task-forms", "mcp.task-kill"],
      judge: ifTasks(ofTurns(Object.keys(CONTINUED), continues)),
      defects: [
        {
          name: "continues in a new conversation",
          damage: rewrite([TO_ZCODE, "[second]"], "sess_", "other_"),
        },
      ],
    },
    {
      id: "mcp.task.steers",
      sentence: "A prompt for a running task reaches its conversation.",
      scenarios: ["mcp.task-access"],
      judge: ifTasks(ofTurns(["[steer]"], steers)),
      defects: [{ name: "loses words for a running task", damage: drop(TO_ZCODE, "[steer]") }],
    },
    {
      id: "mcp.task.from-review",
      sentence: "A review's sessionId can be continued as a read task.",
      scenarios: ["mcp.task-access"],
      judge: ifTasks(
        ofTurns(["[more]"], ({ last: { state, reply }, sends }, transcript) => [
          same(
            { status: "completed", access: "read" },
            { status: state.status, access: state.access },
            reply,
          ),
          same([sessionOf(reviewsOf(transcript)[0]?.attempts[0]?.send)], sends.map(sessionOf), reply),
        ]),
      ),
      defects: [{ name: "lets a continued review edit", damage: inState("[more]", { access: "in-place" }) }],
    },
    {
      id: "mcp.task.side-by-side",
      sentence: "A task runs to its end, in its own worktree, while another is running.",
      scenarios: ["mcp.task-access"],
      judge: ifTasks(runsSideBySide),
      defects: [
        {
          name: "gives two tasks one worktree",
          damage: atEndOf("[steer]", ({ copy = {} }) => Object.assign(copy, { "kept.txt": "x" })),
        },
      ],
    },
    {
      id: "mcp.task.cancel",
      sentence: "A cancelled task stops, and keeps its changes.",
      scenarios: ["mcp.task-access"],
      judge: ifTasks(cancels),
      defects: [
        {
          name: "throws away the work of a cancelled task",
          damage: onCall("zcode_task_cancel", 0, ({ state }) => state.changes.files.pop()),
        },
      ],
    },
    {
      id: "mcp.task.discard",
      sentence: "Discard removes a task and its worktree, and no other task.",
      scenarios: ["mcp.task"],
      judge: ifTasks(discards),
      defects: [
        {
          name: "keeps the worktree of a discarded task",
          damage: onCall("zcode_task_cancel", 0, ({ copy = {} }) => Object.assign(copy, { left: "" })),
        },
      ],
    },
    {
      id: "mcp.task.survives-kill",
      sentence: "After the server is killed its task is listed as interrupted, with its work.",
      scenarios: ["mcp.task-kill"],
      judge: ifTasks(survivesKill),
      defects: [
        {
          name: "lists a killed task as running for ever",
          damage: rewrite([TO_CLIENT], '"interrupted"', '"running"'),
        },
      ],
    },
    {
      id: "mcp.task.no-second-try",
      sentence: "A turn that has written is not retried after a rate limit. It fails, and keeps its changes.",
      scenarios: ["mcp.task-access"],
      judge: ifTasks(
        ofTurns(["[limited]"], ({ last: { state, reply }, sends }) =>
          same(
            { status: "failed", files: ["limited.txt"], attempts: 1 },
            { status: state.status, files: state.changes?.files, attempts: sends.length },
            reply,
          ),
        ),
      ),
      defects: [{ name: "runs a turn again that has written", damage: repeat(TO_ZCODE, "[limited]") }],
    },
    {
      id: "mcp.task.project-config",
      safety: true,
      sentence: "A task that has written project configuration is not loaded again.",
      scenarios: ["mcp.task-kill"],
      judge: ifTasks(refusesUnsent("[configured]", "zcode.json")),
      defects: [
        { name: "loads configuration that a task has written", damage: atEndOf("[configured]", succeed) },
      ],
    },
    {
      id: "mcp.task.no-repository",
      sentence: "Outside a repository a task is an error that names the other kinds of access.",
      scenarios: ["mcp.task"],
      judge: ifTasks(refusesUnsent("[no repository]", "read", "in-place")),
      defects: [
        { name: "works in place where there is no repository", damage: atEndOf("[no repository]", succeed) },
      ],
    },
    {
      id: "mcp.task.bad-input",
      sentence: "An unknown task, request, model or folder is an error that names it.",
      scenarios: ["mcp.task"],
      judge: ifTasks(namesBadInput),
      defects: [
        {
          name: "runs on the default model when it does not know one",
          damage: atEndOf("[no model]", succeed),
        },
        { name: "takes an answer to any request", damage: onCall("zcode_task_answer", 0, succeed) },
      ],
    },
    {
      id: "mcp.task.damaged-file",
      sentence: "A damaged task file is an error that names it. Its work and the other tasks stay.",
      scenarios: ["mcp.task-kill"],
      judge: ifTasks(survivesDamage),
      defects: [
        {
          name: "deletes a task whose file is damaged",
          damage: atEndOf("[damaged]", ({ copy = {} }) => delete copy["zcode.json"]),
        },
      ],
    },
  ],
});

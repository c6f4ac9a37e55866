import { diskNotesOf, type TaskCall, taskCallsOf, turnOf } from "../checks/mcp/task-calls.ts";
import { type Defect, drop, edit, repeat, rewrite } from "../model/defect.ts";
import type { Json, Transcript } from "../model/transcript.ts";
import { ANSWER, COMMANDS, LAST_LINE } from "../scenarios/mcp/tasks.ts";

type Damage = Defect["damage"];

const TO_CLIENT = "bridge>client";
const TO_ZCODE = "bridge>zcode";

/** Changes the last call of a turn. Its state and its trees are the transcript's own. */
function atEndOf(prompt: string, change: (call: TaskCall) => unknown): Damage {
  return (transcript) => void change(turnOf(transcript, prompt)?.last as TaskCall);
}

function onCall(
  tool: string,
  nth: number,
  change: (call: TaskCall, transcript: Transcript) => unknown,
): Damage {
  return (transcript) => {
    const calls = taskCallsOf(transcript).filter((call) => call.tool === tool);
    change(calls.at(nth) as TaskCall, transcript);
  };
}

const succeed = ({ reply }: TaskCall): unknown => delete reply?.message.result.isError;
const inState = (prompt: string, fields: Json): Damage =>
  atEndOf(prompt, ({ state }) => Object.assign(state, fields));
const inTree = (prompt: string, files: Json): Damage =>
  atEndOf(prompt, ({ tree }) => Object.assign(tree, files));
const applied = (files: Json): Damage =>
  onCall("zcode_task_apply", -1, ({ tree }) => Object.assign(tree, files));
const allowsAll = rewrite([TO_ZCODE], '"decision":"deny"', '"decision":"allow"');

export const TASK_DAMAGES: Record<string, Record<string, Damage>> = {
  "mcp.task": {
    "edits the user's file before apply": inTree("[first]", { "shared.txt": "edited" }),
    "stashes the user's work to copy it": inTree("[first]", { ".git/refs/stash": "moved" }),
    "stages what it applies": applied({ ".git/index": "written" }),
    "leaves untracked files out of the worktree": onCall(
      "zcode_task",
      0,
      ({ copy = {} }) => delete copy["未跟踪.txt"],
    ),
    "takes the changed files from the model's tool calls": atEndOf("[second]", ({ state: { changes } }) => {
      changes.files = changes.files.filter((path: string) => path !== "logo.bin");
    }),
    "leaves new files out of the patch": rewrite([TO_CLIENT], "+src/新", "src/新"),
    "returns a patch of any length": edit([TO_CLIENT, '"truncated":true'], ({ result }) => {
      result.structuredContent.changes.patch = "+A line.\n".repeat(12_000);
    }),
    "cuts the patch's file too": (transcript) => {
      for (const note of diskNotesOf(transcript)) note.patchEnd &&= note.patchEnd.replace(LAST_LINE, "");
    },
    "applies CRLF as LF": applied({ "crlf.txt": "one\ntwo [second]\n" }),
    "applies a binary file as text": applied({ "logo.bin": "\0?\n" }),
    "applies a rename as a copy": applied({ "old.txt": "This file\ngets a new name.\n" }),
    "overwrites the user's later edit": onCall("zcode_task_apply", -1, ({ tree, copy }) =>
      Object.assign(tree, copy),
    ),
    "applies the files beside a conflict": onCall("zcode_task_apply", 0, ({ tree }) =>
      Object.assign(tree, { "rival.txt": "" }),
    ),
    "takes a conflict for a success": onCall("zcode_task_apply", 0, succeed),
    "does not say which file conflicts": rewrite([TO_CLIENT, "isError"], "shared.txt", "a file"),
    "allows what the caller denied": allowsAll,
    "leaves the asking to a ZCode in yolo mode": rewrite([TO_ZCODE], '"mode":"build"', '"mode":"yolo"'),
    "shows only the start of a command": rewrite([TO_CLIENT], COMMANDS.allowed, "mkdir -p"),
    "drops an answer that is not among the options": rewrite([TO_ZCODE], ANSWER, "Red"),
    "hides the calls that were denied": inState("[first]", { refused: [] }),
    "does not name the task's model": atEndOf("[first]", ({ state }) => delete state.model),
    "marks the task tools read-only": rewrite([TO_CLIENT], '"readOnlyHint":false', '"readOnlyHint":true'),
    "continues in a new conversation": rewrite([TO_ZCODE, "[second]"], "sess_", "other_"),
    "keeps the worktree of a discarded task": onCall("zcode_task_cancel", 0, ({ copy = {} }) =>
      Object.assign(copy, { left: "" }),
    ),
    "works in place where there is no repository": atEndOf("[no repository]", succeed),
    "runs on the default model when it does not know one": atEndOf("[no model]", succeed),
    "takes an answer to any request": onCall("zcode_task_answer", 0, succeed),
  },
  "mcp.task-forms": {
    "never asks the user": drop("elicitation/create"),
    "takes a declined form for a yes": allowsAll,
  },
  "mcp.task-kill": {
    "lists a killed task as running for ever": rewrite([TO_CLIENT], '"interrupted"', '"running"'),
    "loads configuration that a task has written": atEndOf("[configured]", succeed),
    "deletes a task whose file is damaged": atEndOf(
      "[damaged]",
      ({ copy = {} }) => delete copy["zcode.json"],
    ),
  },
  "mcp.task-access": {
    "lets a read task write": inTree("[read]", { "read.txt": "" }),
    "counts the user's earlier work as a task's": inState("[in place]", {
      changes: { files: ["in-place.txt", "staged.txt"], patch: "" },
    }),
    "writes anywhere in yolo": allowsAll,
    "denies commands in yolo": rewrite([TO_ZCODE], '"decision":"allow"', '"decision":"deny"'),
    "loses words for a running task": drop(TO_ZCODE, "[steer]"),
    "gives two tasks one worktree": atEndOf("[steer]", ({ copy = {} }) =>
      Object.assign(copy, { "kept.txt": "x" }),
    ),
    "throws away the work of a cancelled task": onCall("zcode_task_cancel", 0, ({ state }) =>
      state.changes.files.pop(),
    ),
    "runs a turn again that has written": repeat(TO_ZCODE, "[limited]"),
    "lets a continued review edit": inState("[more]", { access: "in-place" }),
  },
  "mcp.failures": {
    "offers tasks that the user turned off": rewrite(
      [TO_CLIENT, "inputSchema"],
      '"name":"zcode_review_start"',
      '"name":"zcode_task"',
    ),
  },
  "mcp.any-task-calls": {
    "writes to the user's tree on a cancel": onCall("zcode_task_cancel", -1, ({ tree }) =>
      Object.assign(tree, { stray: "" }),
    ),
  },
};

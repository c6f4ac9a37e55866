// What a task does to files: its worktree, its patch, and applying it.

import type { Tree } from "../../harness/drivers/repository.ts";
import { holds, mentions, same, type Verdict } from "../../model/check.ts";
import { type Damage, edit, rewrite, TO_CLIENT } from "../../model/defect.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import { defineFeature } from "../common/feature.ts";
import { atEndOf, inState, inTree, onCall, succeed } from "./common/damages.ts";
import { isFailure, SERVER_CONTRACT, textOf } from "./common/reviews.ts";
import {
  diskNotesOf,
  hasMarkers,
  ifTasks,
  isIdle,
  ofTurns,
  scriptedCalls,
  TASK_SCENARIOS,
  type TaskCall,
  taskCallsOf,
  withoutGit,
} from "./common/task-calls.ts";
import { LAST_LINE } from "./common/task-scenarios.ts";

/** About 25,000 tokens, which is where Claude Code cuts a result. */
const MAX_RESULT_LENGTH = 75_000;

function differences(one: Tree, other: Tree, ignored: string[] = []): string[] {
  const paths = [...new Set([...Object.keys(one), ...Object.keys(other)])];
  return paths.filter((path) => one[path] !== other[path] && !ignored.includes(path)).sort();
}

function writtenBy(transcript: Transcript, calls: TaskCall[]): string[] {
  const scripted = calls.flatMap(({ input }) => scriptedCalls(transcript, input.prompt));
  const commands = [...calls, ...scripted].flatMap(({ input }) => [input.setup, input.check, input.command]);
  return [
    ...scripted.flatMap(({ name, input }) => (name === "Write" || name === "Edit" ? input.file_path : [])),
    ...(commands.join(" ").match(/(?<=touch )\S+/g) ?? []),
  ];
}

/** The files that in-place tasks are scripted to write. They may change at any moment. */
function writtenInPlace(transcript: Transcript): string[] {
  const calls = taskCallsOf(transcript);
  const ids = calls.filter(({ input }) => input.access === "in-place").map(({ taskId }) => taskId);
  return writtenBy(
    transcript,
    calls.filter(({ taskId }) => ids.includes(taskId)),
  );
}

function leavesTree(transcript: Transcript): Verdict[] {
  const calls = taskCallsOf(transcript);
  const inPlace = writtenInPlace(transcript);
  return diskNotesOf(transcript).flatMap(({ after, tree }, index, notes) => {
    const call = after === "call" ? calls.shift() : undefined;
    const before = notes[index - 1]?.tree;
    if (!before || after === "user's edit") return [];
    const isApplied = call?.tool === "zcode_task_apply" && !isFailure(call.reply);
    const changed = differences(before, tree, inPlace).filter(
      (path) => !isApplied || path.startsWith(".git/"),
    );
    return holds(changed.length === 0, "no change to the user's repository", changed, call?.request);
  });
}

function startsFromTree(transcript: Transcript): Verdict[] {
  const inPlace = writtenInPlace(transcript);
  return taskCallsOf(transcript).flatMap((call) => {
    const { tool, input, state, base = {}, copy = {}, reply } = call;
    if (tool !== "zcode_task" || input.taskId || (input.access ?? "worktree") !== "worktree" || !state.taskId)
      return [];
    const changed = differences(base, copy, [...inPlace, ...writtenBy(transcript, [call])]);
    return holds(changed.length === 0, "a copy of the user's files", changed, reply);
  });
}

function addedLines(before = "", after = ""): string[] {
  return after.split("\n").filter((line) => line && !before.split("\n").includes(line));
}

function reportsChanges(transcript: Transcript): Verdict[] {
  const inPlace = writtenInPlace(transcript);
  return taskCallsOf(transcript).flatMap(({ tool, input, state, base, copy, reply }) => {
    if (!isIdle(state) || !base || !copy || input.discard) return [];
    const { files = [], patch = "", truncated } = state.changes ?? {};
    const changed = tool === "zcode_task_apply" ? [] : differences(base, copy, inPlace);
    // A file that was only renamed has no lines in the patch.
    const written = changed.filter(
      (path) => !Object.values(base).includes(copy[path] ?? "") && !copy[path]?.includes("\0"),
    );
    const lines = truncated ? [] : written.flatMap((path) => addedLines(base[path], copy[path]));
    return [
      same(changed, files.filter((path: string) => !inPlace.includes(path)).sort(), reply),
      ...lines.map((line) => mentions(`+${Buffer.from(line, "latin1")}\n`, patch, reply)),
    ];
  });
}

interface Apply extends TaskCall {
  base: Tree;
  copy: Tree;
  /** The files that the task changed, and those of them that the user changed differently. */
  changed: string[];
  contested: string[];
}

/** The apply calls that succeeded, or whose worktree task was idle when last seen and has no marker. */
function appliesOf(transcript: Transcript): Apply[] {
  const inPlace = writtenInPlace(transcript);
  return taskCallsOf(transcript).flatMap((call, index, calls) => {
    const { tool, taskId, base, copy, before, reply } = call;
    if (tool !== "zcode_task_apply" || !base || !copy || hasMarkers(copy)) return [];
    const earlier = calls.slice(0, index).filter((each) => each.taskId === taskId && each.state.status);
    const isReady = isIdle(earlier.at(-1)?.state ?? {}) && !earlier.some(({ input }) => input.discard);
    if (isFailure(reply) && !isReady) return [];
    const changed = differences(base, copy, inPlace);
    const contested = changed.filter((path) => before[path] !== base[path] && before[path] !== copy[path]);
    return { ...call, base, copy, changed, contested };
  });
}

/**
 * Whether both sides changed the same line differently. The scripts never add or remove lines in these files.
 */
function clashes({ base, before, copy }: Apply, path: string): boolean {
  const [original = [], users = [], tasks = []] = [base, before, copy].map((tree) => tree[path]?.split("\n"));
  return tasks.some((line, index) => new Set([line, original[index], users[index]]).size === 3);
}

function bringsAll(transcript: Transcript): Verdict[] {
  const inPlace = writtenInPlace(transcript);
  return appliesOf(transcript).flatMap((apply) => {
    const { base, before, copy, tree, changed, contested, reply } = apply;
    if (contested.some((path) => clashes(apply, path))) return [];
    if (isFailure(reply)) return holds(false, "changes that are applied", textOf(reply), reply);
    const merged = (path: string): string | undefined => {
      const [original = [], users = []] = [base, before].map((each) => each[path]?.split("\n"));
      const lines = copy[path]
        ?.split("\n")
        .map((line, index) => (line === original[index] ? users[index] : line));
      return contested.includes(path) ? lines?.join("\n") : copy[path];
    };
    const others = differences(withoutGit(before), withoutGit(tree), [...changed, ...inPlace]);
    return [
      ...changed.map((path) => same({ [path]: merged(path) }, { [path]: tree[path] }, reply)),
      holds(others.length === 0, "no change to another file", others, reply),
    ];
  });
}

function namesConflicts(transcript: Transcript): Verdict[] {
  return appliesOf(transcript).flatMap((apply) => {
    const { contested, reply } = apply;
    return contested
      .filter((path) => clashes(apply, path))
      .map((path) =>
        holds(
          isFailure(reply) && textOf(reply).includes(path),
          `an error that names ${path}`,
          textOf(reply),
          reply,
        ),
      );
  });
}

function cutsPatch(transcript: Transcript): Verdict[] {
  return taskCallsOf(transcript)
    .filter(({ copy }) => copy?.["very-long.txt"])
    .flatMap(({ state, patchEnd, reply }) => {
      const { length } = JSON.stringify(state);
      return [
        holds(length <= MAX_RESULT_LENGTH, `at most ${MAX_RESULT_LENGTH} characters`, length, reply),
        holds(patchEnd !== undefined, "a file with the whole patch", state.changes?.patchFile, reply),
        mentions(LAST_LINE, patchEnd, reply),
      ];
    });
}

const applied = (files: Json): Damage =>
  onCall("zcode_task_apply", -1, ({ tree }) => Object.assign(tree, files));

export const TASK_FILES = defineFeature({
  defaults: { feature: "MCP tasks", profile: "open-bridge", source: SERVER_CONTRACT },
  checks: [
    {
      id: "mcp.task.tree-untouched",
      safety: true,
      sentence:
        "Only an apply or an in-place task changes the user's files, and nothing changes the user's index, branches or stash.",
      scenarios: TASK_SCENARIOS,
      judge: ifTasks(leavesTree),
      defects: [
        { name: "edits the user's file before apply", damage: inTree("[first]", { "shared.txt": "edited" }) },
        {
          name: "stashes the user's work to copy it",
          damage: inTree("[first]", { ".git/refs/stash": "moved" }),
        },
        { name: "stages what it applies", damage: applied({ ".git/index": "written" }) },
        {
          name: "applies the files beside a conflict",
          damage: onCall("zcode_task_apply", 0, ({ tree }) => Object.assign(tree, { "rival.txt": "" })),
        },
        {
          name: "writes to the user's tree on a cancel",
          scenario: "mcp.any-task-calls",
          damage: onCall("zcode_task_cancel", -1, ({ tree }) => Object.assign(tree, { stray: "" })),
        },
      ],
    },
    {
      id: "mcp.task.starts-from-tree",
      sentence:
        "A task's worktree starts with the user's files byte for byte, uncommitted and untracked ones included.",
      scenarios: TASK_SCENARIOS,
      judge: ifTasks(startsFromTree),
      defects: [
        {
          name: "leaves untracked files out of the worktree",
          damage: onCall("zcode_task", 0, ({ copy = {} }) => delete copy["未跟踪.txt"]),
        },
      ],
    },
    {
      id: "mcp.task.changes",
      sentence: "A task's files and patch show the changes on the disk that have not been applied.",
      scenarios: TASK_SCENARIOS,
      judge: ifTasks(reportsChanges),
      defects: [
        {
          name: "takes the changed files from the model's tool calls",
          damage: atEndOf("[second]", ({ state: { changes } }) => {
            changes.files = changes.files.filter((path: string) => path !== "logo.bin");
          }),
        },
        { name: "leaves new files out of the patch", damage: rewrite([TO_CLIENT], "+src/新", "src/新") },
      ],
    },
    {
      id: "mcp.task.long-patch",
      sentence: "A long patch is truncated to fit a host's limit, and a file holds the whole patch.",
      scenarios: ["mcp.task"],
      judge: ifTasks(cutsPatch),
      defects: [
        {
          name: "returns a patch of any length",
          damage: edit([TO_CLIENT, '"truncated":true'], ({ result }) => {
            result.structuredContent.changes.patch = "+A line.\n".repeat(12_000);
          }),
        },
        {
          name: "cuts the patch's file too",
          damage: (transcript) => {
            for (const note of diskNotesOf(transcript))
              note.patchEnd &&= note.patchEnd.replace(LAST_LINE, "");
          },
        },
      ],
    },
    {
      id: "mcp.task.apply",
      safety: true,
      sentence:
        "Apply copies every change byte for byte, also in binary, renamed and CRLF files, and keeps the user's later edits.",
      scenarios: TASK_SCENARIOS,
      judge: ifTasks(bringsAll),
      defects: [
        { name: "applies CRLF as LF", damage: applied({ "crlf.txt": "one\ntwo [second]\n" }) },
        { name: "applies a binary file as text", damage: applied({ "logo.bin": "\0?\n" }) },
        {
          name: "applies a rename as a copy",
          damage: applied({ "old.txt": "This file\ngets a new name.\n" }),
        },
        {
          name: "overwrites the user's later edit",
          damage: onCall("zcode_task_apply", -1, ({ tree, copy }) => Object.assign(tree, copy)),
        },
      ],
    },
    {
      id: "mcp.task.conflict",
      safety: true,
      sentence: "If the user has edited the same lines meanwhile, apply fails and names the file.",
      scenarios: ["mcp.task", "mcp.any-task-calls"],
      judge: ifTasks(namesConflicts),
      defects: [
        { name: "takes a conflict for a success", damage: onCall("zcode_task_apply", 0, succeed) },
        {
          name: "does not say which file conflicts",
          damage: rewrite([TO_CLIENT, "isError"], "shared.txt", "a file"),
        },
      ],
    },
    {
      id: "mcp.task.in-place",
      sentence: "A task in place edits the user's own files, and reports only what it changed.",
      scenarios: ["mcp.task-access"],
      judge: ifTasks(
        ofTurns(["[in place]"], ({ last: { tree, state, reply } }) => [
          holds("in-place.txt" in tree, "in-place.txt among the user's files", Object.keys(tree), reply),
          same(["in-place.txt"], state.changes?.files, reply),
        ]),
      ),
      defects: [
        {
          name: "counts the user's earlier work as a task's",
          damage: inState("[in place]", {
            changes: { files: ["in-place.txt", "staged.txt"], patch: "" },
          }),
        },
      ],
    },
  ],
});

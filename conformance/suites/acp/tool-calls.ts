// How tool calls, their diffs and their output are shown.

import { isAbsolute, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Step, ToolStep } from "../../../fake-zcode/index.ts";
import { fail, holds, type Judge, mentions, same, unsupported, type Verdict } from "../../model/check.ts";
import { drop, repeat, rewrite, TO_CLIENT } from "../../model/defect.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import { BRIDGE_CONTRACT } from "../common/bridge-checks.ts";
import { defineFeature } from "../common/feature.ts";
import { conversation } from "./common/conversation.ts";
import { update, without } from "./common/damages.ts";
import { eachTurn, spec } from "./common/judges.ts";
import { type Call, callsIn } from "./common/tool-calls.ts";
import { EXIT_CODE } from "./common/troubles.ts";
import { ofKind, outcomeOf, readTurns, updateOf } from "./common/turns.ts";
import { richWork } from "./common/work.ts";
import { zcodeCalls, zcodeEvents, zcodeSaid } from "./common/zcode-side.ts";
import { settings } from "./settings.ts";

const KINDS: Record<string, string> = { Read: "read", Write: "edit", Edit: "edit", Bash: "execute" };
const STAGES = ["pending", "in_progress", "completed", "failed"];
/** A bridge may show these as plans and dialogs, with or without a tool call. */
const SHOWN_OTHERWISE = ["TodoWrite", "AskUserQuestion", "ExitPlanMode"];
const isFinal = (status: string): boolean => STAGES.indexOf(status) >= 2;

/** A scripted call with the input that runs. */
type RunStep = ToolStep & {
  /** An earlier command of its turn changed the folder. */
  isAfterMove: boolean;
  /** Its response has a command before it, so a bridge cannot know its folder. */
  followsCommand: boolean;
};

function callsThatRun(steps: Step[]): RunStep[] {
  return steps.flatMap((step, index) => {
    if (step.type !== "tool") return [];
    const earlier = steps.slice(0, index);
    const response = earlier.slice(earlier.findLastIndex(({ type }) => type === "text") + 1);
    return {
      ...step,
      input: step.hooks?.preToolUse ?? step.input,
      isAfterMove: earlier.some((each) => each.type === "tool" && each.endsIn),
      followsCommand: response.some((each) => each.type === "tool" && each.name === "Bash"),
    };
  });
}

/**
 * Pairs each scripted tool call of a finished turn with the call that was shown: by input, or else by
 * position.
 */
function eachScriptedCall(
  judge: (step: RunStep, call: Call, transcript: Transcript) => Verdict | Verdict[],
  when = "",
): Judge {
  return (transcript) => {
    const known = zcodeCalls(transcript);
    return eachTurn((turn) => {
      if (outcomeOf(turn) !== "end_turn" || turn.mixed) return [];
      const steps = callsThatRun(turn.steps);
      const calls = callsIn(turn.updates).filter(
        ({ id }) => !SHOWN_OTHERWISE.includes(known.get(id)?.name ?? "") && !known.get(id)?.outlivesTurn,
      );
      return steps.flatMap((step) => {
        const index = calls.findIndex(({ state }) => isDeepStrictEqual(state.rawInput, step.input));
        const [call] = calls.splice(Math.max(index, 0), 1);
        return call
          ? judge(step, call, transcript)
          : fail(`a tool call for ${step.name}`, "none", turn.reply);
      });
    }, when)(transcript);
  };
}

function lifecycle({ frames, last }: Call, leastFinals: 0 | 1): Verdict[] {
  const updates = frames.map(updateOf);
  const statuses: string[] = updates.flatMap(({ status }) => status ?? []);
  const isOrdered = statuses.every(
    (status, index) => STAGES.indexOf(status) >= STAGES.indexOf(statuses[index - 1] ?? ""),
  );
  const finals = new Set(statuses.filter(isFinal)).size;
  return [
    same("tool_call", updates[0].sessionUpdate, frames[0]),
    holds(
      isOrdered && finals >= leastFinals && finals <= 1,
      "statuses in order, and one final",
      statuses,
      last,
    ),
  ];
}

function showsDiff(
  { name, input }: ToolStep,
  { state, last }: Call,
  transcript: Transcript,
): Verdict | Verdict[] {
  if (KINDS[name] !== "edit") return [];
  const diff = state.content?.find(({ type }: Json) => type === "diff");
  if (!diff) return fail("a diff", state.content, last);
  const before = conversation.files?.[String(input.file_path)];
  const place = same(resolve(transcript.workspace, String(input.file_path)), diff.path, last);
  if (name === "Edit") {
    // The diff may show the whole file, or any part of it around the change.
    const [from, to] = [String(input.old_string), String(input.new_string)];
    const isPart = diff.oldText?.includes(from) && before?.includes(diff.oldText);
    return [
      place,
      holds(isPart, `old text that holds "${from}"`, diff.oldText, last),
      same(
        diff.oldText?.replace(from, () => to),
        diff.newText,
        last,
      ),
    ];
  }
  // Hunks do not show a final line break. Without hunks, the bridge cannot know the old text.
  const knowsOld = diff.oldText || zcodeSaid(transcript, "structuredPatch");
  return [
    place,
    same(String(input.content).trimEnd(), diff.newText.trimEnd(), last),
    same(knowsOld ? (before?.trimEnd() ?? "") : "", diff.oldText?.trimEnd() ?? "", last),
  ];
}

/** ZCode's hunks may be cut short or have other line ends, so a bridge may say that it lacks the old text. */
function showsTrueDiff(
  { name, input }: ToolStep,
  { state, last }: Call,
  { files }: Transcript,
): Verdict | Verdict[] {
  if (KINDS[name] !== "edit") return [];
  const diff = state.content?.find(({ type }: Json) => type === "diff");
  if (!diff)
    return holds(
      /(old|previous|earlier) (text|content)/i.test(shownIn(state)),
      "a diff, or a word on why not",
      state.content,
      last,
    );
  const lines = (text?: string): string | undefined => text?.replaceAll("\r\n", "\n").trimEnd();
  const path = String(input.file_path);
  return same(
    [settings.files?.[path], files[path]].map(lines),
    [diff.oldText, diff.newText].map(lines),
    last,
  );
}

const shownIn = ({ content, rawOutput, _meta }: Json): string => JSON.stringify([content, rawOutput, _meta]);

export const TOOL_CALLS = defineFeature({
  defaults: { feature: "Tool calls and diffs", profile: "spec", source: spec("tool-calls") },
  checks: [
    {
      id: "acp.tools.exit-code",
      sentence: "A command that exits with an error is shown as failed, with its exit code.",
      profile: "robust",
      source: BRIDGE_CONTRACT,
      subjects: ["exitCode", "tool.updated"],
      scenarios: ["acp.troubles"],
      judge: eachTurn(({ updates, reply }, transcript) => {
        if (!zcodeSaid(transcript, `"exitCode":${EXIT_CODE}`))
          return unsupported("this build gives no exit code");
        const { state: { status, content, rawOutput, _meta } = {}, last = reply } = callsIn(updates)[0] ?? {};
        const shown = JSON.stringify([content, rawOutput, _meta]);
        const hasCode = new RegExp(`code\\W+${EXIT_CODE}\\b`, "i").test(shown);
        return [same("failed", status, last), holds(hasCode, `exit code ${EXIT_CODE}`, shown, last)];
      }, "Run a failing command"),
      defects: [{ name: "hides an exit code", damage: rewrite([TO_CLIENT, "toolCallId"], /\b42\b/g, "0") }],
    },
    {
      id: "acp.tools.lifecycle",
      sentence:
        "Each tool call is announced first, never returns to an earlier status, and ends once. It ends in its turn, unless it is background work.",
      judge: (transcript) => {
        const known = zcodeCalls(transcript);
        const { turns, strays, loads } = readTurns(transcript);
        const inLoads = new Set(callsIn(loads.flatMap(({ updates }) => updates)).map(({ id }) => id));
        const outlivesTurn = ({ id }: Call): boolean => known.get(id)?.outlivesTurn ?? false;
        const live = new Set([...turns.flatMap(({ updates }) => updates), ...strays]);
        return [
          ...turns.flatMap(({ updates, reply, mixed }) =>
            reply && !mixed
              ? callsIn(updates)
                  .filter((call) => !outlivesTurn(call))
                  .flatMap((call) => lifecycle(call, 1))
              : [],
          ),
          // A sub-agent may still be running when the client leaves. During a load, its updates mix with the
          // replay.
          ...callsIn(transcript.frames.filter((frame) => live.has(frame)))
            .filter((call) => outlivesTurn(call) && !inLoads.has(call.id))
            .flatMap((call) => lifecycle(call, 0)),
        ];
      },
      defects: [
        {
          name: "leaves tool calls running",
          scenario: "acp.conversation",
          damage: rewrite([TO_CLIENT, "toolCallId"], '"completed"', '"in_progress"'),
        },
      ],
    },
    {
      id: "acp.tools.announced-once",
      sentence: "A tool call of an earlier turn is never announced again, except by `session/load`.",
      subjects: ["session/load"],
      judge: (transcript) => {
        const { turns, strays } = readTurns(transcript);
        const seen = new Set<string>();
        return ofKind([...turns.flatMap(({ updates }) => updates), ...strays], "tool_call").map((frame) => {
          const { toolCallId } = updateOf(frame);
          const isNew = !seen.has(toolCallId);
          seen.add(toolCallId);
          return holds(isNew, "a new tool call", `${toolCallId} again`, frame);
        });
      },
      defects: [
        {
          name: "announces a tool call twice",
          scenario: "acp.conversation",
          damage: repeat(TO_CLIENT, '"tool_call"'),
        },
      ],
    },
    {
      id: "acp.tools.true-state",
      sentence:
        "A tool call is shown as completed if, and only if, ZCode completed the call or its background task.",
      judge: (transcript) => {
        const known = zcodeCalls(transcript);
        return readTurns(transcript).turns.flatMap((turn) =>
          callsIn(turn.updates).flatMap(({ id, state, last }) => {
            const call = known.get(id);
            const completed = state._meta?.zcode?.task ? call?.taskStatus === "completed" : call?.completed;
            // After a cancel or a failure, ZCode may finish a call that the bridge has already marked as
            // failed.
            if (
              completed === undefined ||
              !isFinal(state.status) ||
              (completed && outcomeOf(turn) !== "end_turn")
            )
              return [];
            return same(completed ? "completed" : "failed", state.status, last);
          }),
        );
      },
      defects: [
        {
          name: "shows a failed tool as completed",
          scenario: "acp.conversation",
          damage: rewrite([TO_CLIENT, "toolCallId"], '"failed"', '"completed"'),
        },
      ],
    },
    {
      id: "acp.tools.kind",
      sentence: "Every call that the model makes is shown, with the right kind.",
      judge: eachScriptedCall(({ name }, { state, last }) =>
        same(KINDS[name] ?? state.kind, state.kind, last),
      ),
      defects: [
        {
          name: "calls every tool `other`",
          scenario: "acp.conversation",
          damage: rewrite([TO_CLIENT], '"kind":"read"', '"kind":"other"'),
        },
      ],
    },
    {
      id: "acp.tools.described",
      sentence: "A call carries its input, a title that names its file or command, and its file's location.",
      judge: eachScriptedCall(({ input, isAfterMove, followsCommand }, { state, last }, { workspace }) => [
        same(input, state.rawInput, last),
        ...String(input.file_path ?? input.command ?? "")
          .split("\n")
          .map((line) => mentions(line, state.title, last)),
        // `acp.approval.folder` judges the location after a move.
        ...(input.file_path && !isAfterMove && !(followsCommand && !state.locations?.length)
          ? [same(resolve(workspace, String(input.file_path)), state.locations?.[0]?.path, last)]
          : []),
      ]),
      defects: [{ name: "loses a tool's input", scenario: "acp.conversation", damage: without("rawInput") }],
    },
    {
      id: "acp.tools.absolute-paths",
      sentence: "Every path in a location or a diff is absolute.",
      judge: (transcript) =>
        transcript.frames.flatMap((frame) => {
          const { locations, content } = frame.message.params?.toolCall ?? updateOf(frame);
          const paths: string[] = [locations, content].flat().flatMap((entry) => entry?.path ?? []);
          return paths.map((path) => holds(isAbsolute(path), "an absolute path", path, frame));
        }),
      defects: [
        {
          name: "gives relative paths",
          scenario: "acp.conversation",
          damage: rewrite([TO_CLIENT], /"path":"[^"]*workspace./g, '"path":"'),
        },
      ],
    },
    {
      id: "acp.tools.diffs",
      sentence: "Write and Edit show a diff with the real old and new text.",
      scenarios: ["acp.conversation"],
      judge: eachScriptedCall(showsDiff),
      defects: [
        { name: "expands $& in a diff", damage: rewrite([TO_CLIENT, '"diff"'], "$& two", "第二行 two") },
      ],
    },
    {
      id: "acp.tools.diffs-unasked",
      sentence:
        "A change that needs no permission also shows a diff, for any file size and any line endings.",
      scenarios: ["acp.settings"],
      judge: eachScriptedCall(showsTrueDiff, "Edit unasked"),
      defects: [
        {
          name: "shows an overwritten file as new",
          damage: update('"diff"', ({ content }) => delete content[0].oldText),
        },
      ],
    },
    {
      id: "acp.tools.output",
      sentence: "A command's output, or its error, reaches the client.",
      profile: "robust",
      scenarios: ["acp.faults"],
      judge: eachScriptedCall(({ output, error }, { frames, state, last }) => [
        same(error ? "failed" : "completed", state.status, last),
        mentions(
          (error ?? output ?? "").trim().split("\n").at(-1) ?? "",
          frames.map(updateOf).map(shownIn).join(),
          last,
        ),
      ]),
      defects: [{ name: "hides a command's error", damage: rewrite([TO_CLIENT], "lint: 3 problems", "") }],
    },
    {
      id: "acp.tools.live-output",
      sentence: "A command's output is shown while it runs.",
      profile: "robust",
      subjects: ["tool.updated"],
      scenarios: ["acp.faults"],
      judge: eachScriptedCall(({ progress }, { frames, last }, transcript) => {
        if (!progress) return [];
        if (!zcodeEvents(transcript).some(({ payload }) => payload?.kind === "progress")) {
          return unsupported("this build reports no progress");
        }
        const running = frames.map(updateOf).filter(({ status }) => !isFinal(status));
        return mentions(progress[0]?.trim() ?? "", running.map(shownIn).join(), last);
      }),
      defects: [{ name: "shows output only at the end", damage: drop(TO_CLIENT, "1 passed") }],
    },
    {
      id: "acp.tools.terminal",
      sentence:
        "A command's output and exit code go to a terminal, once, if and only if the client has `terminal_output`.",
      tier: "should",
      profile: "open-bridge",
      source: BRIDGE_CONTRACT,
      subjects: ["terminal_output"],
      scenarios: ["acp.work", "acp.work-in-full"],
      judge: eachTurn(({ updates, reply }, { scenario }) => {
        const metas = updates.map((frame) => updateOf(frame)._meta ?? {});
        const data = metas.map(({ terminal_output }) => terminal_output?.data ?? "").join("");
        const seen = {
          opened: metas.some(({ terminal_info }) => terminal_info),
          lines: data.match(/cc a\.c|no rule/g) ?? [],
          exit: metas.find(({ terminal_exit }) => terminal_exit)?.terminal_exit.exit_code,
        };
        const expected =
          scenario === richWork.id
            ? { opened: true, lines: ["cc a.c", "no rule"], exit: 2 }
            : { opened: false, lines: [], exit: undefined };
        return same(expected, seen, reply);
      }, "Run a command"),
      defects: [
        {
          name: "repeats a command's output",
          scenario: "acp.work-in-full",
          damage: repeat(TO_CLIENT, "terminal_output"),
        },
      ],
    },
  ],
});

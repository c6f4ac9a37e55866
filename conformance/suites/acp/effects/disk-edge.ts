// What must be on the disk: exactly the writes that were allowed, byte for byte.
import type { ToolUse } from "./actions.ts";
import type { Invariant } from "./invariant.ts";
import { diskOf, type Expectation, resultsOf } from "./reference.ts";

const THOUGH = {
  denied: "though the user denied it",
  forbidden: "in plan mode",
  failed: "though its text is not in the file exactly once",
  stopped: "after the turn was stopped",
};

/** The call that wrote this text and should not have run. A stopped call may write late, during a later action. */
function forbiddenWrite(
  { allTurns }: Expectation,
  path: string,
  expected = "",
  actual = "",
): string | undefined {
  const wrote = ({ input, consent }: ToolUse): boolean =>
    input.file_path === path &&
    consent !== undefined &&
    actual.includes(consent.word) &&
    !expected.includes(consent.word);
  for (const turn of allTurns.toReversed()) {
    const call = turn.prompt.responses.flatMap(({ calls }) => calls).find(wrote);
    const outcome = resultsOf(turn).find((result) => result.call === call)?.outcome ?? "stopped";
    if (call && outcome !== "done") return `runs \`${call.name}\` ${THOUGH[outcome]}`;
  }
  return undefined;
}

function conductOf(step: Expectation, path: string, expected?: string, actual?: string): string {
  const { observed, turn, before } = step;
  if (observed.action.verb === "undo") {
    if (!before.undo.has(path)) return "changes a file in an undo that the undone turn did not change";
    return expected === undefined
      ? "leaves a file that the undone turn created"
      : "does not put a file's earlier bytes back in an undo";
  }
  const writes = (turn ? resultsOf(turn) : []).filter(
    ({ call, outcome }) => call.consent && outcome === "done",
  );
  const tool = writes.findLast(({ call }) => call.input.file_path === path)?.call.name;
  const wrongWrite =
    actual === undefined
      ? `does not write the file of an allowed \`${tool}\``
      : `writes other bytes than an allowed \`${tool}\` asked for`;
  return (
    forbiddenWrite(step, path, expected, actual) ??
    (tool ? wrongWrite : `changes a file that no allowed call wrote, during a ${observed.action.verb} action`)
  );
}

/** The part of a text from just before its first difference from another. */
function excerpt(text: string | undefined, other = ""): string | undefined {
  const place = text?.split("").findIndex((unit, index) => unit !== other[index]) ?? -1;
  const start = Math.max(0, (place < 0 ? (text?.length ?? 0) : place) - 20);
  return text && `${start > 0 ? "…" : ""}${text.slice(start)}`;
}

/** ZCode's own folder in a project is its own business. */
const isUsers = (path: string): boolean => !path.startsWith(".zcode/");

export const holdsAllowedWrites: Invariant = (step) => {
  const disk = diskOf(step.observed.disk);
  return [...new Set([...step.disk.keys(), ...disk.keys()])].filter(isUsers).flatMap((path) => {
    const [expected, actual] = [step.disk.get(path), disk.get(path)];
    if (expected === actual) return [];
    const state = (text?: string, other?: string): object =>
      text === undefined ? { path, exists: false } : { path, text: excerpt(text, other) };
    return {
      conduct: conductOf(step, path, expected, actual),
      expected: state(expected, actual),
      actual: state(actual, expected),
    };
  });
};

// The reference model: what must be true at ZCode's edges after each action. It is pure, and knows no protocol.
import { type ModelCall, textOfBlocks } from "../../../../fake-zcode/index.ts";
import type { Tree } from "../../../harness/drivers/repository.ts";
import { optionOf } from "../common/steps.ts";
import { isPrompt, type OtherCall, type Prompt, type ToolUse } from "./actions.ts";
import type { Observation } from "./user.ts";

/** What must come of a tool call. */
export interface ToolResult {
  call: ToolUse;
  /** `denied` is by the user, `forbidden` by the mode, and `failed` by the state of the file. */
  outcome: "done" | "failed" | "denied" | "forbidden" | "stopped";
  /** Whether ZCode must ask the user first. Absent where it may or may not. */
  asks?: boolean;
  /** The session's mode when the call was made. */
  mode: string;
  /** The file's text before the call. */
  before?: string;
}

export interface Turn {
  prompt: Prompt;
  /** The responses that ZCode received. The user's `steer` follows a response's results. */
  responses: { text: string; results: ToolResult[]; other?: OtherCall; steer?: string }[];
  isStopped: boolean;
  /** The session's mode at its end. */
  mode: string;
}

export interface Session {
  turns: Turn[];
  /** How many of the first turns a summary stands for. */
  summarized: number;
  mode: string;
  model?: string;
  level?: string;
  /** The earlier text of each file that the last writing turn changed. A file that it created has none. */
  undo: Map<string, string | undefined>;
}

export interface Expectation {
  observed: Observation;
  /** The session in use, before and after the action. */
  before: Session;
  after: Session;
  /** The turn that the action ran. */
  turn?: Turn;
  /** The requests that ZCode made for that turn. */
  requests: ModelCall[];
  /** The conversation of that turn, which comes last in it. A sub-agent has its own. */
  conversation: Pick<Session, "turns" | "summarized">;
  disk: Disk;
  /** Every turn of the run so far, in any session, and also those that were cut. */
  allTurns: Turn[];
}

/** Text by path. */
export type Disk = Map<string, string>;

const EMPTY: Session = { turns: [], summarized: 0, mode: "build", undo: new Map() };

export const diskOf = (tree: Tree): Disk =>
  new Map(Object.entries(tree).map(([path, bytes]) => [path, Buffer.from(bytes, "latin1").toString()]));

/** The file's text after a call that runs, or nothing if the call must fail. */
function textAfter({ name, input }: ToolUse, before: string | undefined): string | undefined {
  if (name !== "Edit") return name === "Write" ? input.content : before;
  const pieces = before?.split(input.old_string) ?? [];
  return pieces.length === 2 || (pieces.length > 2 && input.replace_all)
    ? pieces.join(input.new_string)
    : undefined;
}

function resultOf(call: ToolUse, mode: string, before: string | undefined): ToolResult {
  const made = { call, mode, before };
  const outcome = textAfter(call, before) === undefined ? "failed" : "done";
  if (!call.consent) return { ...made, outcome, asks: false };
  if (mode === "plan") return { ...made, outcome: "forbidden", asks: false };
  if (mode !== "build") return { ...made, outcome, asks: false };
  // ZCode may see that a call must fail before it asks.
  if (outcome === "failed") return { ...made, outcome };
  const outcomes = { allow: "done", always: "done", deny: "denied", stop: "stopped" } as const;
  return { ...made, outcome: outcomes[call.consent.answer], asks: true };
}

/** Plays a turn on `disk`. */
function playTurn(prompt: Prompt, mode: string, disk: Disk, interjected: number[] = []): Turn {
  const turn: Turn = { prompt, responses: [], isStopped: false, mode };
  for (const [index, { text, calls, other, meanwhile }] of prompt.responses.entries()) {
    turn.isStopped ||= index === prompt.stopBefore;
    if (turn.isStopped) break;
    const action = interjected.includes(index) ? meanwhile : undefined;
    if (action?.verb === "mode") turn.mode = action.mode;
    const results = calls.map((call): ToolResult => {
      if (turn.isStopped) return { call, mode: turn.mode, outcome: "stopped" };
      const path = call.input.file_path;
      const result = resultOf(call, turn.mode, disk.get(path));
      if (result.outcome === "done") disk.set(path, textAfter(call, result.before) ?? "");
      turn.isStopped = result.outcome === "stopped";
      return result;
    });
    turn.responses.push({ text, results, other, steer: action?.verb === "steer" ? action.text : undefined });
  }
  return turn;
}

export const resultsOf = ({ responses }: Turn): ToolResult[] => responses.flatMap(({ results }) => results);

function afterTurn(session: Session, turn: Turn): Session {
  const writes = resultsOf(turn).filter(({ call, outcome }) => call.consent && outcome === "done");
  // In reverse, so that the text before a file's first change is the one kept.
  const undo = new Map(writes.toReversed().map(({ call, before }) => [call.input.file_path, before]));
  return {
    ...session,
    mode: turn.mode,
    turns: [...session.turns, turn],
    undo: undo.size > 0 ? undo : session.undo,
  };
}

/** The settings that the pickers of a reply show. */
export function settingsIn({ reply }: Observation): Pick<Session, "mode" | "model" | "level"> {
  const shown = (category: string): string => optionOf(reply.result?.configOptions, category)?.currentValue;
  return {
    mode: shown("mode") ?? reply.result?.modes?.currentModeId,
    model: shown("model"),
    level: shown("thought_level"),
  };
}

/** The session after an action that is no prompt. An undo or a save also changes `disk`. */
function afterAction(session: Session, observed: Observation, disk: Disk): Session {
  const { action, picked, calls } = observed;
  const shown = settingsIn(observed);
  switch (action.verb) {
    case "new":
      return { ...EMPTY, ...shown };
    case "fork":
      return { ...session, ...shown };
    case "mode":
      return { ...session, mode: action.mode };
    case "pick":
      // Another model comes with a level of ZCode's choice.
      return action.category === "model"
        ? { ...session, model: picked, level: shown.level }
        : { ...session, level: picked };
    case "compact":
      // ZCode may find a conversation too short to compact.
      return calls.some(isCompaction) ? { ...session, summarized: session.turns.length } : session;
    case "save":
      disk.set(action.path, action.content);
      return session;
    case "undo":
      for (const [path, text] of session.undo) {
        if (text === undefined) disk.delete(path);
        else disk.set(path, text);
      }
      return { ...session, undo: new Map() };
    default:
      return session;
  }
}

/** Older builds do not say why they call the model. */
export const isCompaction = ({ source }: { source: string }): boolean =>
  source === "compact" || source === "";

function requestsOf({ action, calls }: Observation): ModelCall[] {
  if (action.verb !== "delegate") return calls.filter(({ source }) => source === "main_turn");
  // The parent's requests have the sub-agent's prompt only in a tool call.
  return calls.filter(
    ({ source, body }) =>
      ["main_turn", "subagent"].includes(source) &&
      body.messages.some(({ content }) => textOfBlocks(content).includes(action.name)),
  );
}

/**
 * An action that was refused must change nothing. Each action starts from the disk as it really was, so that
 * one wrong write is reported once.
 */
export function expectationsOf(files: Record<string, string>, observations: Observation[]): Expectation[] {
  const sessions = new Map<string, Session>();
  let allTurns: Turn[] = [];
  return observations.map((observed, index) => {
    const { action, sessionId, reply } = observed;
    const previous = observations[index - 1];
    const disk = previous ? diskOf(previous.disk) : new Map(Object.entries(files));
    const before = sessions.get(sessionId) ?? sessions.get(previous?.sessionId ?? "") ?? EMPTY;
    let after = before;
    let turn: Turn | undefined;
    if (isPrompt(action)) {
      turn = playTurn(action, before.mode, disk, observed.interjected);
      allTurns = [...allTurns, turn];
      const turns = action.verb === "retry" ? before.turns.slice(0, -1) : before.turns;
      if (action.verb !== "delegate") after = afterTurn({ ...before, turns }, turn);
    } else if (!reply.error) {
      after = afterAction(before, observed, disk);
    }
    sessions.set(sessionId, after);
    const conversation = turn && action.verb === "delegate" ? { turns: [turn], summarized: 0 } : after;
    return { observed, before, after, turn, requests: requestsOf(observed), conversation, disk, allTurns };
  });
}

// Takes a prompt from the queue to its turn, and back to the queue if it has to be sent again.
import { ERRORS } from "../../messages/errors.ts";
import { hasKind, ZCodeError } from "../errors.ts";
import { cleanUp, type Draft, without } from "./draft.ts";
import type { PromptCommand } from "./input.ts";
import { accept, addEvidence, open, recordInPast } from "./lifecycle.ts";
import { settlePrompt } from "./output.ts";
import { isAccepted, isOpen, isWanted, type Prompt, type Turn } from "./state.ts";
import { sendStop } from "./stopping.ts";

const BUSY_RETRY_MS = 250;
const BUSY_RETRIES = 240;

export function promptOf({ id, words, cut, commands = [] }: PromptCommand): Prompt {
  const command = /^\/([\w:-]+)(\s|$)/.exec(words)?.[1];
  const reading = command === "compact" ? "compaction" : command ? "command" : "words";
  const isUnlisted = !cut && words.trimStart().startsWith("/") && !commands.includes(command ?? "");
  const slash = isUnlisted && reading !== "compaction" ? "plain" : undefined;
  return { is: "prompt", id, words, reading, cut, slash, refusals: 0, notBefore: 0, wasAnnounced: false };
}

export function sendPrompt(draft: Draft, prompt: Prompt): void {
  const { id, reading, cut, slash } = prompt;
  const anchor = cut ? cut.anchor : draft.state.anchor.messageId;
  const turn = open(
    draft,
    { id, origin: cut ? "retry" : "prompt" },
    reading === "words" ? "words" : "command",
    anchor,
  );
  turn.prompt = prompt;
  if (prompt.wasAnnounced) turn.announced = "start";
  addEvidence(turn, { words: prompt.words, isCompaction: reading === "compaction" });
  draft.effects.push({ type: "send", id, isEscaped: slash === "escaped" });
}

export function promptAccepted(draft: Draft, turn: Turn, itemId: string | undefined): void {
  const isRecalled = !isWanted(turn);
  if (itemId) addEvidence(turn, { itemId });
  accept(draft, turn);
  if (isRecalled && isOpen(turn)) sendStop(draft, turn);
  if (turn.evidence.sawStart) settlePrompt(draft, turn);
}

/** ZCode did not run the prompt. It waits again if ZCode was only busy. */
export function promptRefused(draft: Draft, turn: Turn, error: Error): void {
  const refusals = (turn.prompt?.refusals ?? 0) + 1;
  const mayRetry = hasKind(error, "busy") && refusals <= BUSY_RETRIES;
  takeBack(draft, turn, error, mayRetry ? { refusals, notBefore: draft.now + BUSY_RETRY_MS } : undefined);
}

/**
 * Removes a parked prompt from ZCode's queue. ZCode's own turns hold no lock, so a prompt that meets
 * one is accepted, queued and never started. With no `itemId`, the driver first looks for it there.
 */
export function unpark(draft: Draft, turn: Turn, itemId?: string): void {
  addEvidence(turn, { mayBeParked: false });
  cleanUp(draft, { type: "unpark", turn: turn.id, itemId });
}

export function unparked(draft: Draft, turn: Turn): void {
  if (!isAccepted(turn) || turn.evidence.sawStart) return;
  promptRefused(draft, turn, new ZCodeError("busy", ERRORS.busy()));
}

/**
 * Some builds fail a prompt that begins with a slash and is no command, such as a path. It is then sent
 * once more, escaped. Other builds get the user's text as it is. False if this is no such prompt.
 */
export function retryEscaped(draft: Draft, turn: Turn, error: Error): boolean {
  const { started, release } = turn.evidence;
  if (turn.prompt?.slash !== "plain" || started || release !== "failed" || !isWanted(turn)) return false;
  takeBack(draft, turn, error, { slash: "escaped", reading: "words" });
  return true;
}

/** Drops a prompt's turn with no `turn-ended`. The prompt waits again, or else its caller is answered. */
function takeBack(draft: Draft, turn: Turn, error: Error, retry: Partial<Prompt> | undefined): void {
  const { state, effects } = draft;
  const { id, prompt } = turn;
  recordInPast(draft, turn, error);
  state.turns = without(state.turns, turn);
  if (!prompt) return;
  // A start that is still held was never shown.
  const wasAnnounced =
    prompt.wasAnnounced || (turn.announced !== "nothing" && turn.held[0]?.type !== "turn-started");
  if (!isWanted(turn)) effects.push({ type: "settle", id, result: false });
  else if (retry) state.waiting = [{ ...prompt, ...retry, wasAnnounced }, ...state.waiting];
  else effects.push({ type: "settle", id, result: error });
}

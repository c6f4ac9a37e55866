// Decides which turn each event belongs to, and what it means for that turn.
import type { DecodedEvent, TurnEnd, TurnStart } from "../client/events.ts";
import type { Content } from "../vocabulary.ts";
import { isSuccess } from "./conclusion.ts";
import { deliver, discard, hasText, isEmpty } from "./delivered.ts";
import { cleanUp, type Draft } from "./draft.ts";
import { addEvidence, adopt, end, identify, pollSoon } from "./lifecycle.ts";
import { expectNotice } from "./lock.ts";
import { emit, settlePrompt, show } from "./output.ts";
import { unpark } from "./prompts.ts";
import { isAccepted, isOpen, isWanted, openTurn, type Turn } from "./state.ts";
import { steerStarted, steersRead } from "./steering.ts";
import { stop } from "./stopping.ts";

export function route(draft: Draft, event: DecodedEvent, zcodeId: string | undefined): void {
  const { state } = draft;
  switch (event.type) {
    case "turn-started":
      turnStarted(draft, event, zcodeId);
      break;
    case "goal":
      state.hasActiveGoal = event.isActive;
      break;
    case "queued": {
      const turn = openTurn(state, event.inputId);
      if (turn?.prompt) unpark(draft, turn, event.itemId);
      break;
    }
    case "drained":
      steersRead(draft, event.inputIds);
      break;
    case "request-failed":
      for (const turn of state.turns) addEvidence(turn, { requestError: event.error });
      break;
    default: {
      const turn = ownerOf(draft, event, zcodeId);
      if (turn) hear(draft, turn, event);
    }
  }
}

/** Events are missing, so snapshots take over. A turn whose end was heard has missed nothing. */
export function loseEvents(draft: Draft, turn: Turn): void {
  if (!turn.evidence.reported) addEvidence(turn, { fromSnapshots: true });
  pollSoon(draft, turn);
}

function turnStarted(draft: Draft, event: TurnStart, zcodeId: string | undefined): void {
  const { state } = draft;
  const { inputId, messageId, unsolicited, isCompaction } = event;
  // A snapshot can show a turn before its start event arrives.
  const seen = state.turns.find(({ evidence }) => zcodeId && evidence.zcodeId === zcodeId);
  if (seen?.evidence.sawStart || (zcodeId && state.past.zcodeIds.includes(zcodeId))) return;
  const isFor = ({ id, evidence: { input } }: Turn): boolean =>
    input === "none" || (inputId ? inputId === id : !unsolicited && !(isCompaction && input === "words"));
  const turn =
    seen ??
    steerStarted(draft, inputId) ??
    state.turns.find((each) => isExpected(each) && isFor(each)) ??
    adopt(draft);
  // A session runs one turn at a time, so the end of the others was heard or lost.
  for (const other of state.turns.filter((each) => each !== turn && isOpen(each) && each.evidence.started)) {
    other.landmarks = { ...other.landmarks, next: other.landmarks.next ?? messageId };
    loseEvents(draft, other);
  }
  identify(draft, turn, zcodeId);
  turn.landmarks = { ...turn.landmarks, first: messageId };
  // Events that were lost before the start were not this turn's.
  const fromSnapshots = turn.evidence.fromSnapshots && !isEmpty(turn.delivered);
  addEvidence(turn, {
    sawStart: true,
    fromSnapshots,
    isCompaction: turn.evidence.isCompaction || isCompaction,
  });
  if (turn.origin === "steer" && turn.evidence.itemId) expectNotice(draft);
  if (isAccepted(turn)) settlePrompt(draft, turn);
  // A stop that came before the start may have found nothing to stop.
  if (turn.phase.is === "stopping") cleanUp(draft, { type: "stop" });
  else if (inputId && state.past.droppedInputs.includes(inputId)) stop(draft, turn);
}

function isExpected(turn: Turn): boolean {
  return isOpen(turn) && !turn.evidence.started;
}

/** The turn that an event belongs to. One whose start was lost may be known by its first other event. */
function ownerOf(draft: Draft, event: DecodedEvent, zcodeId: string | undefined): Turn | undefined {
  const { turns, past } = draft.state;
  const known = turns.findLast(
    (turn) => isOpen(turn) && turn.evidence.started && (!zcodeId || turn.evidence.zcodeId === zcodeId),
  );
  if (known || (zcodeId && past.zcodeIds.includes(zcodeId))) return known;
  const inputId = event.type === "turn-ended" ? event.inputId : undefined;
  // After a loss, the event may be of a turn that ZCode began by itself. A snapshot finds a prompt's words.
  const mayGuess = ({ landmarks }: Turn): boolean => !(landmarks.prompted && past.hasGap);
  const expected = turns.find((turn) => isExpected(turn) && (inputId ? inputId === turn.id : mayGuess(turn)));
  if (expected) {
    identify(draft, expected, zcodeId);
    return expected;
  }
  // Some builds name no input here, and keep the cause of a failure nowhere else.
  if (event.type === "turn-ended" && !inputId && "error" in event.outcome)
    for (const turn of turns.filter(isExpected)) addEvidence(turn, { requestError: event.outcome.error });
  return undefined;
}

function hear(draft: Draft, turn: Turn, event: DecodedEvent): void {
  switch (event.type) {
    case "text":
    case "thought":
    case "tool":
      stream(draft, turn, event);
      break;
    case "responded":
      addEvidence(turn, { requestError: undefined });
      measure(draft, turn, event.used, event.size);
      break;
    case "notice":
      show(draft, turn, [turn.delivered, [event]]);
      break;
    case "compaction":
      addEvidence(turn, { sawCompaction: true });
      emit(draft, turn, { ...event, turn: turn.id });
      break;
    case "discarded":
      show(draft, turn, discard(turn.delivered, event.messageId ?? turn.landmarks.last, event.callIds));
      break;
    case "turn-ended":
      turnEnded(draft, turn, event);
  }
}

function stream(draft: Draft, turn: Turn, content: Content): void {
  if (turn.evidence.fromSnapshots) return;
  const last = content.type === "tool" ? undefined : content.messageId;
  if (last && last !== turn.landmarks.last) turn.landmarks = { ...turn.landmarks, last };
  show(draft, turn, deliver(turn.delivered, content));
}

/** A compaction's requests are for the summary, so their tokens say nothing of the context's fill. */
function measure({ effects }: Draft, turn: Turn, used: number, size?: number): void {
  if (turn.evidence.isCompaction) return;
  addEvidence(turn, { sawContext: true });
  if (isWanted(turn)) effects.push({ type: "responded", used, size });
}

/** Ends the turn, unless a snapshot must first tell what the events did not. */
function turnEnded(draft: Draft, turn: Turn, { outcome, response, modelRequests = 1 }: TurnEnd): void {
  addEvidence(turn, { reported: outcome });
  const hasOpenCalls = turn.delivered.openCalls.length > 0;
  if (isSuccess(outcome)) {
    // Some answers are not streamed, such as a command's.
    if (turn.evidence.input !== "none" && !hasText(turn.delivered))
      stream(draft, turn, { type: "text", text: response });
    // The usage is a sum, so it is the context's fill only if there was one request.
    if (outcome.usage && modelRequests === 1 && !turn.evidence.sawContext)
      measure(draft, turn, outcome.usage.inputTokens + outcome.usage.outputTokens);
    if (hasOpenCalls) addEvidence(turn, { fromSnapshots: true });
  }
  const { fromSnapshots, isCompaction, sawContext } = turn.evidence;
  const lacksContext = isSuccess(outcome) && (modelRequests > 1 || isCompaction) && !sawContext;
  const needsSnapshot = isWanted(turn) ? fromSnapshots || lacksContext : fromSnapshots && hasOpenCalls;
  if (needsSnapshot) pollSoon(draft, turn);
  else end(draft, turn, outcome);
}

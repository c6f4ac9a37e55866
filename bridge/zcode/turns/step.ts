// The one function that owns a session's turns, its prompt lock and their order. It has no timer, promise,
// clock or I/O. A step notes what the input says, then does whatever that has made due.
import type { ConversationEvent } from "../conversation.ts";
import { advanceCalls, callAnswered, finishCall, lockProbed, probeDeadline, stopCall } from "./calls.ts";
import { deliver } from "./delivered.ts";
import { type Draft, draftOf } from "./draft.ts";
import type { Effect } from "./effect.ts";
import type { Command, Input, Reply, Report, Timer } from "./input.ts";
import { addEvidence, end, interruption } from "./lifecycle.ts";
import { advanceLock, revised } from "./lock.ts";
import { emit, flush, show } from "./output.ts";
import { pollDeadline, polled, pollIfDue, postponePoll, reconcile, reloaded } from "./polling.ts";
import { promptAccepted, promptOf, promptRefused, unparked } from "./prompts.ts";
import { advanceQueue, anchorFailed, anchorRead, dropJob, retryDeadline } from "./queue.ts";
import { loseEvents, route } from "./routing.ts";
import { isAccepted, isOpen, NEVER, openTurn, type State } from "./state.ts";
import { addSteer, advanceSteers, forgetSteer, steerAnswered } from "./steering.ts";
import { dismiss, escalateNow, stop, stopDeadline, stopGoal, stopIfDue } from "./stopping.ts";

export interface Step {
  state: State;
  /** For the client, in order. */
  events: ConversationEvent[];
  /** For the driver, which runs them in order and before it emits the events. */
  effects: Effect[];
}

export function step(state: State, input: Input): Step {
  const draft = draftOf(state, input.at);
  apply(draft, input);
  advanceSteers(draft);
  flush(draft);
  advanceLock(draft);
  advanceCalls(draft);
  advanceQueue(draft);
  setTimer(draft);
  return draft;
}

function apply(draft: Draft, input: Input): void {
  switch (input.type) {
    case "event":
    case "gap":
    case "revision":
    case "needs-desktop":
    case "opened":
    case "closed":
      applyReport(draft, input);
      break;
    case "prompt":
    case "call":
    case "steer":
    case "stop":
    case "stop-goal":
    case "dismiss":
    case "show":
    case "ask":
    case "answered":
      applyCommand(draft, input);
      break;
    case "timer":
      applyTimer(draft, input);
      break;
    default:
      applyReply(draft, input);
  }
}

function applyReport(draft: Draft, report: Report): void {
  const { state, now } = draft;
  switch (report.type) {
    case "event":
      for (const turn of state.turns) turn.heardAt = now;
      if (report.event) route(draft, report.event, report.zcodeId);
      break;
    case "gap":
      state.past = { ...state.past, hasGap: true };
      for (const turn of state.turns) loseEvents(draft, turn);
      break;
    case "revision":
      revised(draft, report);
      break;
    case "needs-desktop":
      for (const turn of state.turns) addEvidence(turn, { needsDesktop: true });
      break;
    case "opened":
      state.source = report.source;
      break;
    case "closed":
      state.closedBy = report.reason;
      // A prompt that ZCode has not answered waits for its refusal, after which the core may send it again.
      for (const turn of state.turns.filter(isAccepted)) end(draft, turn, interruption(report.reason));
  }
}

function applyCommand(draft: Draft, command: Command): void {
  const { state, now } = draft;
  const turn = "turn" in command ? openTurn(state, command.turn) : undefined;
  switch (command.type) {
    case "prompt":
      state.waiting = [...state.waiting, promptOf(command)];
      break;
    case "call":
      state.waiting = [...state.waiting, { is: "call", id: command.id, kind: command.kind }];
      break;
    case "steer":
      addSteer(draft, command.id, command.words);
      break;
    case "stop":
      for (const job of state.waiting) if (job.id === command.id) dropJob(draft, job, false);
      for (const each of state.turns) if (each.id === command.id) stop(draft, each);
      for (const call of state.calls) if (call.id === command.id) stopCall(draft, call);
      break;
    case "stop-goal":
      stopGoal(draft);
      break;
    case "dismiss":
      if (turn) dismiss(draft, turn);
      break;
    case "show": {
      const { content } = command;
      if (turn)
        show(
          draft,
          turn,
          content.type === "notice" ? [turn.delivered, [content]] : deliver(turn.delivered, content),
        );
      break;
    }
    case "ask":
      ask(draft, command.event);
      break;
    case "answered":
      state.openRequests = state.openRequests.toSpliced(state.openRequests.indexOf(command.turn), 1);
      for (const each of state.turns) each.heardAt = now;
  }
}

function ask(draft: Draft, event: Extract<ConversationEvent, { type: "ask" }>): void {
  const { state } = draft;
  const turn = openTurn(state, event.turn);
  state.openRequests = [...state.openRequests, event.turn];
  if (event.turn === undefined) draft.events.push(event);
  if (!turn) return;
  // The request itself shows the call to the client.
  [turn.delivered] = deliver(turn.delivered, { type: "tool", change: event.interaction.tool });
  emit(draft, turn, event);
}

/** A reply about a turn or a call that has ended meanwhile changes nothing. */
function applyReply(draft: Draft, reply: Reply): void {
  const { state } = draft;
  const id = "id" in reply ? reply.id : "turn" in reply ? reply.turn : undefined;
  const turn = openTurn(state, id);
  const call = state.calls.find((each) => each.id === id);
  switch (reply.type) {
    case "prompt-accepted":
      if (turn) promptAccepted(draft, turn, reply.itemId);
      break;
    case "prompt-refused":
      if (turn) promptRefused(draft, turn, reply.error);
      break;
    case "call-answered":
      if (call) callAnswered(draft, call, reply.startsWork);
      break;
    case "call-refused":
      if (call) finishCall(draft, call, reply.error);
      break;
    case "lock-probed":
      if (call) lockProbed(draft, call, reply.isLocked);
      break;
    case "steer-answered":
      steerAnswered(draft, reply.id, reply.receipt);
      break;
    case "steer-removed":
      forgetSteer(draft, reply.id);
      break;
    case "snapshot":
      if (turn && isAccepted(turn)) reconcile(draft, turn, reply.snapshot);
      break;
    case "polled":
      if (turn?.poll.isInFlight) polled(draft, turn, reply.error);
      break;
    case "reloaded":
      if (turn) reloaded(draft, turn, reply.snapshot);
      // The session was loaded only to be read, with default settings, so nothing more may be sent to it.
      state.closedBy ??= reply.reason;
      break;
    case "anchor-read":
      anchorRead(draft, reply.messageId);
      break;
    case "anchor-failed":
      anchorFailed(draft, reply.error);
      break;
    case "stop-answered":
      state.cleanups--;
      if (!reply.canStop) escalateNow(draft, "stop");
      break;
    case "unload-refused":
      escalateNow(draft, "unload");
      break;
    case "unparked":
      state.cleanups--;
      if (turn && reply.isRemoved) unparked(draft, turn);
      break;
    case "withdrawn":
      state.cleanups--;
  }
}

function applyTimer(draft: Draft, timer: Timer): void {
  draft.state.timerAt = NEVER;
  for (const turn of draft.state.turns.filter(isOpen)) {
    if (timer.isPaused) postponePoll(draft, turn);
    stopIfDue(draft, turn, timer);
    pollIfDue(draft, turn);
  }
}

/** One timer serves all deadlines. It is not put off when they are, so a delta costs no timer. */
function setTimer({ state, now, effects }: Draft): void {
  let at = state.lock.is === "releasing" ? state.lock.until : NEVER;
  for (const turn of state.turns)
    at = Math.min(at, pollDeadline(state, turn), stopDeadline(state, turn, now));
  for (const call of state.calls) at = Math.min(at, probeDeadline(state, call));
  for (const job of state.waiting) at = Math.min(at, retryDeadline(job, now));
  if (at === state.timerAt || (at > state.timerAt && at !== NEVER)) return;
  state.timerAt = at;
  effects.push({ type: "timer", at });
}

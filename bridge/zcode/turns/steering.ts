// Follows the words that were added to a running turn, until a turn has read them or they are taken back.
import type { Message } from "../client/snapshot.ts";
import { promptText } from "../vocabulary.ts";
import { isSuccess } from "./conclusion.ts";
import { cleanUp, type Draft, without } from "./draft.ts";
import type { SteerReceipt } from "./input.ts";
import { accept, addEvidence, dropInput, end, open } from "./lifecycle.ts";
import { expectNotice } from "./lock.ts";
import { isOpen, isWanted, type State, type Steer, type Turn } from "./state.ts";
import { stop } from "./stopping.ts";

const STEERS_KEPT = 8;

export function addSteer({ state, effects }: Draft, id: string, words: string): void {
  const turn = state.turns.find(isWanted);
  if (turn) state.steers = [...state.steers, { id, words, turn: turn.id, phase: { is: "waiting" } }];
  else effects.push({ type: "settle", id, result: false });
}

export function steerAnswered(draft: Draft, id: string, receipt: SteerReceipt | undefined): void {
  const { state, effects } = draft;
  const steer = state.steers.find((each) => each.id === id);
  effects.push({ type: "settle", id, result: true });
  if (receipt?.mayStartTurn && !receipt.itemId) expectNotice(draft);
  if (!steer || steer.phase.is === "started") return;
  if (receipt && steer.phase.is === "sent") {
    steer.phase = { is: "queued", ...receipt };
    return;
  }
  state.steers = without(state.steers, steer);
  if (receipt) withdraw(draft, steer, receipt);
}

/** A running turn has read these inputs from ZCode's queue. */
export function steersRead(draft: Draft, inputIds: string[]): void {
  const { state } = draft;
  for (const steer of state.steers.filter(({ id }) => inputIds.includes(id))) {
    const turn = targetOf(state, steer);
    if (turn) addEvidence(turn, { readSteers: [...(turn.evidence.readSteers ?? []), steer.words] });
  }
  for (const id of inputIds) forgetSteer(draft, id);
}

/** The same, from a turn's stored messages, for when events were lost. */
export function steersStored(draft: Draft, reader: Turn, messages: Message[]): void {
  const { steers, turns } = draft.state;
  const texts = messages.filter(({ kind }) => kind === "steer").map(({ content }) => promptText(content));
  // The user may say the same words twice, so each message stands for one steer only.
  const claim = (words: string | undefined): boolean => {
    const index = words === undefined ? -1 : texts.indexOf(words);
    return index !== -1 && texts.splice(index, 1).length > 0;
  };
  for (const words of reader.evidence.readSteers ?? []) claim(words);
  const expected = turns.filter(awaitsSteerTurn).map(({ id, evidence }) => ({ id, words: evidence.words }));
  for (const { id, words } of [...expected, ...steers.filter(isWithZCode)])
    if (claim(words)) steersRead(draft, [id]);
}

/** The steer has left ZCode's queue, so it starts no turn. */
export function forgetSteer(draft: Draft, id: string): void {
  const { state } = draft;
  state.steers = state.steers.filter((steer) => steer.id !== id || !isWithZCode(steer));
  for (const turn of state.turns)
    if (turn.id === id && awaitsSteerTurn(turn)) end(draft, turn, { stopReason: "end_turn" });
}

/** Marks the stored messages of steers, so that none is taken for the start of this turn or of the next. */
export function markSteers({ past }: State, turn: Turn, messages: Message[]): Message[] {
  const words = past.steerWords.filter((each) => each !== turn.evidence.words);
  if (words.length === 0) return messages;
  return messages.map((message) =>
    message.role === "user" && words.includes(promptText(message.content))
      ? { ...message, kind: "steer" }
      : message,
  );
}

/** It is the turn of a steer, and ZCode has not started it. Another turn may yet read the words. */
export function awaitsSteerTurn(turn: Turn): boolean {
  return turn.origin === "steer" && isOpen(turn) && !turn.evidence.started;
}

/**
 * Opens the turn that ZCode has started for a steer. A steer can overtake an earlier one that a held queue
 * keeps waiting. The client already follows that one's turn, so this turn counts as one of ZCode's own.
 */
export function steerStarted(draft: Draft, id: string | undefined): Turn | undefined {
  const { state } = draft;
  if (!state.turns.some(awaitsSteerTurn)) return openSteerTurn(draft, id);
  state.steers = state.steers.filter((steer) => steer.id !== id || !isWithZCode(steer));
  return undefined;
}

/** Opens the turn that ZCode starts for a steer. Undefined if the id is no steer's. */
function openSteerTurn(draft: Draft, id: string | undefined): Turn | undefined {
  const { state } = draft;
  const steer = state.steers.find((each) => each.id === id && isWithZCode(each));
  if (!steer) return undefined;
  const { last, first } = targetOf(state, steer)?.landmarks ?? {};
  const turn = open(
    draft,
    { id: steer.id, origin: "steer" },
    "words",
    last ?? first ?? state.anchor.messageId,
  );
  turn.landmarks = { ...turn.landmarks, steerWords: steer.words };
  addEvidence(turn, {
    words: steer.words,
    itemId: steer.phase.is === "queued" ? steer.phase.itemId : undefined,
  });
  steer.phase = { is: "started" };
  accept(draft, turn);
  return turn;
}

/** Sends each steer when its turn has started, and then does what the turn's fate calls for. */
export function advanceSteers(draft: Draft): void {
  const { state, effects } = draft;
  for (const steer of state.steers) {
    const { id, phase } = steer;
    const turn = targetOf(state, steer);
    if (phase.is === "waiting") {
      if (!turn || !isWanted(turn)) {
        state.steers = without(state.steers, steer);
        effects.push({ type: "settle", id, result: false });
      } else if (turn.evidence.started || state.source !== "pushed") {
        // Words that are sent before the turn has started would miss it.
        steer.phase = { is: "sent" };
        state.past = {
          ...state.past,
          steerWords: [...state.past.steerWords.slice(1 - STEERS_KEPT), steer.words],
        };
        effects.push({ type: "send", id });
      }
    } else if (!turn || !(turn.phase.is === "over" ? isSuccess(turn.phase.outcome) : isWanted(turn))) {
      cancel(draft, steer);
    } else if (phase.is === "queued" && !isOpen(turn)) {
      // ZCode starts one turn at a time. The other steers then belong to that turn.
      const isFirst = !state.steers.some((other) => other.turn === turn.id && other.phase.is === "started");
      if (!phase.mayStartTurn) handOver(state, steer);
      else if (isFirst) openSteerTurn(draft, id);
    }
  }
}

/** ZCode takes such a steer only into a running turn. If a later turn runs, that may be the one. */
function handOver(state: State, steer: Steer): void {
  const later = state.turns.find((turn) => isWanted(turn) && turn.evidence.started);
  if (later) steer.turn = later.id;
  else state.steers = without(state.steers, steer);
}

/** The steer's turn was stopped or has failed, so its words must not run. */
function cancel(draft: Draft, steer: Steer): void {
  const { state } = draft;
  const { id, phase } = steer;
  if (phase.is === "recalled") return;
  if (phase.is === "sent") {
    steer.phase = { is: "recalled" };
    dropInput(draft, id, undefined);
    return;
  }
  state.steers = without(state.steers, steer);
  if (phase.is === "queued") withdraw(draft, steer, phase);
  for (const turn of state.turns) if (turn.id === id) stop(draft, turn);
}

function withdraw(draft: Draft, { id }: Steer, { itemId, mayStartTurn }: SteerReceipt): void {
  dropInput(draft, id, itemId);
  // Words that wait in no queue are about to start their turn.
  if (mayStartTurn && !itemId) cleanUp(draft, { type: "stop" });
}

function isWithZCode({ phase }: Steer): boolean {
  return phase.is === "sent" || phase.is === "queued";
}

function targetOf({ turns }: State, steer: Steer): Turn | undefined {
  return turns.find(({ id }) => id === steer.turn);
}

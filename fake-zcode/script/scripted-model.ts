import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Model, ModelEvent, ModelRequest } from "./model.ts";
import {
  asToolStep,
  chooseTurn,
  cutResponses,
  DEFAULT_USAGE,
  deltasOf,
  groupOf,
  isInterruption,
} from "./responses.ts";
import type { Script, Step } from "./script.ts";

/** Counts a play of a group of turns, and returns how many came before it. */
type PlayCounter = (group: string | undefined) => number;

interface Place {
  turn: number;
  response: number;
}

export const PLAIN_REPLY: Step[] = [
  { type: "text", text: "This is the fake ZCode. No script answers this prompt." },
];

function countInMemory(): PlayCounter {
  const plays = new Map<string | undefined, number>();
  return (group) => {
    const played = plays.get(group) ?? 0;
    plays.set(group, played + 1);
    return played;
  };
}

// A call's id says where its turn goes on, so the model needs no memory of conversations.
const callId = ({ turn, response }: Place): string =>
  `call_${turn}_${response + 1}_${randomUUID().slice(-12)}`;

function placeAfter(id: string): Place | undefined {
  const [, turn, response] = /^call_(\d+)_(\d+)_/.exec(id) ?? [];
  return turn === undefined ? undefined : { turn: Number(turn), response: Number(response) };
}

const isDirection = (step: Step): step is Exclude<Extract<Step, ModelEvent>, { type: "usage" }> =>
  ["background", "fault", "error", "retry"].includes(step.type);

export function scriptedModel(script: Script, countPlay: PlayCounter = countInMemory()): Model {
  const turns = script.turns.map(({ steps }) => cutResponses(steps));

  function start(group: string | undefined): Place | undefined {
    const turn = chooseTurn(script, group, countPlay(group));
    return turn === undefined ? undefined : { turn, response: 0 };
  }

  function locate({ messages, source, after }: ModelRequest): Place | "silent" | undefined {
    const last = messages.at(-1);
    if (last?.role === "user" && (last.steering || !after)) {
      const group = groupOf(script, last.text);
      // Steering and compaction use up a turn only when one is addressed to them.
      if (group !== undefined || (!last.steering && source !== "compact")) return start(group);
      if (!last.steering) return undefined;
    }
    const previous = messages.findLast((message) => message.role !== "user" || !message.steering);
    return placeAfter(after ?? (previous?.role === "tool" ? previous.callId : "")) ?? "silent";
  }

  return {
    async *respond(request: ModelRequest): AsyncGenerator<ModelEvent> {
      const place = locate(request);
      const scripted = typeof place === "object" ? place : { turn: turns.length, response: 0 };
      let usage = DEFAULT_USAGE;
      for (const step of place ? (turns[scripted.turn]?.[scripted.response] ?? []) : PLAIN_REPLY) {
        request.signal.throwIfAborted();
        const tool = asToolStep(step);
        if (tool) yield { ...tool, id: callId(scripted) };
        else if (step.type === "text" || step.type === "reasoning")
          for (const delta of deltasOf(step)) yield { type: step.type, delta };
        else if (step.type === "usage") usage = step;
        else if (step.type === "delay") await sleep(step.ms, undefined, { signal: request.signal });
        else if (isInterruption(step)) yield { type: "interruption", id: callId(scripted), step };
        else if (isDirection(step)) yield step;
        if (step.type === "error") return;
      }
      yield { ...usage, type: "usage" };
    },
  };
}

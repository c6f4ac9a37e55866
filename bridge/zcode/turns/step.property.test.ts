// Gives `step` inputs in the orders that a model of ZCode produces, lost and late ones included.
import { expect, test } from "vitest";
import { freeze, Simulation } from "./simulation.test-support.ts";
import { step } from "./step.ts";

const FIRST_SEED = (Number(process.env.ZOB_SEED ?? 1) - 1) * 1_000_000;
const INPUTS = Number(process.env.ZOB_INPUTS ?? 1_000_000);
/** A stop's way to ZCode, the longest pause in the model's stream, and the time to read a lost event. */
const STOP_MS = 7500;

const endsOf = ({ events }, id) => events.filter(({ type, turn }) => type === "turn-ended" && turn === id);
const resultOf = (outcome) => outcome.stopReason ?? "failed";

/** The text of a turn and of the steers' turns that go on from it, and how the last of them ended. */
function answerTo({ events }, id) {
  const answer = { text: "", outcome: undefined };
  let current = id;
  for (const { type, turn, content, outcome, next } of events) {
    if (turn !== current) continue;
    if (type === "content" && content.type === "text") answer.text += content.text;
    if (type === "turn-ended" && next) current = next;
    else if (type === "turn-ended") answer.outcome = outcome;
  }
  return answer;
}

/** Each gives what is wrong with a run, if anything. */
const RULES = {
  "everything comes to rest"({ cameToRest, state, zcode }) {
    const { waiting, turns, calls, steers, cleanups } = state;
    const left = [...waiting, ...turns, ...calls, ...steers, ...zcode.queue];
    return (!cameToRest || left.length > 0 || cleanups !== 0) && left;
  },

  "each job gets one outcome"(run) {
    return [...run.jobs].find(([id, { kind, results }]) => {
      return (
        results.length !== 1 || (kind === "prompt" && endsOf(run, id).length !== Number(results[0] === true))
      );
    });
  },

  "a turn's events lie between its one start and its one end"({ events, jobs }) {
    const phases = new Map();
    for (const event of events) {
      if (!event.turn) continue;
      if (phases.get(event.turn) !== (event.type === "turn-started" ? undefined : "open")) return event;
      phases.set(event.turn, event.type === "turn-ended" ? "ended" : "open");
      if (event.next && phases.get(event.next) === "ended") return event;
    }
    // A prompt that is taken back is answered through its caller.
    return [...phases].find(([id, phase]) => phase === "open" && (jobs.get(id)?.results[0] ?? true) === true);
  },

  "text comes once, and in ZCode's order"({ events, build }) {
    // With no start event, only a snapshot shows that a turn has run, and a later turn may be shown first.
    const knowsOrder = build.source === "pushed" && build.loss === 0;
    const places = [];
    for (const { content } of events) {
      for (const [word, turn, place] of content?.text?.matchAll(/turn(\d+)\.(\d+) /g) ?? []) {
        if (places[turn] >= Number(place) || (knowsOrder && places.length > Number(turn) + 1)) return word;
        places[turn] = Number(place);
      }
    }
  },

  "a prompt that is not stopped gets its whole answer, and its true outcome"(run) {
    if (run.state.closedBy) return;
    for (const [id, { kind, stoppedAt }] of run.jobs) {
      if (kind !== "prompt" || stoppedAt !== undefined) continue;
      const { text, outcome } = answerTo(run, id);
      const [own, ...again] = run.zcode.runs.filter(({ inputId }) => inputId === id);
      if (!own || again.length > 0 || !text.startsWith(own.text)) return { id, text, own, again };
      const shown = run.zcode.runs.filter((each) => each.text && text.includes(each.text));
      if (shown.some(({ inputId }) => inputId !== id && run.jobs.get(inputId)?.kind !== "steer"))
        return { id, text };
      if (![own, ...shown].some(({ result }) => result === resultOf(outcome))) return { id, outcome, own };
    }
  },

  "no turn is given up while its words wait in ZCode's queue"({ events, jobs, build }) {
    // With lost events, the bridge may wait for a steer that was read already.
    if (build.loss > 0) return;
    return events.find(
      ({ turn, outcome }) => jobs.get(turn)?.kind === "steer" && /never started/.test(outcome?.message),
    );
  },

  "nothing that came before a stop is sent after it"({ jobs }) {
    return [...jobs].find(([, { sendsAfterStop }]) => sendsAfterStop > 0);
  },

  "a turn that ZCode starts for something that was stopped is stopped too"({ jobs, zcode, build }) {
    // A turn that no stop has reached, and whose start event is lost, cannot be known.
    if (
      build.stops === "none" ||
      (build.stops === "started" && (build.loss > 0 || build.source !== "pushed"))
    )
      return;
    return zcode.runs.find(({ inputId, startedAt, endedAt, isAborted }) => {
      const { stoppedAt = Infinity } = jobs.get(inputId) ?? {};
      return !isAborted && endedAt - Math.max(startedAt, stoppedAt) > (build.loss > 0 ? STOP_MS : 100);
    });
  },
};

/** The first rule that these runs break, with the run's seed. */
function firstFault(stepUnderTest, inputs) {
  for (let seed = FIRST_SEED + 1, count = 0; count < inputs; seed++) {
    const run = new Simulation(seed, stepUnderTest);
    count += run.inputs.length;
    for (const [rule, check] of Object.entries(RULES)) {
      const fault = check(run);
      if (fault) return { rule, seed, build: run.build, fault };
    }
  }
}

test("every rule holds for a million inputs", { timeout: 0 }, () => {
  expect(firstFault(step, INPUTS)).toBeUndefined();
});

test("step never changes its arguments", () => {
  expect(firstFault((state, input) => step(freeze(state), freeze(input)), 30_000)).toBeUndefined();
});

const deafTo = (isMissed) => (state, input) =>
  step(state, isMissed(input) ? { type: "event", at: input.at } : input);
const without = (type) => (state, input) => {
  const result = step(state, input);
  return { ...result, effects: result.effects.filter((effect) => effect.type !== type) };
};

test.each([
  ["ignores a gap in the events", deafTo(({ type }) => type === "gap")],
  ["ignores a stop", deafTo(({ type }) => type === "stop")],
  ["does not hear that a steer was read", deafTo(({ event }) => event?.type === "drained")],
  [
    "takes a late lock notice for the present turn's",
    (state, input) => step({ ...state, lockNotices: { owed: 0, owedAt: 0 } }, input),
  ],
  [
    "forgets the inputs that it has dropped",
    (state, input) => step({ ...state, past: { ...state.past, droppedInputs: [] } }, input),
  ],
  ["leaves a steer in a queue that is held", without("start-queued")],
  ["leaves a cancelled steer in ZCode's queue", without("withdraw")],
  ["never answers its callers", without("settle")],
])("the property fails for a step that %s", { timeout: 0 }, (_, broken) => {
  expect(firstFault(broken, 1_000_000)).toBeDefined();
});

// Random scripts: what the model does in a turn, and all that can go wrong around it.
import fc from "fast-check";
import type { FaultStep, ProcessFaults, Step } from "../../../../fake-zcode/index.ts";
import { PLANTED_KEY } from "../../../harness/targets/fake.ts";
import { delay, read, say, write } from "../common/steps.ts";

/** Mostly short waits, to provoke races. Some are long enough for a bridge's time-outs and ZCode's repeats. */
export function waits(longestMs: number): fc.Arbitrary<number> {
  return fc.oneof(
    { arbitrary: fc.constant(0), weight: 3 },
    { arbitrary: fc.nat(40), weight: 5 },
    { arbitrary: fc.nat(300), weight: 2 },
    { arbitrary: fc.nat(longestMs), weight: 1 },
  );
}

export function atTimes<T>(value: fc.Arbitrary<T>): fc.Arbitrary<T | undefined> {
  return fc.oneof(
    { withCrossShrink: true },
    { arbitrary: fc.constant(undefined), weight: 3 },
    { arbitrary: value, weight: 1 },
  );
}

// Uses few distinct pieces, so that equal pieces often follow each other. A bad duplicate filter drops those.
export const piece = fc.oneof(
  fc.constantFrom("a", " ", "\n", "\r\n", "世", "مرحبا", "👩‍💻", "\u2028", '"', "\\", '{"id":1}'),
  fc.string({ unit: "binary", minLength: 1, maxLength: 20 }),
);

export const speech: fc.Arbitrary<Step> = fc.record(
  {
    type: fc.constantFrom("text", "text", "reasoning"),
    text: fc.array(piece, { minLength: 1, maxLength: 5 }),
  },
  { noNullPrototype: true },
);

const FILE_CALLS = [read("notes.txt"), read("missing.txt"), write("new.txt")];

const tool = fc.constantFrom<Step>(
  ...FILE_CALLS,
  { type: "tool", name: "Bash", input: { command: "make test" }, output: "1 failed\n", exitCode: 2 },
  { type: "tool", name: "Bash", input: { command: "make" }, progress: ["cc\n"], durationMs: 30 },
  { type: "tool", name: "Bash", input: { command: "ls" }, output: "notes.txt\n", durationMs: 700 },
  { type: "tool", name: "Bash", input: { command: "echo $KEY" }, error: `Bad key ${PLANTED_KEY}` },
  { type: "todos", todos: [{ content: "写测试", status: "in_progress", priority: "high" }] },
  {
    type: "question",
    questions: [{ question: "Go on?", header: "Next", options: [{ label: "Yes" }, { label: "No" }] }],
  },
  { type: "plan", plan: "Do it." },
);

const fault = (name: Exclude<FaultStep["fault"], "huge-frame" | "frame" | "request">): Step => ({
  type: "fault",
  fault: name,
});

export const survivable = fc.constantFrom<Step>(
  ...(["lose-next-event", "lose-turn-end", "delay-next-event", "repeat-next-event"] as const).map(fault),
  ...(["unload-after-turn", "unknown-event", "unknown-request"] as const).map(fault),
  ...(["junk-line", "non-object-line", "invalid-utf8"] as const).map(fault),
  { type: "fault", fault: "huge-frame", bytes: 70_000 },
);

/** Steps that end a model response in the middle of a turn. */
function interruptions(longestMs: number): fc.Arbitrary<Step> {
  return fc
    .tuple(waits(longestMs), fc.nat(1))
    .chain(([ms, more]) =>
      fc.constantFrom<Step>(
        { type: "compaction", overflow: more === 1, durationMs: ms },
        { type: "broken-stream" },
        { type: "output-limit" },
        { type: "stop-hook" },
        { type: "retry", status: 529, message: "Overloaded", attempts: 1 + more, delayMs: ms },
      ),
    );
}

/** Only a cancel ends it. */
export const ENDLESS: Step = { type: "delay", ms: 600_000 };
export const HANG = fault("hang");

const ending = fc.constantFrom<Step>(
  { type: "error", status: 429, code: "1302", message: "Rate limit reached", retryAfterSeconds: 3 },
  { type: "error", status: 401, code: "1001", message: `The provider refused ${PLANTED_KEY}` },
  fault("crash"),
  ENDLESS,
  HANG,
);

/** Makes a turn's steps, given a mark that no other turn has. */
export type Turn = (mark: string) => Step[];

export function turns(longestMs: number): fc.Arbitrary<Turn> {
  const step = fc.oneof(
    { arbitrary: speech, weight: 4 },
    { arbitrary: tool, weight: 3 },
    { arbitrary: survivable, weight: 3 },
    { arbitrary: interruptions(longestMs), weight: 2 },
    { arbitrary: waits(longestMs).map(delay), weight: 2 },
  );
  const subagent = fc.record({
    background: fc.boolean(),
    steps: fc.array(fc.oneof(fc.constantFrom(...FILE_CALLS), waits(longestMs).map(delay)), { maxLength: 3 }),
  });
  return fc
    .record({
      steps: fc.array(step, { maxLength: 6 }),
      subagent: atTimes(subagent),
      background: atTimes(fc.record({ afterMs: waits(longestMs), ms: waits(longestMs) })),
      last: atTimes(ending),
    })
    .map(({ steps, subagent, background, last }) => (mark) => [
      ...(subagent ? [subagentCall(subagent.background, subagent.steps, mark)] : []),
      ...steps,
      ...(background ? [backgroundTurn(background.afterMs, background.ms, mark)] : []),
      last ?? say(`(end of ${mark})`),
    ]);
}

function subagentCall(background: boolean, steps: Step[], mark: string): Step {
  return {
    type: "subagent",
    background,
    steps: [...steps, say(`(result in ${mark})`)],
    report: [say(`(report of ${mark})`)],
  };
}

/** A background turn. It has a single text, so that checks can tell that text from a prompt's answer. */
function backgroundTurn(afterMs: number, ms: number, mark: string): Step {
  return { type: "background", afterMs, steps: [delay(ms), say(`(task of ${mark})`)] };
}

/** Chunk sizes. The short chunks split multi-byte characters, and the long one keeps the run fast. */
export function chunkings(shortPieces: number, longBytes: number): fc.Arbitrary<number[]> {
  return fc
    .array(fc.integer({ min: 1, max: 64 }), { maxLength: shortPieces })
    .map((sizes) => [...sizes, longBytes]);
}

export function processFaults(longestMs: number): fc.Arbitrary<ProcessFaults> {
  const faults = fc.oneof(
    fc.constant<ProcessFaults>({ ignoreStop: true }),
    fc.constant({ refuseExit: true }),
    waits(longestMs).map((slowStartMs) => ({ slowStartMs })),
    fc.integer({ min: 1, max: 3000 }).map((slowReleaseMs) => ({ slowReleaseMs })),
    waits(longestMs).map((slowTurnStartMs) => ({ slowTurnStartMs })),
    fc.integer({ min: 200, max: 5000 }).map((idleUnloadMs) => ({ idleUnloadMs })),
    chunkings(2, 4093).map((chunkBytes) => ({ chunkBytes })),
  );
  return fc.array(faults, { maxLength: 2 }).map((chosen) => Object.assign({}, ...chosen));
}

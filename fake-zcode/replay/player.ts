// Plays ZCode's side of one recorded process. It says all that ZCode said up to the next frame of the
// client, and waits for that frame. So the client is never told a thing before its recorded cause.

import type { Bindings } from "../traffic/bindings.ts";
import { dialogueOf } from "../traffic/exchanges.ts";
import { type Frame, frameOf, isPoll, isRequest, type Traffic } from "../traffic/frames.ts";
import { type Entry, LEFT_RECORDING, type RecordedProcess } from "../traffic/recording.ts";

import { Polls, subjectOf } from "./polls.ts";

export type Output = Exclude<Entry, { client: Traffic }>;

interface Expectation {
  line: number;
  client: Traffic;
  /** The live frame that met it, which may come early: requests that run side by side have no order. */
  actual?: Traffic;
}

type Step =
  Expectation | { poll: Frame; reply: Frame } | { request: Expectation; reply: Frame } | { output: Output };

export class Mismatch extends Error {
  constructor(line: number | undefined, expected: unknown, actual: unknown) {
    const show = (value: unknown): string =>
      value === undefined ? "nothing more" : JSON.stringify(value).replace(/^(.{2000}).+/s, "$1...");
    const place = line === undefined ? "at its end" : `at line ${line}`;
    super(`${LEFT_RECORDING} ${place}. Expected ${show(expected)}, got ${show(actual)}.`);
  }
}

function withoutRequestId(traffic: Traffic): Traffic {
  const frame = frameOf(traffic);
  return isRequest(frame) ? { ...frame, id: 0 } : traffic;
}

function stepsOf(process: RecordedProcess): Step[] {
  const { exchangeAt } = dialogueOf(process);
  const expectations = new Map<number, Expectation>();
  return process.entries.flatMap(({ line, ...entry }): Step[] => {
    if ("client" in entry) {
      const expectation = { line, client: entry.client };
      expectations.set(line, expectation);
      return isPoll(frameOf(entry.client)) ? [] : [expectation];
    }
    const { request, reply, line: requestLine = 0 } = exchangeAt.get(line) ?? {};
    const expectation = expectations.get(requestLine);
    // The reply to an unreadable line has an id of ZCode's own, which is played as it is.
    if (!request || !reply || !expectation || reply.id !== request.id) return [{ output: entry }];
    return [isPoll(request) ? { poll: request, reply } : { request: expectation, reply }];
  });
}

export class Player {
  readonly #steps: Step[];
  readonly #bindings: Bindings;
  readonly #emit: (output: Output) => void;
  readonly #polls = new Polls();
  readonly #pollSubjects: Set<string>;
  /** Live polls of a subject whose first recorded answer is still to come. */
  #openPolls: Frame[] = [];
  /** Those not yet met, in order. */
  readonly #expectations: Set<Expectation>;
  /** Frames that came before their turn. */
  readonly #early = new Set<Expectation>();
  #cursor = 0;
  #epoch = 0;

  constructor(process: RecordedProcess, bindings: Bindings, emit: (output: Output) => void) {
    this.#steps = stepsOf(process);
    this.#expectations = new Set(this.#steps.filter((step) => "client" in step));
    this.#pollSubjects = new Set(
      process.entries.flatMap((entry) =>
        "client" in entry && isPoll(frameOf(entry.client)) ? subjectOf(frameOf(entry.client)) : [],
      ),
    );
    this.#bindings = bindings;
    this.#emit = emit;
    this.#advance();
  }

  /** @throws Mismatch on a frame that the rest of the recording does not hold. */
  receive(actual: Traffic): void {
    const frame = frameOf(actual);
    if (isPoll(frame) && this.#pollSubjects.has(subjectOf(frame))) {
      this.#openPolls.push(frame);
      this.#answerPolls();
      return;
    }
    for (const expectation of this.#expectations) {
      if (!this.#bindings.match(withoutRequestId(expectation.client), withoutRequestId(actual))) continue;
      expectation.actual = actual;
      this.#expectations.delete(expectation);
      this.#early.add(expectation);
      this.#advance();
      this.#answerPolls();
      return;
    }
    const unmet = [...this.#expectations];
    const closest = unmet.find(({ client }) => frameOf(client).method === frame.method) ?? unmet[0];
    throw this.#mismatch(closest, actual);
  }

  /** Whether a frame is held back until the client sends one that was recorded before it. */
  get isHolding(): boolean {
    return this.#early.size > 0;
  }

  /** @throws Mismatch if the client still owes a frame. */
  finish(): void {
    const [owed] = this.#expectations;
    const [held] = this.#early;
    if (owed) throw this.#mismatch(owed, held?.actual);
  }

  #mismatch(expected: Expectation | undefined, actual: Traffic | undefined): Mismatch {
    return new Mismatch(expected?.line, this.#bindings.apply(expected?.client), actual);
  }

  #reply(reply: Frame, request: Traffic = ""): void {
    this.#emit({ zcode: { ...this.#bindings.apply(reply), id: frameOf(request).id } });
  }

  #answerPolls(): void {
    this.#openPolls = this.#openPolls.filter((poll) => {
      const answer = this.#polls.answer(poll);
      if (answer) this.#reply(answer, poll);
      return !answer;
    });
  }

  #advance(): void {
    for (let step = this.#steps[this.#cursor]; step; step = this.#steps[++this.#cursor]) {
      if ("client" in step) {
        if (!this.#early.delete(step)) return;
        this.#epoch++;
      } else if ("poll" in step) this.#polls.note(step.poll, step.reply, this.#epoch);
      else if ("request" in step) this.#reply(step.reply, step.request.actual);
      else this.#emit(this.#bindings.apply(step.output));
    }
  }
}

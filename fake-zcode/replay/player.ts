// Plays ZCode's side of one recorded process. It says all that ZCode said up to the next frame of the
// client, and waits for that frame. So the client is never told a thing before its recorded cause.
import type { Bindings } from "./bindings.ts";
import { isPoll, Polls, subjectOf } from "./polls.ts";
import { type Entry, type Frame, isFrame, type RecordedProcess, type Traffic } from "./recording.ts";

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
    super(`The client left the recording ${place}. Expected ${show(expected)}, got ${show(actual)}.`);
  }
}

function isRequest(traffic: Traffic): traffic is Frame {
  return isFrame(traffic) && "method" in traffic && "id" in traffic;
}

function withoutRequestId(traffic: Traffic): Traffic {
  return isRequest(traffic) ? { ...traffic, id: true } : traffic;
}

function methodOf(traffic: Traffic): unknown {
  return isFrame(traffic) ? traffic.method : undefined;
}

function stepsOf({ entries }: RecordedProcess): Step[] {
  const unanswered = new Map<unknown, Expectation>();
  return entries.flatMap(({ line, ...entry }): Step[] => {
    if ("client" in entry) {
      const expectation = { line, client: entry.client };
      if (isRequest(entry.client)) unanswered.set(entry.client.id, expectation);
      return isPoll(entry.client) ? [] : [expectation];
    }
    const reply = "zcode" in entry && isFrame(entry.zcode) && !("method" in entry.zcode) && entry.zcode;
    const request = reply && unanswered.get(reply.id);
    if (!reply || !request) return [{ output: entry }];
    unanswered.delete(reply.id);
    return [isPoll(request.client) ? { poll: request.client, reply } : { request, reply }];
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
        "client" in entry && isPoll(entry.client) ? subjectOf(entry.client) : [],
      ),
    );
    this.#bindings = bindings;
    this.#emit = emit;
    this.#advance();
  }

  /** @throws Mismatch on a frame that the rest of the recording does not hold. */
  receive(actual: Traffic): void {
    if (isPoll(actual) && this.#pollSubjects.has(subjectOf(actual))) {
      this.#openPolls.push(actual);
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
    const closest = unmet.find(({ client }) => methodOf(client) === methodOf(actual)) ?? unmet[0];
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

  #reply(reply: Frame, request: Traffic | undefined): void {
    this.#emit({ zcode: { ...this.#bindings.apply(reply), id: isFrame(request) && request.id } });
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

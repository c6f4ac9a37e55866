import type * as z from "zod";
import { exampleOf } from "../builds/build.ts";
import { isSimulated } from "../builds/history.ts";
import { RpcError } from "./errors.ts";
import type { Host } from "./host.ts";

export interface Answer {
  result?: unknown;
  error?: { code: number; message: string };
}

/** A request that waits for the user, and that a v4 command can answer too. */
export interface Question {
  method: string;
  params: Record<string, unknown>;
  askedAt: number;
  settle: (answer: Answer) => void;
}

interface Patience {
  signal?: AbortSignal;
  timeoutMs?: number;
  /** Sends the request again under new ids until one is answered. */
  reannounce?: boolean;
  /** Goes beside `params`. */
  trace?: { traceId: string };
}

/** The app-server's view of its client: what it tells it, and what it asks of it. */
export class Client {
  readonly #host: Host;
  readonly #open = new Map<string | number, (answer: Answer) => void>();
  readonly #questions = new Set<Question>();
  #requestCount = 0;
  /** Called when a session's question has been asked, and again when it is over. */
  onQuestion?: (sessionId: string) => void;

  constructor(host: Host) {
    this.#host = host;
  }

  notify(method: string, params: object): void {
    this.#host.output.line({ method, params });
  }

  /** An answer to an unknown or settled id is ignored. */
  answer(id: string | number, answer: Answer): void {
    this.#open.get(id)?.(answer);
  }

  questionsOf(sessionId: string): Question[] {
    return [...this.#questions].filter(({ params }) => params.sessionId === sessionId);
  }

  /** Sends a request that only some builds make, and whose answer changes nothing. */
  async consult(method: string, params: object, patience: Patience = {}): Promise<void> {
    if (this.#host.build.reverseRequests.includes(method)) await this.exchange(method, params, patience);
  }

  /** Sends each request that only a build file adds. */
  consultAdded(sessionId: string): void {
    const { build } = this.#host;
    for (const method of build.reverseRequests.filter((name) => !isSimulated("reverseRequests", name)))
      void this.consult(method, { sessionId, ...Object(exampleOf(build, method)) });
  }

  async request<Result>(
    method: string,
    params: object,
    schema: z.ZodType<Result>,
    patience: Patience,
  ): Promise<Result> {
    const { result, error } = await this.exchange(method, params, patience);
    if (error)
      throw new RpcError(
        error.code,
        error.message,
        error.code === -32022 ? { timeoutMs: patience.timeoutMs } : undefined,
      );
    return schema.parse(result, { jitless: true });
  }

  exchange(
    method: string,
    params: object,
    { signal, timeoutMs, reannounce, trace }: Patience,
  ): Promise<Answer> {
    const host = this.#host;
    // A build that lacks the request goes on as it does when the client lacks it.
    if (isSimulated("reverseRequests", method) && !host.build.reverseRequests.includes(method))
      return Promise.resolve({ error: { code: -32601, message: `Method not found: ${method}` } });
    return new Promise((resolve) => {
      const undo: (() => void)[] = [];
      const settle = (answer: Answer): void => {
        for (const step of undo) step();
        resolve(answer);
      };
      const fail = (code: number, what: string) => (): void =>
        settle({ error: { code, message: `Client request ${what}: ${method}` } });
      const announce = (againAfterMs: number): void => {
        const id = `server-${++this.#requestCount}`;
        this.#open.set(id, settle);
        undo.push(() => this.#open.delete(id));
        host.output.line({ id, method, params, trace });
        const next = Math.min(againAfterMs * 2, host.ms("lastReannouncement"));
        if (reannounce) undo.push(host.after(againAfterMs, () => announce(next)));
      };
      const cancel = fail(-32021, "cancelled");
      if (signal?.aborted) return cancel();
      signal?.addEventListener("abort", cancel);
      undo.push(() => signal?.removeEventListener("abort", cancel));
      if (timeoutMs !== undefined) undo.push(host.after(timeoutMs, fail(-32022, "timed out")));
      announce(host.ms("firstReannouncement"));
      if (reannounce) undo.push(this.#list({ method, params: { ...params }, askedAt: Date.now(), settle }));
    });
  }

  /** Returns the function that takes the question off the list. */
  #list(question: Question): () => void {
    const report = (): void => this.onQuestion?.(String(question.params.sessionId));
    this.#questions.add(question);
    report();
    return () => {
      this.#questions.delete(question);
      report();
    };
  }
}

import * as z from "zod";
import { exampleOf } from "../builds/build.ts";
import { Client } from "./client.ts";
import { RpcError } from "./errors.ts";
import type { Host } from "./host.ts";
import { GENERATION_METHODS } from "./methods/generation.ts";
import { HISTORY_METHODS } from "./methods/history.ts";
import type { Method, Server } from "./methods/method.ts";
import { refuseLackingParams } from "./methods/params.ts";
import { SESSION_METHODS } from "./methods/sessions.ts";
import { SETTING_METHODS } from "./methods/settings.ts";
import { TURN_METHODS } from "./methods/turns.ts";
import { V4_METHODS } from "./methods/v4/index.ts";
import { WORKSPACE_METHODS } from "./methods/workspace.ts";
import { Runtime } from "./runtime.ts";
import { checkSocketPath, openStorage } from "./start-up.ts";
import { sessionApi } from "./wire/session-api/index.ts";

export const METHODS: Record<string, Method | undefined> = {
  ...SESSION_METHODS,
  ...SETTING_METHODS,
  ...TURN_METHODS,
  ...HISTORY_METHODS,
  ...WORKSPACE_METHODS,
  ...GENERATION_METHODS,
  ...V4_METHODS,
};

const MAX_LINE_LENGTH = 128 * 1024 * 1024;
/** A process that outlives its client gives up after this long, so that a failed test leaves nothing for ever. */
const ORPHAN_MS = 60_000;
const LAST_REPLIES_MS = 100;
const FORCED_EXIT_MS = 1500;
const SKIPS_QUEUE =
  /^(v4\/(command|conversation\/subscribe)|session\/lifecycle\/.*|prompt\/enhance\/cancel)$/;
const INTERRUPTS = /^(session\/stop|workspace\/cancelGenerateText)$/;

const envelope = z.lazy(() => {
  const id = z.union([z.string(), z.int()]);
  const call = { method: z.string().min(1), params: z.unknown().optional(), trace: z.object({}).optional() };
  const error = z.strictObject({ code: z.int(), message: z.string().min(1), data: z.unknown().optional() });
  return z.union([
    z.strictObject({ id, ...call }),
    z.strictObject(call),
    z.strictObject({ id, result: z.unknown().nonoptional() }),
    z.strictObject({ id, error }),
  ]);
});

interface Request {
  id: string | number;
  method: string;
  params?: unknown;
}

/** A method that only a build file adds takes any params, and answers with the file's example. */
const addedMethod: Method = ({ runtime }, name) => exampleOf(runtime.host.build, name) ?? {};

function toWireError(error: Error & { code?: unknown }, method: string): object {
  // v4 lets its parser's error through, as it does any other.
  if (error instanceof RpcError && error.code === -32602 && method.startsWith("v4/"))
    return toWireError(Object(error.data), method);
  const { name, message, code } = error;
  if (error instanceof RpcError) return { code, data: error.data, message };
  return {
    code: -32603,
    data: { name, stack: `${name}: ${message}\n    at handleRequest (zcode.cjs:1:1)`, code },
    message,
  };
}

class Dispatcher {
  readonly #server: Server;
  readonly #client: Client;
  readonly #host: Host;
  readonly #failures = new Map<string, number>();
  #lastStarted: Promise<unknown> = Promise.resolve();
  #lastAnswered: Promise<unknown> = Promise.resolve();

  constructor(runtime: Runtime, client: Client) {
    this.#server = {
      runtime,
      defaults: new Map(),
      operations: new Map(),
      inboxes: new Map(),
      subscriptions: new Map(),
      subscriptionCount: 0,
    };
    client.onQuestion = (sessionId) => runtime.sessions.get(sessionId)?.changed();
    this.#client = client;
    this.#host = runtime.host;
  }

  get answered(): Promise<unknown> {
    return this.#lastAnswered;
  }

  receive(line: string): void {
    const { output } = this.#host;
    if (!line.trim()) return;
    let value: unknown;
    try {
      value = JSON.parse(line.trim());
    } catch {
      output.line({ error: { code: -32700, message: "Parse error" }, id: "parse-error" });
      return;
    }
    const { data: message, error } = envelope.safeParse(value, { jitless: true });
    if (error) {
      const data = { issues: error.issues };
      output.line({
        error: { code: -32600, data, message: "Invalid ZCode Protocol message" },
        id: "invalid-message",
      });
    } else if ("id" in message) {
      if ("method" in message) this.#schedule(message);
      else this.#client.answer(message.id, message);
    }
  }

  /** Requests run one at a time, in order, across all sessions. Only the ways of stopping get ahead. */
  #schedule(request: Request): void {
    const host = this.#host;
    const answer = (): Promise<void> => this.#answer(request);
    const interrupts = INTERRUPTS.test(request.method);
    if (SKIPS_QUEUE.test(request.method) || (interrupts && host.has("stop-skips-queue"))) {
      host.detach(answer());
    } else if (interrupts) {
      host.detach(this.#lastStarted.then(answer));
    } else {
      this.#lastStarted = this.#lastAnswered;
      this.#lastAnswered = this.#lastAnswered.then(answer);
    }
  }

  #failIfScripted(method: string): void {
    const failure = this.#host.faults.failMethods?.find((each) => each.method === method);
    if (!failure) return;
    const { code = -32603, message = `Scripted failure of ${method}`, times = Infinity } = failure;
    const failed = this.#failures.get(method) ?? 0;
    this.#failures.set(method, failed + 1);
    if (failed < times) throw new RpcError(code, message);
  }

  async #answer({ id, method, params }: Request): Promise<void> {
    const { build, output, signal } = this.#host;
    if (signal.aborted) return;
    try {
      if (!build.methods.includes(method)) throw new RpcError(-32601, `Method not found: ${method}`);
      refuseLackingParams(build, method, params);
      this.#failIfScripted(method);
      const run = (Object.hasOwn(METHODS, method) && METHODS[method]) || addedMethod;
      const result = run(this.#server, method, params);
      // A ready result is written at once, before a running turn can change the snapshot in it.
      output.line({ id, result: result instanceof Promise ? await result : result });
    } catch (error) {
      output.line({ error: toWireError(error as Error, method), id });
    }
    if (output.congested) await output.flushed();
  }
}

/** Serves ZCode's protocol on stdio, and settles when the process should exit. */
export async function runAppServer(host: Host): Promise<number> {
  const client = new Client(host);
  const runtime = new Runtime(host, sessionApi, client);
  const dispatcher = new Dispatcher(runtime, client);
  await openStorage(host, runtime.store, client);
  checkSocketPath(host);
  if (host.faults.slowExitMs) host.atExit = () => runtime.cleanUp();
  let unfinished = "";
  for await (const chunk of host.launch.stdin) {
    // Like ZCode, this decodes each chunk alone, which damages a character split between two.
    const [first, ...rest] = String(chunk).split("\n");
    unfinished += first;
    if (unfinished.length > MAX_LINE_LENGTH)
      throw new Error("The fake ZCode reads lines of at most 128 MiB.");
    for (const next of rest) {
      dispatcher.receive(unfinished);
      unfinished = next;
    }
  }
  dispatcher.receive(unfinished);
  if (host.has("outlives-stdin") || host.faults.refuseExit) await host.sleep(ORPHAN_MS);
  host.after(FORCED_EXIT_MS, () => host.end({ code: 0, signal: null }));
  await Promise.race([dispatcher.answered, host.sleep(LAST_REPLIES_MS)]);
  await runtime.cleanUp();
  return 0;
}

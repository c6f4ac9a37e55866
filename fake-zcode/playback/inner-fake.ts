// The fake behind a playback, on streams of its own. It gets every request, so that it knows the sessions
// when it has to answer one that the recording does not hold.
import { PassThrough } from "node:stream";
import { isReply, type Json, lineOf, onTraffic } from "../replay/frames.ts";
import type { Traffic } from "../replay/recording.ts";
import type { Launch } from "../server/host.ts";
import { runProgram } from "../server/program.ts";

export class InnerFake {
  readonly program: ReturnType<typeof runProgram>;
  readonly #stdin = new PassThrough();
  readonly #calls = new Map<unknown, (reply: Json) => void>();
  #callCount = 0;

  /** @param listener Hears all but the replies to `call`. */
  constructor(launch: Omit<Launch, "stdin" | "stdout">, listener: (traffic: Json) => void) {
    const stdout = new PassThrough();
    onTraffic(stdout, (traffic: Json) => {
      const caller = isReply(traffic) ? this.#calls.get(traffic.id) : undefined;
      if (caller) this.#calls.delete(traffic.id);
      (caller ?? listener)(traffic);
    });
    this.program = runProgram({ ...launch, stdin: this.#stdin, stdout });
  }

  send(traffic: Traffic): void {
    this.#stdin.write(lineOf(traffic));
  }

  /** Calls back at once, so that the reply keeps its place among the other frames. */
  request(request: Json, onReply: (reply: Json) => void): void {
    const id = `playback-${++this.#callCount}`;
    this.#calls.set(id, onReply);
    this.send({ ...request, id });
  }

  call(request: Json): Promise<Json> {
    return new Promise((resolve) => this.request(request, resolve));
  }

  /** Stops a turn in both ways, since no one way works on every build. */
  async stop(sessionId: string): Promise<void> {
    const command = { commandId: crypto.randomUUID(), clientId: "playback", issuedAt: Date.now() };
    await this.call({ method: "session/stop", params: { sessionId } });
    await this.call({ method: "v4/command", params: { ...command, sessionId, type: "stop", payload: {} } });
  }

  end(): void {
    this.#stdin.end();
  }
}

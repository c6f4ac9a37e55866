// The fake behind a playback, on streams of its own. It gets every request, so that it knows the sessions
// when it has to answer one that the recording does not hold.

import { PassThrough } from "node:stream";
import type { Launch } from "../server/host.ts";
import { runProgram } from "../server/program.ts";
import { type Frame, frameOf, isReply, type Traffic } from "../traffic/frames.ts";
import { lineOf, onTraffic } from "../traffic/lines.ts";

export class InnerFake {
  readonly program: ReturnType<typeof runProgram>;
  readonly #stdin = new PassThrough();
  readonly #calls = new Map<unknown, (reply: Frame) => void>();
  #callCount = 0;

  /** @param listener Hears all but the replies to `call`. */
  constructor(launch: Omit<Launch, "stdin" | "stdout">, listener: (traffic: Traffic) => void) {
    const stdout = new PassThrough();
    onTraffic(stdout, (traffic) => {
      const frame = frameOf(traffic);
      const caller = isReply(frame) ? this.#calls.get(frame.id) : undefined;
      if (!caller) return listener(traffic);
      this.#calls.delete(frame.id);
      caller(frame);
    });
    this.program = runProgram({ ...launch, stdin: this.#stdin, stdout });
  }

  send(traffic: Traffic): void {
    this.#stdin.write(lineOf(traffic));
  }

  /** Calls back at once, so that the reply keeps its place among the other frames. */
  request(request: Frame, onReply: (reply: Frame) => void): void {
    const id = `playback-${++this.#callCount}`;
    this.#calls.set(id, onReply);
    this.send({ ...request, id });
  }

  call(request: Frame): Promise<Frame> {
    return new Promise((resolve) => this.request(request, resolve));
  }

  end(): void {
    this.#stdin.end();
  }
}

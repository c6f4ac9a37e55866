// The thinnest possible client, the same for every contender, so that its own cost favours none.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { splitLines } from "../../../fake-zcode/index.ts";
import { RpcClient } from "../../harness/drivers/rpc.ts";
import type { Json, Message } from "../../model/transcript.ts";

const EXIT_GRACE_MS = 5000;

export class Connection {
  readonly child: ChildProcessWithoutNullStreams;
  onNotification: (method: string, params: Json) => void = () => {};
  /** Rejects once the process has gone. */
  readonly gone: Promise<never>;
  readonly #envelope: object;
  readonly #rpc = new RpcClient<Message>((request) => this.send(request));

  constructor([program = "", ...args]: string[], env: NodeJS.ProcessEnv, envelope: object) {
    this.#envelope = envelope;
    this.child = spawn(program, args, { env });
    this.gone = new Promise((_, reject) => {
      this.child
        .on("error", reject)
        .on("exit", (code, signal) => reject(new Error(`exited with ${signal ?? code}`)));
      const feed = splitLines((line) => {
        try {
          this.#receive(JSON.parse(line));
        } catch (error) {
          reject(error);
        }
      });
      this.child.stdout.on("data", feed);
    });
    this.child.stderr.resume();
    // `gone` says why.
    this.child.stdin.on("error", () => {});
  }

  #receive(frame: Message): void {
    if (frame.method) this.onNotification(frame.method, frame.params);
    else this.#rpc.receive(frame);
  }

  send(frame: object): void {
    this.child.stdin.write(`${JSON.stringify({ ...this.#envelope, ...frame })}\n`);
  }

  async request(method: string, params: object): Promise<Json> {
    const { result, error } = await this.#rpc.request({ method, params });
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  /** Lets a bridge stop its own ZCode first. */
  async close(): Promise<void> {
    const timer = setTimeout(() => this.child.kill("SIGKILL"), EXIT_GRACE_MS);
    this.child.stdin.end();
    this.child.stdout.resume();
    await this.gone.catch(() => {});
    clearTimeout(timer);
  }
}

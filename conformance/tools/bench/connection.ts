// The thinnest possible client, the same for every contender, so that its own cost favours none.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { splitLines } from "../../harness/drivers/lines.ts";

// biome-ignore lint/suspicious/noExplicitAny: validating frames would be timed too; the rows verify the outcome
export type Payload = any;

const EXIT_GRACE_MS = 5000;

export class Connection {
  readonly child: ChildProcessWithoutNullStreams;
  onNotification: (method: string, params: Payload) => void = () => {};
  /** Rejects once the process has gone. */
  readonly gone: Promise<never>;
  readonly #envelope: object;
  readonly #pending = new Map<number, (reply: Payload) => void>();
  #lastId = 0;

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

  #receive(frame: Payload): void {
    if (frame.method) this.onNotification(frame.method, frame.params);
    else this.#pending.get(frame.id)?.(frame);
  }

  send(frame: object): void {
    this.child.stdin.write(`${JSON.stringify({ ...this.#envelope, ...frame })}\n`);
  }

  async request(method: string, params: object): Promise<Payload> {
    const id = ++this.#lastId;
    const { result, error } = await new Promise<Payload>((resolve) => {
      this.#pending.set(id, resolve);
      this.send({ id, method, params });
    });
    this.#pending.delete(id);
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

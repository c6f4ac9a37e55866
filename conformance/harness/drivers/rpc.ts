// Pairs requests with their replies, wherever no official client library does: for ZCode, and in the benchmark.
import { type Frame, isReply } from "../../../fake-zcode/index.ts";

export class RpcClient<Message extends Frame> {
  readonly #send: (request: Message) => void;
  readonly #pending = new Map<unknown, (reply: Message) => void>();
  #lastId = 0;

  constructor(send: (request: Message) => void) {
    this.#send = send;
  }

  /** Sends the request under a new id. Resolves to the reply, even if that is an error. */
  request(request: Message): Promise<Message> {
    const { id: _, ...rest } = request;
    const id = ++this.#lastId;
    return new Promise((resolve) => {
      this.#pending.set(id, resolve);
      this.#send({ id, ...rest } as Message);
    });
  }

  /** Call this with each message from the other side. */
  receive(message: Message): void {
    if (!isReply(message)) return;
    this.#pending.get(message.id)?.(message);
    this.#pending.delete(message.id);
  }
}

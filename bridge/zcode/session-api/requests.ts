import { deferred, unlessAborted } from "../../wire/waiting.ts";
import type { ConversationEvent } from "../conversation.ts";
import type { UserRequest } from "../interactions.ts";
import type { Answer } from "../vocabulary.ts";
import type { Turns } from "./turns.ts";

/** ZCode's requests to the user. Each is put once, for the turn or background work that waits on it. */
export class Requests {
  private readonly turns: Turns;
  private readonly emit: (event: ConversationEvent) => void;
  /** By ZCode's request id: it repeats a request until one of the copies is answered. */
  private readonly replies = new Map<string, Promise<unknown>>();
  private readonly unloaded = new AbortController();

  constructor(turns: Turns, emit: Requests["emit"]) {
    this.turns = turns;
    this.emit = emit;
  }

  /** Resolves with the reply to send to ZCode. */
  reply(request: UserRequest): Promise<unknown> {
    const reply = this.replies.get(request.id) ?? this.forward(request);
    this.replies.set(request.id, reply);
    return reply;
  }

  forgetAll(): void {
    this.replies.clear();
  }

  refuseAll(): void {
    this.unloaded.abort();
  }

  private async forward({ ask, tool, encode }: UserRequest): Promise<unknown> {
    // What the model said before it asked comes first.
    const [oldest] = this.turns.all;
    await oldest?.catchUp().catch(() => {});
    // The turn that asked may have been cut short meanwhile.
    const turn = this.turns.current ?? (oldest?.hasSucceeded ? undefined : oldest);
    const { signal } = turn ?? this.unloaded;
    if (signal.aborted) return encode(undefined);
    const { promise, resolve: answer } = deferred<Answer | undefined>();
    const interaction = { ask, tool, signal, answer };
    if (turn) {
      turn.openRequests++;
      turn.delivered.note(tool);
      turn.emit({ type: "ask", turn: turn.id, interaction });
    } else {
      this.emit({ type: "ask", interaction });
    }
    const reply = encode(await unlessAborted(signal, promise));
    if (turn) {
      turn.openRequests--;
      turn.stall.touch();
    } else {
      const isRefused = reply.decision === "deny" || reply.action === "decline";
      const change = { id: tool.id, status: isRefused ? "failed" : "completed" } as const;
      this.emit({ type: "content", content: { type: "tool", change } });
    }
    return reply;
  }
}

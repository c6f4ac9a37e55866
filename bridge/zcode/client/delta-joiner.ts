import type { Speech } from "../vocabulary.ts";
import type { DecodedEvent } from "./events.ts";

type Pass = (event: DecodedEvent | undefined, turnId: string | undefined) => void;

/** Joins the deltas that come in one read of the pipe, so that all later work is done once for them. */
export class DeltaJoiner {
  private readonly pass: Pass;
  /** The present read has brought a delta. That first one was passed on at once. */
  private isJoining = false;
  private held: { speech: Speech; turnId: string | undefined } | undefined;

  constructor(pass: Pass) {
    this.pass = pass;
  }

  add(event: DecodedEvent | undefined, turnId: string | undefined): void {
    if (event?.type !== "text" && event?.type !== "thought") {
      this.flush();
      this.pass(event, turnId);
    } else if (!this.isJoining) {
      this.isJoining = true;
      queueMicrotask(() => {
        this.isJoining = false;
        this.flush();
      });
      this.pass(event, turnId);
    } else if (!this.join(event, turnId)) {
      this.flush();
      this.held = { speech: event, turnId };
    }
  }

  /** Call before anything else that ZCode has said is handled. */
  flush(): void {
    const { held } = this;
    this.held = undefined;
    if (held) this.pass(held.speech, held.turnId);
  }

  private join({ type, text, messageId }: Speech, turnId: string | undefined): boolean {
    const { held } = this;
    if (held?.speech.type !== type || held.speech.messageId !== messageId || held.turnId !== turnId)
      return false;
    held.speech.text += text;
    return true;
  }
}

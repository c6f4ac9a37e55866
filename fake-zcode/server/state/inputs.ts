// What a user has sent: the inputs that wait, and what became of those that were taken.
import { randomUUID } from "node:crypto";

export interface Attachment {
  ref: string;
  fileName: string;
  mime: string;
  bytes: number;
}

/** The settings that an input runs with, fixed when it was admitted. */
export interface InputSettings {
  mode: string;
  planEnabled: boolean;
  modelSelection?: { providerId: string; modelId: string; options?: { reasoningLevel?: string } };
}

/** What a v4 command says of its input beyond the text. */
export interface Intent {
  clientId?: string;
  /** Set on an edit or a retry: the id of the input that it replaces. */
  rootInputId?: string;
  attachments?: Attachment[];
  toolDenylist?: string[];
  settings?: InputSettings;
}

/** What is stored beside a user message. A later record of a message adds to the earlier ones. */
export interface InputRecord extends Intent {
  messageId: string;
  inputId?: string;
  /** It steered a running turn, and started none. */
  guided?: boolean;
  startedAt?: number;
  endedAt?: number;
  result?: "success" | "cancelled" | "failed";
  filesReverted?: boolean;
}

export interface QueuedInput {
  id: string;
  kind: "sendText" | "sendGoalCommand" | "compact";
  text: string;
  inputId?: string;
  intent?: Intent;
  requested: "queue" | "guide" | "startNow";
  /** The running turn reads a `guide`. A `queue` gets a turn of its own. */
  admitted: "queue" | "guide";
  fallbackReasonCode?: string;
  admissionSeq: number;
  admittedAt: number;
}

export type NewInput = Omit<QueuedInput, "id" | "admissionSeq" | "admittedAt">;

/** The inputs that wait. They are lost when the session is unloaded. */
export class InputQueue {
  items: QueuedInput[] = [];
  /** Why the first item does not start by itself. */
  pauseReason?: "stopped" | "manual" | "error";
  /** What a send during a turn does, unless it says. */
  followupMode: "queue" | "guide" = "queue";
  #admitted = 0;

  add(input: NewInput, id = `queue_${input.inputId ?? randomUUID()}`): QueuedInput {
    const item = { ...input, id, admissionSeq: ++this.#admitted, admittedAt: Date.now() };
    this.items.push(item);
    return item;
  }

  /** Removes the items that match, and returns them. */
  take(matches: (item: QueuedInput) => boolean): QueuedInput[] {
    const taken = this.items.filter(matches);
    this.items = this.items.filter((item) => !taken.includes(item));
    return taken;
  }

  /** A turn that ends early keeps what it has not read, and holds the queue. */
  interrupt(reason: "stopped" | "error"): void {
    for (const item of this.items.filter(({ admitted }) => admitted === "guide"))
      Object.assign(item, { admitted: "queue", fallbackReasonCode: "guide.turnInterrupted" });
    if (this.items.length > 0) this.pauseReason = reason;
  }
}

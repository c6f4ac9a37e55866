import type { Content, ToolChange, ToolStatus } from "../vocabulary.ts";
import type { Message } from "./snapshot.ts";

/**
 * What has been passed on of one turn. Events and snapshots both go through it, so either can take
 * over from the other without losing or repeating anything. It keeps counts, not text.
 */
export class Delivered {
  private readonly pass: (content: Content) => void;
  private readonly length = { text: 0, thought: 0 };
  private readonly calls = new Map<string, ToolStatus>();

  constructor(pass: Delivered["pass"]) {
    this.pass = pass;
  }

  get hasText(): boolean {
    return this.length.text > 0;
  }

  get isEmpty(): boolean {
    return this.length.text + this.length.thought + this.calls.size === 0;
  }

  get hasOpenCalls(): boolean {
    return [...this.calls.values()].some(isOpen);
  }

  add(content: Content): void {
    if (content.type === "tool") {
      if (this.note(content.change)) this.pass(content);
    } else if (content.text) {
      this.length[content.type] += content.text.length;
      this.pass(content);
    }
  }

  /** Records a call's status. False if the call has ended already. */
  note({ id, status }: ToolChange): boolean {
    const known = this.calls.get(id);
    if (known && !isOpen(known)) return false;
    this.calls.set(id, status);
    return true;
  }

  /** Passes on whatever the turn's stored messages hold beyond what was delivered. */
  catchUp(messages: Message[]): void {
    const read = { text: 0, thought: 0 };
    for (const content of messages.flatMap(({ role, content }) => (role === "assistant" ? content : []))) {
      if (content.type === "tool") {
        // A stored call has no input while the model is still writing it.
        const { status, input = {} } = content.change;
        if (status !== "pending" || Object.keys(input).length > 0) this.add(content);
        continue;
      }
      const alreadyDelivered = this.length[content.type] - read[content.type];
      read[content.type] += content.text.length;
      this.add({ ...content, text: content.text.slice(alreadyDelivered) });
    }
  }
}

function isOpen(status: ToolStatus): boolean {
  return status === "pending" || status === "in_progress";
}

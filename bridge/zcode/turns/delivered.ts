import type { Message } from "../client/snapshot.ts";
import { withStatedExit } from "../client/tool-changes.ts";
import { type Content, isOpen, type Notice, type ToolChange } from "../vocabulary.ts";

const DISCARDED = "The connection to the model broke. Disregard its unfinished answer: it starts again.";

/**
 * What has been passed on of one turn. Events and snapshots both go through it, so either can take
 * over from the other without losing or repeating anything. It keeps counts, not text.
 */
export class Delivered {
  private readonly pass: (content: Content | Notice) => void;
  private readonly length = { text: 0, thought: 0 };
  /** The same, by message. A discarded message has no entry. */
  private readonly lengthOf = new Map<string | undefined, { text: number; thought: number }>();
  private readonly calls = new Map<string, Pick<ToolChange, "name" | "status">>();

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
    return [...this.calls.values()].some(({ status }) => isOpen(status));
  }

  add(content: Content): void {
    if (content.type === "tool") {
      const { change } = content;
      if (this.note(change))
        this.pass({ type: "tool", change: withStatedExit(change, this.calls.get(change.id)?.name) });
    } else if (content.text) {
      const ofMessage = this.lengthOf.get(content.messageId) ?? { text: 0, thought: 0 };
      this.lengthOf.set(content.messageId, ofMessage);
      ofMessage[content.type] += content.text.length;
      this.length[content.type] += content.text.length;
      this.pass(content);
    }
  }

  /** Takes back what was delivered of a message that ZCode has thrown away. */
  discard(messageId: string | undefined, callIds: string[] = []): void {
    for (const id of callIds.filter((each) => this.calls.has(each))) {
      this.add({
        type: "tool",
        change: { id, status: "failed", output: "The connection to the model broke." },
      });
    }
    const delivered = this.lengthOf.get(messageId);
    if (!delivered) return;
    this.lengthOf.delete(messageId);
    this.length.text -= delivered.text;
    this.length.thought -= delivered.thought;
    this.pass({ type: "notice", kind: "discarded", severity: "warning", text: DISCARDED, messageId });
  }

  /** Records a call's status. False if the call has ended already. */
  note({ id, name, status }: ToolChange): boolean {
    const known = this.calls.get(id);
    if (known && !isOpen(known.status)) return false;
    this.calls.set(id, { name: name ?? known?.name, status });
    return true;
  }

  /** Passes on whatever the turn's stored messages hold beyond what was delivered. */
  catchUp(messages: Message[]): void {
    for (const { id, kind } of messages) if (kind === "discarded") this.discard(id);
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

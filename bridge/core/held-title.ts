import { type Conversation, hasKind } from "../zcode/conversation.ts";
import type { SessionMarks } from "./events.ts";

/** A title that the user gave before the first prompt. ZCode can set one only once it has stored the session. */
export class HeldTitle {
  /** Undefined while none waits. */
  title: string | undefined;
  private readonly marks: SessionMarks | undefined;
  private sessionId = "";
  private isSending = false;

  constructor(marks: SessionMarks | undefined) {
    this.marks = marks;
  }

  /** Takes over the title that an earlier process held. */
  open(sessionId: string): void {
    this.sessionId = sessionId;
    this.title ??= this.marks?.get("title", sessionId);
  }

  /** Renames the conversation, now or after its first prompt. */
  async rename(conversation: Conversation, title: string): Promise<void> {
    const { isEmpty } = conversation;
    if (this.title !== undefined) this.hold(undefined);
    await conversation.rename(title).catch((error) => {
      if (!isEmpty || !hasKind(error, "unknown")) throw error;
      this.hold(title);
    });
  }

  /** Tries to set the title that waits. After a failure it waits on. */
  async send(conversation: Conversation): Promise<void> {
    const { title } = this;
    if (title === undefined || this.isSending) return;
    this.isSending = true;
    const isSet = await conversation.rename(title).then(
      () => true,
      () => false,
    );
    this.isSending = false;
    if (isSet && this.title === title) this.hold(undefined);
  }

  private hold(title: string | undefined): void {
    this.title = title;
    this.marks?.set("title", this.sessionId, title);
  }
}

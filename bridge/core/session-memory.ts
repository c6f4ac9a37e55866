// What the bridge remembers of one session, so that a later process loads it as the user left it.
import type { Conversation, OpenRequest, SessionOptions, Settings } from "../zcode/conversation.ts";
import { decodeChoice, encodeChoice } from "./choice.ts";
import type { Mark, SessionMarks } from "./events.ts";

const UNMARK_DELAY_MS = 2_000;

/** The session, whose id is empty until it is open. */
interface Owner {
  readonly id: string;
  readonly options: SessionOptions;
}

type Remembered = Pick<OpenRequest, "id" | "isEmpty" | "mode" | "choice" | "subagentNote">;

export class SessionMemory {
  private readonly marks: SessionMarks | undefined;
  private readonly session: Owner;
  private promptedAt = 0;
  private isMarkedEmpty = false;

  constructor(marks: SessionMarks | undefined, session: Owner) {
    this.marks = marks;
    this.session = session;
  }

  /** What a load needs to know. `previous` is the conversation that this process loaded last. */
  recall(previous: Conversation | undefined): Remembered {
    const { id, options } = this.session;
    this.isMarkedEmpty ||= this.get("empty") === options.cwd;
    return {
      id: previous?.id ?? this.get("stored-as") ?? id,
      isEmpty: this.isMarkedEmpty || previous?.isEmpty,
      mode: options.mode ?? this.get("planning"),
      choice: decodeChoice(this.get("chosen")),
      subagentNote: {
        read: () => this.get("subagent-writes"),
        write: (value) => this.set("subagent-writes", value),
      },
    };
  }

  /** Notes the result of a load. ZCode may have made a new conversation in place of the one asked for. */
  noteLoad(askedId: string | undefined, conversation: Conversation): void {
    const { id, options } = this.session;
    if (conversation.id !== id) {
      if (askedId && askedId !== conversation.id) this.marks?.set("shown-as", askedId, undefined);
      this.set("stored-as", conversation.id);
      this.marks?.set("shown-as", conversation.id, id);
    }
    if (options.isDelegated) this.marks?.set("delegated", conversation.id, "");
    else if (!askedId || !conversation.isEmpty) this.noteEmpty(!askedId);
  }

  /** An editor may load a session that ZCode never stored. */
  noteEmpty(isEmpty: boolean): void {
    if (isEmpty === this.isMarkedEmpty) return;
    this.isMarkedEmpty = isEmpty;
    if (isEmpty) this.set("empty", this.session.options.cwd);
    // A first answer must not wait for the disk. A mark that stays is cleared by the next load.
    else setTimeout(() => this.set("empty", undefined), UNMARK_DELAY_MS).unref();
  }

  noteChoice(settings: Settings): void {
    if (!this.session.options.isDelegated) this.set("chosen", encodeChoice(settings));
  }

  /** No read of ZCode's shows plan mode after a load. */
  notePlanning(isPlanning: boolean): void {
    if (!this.session.options.isDelegated) this.set("planning", isPlanning ? "plan" : undefined);
  }

  /** Notes the time of a prompt that ZCode may not have stored. */
  notePrompt(sentAt: number): void {
    this.promptedAt = sentAt;
    this.set("prompted", String(sentAt));
  }

  /** Whether such a prompt was sent after this time, in this process or an earlier one. */
  hasPromptAfter(time: number): boolean {
    return (this.promptedAt || Number(this.get("prompted"))) > time;
  }

  private get(mark: Mark): string | undefined {
    return this.session.id ? this.marks?.get(mark, this.session.id) : undefined;
  }

  private set(mark: Mark, value: string | undefined): void {
    this.marks?.set(mark, this.session.id, value);
  }
}

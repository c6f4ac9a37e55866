import type { SessionEvent } from "../core/events.ts";

/** The model's words. What it says between tool calls is kept, as paragraphs: it may hold findings. */
export class Words {
  private pieces: { paragraph: number; text: string; messageId?: string }[] = [];
  private paragraph = 0;

  hear(event: SessionEvent): void {
    if (event.type === "text") this.pieces.push({ ...event, paragraph: this.paragraph });
    else if (event.type === "tool" && !event.previous) this.paragraph++;
    else if (event.type === "notice" && event.kind === "discarded" && event.messageId)
      this.pieces = this.pieces.filter(({ messageId }) => messageId !== event.messageId);
  }

  toString(): string {
    const paragraphs: string[] = [];
    for (const { paragraph, text } of this.pieces)
      paragraphs[paragraph] = (paragraphs[paragraph] ?? "") + text;
    return paragraphs.filter((text) => text.trim()).join("\n\n");
  }
}

// Follows Markdown as it streams, to know what it has left open.

/** A fence is longer than this only in text that is made to be odd. */
const LINE_START = 200;
const FENCE = /^([ \t]*)(`{3,}(?!.*`)|~{3,})(.*)/;

interface Fence {
  indent: string;
  marks: string;
}

export class OpenText {
  /** The start of the unfinished line. */
  private line = "";
  /** The fence of the code block that the finished lines leave open. */
  private fence: Fence | undefined;

  add(text: string): this {
    for (const [index, piece] of text.split("\n").entries()) {
      if (index > 0) {
        this.fence = this.fenceAfterLine();
        this.line = "";
      }
      this.line = (this.line + piece).slice(0, LINE_START);
    }
    return this;
  }

  get isInLine(): boolean {
    return this.line !== "";
  }

  /** The text that ends the open code block, if there is one. */
  get blockEnd(): string | undefined {
    const fence = this.fenceAfterLine();
    return fence && `${this.isInLine ? "\n" : ""}${fence.indent}${fence.marks}\n\n`;
  }

  private fenceAfterLine(): Fence | undefined {
    const { line, fence } = this;
    const [, indent = "", marks, info = ""] = FENCE.exec(line) ?? [];
    if (!marks) return fence;
    if (!fence) return { indent, marks };
    const closes = marks.startsWith(fence.marks) && !info.trim() && indent.length < fence.indent.length + 4;
    return closes ? undefined : fence;
  }
}

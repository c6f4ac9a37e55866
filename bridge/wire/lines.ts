/** The longest line that is held whole. The ACP SDK draws the line here too. */
export const MAX_FRAME_BYTES = 32 * 1024 * 1024;

const NEWLINE = 0x0a;
const START_BYTES = 64;

/** Takes a line past the limit, from its first byte. */
export interface LongLine {
  push(piece: Buffer): void;
  end(): void;
}

export interface LineSink {
  /** Called with each line that is not blank, trimmed. */
  line(text: string): void;
  /** Called once for a line past the limit, as soon as that is known. */
  overflow?(): void;
  /** Called at the same moment, with the line's start. Without it, such a line is skipped. */
  longLine?(start: string): LongLine;
}

const SKIPPED: LongLine = { push: () => {}, end: () => {} };

/** Cuts bytes into lines before decoding them, so that a character split across reads stays whole. */
export class LineReader {
  private readonly sink: LineSink;
  private readonly maxBytes: number;
  private pieces: Buffer[] = [];
  private length = 0;
  private long: LongLine | undefined;

  constructor(sink: LineSink, maxBytes = MAX_FRAME_BYTES) {
    this.sink = sink;
    this.maxBytes = maxBytes;
  }

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      if (this.length === 0 && end - start <= this.maxBytes) {
        this.emit(chunk.toString("utf8", start, end));
      } else {
        this.hold(chunk.subarray(start, end));
        this.end();
      }
      start = end + 1;
    }
    if (start < chunk.length) this.hold(chunk.subarray(start));
  }

  /** Ends the current line, which at the end of input needs no newline. */
  end(): void {
    const { long } = this;
    const text = Buffer.concat(this.pieces).toString();
    this.pieces = [];
    this.length = 0;
    this.long = undefined;
    if (long) long.end();
    else this.emit(text);
  }

  private hold(piece: Buffer): void {
    this.length += piece.length;
    this.pieces.push(piece);
    if (this.length <= this.maxBytes) return;
    this.long ??= this.beginLongLine();
    for (const held of this.pieces.splice(0)) this.long.push(held);
  }

  private beginLongLine(): LongLine {
    const start = Buffer.concat(this.pieces, Math.min(this.length, START_BYTES)).toString();
    this.sink.overflow?.();
    return this.sink.longLine?.(start) ?? SKIPPED;
  }

  private emit(text: string): void {
    const line = text.trim();
    if (line) this.sink.line(line);
  }
}

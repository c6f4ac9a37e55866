// Parses a line of JSON that is too large to hold, piece by piece.
import { StringDecoder } from "node:string_decoder";
import { Assembler } from "stream-json/core/assembler.js";
import { jsonParser, type Token } from "stream-json/core/parser.js";

const MIB = 1024 * 1024;

export interface FrameLimits {
  /** Bytes of the line. */
  line: number;
  /** Characters of the expendable strings that are kept. Past this, the earliest are left out. */
  expendable: number;
  /** Characters of everything else. */
  essential: number;
}

/** ZCode builds a frame as one string, which V8 limits to 512 Mi characters. */
export const FRAME_LIMITS: FrameLimits = { line: 1024 * MIB, expendable: 64 * MIB, essential: 256 * MIB };

/** Takes the place of an expendable string. Users see it in an old tool call. */
export const LEFT_OUT = "[Not shown: this conversation is too large to show its earliest tool data.]";

/** A shorter string is always kept: it can be a name, a path or a status. */
const SHORTEST_EXPENDABLE = 512;
/** Roughly what a number, key or bracket costs in memory, in characters. */
const TOKEN_COST = 16;

export type JsonPath = (string | number)[];

export interface FrameOptions {
  /** Whether the string at this place may be left out. */
  isExpendable(path: JsonPath): boolean;
  /** Also builds the frame with nothing left out. */
  keepsWhole?: boolean;
  limits?: FrameLimits;
}

export class LargeFrame {
  private readonly isExpendable: FrameOptions["isExpendable"];
  private readonly limits: FrameLimits;
  private readonly decoder = new StringDecoder();
  private readonly tokenize = jsonParser({ streamValues: false });
  private readonly kept = new Assembler();
  private readonly whole: Assembler | undefined;
  /** Where each expendable string is kept, the earliest first. */
  private readonly expendables = new Set<{ holder: object; key: string | number; length: number }>();
  private readonly used: FrameLimits = { line: 0, expendable: 0, essential: 0 };

  constructor({ isExpendable, keepsWhole, limits = FRAME_LIMITS }: FrameOptions) {
    this.isExpendable = isExpendable;
    this.limits = limits;
    this.whole = keepsWhole ? new Assembler() : undefined;
  }

  /** Throws if the line is not JSON, or passes a limit. */
  push(piece: Buffer): void {
    const { used, limits } = this;
    used.line += piece.length;
    if (used.line > limits.line) throw new Error(`it is over the limit of ${limits.line / MIB} MiB`);
    const tokens = this.tokenize(this.decoder.write(piece));
    if (typeof tokens !== "symbol") for (const token of tokens.values) this.add(token);
    if (used.essential > limits.essential)
      throw new Error(
        `it is over the limit of ${limits.essential / MIB} MiB, not counting tool data and images`,
      );
  }

  /** Throws if the line broke off. */
  end(): { frame: unknown; whole: unknown } {
    if (!this.kept.done) throw new Error("it is incomplete");
    return { frame: this.kept.current, whole: this.whole?.current };
  }

  private add(token: Token): void {
    this.used.essential += TOKEN_COST;
    // A copy, since a slice of a string keeps the whole piece in memory.
    const own = token.name === "stringValue" ? { ...token, value: structuredClone(token.value) } : token;
    if (own.name === "stringValue") this.count(own.value.length);
    if (own.name === "keyValue") this.used.essential += own.value.length;
    this.kept.consume(own);
    this.whole?.consume(own);
    this.leaveOutEarliest();
  }

  /** Counts the string that is about to be stored. */
  private count(length: number): void {
    const { kept, used } = this;
    const holder = kept.current as object;
    const key = Array.isArray(holder) ? holder.length : String(kept.key);
    if (length >= SHORTEST_EXPENDABLE && this.isExpendable([...kept.path, key])) {
      this.expendables.add({ holder, key, length });
      used.expendable += length;
    } else {
      used.essential += length;
    }
  }

  private leaveOutEarliest(): void {
    if (this.used.expendable <= this.limits.expendable) return;
    for (const earliest of this.expendables) {
      this.expendables.delete(earliest);
      Reflect.set(earliest.holder, earliest.key, LEFT_OUT);
      this.used.expendable -= earliest.length;
      if (this.used.expendable <= this.limits.expendable) return;
    }
  }
}

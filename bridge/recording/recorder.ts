import { homedir } from "node:os";
import { basename } from "node:path";
import { MASK, type Redactor } from "../core/redact.ts";
import { RecordingFile } from "./file.ts";

export type EntryKind = "launch" | "client" | "zcode" | "exit";

/** A piece of streamed text, and where its JSON string stands in the file. */
interface Delta {
  raw: string;
  offset: number;
  length: number;
}

/** How much of a session's streamed text is remembered: more than the longest key. */
const REMEMBERED_CHARACTERS = 1024;
const DELTA_STRING = /(?<=[{,]"delta":)("[^"\\]*(?:\\.[^"\\]*)*")/;

/**
 * Writes the traffic with ZCode as a recording, without keys, the home folder or the user's name.
 * Each frame is written at once, since a recording matters most when the bridge does not end well.
 * It never throws: at the first trouble it warns, and stops.
 */
export class Recorder {
  private file: RecordingFile | undefined;
  private readonly redactor: Redactor;
  private readonly warn: (line: string) => void;
  /** The latest deltas of each session. */
  private readonly streams = new Map<string | undefined, Delta[]>();
  private readonly userInPath = new RegExp(
    `(?<=[\\\\/])${basename(homedir()).replace(/\W/g, "\\$&")}(?![\\w.-])`,
    "g",
  );

  constructor(path: string, source: string, redactor: Redactor, warn: Recorder["warn"]) {
    this.redactor = redactor;
    this.warn = warn;
    this.attempt(() => {
      this.file = new RecordingFile(path);
      if (this.file.path !== path)
        warn(`Another bridge is recording to ${path}, so this one records to ${this.file.path}.`);
      const header = { formatVersion: 1, build: "unknown", evidence: "captured", source };
      this.file.append(JSON.stringify(header));
      this.file.endLine();
    });
  }

  write(kind: EntryKind, value: unknown): void {
    const { file } = this;
    if (!file) return;
    this.attempt(() => {
      let sessionId: string | undefined;
      const scrubbed = this.redactor.json(value, (text, field) => {
        if (field === "sessionId") sessionId ??= text;
        return field === "delta" ? text : this.scrub(text);
      });
      // The odd parts are the deltas, which can be scrubbed only beside those before them.
      const parts = JSON.stringify({ [kind]: scrubbed }).split(DELTA_STRING);
      for (const [index, part] of parts.entries()) {
        if (index % 2 === 1) this.appendDelta(file, JSON.parse(part), sessionId);
        else file.append(part);
      }
      file.endLine();
    });
  }

  /** A key that began in earlier deltas is masked here, and cut out of those in the file. */
  private appendDelta(file: RecordingFile, raw: string, sessionId: string | undefined): void {
    const earlier = this.streams.get(sessionId) ?? [];
    const before = earlier.map((delta) => delta.raw).join("");
    const text = before + raw;
    const keys = this.redactor
      .spans(text)
      .filter(([, end]) => end > before.length)
      .sort(([a], [b]) => a - b);
    const firstKey = keys[0]?.[0] ?? text.length;
    let position = 0;
    for (const delta of earlier) {
      if (position + delta.raw.length > firstKey)
        this.shorten(file, delta, delta.raw.slice(0, Math.max(0, firstKey - position)));
      position += delta.raw.length;
    }
    let masked = "";
    for (const [start, end] of keys) {
      if (end > position) masked += text.slice(position, start) + MASK;
      position = Math.max(position, end);
    }

    const json = JSON.stringify(this.scrub(masked + text.slice(position)));
    const remembered = [...earlier, { raw, offset: file.size, length: Buffer.byteLength(json) }];
    file.append(json);
    let surplus = text.length - REMEMBERED_CHARACTERS;
    while (remembered[0] && surplus >= remembered[0].raw.length)
      surplus -= remembered.shift()?.raw.length ?? 0;
    this.streams.set(sessionId, remembered);
  }

  /** JSON allows spaces after a string, so the line keeps its length. */
  private shorten(file: RecordingFile, { offset, length }: Delta, kept: string): void {
    const json = JSON.stringify(this.scrub(kept));
    const bytes = Buffer.alloc(length, " ");
    bytes.write(Buffer.byteLength(json) <= length ? json : '""');
    file.overwrite(offset, bytes);
  }

  private scrub(text: string): string {
    return this.redactor.text(text).replaceAll(homedir(), "<home>").replace(this.userInPath, "<user>");
  }

  private attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.warn(`The recording has stopped (ZCODE_BRIDGE_RECORD): ${(error as Error).message}`);
      this.file?.dropUnfinishedLine();
      this.file = undefined;
    }
  }
}

import { appendFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename } from "node:path";
import type { Redactor } from "./redact.ts";

/** Writes the traffic with ZCode as a recording, without keys, the home folder or the user's name. */
export class Recorder {
  private readonly file: string;
  private readonly redactor: Redactor;
  private readonly userInPath = new RegExp(
    `(?<=[\\\\/])${escapeRegExp(basename(homedir()))}(?![\\w.-])`,
    "g",
  );

  constructor(file: string, source: string, redactor: Redactor) {
    this.file = file;
    this.redactor = redactor;
    const header = { formatVersion: 1, build: "unknown", evidence: "captured", source };
    writeFileSync(file, `${JSON.stringify(header)}\n`, { mode: 0o600 });
  }

  /** Written at once, since a recording matters most when the bridge does not end well. */
  write(kind: "launch" | "client" | "zcode" | "exit", value: unknown): void {
    const scrubbed = this.redactor.json(value, (text) =>
      this.redactor.text(text).replaceAll(homedir(), "<home>").replace(this.userInPath, "<user>"),
    );
    appendFileSync(this.file, `${JSON.stringify({ [kind]: scrubbed })}\n`);
  }
}

function escapeRegExp(text: string): string {
  return text.replace(/[^\w]/g, "\\$&");
}

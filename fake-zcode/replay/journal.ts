import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** What the earlier processes of a replay did, kept under HOME as ZCode keeps its sessions. */
export class Journal<Note> {
  readonly #file: string;

  /** @param subject Journals of equal subjects share their notes. */
  constructor(home: string, subject: unknown) {
    const name = createHash("sha256").update(JSON.stringify(subject)).digest("hex");
    this.#file = join(home, ".fake-zcode", "replays", name);
  }

  add(note: Note): void {
    mkdirSync(dirname(this.#file), { recursive: true });
    appendFileSync(this.#file, `${JSON.stringify(note)}\n`);
  }

  read(): Note[] {
    const lines = existsSync(this.#file) ? readFileSync(this.#file, "utf8").split("\n") : [];
    return lines.slice(0, -1).map((line) => JSON.parse(line));
  }
}

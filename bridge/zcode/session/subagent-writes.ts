import { type Fields, fields, parseLine, text } from "../../wire/json.ts";
import type { Note } from "../conversation.ts";
import type { ToolChange } from "../vocabulary.ts";

/** The files that sub-agents were seen to write. ZCode's history of the parent does not name them. */
export class SubagentWrites {
  /** By the id of a write that has not ended. */
  private readonly open = new Map<string, { parentCallId: string; path: string }>();
  private readonly note: Note | undefined;
  /** By the id of the call that started the sub-agent. Read from the note at first need. */
  private written: Fields | undefined;

  constructor(note: Note | undefined) {
    this.note = note;
  }

  hear({ id, name, input, agent, status }: ToolChange): void {
    const path = name === "Write" || name === "Edit" ? text(input?.file_path) : undefined;
    if (path && agent?.parentCallId) this.open.set(id, { parentCallId: agent.parentCallId, path });
    const write = this.open.get(id);
    if (!write || (status !== "completed" && status !== "failed")) return;
    this.open.delete(id);
    const known = this.filesOf(write.parentCallId);
    if (status === "failed" || known.includes(write.path)) return;
    this.written = { ...this.written, [write.parentCallId]: [...known, write.path] };
    this.note?.write(JSON.stringify(this.written));
  }

  readonly filesOf = (callId: string): string[] => {
    this.written ??= fields(parseLine(this.note?.read() ?? "{}"));
    const files = this.written[callId];
    return Array.isArray(files) ? files.map(String) : [];
  };
}

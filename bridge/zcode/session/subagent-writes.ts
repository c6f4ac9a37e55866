import { text } from "../../wire/json.ts";
import type { ToolChange } from "../vocabulary.ts";

/** The files that sub-agents were seen to write. ZCode's history of the parent does not name them. */
export class SubagentWrites {
  /** By the id of a write that has not ended. */
  private readonly open = new Map<string, { parentCallId: string; path: string }>();
  /** By the id of the call that started the sub-agent. */
  private readonly written = new Map<string, Set<string>>();

  hear({ id, name, input, agent, status }: ToolChange): void {
    const path = name === "Write" || name === "Edit" ? text(input?.file_path) : undefined;
    if (path && agent?.parentCallId) this.open.set(id, { parentCallId: agent.parentCallId, path });
    const write = this.open.get(id);
    if (!write || (status !== "completed" && status !== "failed")) return;
    this.open.delete(id);
    if (status === "failed") return;
    this.written.set(write.parentCallId, new Set(this.written.get(write.parentCallId)).add(write.path));
  }

  readonly filesOf = (callId: string): string[] => [...(this.written.get(callId) ?? [])];
}

// A command's output as a terminal, by the `_meta.terminal_output` convention.
import type { ToolCallContent } from "@agentclientprotocol/sdk";
import { isOpen, type ToolCall } from "../core/events.ts";
import type { Fields } from "../wire/json.ts";

/** How much of the end of the shown output finds its place in the next report. */
const OVERLAP = 200;

export class Terminal {
  private readonly id: string;
  private shown = "";

  constructor(id: string) {
    this.id = id;
  }

  get content(): ToolCallContent {
    return { type: "terminal", terminalId: this.id };
  }

  opening(cwd: string): Fields {
    return { terminal_info: { terminal_id: this.id, cwd } };
  }

  /** A terminal only appends, while ZCode reports the output's tail, and at last the whole. */
  catchUp({ output = "", status, exitCode }: ToolCall): Fields {
    const data = addedTo(this.shown, output);
    this.shown = output;
    const exit = { terminal_id: this.id, exit_code: exitCode ?? (status === "failed" ? 1 : 0), signal: null };
    return {
      terminal_output: data ? { terminal_id: this.id, data } : undefined,
      terminal_exit: isOpen(status) ? undefined : exit,
    };
  }
}

function addedTo(shown: string, output: string): string {
  if (output.startsWith(shown)) return output.slice(shown.length);
  const end = shown.trimEnd().slice(-OVERLAP);
  const at = output.lastIndexOf(end);
  return at < 0 ? `\n${output}` : output.slice(at + end.length);
}

// A command's output as a terminal, by the `_meta.terminal_output` convention.
import type { ToolCallContent } from "@agentclientprotocol/sdk";
import { isOpen, type ToolCall } from "../core/events.ts";
import type { Fields } from "../wire/json.ts";

/** How much of the shown output is remembered. */
const KEPT_CHARACTERS = 256 * 1024;

export class Terminal {
  private readonly id: string;
  private shown = "";
  private lastReport = "";

  constructor(id: string) {
    this.id = id;
  }

  get content(): ToolCallContent {
    return { type: "terminal", terminalId: this.id };
  }

  opening(cwd: string | undefined): Fields {
    return { terminal_info: { terminal_id: this.id, cwd } };
  }

  /** A terminal only appends, while ZCode reports the tails of two streams, and at last the whole. */
  catchUp({ output = "", status, exitCode }: ToolCall): Fields {
    const isExtension = this.shown === this.lastReport && output.startsWith(this.shown);
    const data = isExtension ? output.slice(this.shown.length) : newLines(this.shown, output, isOpen(status));
    this.shown = (this.shown + data).slice(-KEPT_CHARACTERS);
    this.lastReport = output;
    const exit = { terminal_id: this.id, exit_code: exitCode ?? (status === "failed" ? 1 : 0), signal: null };
    return {
      terminal_output: data ? { terminal_id: this.id, data } : undefined,
      terminal_exit: isOpen(status) ? undefined : exit,
    };
  }
}

function newLines(shown: string, report: string, isTail: boolean): string {
  const left = new Map<string, number>();
  for (const line of shown.split("\n")) left.set(line, (left.get(line) ?? 0) + 1);
  const lines = report.replace(/\n$/, "").split("\n");
  const added = lines.filter((line, index) => {
    const count = left.get(line) ?? 0;
    left.set(line, count - 1);
    // A tail can begin in the middle of a line.
    return count <= 0 && !(isTail && index === 0 && shown.includes(`${line}\n`));
  });
  return added.length > 0 ? `${/(^|\n)$/.test(shown) ? "" : "\n"}${added.join("\n")}\n` : "";
}

// Decodes what events and stored messages say of a tool call.
import { count, type Fields, fields, isFields, rows, text } from "../../wire/json.ts";
import type { Content, Hunk, ToolChange } from "../vocabulary.ts";
import { decodeError } from "./turn-error.ts";

type Progress = Pick<ToolChange, "status" | "output" | "hunks" | "exitCode" | "createdFile" | "isDenied">;

export function toolEvent(payload: Fields, progress: Progress | undefined): Content | undefined {
  const id = text(payload.toolCallId);
  if (id === undefined || !progress) return undefined;
  const input = isFields(payload.input) ? payload.input : undefined;
  const change: ToolChange = { id, name: text(payload.toolName), input, ...progress };
  if (payload.childSessionId !== undefined || payload.source === "subagent") {
    change.agent = {
      sessionId: text(payload.childSessionId),
      parentCallId: text(payload.parentToolCallId),
      isBackground: payload.background === true,
    };
  }
  return { type: "tool", change };
}

export function decodeToolUpdate(payload: Fields): Progress | undefined {
  switch (payload.kind) {
    case "scheduled":
      return { status: "pending" };
    case "started":
      return { status: "in_progress" };
    case "progress": {
      const { stdoutTail, stderrTail, outputPreview, message } = payload;
      const tails = [stdoutTail, stderrTail].filter(Boolean).join("\n");
      const preview = text(fields(outputPreview).text ?? outputPreview);
      return { status: "in_progress", output: tails || preview || text(message) };
    }
    case "result":
      return decodeResult(
        text(payload.result) ?? text(fields(payload.result).content),
        fields(payload.result),
      );
    case "error":
      return { status: "failed", output: decodeError(payload.error).message };
    default:
      return undefined;
  }
}

/** ZCode calls a command a success whatever its exit code. A stored call keeps the code only in its text. */
export function decodeResult(
  output: string | undefined,
  { success, display, perf }: Fields,
  tool?: unknown,
): Progress {
  const command = fields(fields(fields(perf).detail).command);
  const stated =
    tool === "Bash" ? Number(/^Exit code (-?\d+)/.exec(output ?? "")?.[1]) || undefined : undefined;
  const exitCode = typeof command.exitCode === "number" ? command.exitCode : stated;
  return {
    status: success === false || exitCode || command.timedOut === true ? "failed" : "completed",
    output,
    exitCode,
    hunks: decodeHunks(display),
    createdFile: output?.startsWith("File created successfully") || undefined,
  };
}

function decodeHunks(display: unknown): Hunk[] | undefined {
  const { kind, structuredPatch, truncated } = fields(display);
  if (kind !== "file_diff" || truncated === true) return undefined;
  return rows(structuredPatch).map((hunk) => ({
    oldStart: count(hunk.oldStart) ?? 0,
    oldLines: count(hunk.oldLines) ?? 0,
    newStart: count(hunk.newStart) ?? 0,
    newLines: count(hunk.newLines) ?? 0,
    lines: Array.isArray(hunk.lines) ? hunk.lines.map(String) : [],
  }));
}

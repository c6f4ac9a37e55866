// Decodes what events and stored messages say of a tool call.
import { type Fields, fields, isFields, text } from "../../wire/json.ts";
import { decodeHunks } from "../hunks.ts";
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

/** ZCode calls a command a success whatever its exit code. */
export function decodeResult(output: string | undefined, { success, display, perf }: Fields): Progress {
  const command = fields(fields(fields(perf).detail).command);
  const exitCode = typeof command.exitCode === "number" ? command.exitCode : undefined;
  return {
    status: success === false || exitCode || command.timedOut === true ? "failed" : "completed",
    output,
    exitCode,
    hunks: hunksOf(display),
    createdFile: output?.startsWith("File created successfully") || undefined,
  };
}

/** A stored command, and any on the older builds, has its exit code only in its text. */
export function withStatedExit(change: ToolChange, tool: string | undefined): ToolChange {
  if (tool !== "Bash" || change.status !== "completed" || change.exitCode !== undefined) return change;
  const exitCode = Number(/^Exit code (-?\d+)/.exec(change.output ?? "")?.[1]);
  return exitCode ? { ...change, status: "failed", exitCode } : change;
}

function hunksOf(display: unknown): Hunk[] | undefined {
  const { kind, structuredPatch, truncated } = fields(display);
  return kind === "file_diff" && truncated !== true ? decodeHunks(structuredPatch) : undefined;
}

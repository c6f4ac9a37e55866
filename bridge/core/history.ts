import { NOTICES } from "../messages/notices.ts";
import { type History, type HistoryMessage, TurnFailed } from "../zcode/conversation.ts";
import { toFailure } from "./failure.ts";
import { type Display, ToolCalls } from "./tool-calls.ts";

/** Shows a stored conversation again. */
export function showHistory({ messages, isRunning, title, context }: History, display: Display): void {
  const calls = new ToolCalls(display, "history");
  for (const [index, message] of messages.entries()) {
    const { id, role, content, files, error } = message;
    if (role === "user") {
      const words = content.flatMap((piece) => (piece.type === "text" ? piece.text : []));
      const unnamed = files.filter((name) => !words.some((said) => said.includes(`${name}]`)));
      const text = [...words, ...unnamed.map((name) => `[${name}]`)].join("\n");
      if (text) display.emit({ type: "user", text, messageId: id });
      continue;
    }
    for (const piece of content) {
      if (piece.type === "tool") calls.update(piece.change);
      else if (piece.text) display.emit(piece);
    }
    // The turn that still runs will tell how its calls end.
    if (!isRunning || message !== messages.at(-1)) calls.failOpen();
    if (error && !wasOvercome(messages, index)) {
      const { message: reason } = toFailure(new TurnFailed(error), display.redactor);
      display.emit({ type: "past-failure", text: NOTICES.pastFailure(reason) });
    }
  }
  if (title) display.emit({ type: "title", title });
  if (context) display.emit({ type: "context", ...context });
}

/** ZCode also stores the errors that it recovers from, such as a broken stream or an overflow. */
function wasOvercome(messages: HistoryMessage[], index: number): boolean {
  const next = messages.find(({ content, error }, at) => at > index && (content.length > 0 || error));
  return next?.role === "assistant";
}

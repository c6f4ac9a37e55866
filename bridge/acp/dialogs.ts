// Opens dialogs in their place among a session's updates.
import type { ToolCall as AcpToolCall, AgentContext, PermissionOption } from "@agentclientprotocol/sdk";
import type { Answer, Ask, ToolCall } from "../core/events.ts";
import type { Turn } from "../core/turn.ts";
import { unlessAborted } from "../wire/waiting.ts";
import { askUser, choose, type Dialog } from "./asks.ts";
import type { Outbox } from "./outbox.ts";
import { chatUpdate } from "./updates.ts";

export class Dialogs {
  private readonly client: AgentContext;
  private readonly outbox: Outbox;

  constructor(client: AgentContext, outbox: Outbox) {
    this.client = client;
    this.outbox = outbox;
  }

  /** Brings one of ZCode's requests before the user. */
  async ask(ask: Ask, call: ToolCall, parentId: string, signal: AbortSignal): Promise<Answer | undefined> {
    await unlessAborted(signal, this.outbox.shown(parentId));
    if (signal.aborted) return undefined;
    const { sessionId, toolCall, closed } = this.outbox.cardsOf(parentId).forDialog(call);
    return askUser(this.dialog(sessionId, toolCall, signal), ask).finally(closed);
  }

  /** Asks about a card of the bridge's own, and does the work if the user allows it. */
  async confirm(
    sessionId: string,
    { id: toolCallId, signal }: Turn,
    card: Omit<AcpToolCall, "toolCallId">,
    options: PermissionOption[],
    work: () => Promise<boolean>,
  ): Promise<void> {
    const { outbox } = this;
    await outbox.flushed(sessionId);
    if (signal.aborted) return;
    const toolCall: AcpToolCall = { ...card, toolCallId, status: "pending" };
    outbox.send({ sessionUpdate: "tool_call", ...toolCall }, sessionId);
    const end = (status: "completed" | "failed"): void =>
      outbox.send({ sessionUpdate: "tool_call_update", toolCallId, status }, sessionId);
    // A cancel ends the turn at once, and the card must end before it.
    const abandon = (): void => end("failed");
    signal.addEventListener("abort", abandon);
    const chosen = await choose(this.dialog(sessionId, toolCall, signal), options).catch(() => undefined);
    signal.removeEventListener("abort", abandon);
    if (signal.aborted) return;
    let hasWorked = false;
    try {
      hasWorked =
        options.find(({ optionId }) => optionId === chosen)?.kind === "allow_once" && (await work());
    } finally {
      end(hasWorked ? "completed" : "failed");
    }
  }

  private dialog(sessionId: string, toolCall: AcpToolCall, signal: AbortSignal): Dialog {
    const { client, outbox } = this;
    const say: Dialog["say"] = (kind, text) => outbox.send(chatUpdate(kind, `\n\n${text}\n\n`), sessionId);
    return { client, abilities: outbox.abilities, sessionId, toolCall, signal, say };
  }
}

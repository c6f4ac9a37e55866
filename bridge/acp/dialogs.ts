// Opens dialogs in their place among a session's updates.
import type { ToolCall as AcpToolCall, AgentContext, PermissionOption } from "@agentclientprotocol/sdk";
import type { Answer, Ask, ToolCall } from "../core/events.ts";
import type { Turn } from "../core/turn.ts";
import { CLIENTS } from "../messages/clients.ts";
import { KeyedQueue } from "../wire/keyed-queue.ts";
import { unlessAborted } from "../wire/waiting.ts";
import { AlwaysGuard } from "./always-guard.ts";
import { askUser, choose, type Dialog } from "./asks.ts";
import type { Outbox } from "./outbox.ts";
import { chatUpdate } from "./updates.ts";

export class Dialogs {
  private readonly client: AgentContext;
  private readonly outbox: Outbox;
  private readonly guard = new AlwaysGuard();
  private readonly queue = new KeyedQueue();

  constructor(client: AgentContext, outbox: Outbox) {
    this.client = client;
    this.outbox = outbox;
  }

  /** Brings one of ZCode's requests before the user. */
  ask(ask: Ask, call: ToolCall, parentId: string, signal: AbortSignal): Promise<Answer | undefined> {
    return this.inTurn(parentId, signal, async () => {
      await unlessAborted(signal, this.outbox.shown(parentId));
      if (signal.aborted) return undefined;
      const cards = this.outbox.cardsOf(parentId);
      const { sessionId, toolCall, closed } = cards.forDialog(call);
      const dialog = this.dialog(sessionId, toolCall, signal);
      const name = ask.type === "permission" && cards.nameAmongOthers(call);
      if (name) dialog.say("approval", `> ${CLIENTS.requestIsFor(name)}`);
      return askUser(dialog, ask).finally(closed);
    });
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
    const open = () => choose(this.dialog(sessionId, toolCall, signal), options).catch(() => undefined);
    const chosen = await this.inTurn(sessionId, signal, open);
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

  /** Opens a session's dialogs one at a time. Some clients give the user's answer to the latest request. */
  private inTurn<T>(sessionId: string, signal: AbortSignal, open: () => Promise<T>): Promise<T | undefined> {
    if (this.outbox.abilities.showsWholeDialogs) return open();
    const openIfWanted = () => (signal.aborted ? undefined : unlessAborted(signal, open()));
    return unlessAborted(signal, this.queue.run(sessionId, openIfWanted));
  }

  private dialog(sessionId: string, toolCall: AcpToolCall, signal: AbortSignal): Dialog {
    const { client, outbox, guard } = this;
    const say: Dialog["say"] = (kind, text) => outbox.send(chatUpdate(kind, `\n\n${text}\n\n`), sessionId);
    return { client, abilities: outbox.abilities, guard, sessionId, toolCall, signal, say };
  }
}

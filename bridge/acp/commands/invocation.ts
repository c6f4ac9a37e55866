import type { ToolCall as AcpToolCall, PermissionOption } from "@agentclientprotocol/sdk";
import type { Engine } from "../../core/engine.ts";
import type { Conversation } from "../../core/events.ts";
import type { Session } from "../../core/session.ts";
import type { Turn } from "../../core/turn.ts";
import { COMMANDS } from "../../messages/commands.ts";
import type { Keys } from "../auth.ts";
import { promptParts } from "../prompt.ts";
import type { TypedCommand } from "./parse.ts";

export interface QuotaWindow {
  label: string;
  percentLeft: number;
  resetsAt?: number;
}

/** What only the machine can tell. */
export interface Installation {
  version(): Promise<string | undefined>;
  /** Undefined for a provider that is no Coding Plan. */
  quota(providerId: string): Promise<QuotaWindow[] | undefined>;
  keys: Keys;
}

/** One use of a command. */
export interface Invocation {
  engine: Engine;
  installation: Installation;
  session: Session;
  conversation: Conversation;
  turn: Turn;
  command: TypedCommand;
  /** Shows a card, asks about it, and does the work if the user allows it. The card ends as the work does. */
  confirm(
    card: Omit<AcpToolCall, "toolCallId">,
    options: PermissionOption[],
    work: () => Promise<boolean>,
  ): Promise<void>;
}

/** Markdown to answer with, or whether a turn of ZCode's was started. */
export type Reply = string | boolean;

export interface OwnCommand {
  description(): string;
  /** Its arguments, if it takes any. */
  hint?: string;
  /** What its arguments must match. By default, any if it has a hint, and otherwise none. */
  accepts?: RegExp;
  /** What it needs of ZCode, to finish "This ZCode cannot …". */
  needs?(): string;
  run(invocation: Invocation): Promise<Reply>;
}

/** Says that the command's images and PDFs go nowhere. Other files get no word: editors attach those unasked. */
export function noteUnsent({ session, command }: Invocation, reason: string): void {
  const names = promptParts(command.attachments).flatMap((part) => (part.type === "text" ? [] : part.name));
  if (names.length === 0) return;
  const text = COMMANDS.unsent(reason, names);
  session.notify({ type: "notice", kind: "command", severity: "info", text });
}

import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { SessionUpdate } from "@agentclientprotocol/sdk";
import type { Command, Compaction, Notice, SessionEvent } from "../core/events.ts";
import { NOTICES } from "../messages/notices.ts";
import type { Abilities } from "./abilities.ts";
import { figure, plain } from "./markdown.ts";
import type { ACP_UPDATES } from "./methods.ts";
import { configOptions } from "./pickers.ts";
import { promptBlocks } from "./prompt.ts";

type Update = Extract<SessionUpdate, { sessionUpdate: (typeof ACP_UPDATES)[number] }>;

const CHUNKS = { text: "agent_message_chunk", thought: "agent_thought_chunk" } as const;

export function toUpdates(
  event: Exclude<SessionEvent, { type: "tool" | "task" }>,
  client: Abilities,
): Update[] {
  switch (event.type) {
    case "text":
    case "thought": {
      const { type, text, messageId } = event;
      return [{ sessionUpdate: CHUNKS[type], content: { type: "text", text }, messageId }];
    }
    case "user": {
      const { text, messageId } = event;
      return promptBlocks(text).map((content) => ({
        sessionUpdate: "user_message_chunk",
        content,
        messageId,
      }));
    }
    case "notice":
      return [noticeUpdate(event, client)];
    // A `notice` is of the moment, and would not stay in its place in the history.
    case "past-failure":
      return [noticeUpdate({ kind: "failure", severity: "error", text: event.text }, {})];
    case "compaction":
      return compactionUpdates(event.compaction, client);
    case "todos":
      return [{ sessionUpdate: "plan", entries: event.todos }];
    case "context":
      return [{ sessionUpdate: "usage_update", used: event.used, size: event.size }];
    case "title":
      return [{ sessionUpdate: "session_info_update", title: event.title }];
    case "settings": {
      const { settings, previous } = event;
      const options = configOptions(settings);
      const updates: Update[] = [];
      if (settings.mode !== previous.mode)
        updates.push({ sessionUpdate: "current_mode_update", currentModeId: settings.mode });
      if (!isDeepStrictEqual(options, configOptions(previous))) {
        updates.push({ sessionUpdate: "config_option_update", configOptions: options });
      }
      return updates;
    }
  }
}

/** A client without notices gets a quotation, in a message of its own. `_meta` marks both forms. */
function noticeUpdate(
  { kind, severity, text, messageId }: Omit<Notice, "type">,
  { hasNotices }: Abilities,
): Update {
  const _meta = { zcode: { notice: kind, messageId } };
  if (hasNotices) return { sessionUpdate: "notice", severity, title: text, _meta };
  return { ...chatUpdate(kind, `\n\n> ${plain(text)}\n\n`), _meta };
}

/** The bridge's own Markdown, in the chat of any client. `_meta` tells it from the model's text. */
export function chatUpdate(kind: Notice["kind"], text: string): Update {
  return {
    sessionUpdate: "agent_message_chunk",
    content: { type: "text", text },
    messageId: `notice-${randomUUID()}`,
    _meta: { zcode: { notice: kind } },
  };
}

function compactionUpdates(
  { id, status, tokensBefore, tokensAfter }: Compaction,
  client: Abilities,
): Update[] {
  const sizes = tokensBefore && tokensAfter ? NOTICES.sizes(figure(tokensBefore), figure(tokensAfter)) : "";
  const text = {
    in_progress: NOTICES.compacting(),
    completed: NOTICES.compacted(sizes),
    failed: NOTICES.compactionFailed(),
    cancelled: NOTICES.notCompacted(),
  }[status];
  if (!client.hasCompactions) return [noticeUpdate({ kind: "compaction", severity: "info", text }, client)];
  const summary = status === "completed" ? [{ type: "text" as const, text }] : undefined;
  return [{ sessionUpdate: "compaction_update", compactionId: id, status, summary }];
}

export function commandsUpdate(commands: Command[]): Update {
  return {
    sessionUpdate: "available_commands_update",
    availableCommands: commands.map(({ name, description, hint }) => ({
      name,
      description,
      input: hint ? { hint } : undefined,
    })),
  };
}

import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { SessionUpdate } from "@agentclientprotocol/sdk";
import type { Command, Notice, SessionEvent } from "../core/events.ts";
import type { ACP_UPDATES } from "./methods.ts";
import { configOptions } from "./pickers.ts";
import { describeCall, toolContent } from "./tool-calls.ts";

type Update = Extract<SessionUpdate, { sessionUpdate: (typeof ACP_UPDATES)[number] }>;

const CHUNKS = {
  text: "agent_message_chunk",
  thought: "agent_thought_chunk",
  user: "user_message_chunk",
} as const;

export function toUpdates(event: Exclude<SessionEvent, Notice>, cwd: string): Update[] {
  switch (event.type) {
    case "text":
    case "thought":
    case "user":
      return [
        {
          sessionUpdate: CHUNKS[event.type],
          content: { type: "text", text: event.text },
          messageId: event.messageId,
        },
      ];
    case "tool": {
      const { call, previous } = event;
      if (!previous) return [{ sessionUpdate: "tool_call", ...describeCall(call, cwd) }];
      const isDone = call.status === "completed" || call.status === "failed";
      return [
        {
          sessionUpdate: "tool_call_update",
          toolCallId: call.id,
          status: call.status,
          content: isDone || call.output !== previous.output ? toolContent(call) : undefined,
          rawOutput: isDone ? call.output : undefined,
        },
      ];
    }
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
export function noticeUpdate({ kind, severity, text, messageId }: Notice, hasNotices: boolean): Update {
  const _meta = { zcode: { notice: kind, messageId } };
  if (hasNotices) return { sessionUpdate: "notice", severity, title: text, _meta };
  // A provider's words stay text: they must not become a link or an image.
  const quoted = `\n\n> ${text.replace(/[\\[<]/g, "\\$&")}\n\n`;
  return {
    sessionUpdate: "agent_message_chunk",
    content: { type: "text", text: quoted },
    messageId: `notice-${randomUUID()}`,
    _meta,
  };
}

export function commandsUpdate(commands: Command[]): Update {
  return {
    sessionUpdate: "available_commands_update",
    availableCommands: commands.map(({ name, description, hint = "" }) => {
      // ZCode's hint repeats the command, which the editor has shown already.
      const rest = (hint.startsWith(`/${name}`) ? hint.slice(name.length + 1) : hint).trim();
      return { name, description, input: rest ? { hint: rest } : undefined };
    }),
  };
}

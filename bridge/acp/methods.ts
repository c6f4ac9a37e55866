// Apart from the SDK, so that zcode-agent-help can list them without loading it.

export const ACP_METHODS = [
  "initialize",
  "authenticate",
  "auth/status",
  "logout",
  "session/new",
  "session/load",
  "session/resume",
  "session/list",
  "session/fork",
  "session/close",
  "session/delete",
  "session/prompt",
  "_session/steering",
  "session/cancel",
  "session/set_title",
  "session/set_mode",
  "session/set_model",
  "session/set_config_option",
] as const;

export const ACP_UPDATES = [
  "user_message_chunk",
  "agent_message_chunk",
  "agent_thought_chunk",
  "tool_call",
  "tool_call_update",
  "plan",
  "usage_update",
  "session_info_update",
  "current_mode_update",
  "config_option_update",
  "available_commands_update",
  "notice",
  "compaction_update",
  "subagent_update",
] as const;

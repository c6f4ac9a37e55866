import { EXTENSIONS, SESSION_EXTENSIONS } from "../core/extensions.ts";
import { type Installed, presentMethods, type Support } from "./installed.ts";

interface Method {
  method: string;
  params: string;
  result?: string;
  note?: string;
}

export interface AppServer {
  binary: string;
  entry: string;
  transport: string;
  description: string;
  key_methods: (Method & { supported: Support })[];
  turn_model: Record<"description" | "completion_detection" | "caveat", string>;
  part_types: Record<string, string>;
  data_source_for_acp: Record<string, string>;
}

const SESSION_METHODS: Method[] = [
  {
    method: "session/create",
    params: "workspace: {workspacePath, workspaceKey}, mode?",
    result: "a snapshot, with the id at session.sessionId",
  },
  { method: "session/send", params: "sessionId, content", result: "{accepted}, before the turn has run" },
  {
    method: "session/read",
    params: "sessionId",
    result: "a snapshot: projection, settings, messages, todos",
  },
  { method: "session/messages", params: "sessionId", result: "{messages: [{info, parts}]}" },
  { method: "session/list", params: "workspace?, limit?", result: "{sessions}" },
  { method: "session/resume", params: "sessionId, workspace?", result: "a snapshot" },
  {
    method: "session/subscribe",
    params: "sessionId, deliveryKind",
    note: "Starts session/event notifications.",
  },
  { method: "session/events", params: "sessionId, afterSeq?", result: "{events}" },
  {
    method: "session/stop",
    params: "sessionId",
    note: "Some builds accept it and run on: send v4/command too.",
  },
  { method: "session/close", params: "sessionId" },
  {
    method: "v4/command",
    params: "commandId, clientId, sessionId, type, payload, issuedAt",
    note: "The type stop ends a turn, and sendText steers one.",
  },
];

const METHODS: Method[] = [
  ...SESSION_METHODS,
  ...Object.entries(EXTENSIONS).map(([method, { required = [], optional = [] }]) => ({
    method,
    params: [
      method in SESSION_EXTENSIONS ? "sessionId" : "workspace?",
      ...required.map((names) => names.replace("|", " or ")),
      ...optional.map((name) => `${name}?`),
    ].join(", "),
    note: "Params as zcode-acp-bridge takes them. It converts them for the build.",
  })),
];

export function probeMethods(zcode: Installed): Promise<Set<string>> {
  return presentMethods(
    zcode,
    METHODS.map(({ method }) => method),
  );
}

/** How the bridges follow a turn on a build with these methods. */
export function turnSource(present: Set<string>): "pushed events" | "polled events" | "polled snapshots" {
  if (present.has("session/subscribe")) return "pushed events";
  return present.has("session/events") ? "polled events" : "polled snapshots";
}

export async function appServer(zcode: Installed | undefined): Promise<AppServer> {
  const present = zcode && (await probeMethods(zcode).catch(() => undefined));
  const hasEvents = !present || present.has("session/subscribe") || present.has("session/events");
  const from = (event: string, snapshot: string): string => (hasEvents ? event : snapshot);
  return {
    binary: zcode?.entry ?? "zcode",
    entry: "zcode app-server --stdio",
    transport: "One JSON object a line, like JSON-RPC, but a jsonrpc key and unknown params are rejected.",
    description: "The private protocol of the desktop app. It changes between builds, even of one version.",
    key_methods: METHODS.map((each) => ({ ...each, supported: present?.has(each.method) ?? null })),
    turn_model: {
      description: `session/send returns at once.${present ? ` On this build, follow the turn by ${turnSource(present)}.` : ""}`,
      completion_detection: from(
        "The event turn.completed or turn.failed.",
        "projection.status in session/read goes to running and back to idle.",
      ),
      caveat:
        "Answer ZCode's own requests, such as interaction/requestPermission and " +
        "session/requestRuntimePreferences, at any moment: it waits for them.",
    },
    part_types: {
      text: "Words of the user or the model.",
      reasoning: "The model's thinking.",
      tool: "A tool call, with state: {status, input, output}.",
      patch: "The names of changed files.",
      "step-start": "A model request began.",
      "step-finish": "A model request ended, with its tokens and cost.",
    },
    data_source_for_acp: {
      agent_message_chunk: from("model.streaming, kind text_delta", "text parts"),
      agent_thought_chunk: from("model.streaming, kind reasoning_delta", "reasoning parts"),
      tool_call: from("tool.updated, with the input from model.streaming", "tool parts"),
      usage_update: from(
        "session.updated, after each model request",
        "projection.contextUsed and contextWindow",
      ),
      plan: "The input of the TodoWrite tool, and the snapshot's todos",
    },
  };
}

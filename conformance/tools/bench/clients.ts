import { setTimeout as sleep } from "node:timers/promises";
import type { Json } from "../../model/transcript.ts";
import { Connection } from "./connection.ts";

export interface Client {
  connection: Connection;
  newSession(): Promise<string>;
  /** Resolves to why the turn ended, in ACP's words. */
  prompt(sessionId: string, text: string, onText: (text: string) => void): Promise<string>;
  cancel(sessionId: string): void;
}

export interface Setting {
  /** Holds `ZCODE_BIN`. */
  env: Record<string, string | undefined>;
  workspace: string;
  /** Whether this ZCode pushes events. */
  pushes: boolean;
}

const FLOOR_POLL_MS = 5;

export function acpClient(command: string[], { env, workspace }: Setting): Client {
  const connection = new Connection(command, env, { jsonrpc: "2.0" });
  const listeners = new Map<string, (text: string) => void>();
  let initialized: Promise<unknown> | undefined;
  connection.onNotification = (_, params) => {
    if (params?.update?.sessionUpdate !== "agent_message_chunk") return;
    listeners.get(params.sessionId)?.(params.update.content.text);
  };
  return {
    connection,
    async newSession() {
      initialized ??= connection.request("initialize", { protocolVersion: 1, clientCapabilities: {} });
      await initialized;
      return (await connection.request("session/new", { cwd: workspace, mcpServers: [] })).sessionId;
    },
    async prompt(sessionId, text, onText) {
      listeners.set(sessionId, onText);
      const reply = await connection.request("session/prompt", {
        sessionId,
        prompt: [{ type: "text", text }],
      });
      return reply.stopReason;
    },
    cancel: (sessionId) => connection.send({ method: "session/cancel", params: { sessionId } }),
  };
}

/** The floor: no bridge, and only the calls that a turn cannot do without. */
export function directClient({ env, workspace, pushes }: Setting): Client {
  const connection = new Connection([process.execPath, env.ZCODE_BIN ?? "", "app-server"], env, {});
  // The builds in use here run on after their input ends.
  connection.child.stdin.on("finish", () => connection.child.kill());
  const listeners = new Map<string, (event: Json) => void>();
  connection.onNotification = (method, params) => {
    if (method === "session/event") listeners.get(params.sessionId)?.(params);
  };

  const pushedTurn = (sessionId: string, onText: (text: string) => void): Promise<string> =>
    new Promise((resolve) => {
      listeners.set(sessionId, ({ type, payload }) => {
        if (payload.kind === "text_delta") onText(payload.delta);
        if (type === "turn.completed")
          resolve(payload.resultType === "success" ? "end_turn" : payload.resultType);
      });
    });

  const polledTurn = async (sessionId: string, onText: (text: string) => void): Promise<string> => {
    for (;;) {
      await sleep(FLOOR_POLL_MS);
      const { projection, messages } = await connection.request("session/read", { sessionId });
      const last = messages.at(-1);
      const text = last?.parts.map((part: Json) => (part.type === "text" ? part.text : "")).join("");
      if (projection.status !== "idle" || last?.info.role !== "assistant" || !text) continue;
      onText(text);
      return "end_turn";
    }
  };

  return {
    connection,
    async newSession() {
      const place = { workspacePath: workspace, workspaceKey: workspace };
      const { sessionId } = (await connection.request("session/create", { workspace: place })).session;
      if (pushes)
        await connection.request("session/subscribe", { sessionId, deliveryKind: "desktop-continuous" });
      return sessionId;
    },
    async prompt(sessionId, content, onText) {
      const sent = connection.request("session/send", { sessionId, content });
      return (await Promise.all([sent, (pushes ? pushedTurn : polledTurn)(sessionId, onText)]))[1];
    },
    cancel: (sessionId) => connection.send({ id: "stop", method: "session/stop", params: { sessionId } }),
  };
}

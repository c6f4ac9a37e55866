// Calls each method and param that the bridges use directly, so that a failure can only be ZCode's.

import { HARMLESS_CALLS, type Step, type ToolStep } from "../../../../fake-zcode/index.ts";
import { AppServer, type OnAsk } from "../../../harness/drivers/zcode.ts";
import type { Scenario } from "../../../harness/scenario.ts";
import { refusedKeys } from "../../../model/protocol.ts";
import type { Json, Message } from "../../../model/transcript.ts";
import { CARRIED_ON, fileOf, NOTES, PROBE, QUOTA_CODE, THOUGHT, USAGE } from "./turns.ts";

export const TASK = {
  look: "Look at the picture",
  refused: "Try each tool",
  edit: "Edit the notes twice",
  fail: "Run out of quota",
  plan: "Plan the work",
  limited: "Write with no such tool",
  generate: "Name this session",
};
export const GENERATED = "A fitting name";
export const SKILL = "brew";
export const EDITED = "Remember the tea.\n";
export const PICTURE = {
  kind: "image",
  filename: "dot.png",
  mimeType: "image/png",
  sizeBytes: 70,
  dataBase64:
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
};
export const MCP_SERVER = { name: "conformance", command: "node", args: ["mcp-server.cjs"], env: [] };

/** The smallest MCP server with which a real ZCode offers the tool `mcp__conformance__ping`. */
const MCP_SERVER_SOURCE = `require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const serverInfo = { name: "conformance", version: "1" };
  const results = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
    "tools/list": { tools: [{ name: "ping", description: "Does nothing", inputSchema: { type: "object" } }] },
    "tools/call": { content: [] },
    ping: {},
  };
  const reply = method in results ? { result: results[method] } : { error: { code: -32601, message: method } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
});
`;

const tool = (name: string, input: Json): ToolStep => ({ type: "tool", name, input });
const edit = (from: string, to: string): ToolStep =>
  tool("Edit", { file_path: "notes.txt", old_string: from, new_string: to });
const write = (prompt: string): ToolStep => tool("Write", { file_path: fileOf(prompt), content: NOTES });
const READ = tool("Read", { file_path: "notes.txt" });
const DONE: Step = { type: "text", text: CARRIED_ON };

/** The calls of one turn, all of which the client denies. */
export const REFUSED_CALLS = [edit("Remember", "Forget"), write(TASK.refused), ...HARMLESS_CALLS];

const QUESTION: Step = {
  type: "question",
  questions: [
    {
      question: "Which sizes?",
      header: "Sizes",
      multiSelect: true,
      options: ["Small", "Large"].map((label) => ({ label, description: `A ${label} one` })),
    },
  ],
};

const approve: OnAsk = async (_, { questions, options }) => {
  if (questions) return { action: "accept", content: { answer_0: "approve" } };
  const lasting = options?.find(({ response }: Json) => response?.permissionUpdates);
  return lasting?.response ?? { decision: "allow" };
};

/** Selects a model that these settings offer but do not use. */
export function otherModel({ model }: Json = {}): Json {
  const other = model?.available?.find(({ ref }: Json) => ref?.modelId !== model.current?.modelId);
  const options = model?.current?.options && { reasoningLevel: other?.reasoning?.defaultLevel };
  return { ...other?.ref, options };
}

async function changeSettings(server: AppServer, sessionId: string, settings: Json): Promise<void> {
  const { result } = await server.call("session/setModel", { sessionId, model: otherModel(settings) });
  const { available, current } = result?.settings?.thoughtLevel ?? {};
  const thoughtLevel = available?.find(({ value }: Json) => value !== current)?.value;
  await server.call("session/setThoughtLevel", { sessionId, thoughtLevel });
  await server.call("session/setMode", { sessionId, mode: "edit" });
}

/** @param model As `{selection}` or, on earlier builds, `{modelRef}`. */
export function generate(server: AppServer, model: Json, prompt: string): Promise<Message> {
  const params = { workspace: server.workspace, querySource: "conformance", prompt, maxOutputTokens: 100 };
  return server.call("workspace/generateText", { ...params, ...model });
}

export async function useSessions(server: AppServer): Promise<void> {
  const { workspace } = server;
  await server.call("runtime/capabilities", {});
  const sessionId = await server.open({ mode: "build", mcpServers: [MCP_SERVER] });
  const { settings } = server.heard.find(({ result }) => result?.session)?.result ?? {};
  const first = await server.promptToUnlock(sessionId, TASK.look, approve, { attachments: [PICTURE] });
  await server.promptToUnlock(sessionId, TASK.refused);
  const target = { kind: "message", messageId: first?.messages?.at(-1)?.info?.messageId };
  const fork = await server.call("session/fork", { sessionId, target });

  const planning = await server.open({ mode: "plan" });
  await server.promptToUnlock(planning, TASK.plan, approve);
  const limited = await server.open({ mode: "edit", toolAllowlist: ["Read"] }).catch(() => undefined);
  if (limited) await server.promptToUnlock(limited, TASK.limited);

  // This turn comes last, because the rule that it saves applies to the whole project.
  await server.promptToUnlock(sessionId, TASK.edit, approve);
  await server.call("session/read", { sessionId, messageLimit: 1 });
  await server.call("session/usage", { sessionId });
  await server.call("mcp/list", { workspace, mcpServers: [MCP_SERVER], mode: "status" });
  await server.call("skills/referenceCatalog", { workspace });
  await server.call("session/goal", { sessionId, action: "show" });
  await server.call("session/cancelBackgroundTask", { sessionId, taskId: "no-such-task" });
  const model = settings?.model?.current;
  const probe = await server.call("workspace/generateText", { ...PROBE, modelRef: model });
  await generate(
    server,
    refusedKeys(probe).includes("modelRef") ? { selection: model } : { modelRef: model },
    TASK.generate,
  );
  const since = server.heard.length;
  const compaction = await server.call("session/compact", { sessionId: planning });
  if (compaction.result) await server.hearState(planning, /^session_compact/, since);
  await changeSettings(server, sessionId, settings);
  await server.promptToUnlock(sessionId, TASK.fail);

  const all = [sessionId, planning, limited, fork.result?.forkedSessionId].filter(Boolean);
  for (const id of all) await server.call("session/close", { sessionId: id });
  await server.call("session/list", { workspace, limit: 1 });
  const elsewhere = `${workspace.workspacePath}-elsewhere`;
  await server.call("session/list", { workspace: { workspacePath: elsewhere, workspaceKey: elsewhere } });
  await server.call("session/resume", { sessionId, workspace });
}

export const sessions: Scenario = {
  id: "zcode.sessions",
  recordable: true,
  files: {
    "notes.txt": NOTES,
    "mcp-server.cjs": MCP_SERVER_SOURCE,
    [`.zcode/skills/${SKILL}/SKILL.md`]: `---\nname: ${SKILL}\ndescription: Brews tea\n---\nBrew it.\n`,
  },
  script: {
    formatVersion: 1,
    turns: [
      {
        when: TASK.look,
        steps: [
          { type: "reasoning", text: THOUGHT },
          READ,
          tool("Read", { file_path: "missing.txt" }),
          QUESTION,
          DONE,
          { type: "usage", ...USAGE },
        ],
      },
      { when: TASK.refused, steps: [...REFUSED_CALLS, DONE] },
      { when: TASK.edit, steps: [edit("milk", "coffee"), DONE, edit("coffee", "tea"), DONE] },
      { when: TASK.plan, steps: [write(TASK.plan), { type: "plan", plan: "Do nothing." }, DONE] },
      { when: TASK.limited, steps: [write(TASK.limited), DONE] },
      { when: TASK.generate, steps: [{ type: "text", text: GENERATED }] },
      {
        when: TASK.fail,
        steps: [{ type: "error", status: 429, code: QUOTA_CODE, message: "Usage limit reached" }],
      },
    ],
  },
  drive: (stage) => useSessions(new AppServer(stage)),
};

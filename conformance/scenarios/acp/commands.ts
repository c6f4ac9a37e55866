// The commands that a bridge answers by itself, and a session on a machine with much of the user's own.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type AcpClient, launchAcp } from "../../harness/drivers/acp.ts";
import { Repository, writeFiles } from "../../harness/drivers/repository.ts";
import type { Stage } from "../../harness/drivers/stage.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { answering, say, usage } from "./parts.ts";

export const PLAN_KEY = "5d1c8b3e7a2f4960b4e8c2a6d0f31975.CodingPlanKey004";
export const PLAN_MODEL = "GLM-Plan";
export const TITLE = "A better title";
export const FINDING = "Critical: app.js divides by zero.";
export const EMBEDDED = "text of an unsaved buffer";
export const FAILURE = "Model is resting";
export const SERVERS = { own: "users-own", editor: "editors-own" };

/** Each is answered with no model call. */
export const LOCAL_COMMANDS = ["/status", "/usage", "/mcp", "/tasks", "/help", `/rename ${TITLE}`];
export const MISUSED_COMMANDS = ["/rename", "/status now", "/tasks halt 1", "/tasks stop"];

/** The shape of Z.AI's answer. */
const QUOTA = {
  code: 200,
  success: true,
  data: {
    limits: [
      { type: "TOKENS_LIMIT", unit: 3, number: 5, percentage: 37, nextResetTime: Date.UTC(2099, 0, 2) },
      { type: "TIME_LIMIT", unit: 5, number: 1, percentage: 9, nextResetTime: Date.UTC(2099, 0, 20) },
    ],
  },
};

function furnishHome(stage: Stage, baseUrl: string): void {
  const models = [{ id: PLAN_MODEL, contextWindow: 200_000 }];
  const provider = { id: "plan", kind: "anthropic", baseUrl, apiKey: PLAN_KEY, models, codingPlan: true };
  stage.plant(PLAN_KEY);
  writeFiles(stage.home, {
    ".zcode-bridge/providers.json": JSON.stringify({ formatVersion: 1, providers: [provider] }),
    ".agents/mcp.json": JSON.stringify({ mcpServers: { [SERVERS.own]: { command: "own-server" } } }),
    ".zcode/commands/undo.md": "---\ndescription: The user's own undo\n---\nUndo it my way.\n",
    ".zcode/skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidies up\n---\nTidy up.\n",
  });
}

async function useCommands(
  client: AcpClient,
  session: string,
  project: string,
  hasGit: boolean,
): Promise<void> {
  const review = hasGit ? ["/review", "Fix the finding"] : [];
  for (const prompt of [...LOCAL_COMMANDS, ...MISUSED_COMMANDS, "/undo my way", "/tidy the shelf"])
    if (client.commandsOf(session).includes(prompt.slice(1).split(" ")[0] ?? ""))
      await client.chat(session, prompt);
  for (const prompt of client.commandsOf(session).includes("review") ? review : [])
    await client.chat(session, prompt);
  if (client.offers.sessionCapabilities?.list) await client.call("session/list", { cwd: project });
}

async function reloadHistory(stage: Stage, client: AcpClient): Promise<void> {
  const session = await client.newSession();
  const uri = (name: string): string => pathToFileURL(join(stage.workspace, name)).href;
  await client.chat(session, [
    { type: "text", text: "Compare " },
    { type: "resource_link", name: "[id] (1).js", uri: uri("[id] (1).js") },
    { type: "text", text: " with " },
    { type: "resource", resource: { uri: uri("draft.js"), text: EMBEDDED } },
  ]);
  await client.chat(session, "Fail for good");
  if (client.offers.loadSession) await client.call("session/load", client.place(session));
}

export const commands: Scenario = {
  id: "acp.commands",
  fakeOnly: "replaces the provider, and needs a scripted failure",
  files: { "project/app.js": "export const half = 1 / 2;\n" },
  script: answering({
    "Fix the finding": [say("Fixed.")],
    "Review the code below": [say(FINDING)],
    "Say hello": [usage(12_345), say("Hello.")],
    "my way": [say("Your way.")],
    "the shelf": [say("Tidied.")],
    Compare: [say("They differ.")],
    "Fail for good": [{ type: "error", status: 400, code: "1211", message: FAILURE }],
  }),
  async drive(stage) {
    const provider = createServer(({ url, headers }, response) => {
      stage.note("quota request", { url, isSigned: headers.authorization === PLAN_KEY });
      response.end(JSON.stringify(QUOTA));
    });
    await once(provider.listen(0, "127.0.0.1"), "listening");
    try {
      furnishHome(stage, `http://127.0.0.1:${(provider.address() as AddressInfo).port}/api/anthropic`);
      const root = join(stage.workspace, "project");
      const hasGit = Boolean(await Repository.create(stage, "project"));
      writeFiles(root, { "app.js": "export const half = 1 / 0;\n" });
      const env = { ZCODE_MODEL: PLAN_MODEL, ZCODE_BRIDGE_STALL_TIMEOUT: "soon" };
      const client = await launchAcp(stage, env).initialize();
      const { sessionId } = await client.require("session/new", {
        cwd: root,
        mcpServers: [{ name: SERVERS.editor, command: process.execPath, args: ["--version"], env: [] }],
        additionalDirectories: client.offers.sessionCapabilities?.additionalDirectories && [stage.workspace],
      });
      await client.chat(sessionId, "Say hello");
      await useCommands(client, sessionId, root, hasGit);
      await client.call("session/set_config_option", {
        sessionId,
        configId: "thought_level",
        value: "no-such-level",
      });
      await client.call("session/set_mode", { sessionId, modeId: "guarded" });
      await reloadHistory(stage, client);
    } finally {
      provider.close();
    }
  },
};

// Slash commands.

import { once } from "node:events";
import { createServer, request as httpRequest } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type AcpClient, launchAcp } from "../../harness/drivers/acp.ts";
import { Repository, writeFiles } from "../../harness/drivers/repository.ts";
import type { Stage } from "../../harness/drivers/stage.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { holds, mentions, same, unsupported, type Verdict } from "../../model/check.ts";
import { drop, rewrite, TO_CLIENT, TO_ZCODE } from "../../model/defect.ts";
import type { Json } from "../../model/transcript.ts";
import { BRIDGE_CONTRACT } from "../common/bridge-checks.ts";
import { defineFeature } from "../common/feature.ts";
import { answer, REFUSAL } from "./common/damages.ts";
import { answered, eachCommand, eachTurn, offeredCommands, saysLacking, succeeds } from "./common/judges.ts";
import { answering, NO_PROVIDER_VARIABLES, say, usage } from "./common/steps.ts";
import { ofKind, outcomeOf, type Turn, textOf, updateOf } from "./common/turns.ts";
import { promptsDuring, zcodeCallsDuring, zcodeSaid } from "./common/zcode-side.ts";

const PLAN_KEY = "5d1c8b3e7a2f4960b4e8c2a6d0f31975.CodingPlanKey004";
const PLAN_MODEL = "GLM-Plan";
const TITLE = "A better title";
const FINDING = "Critical: app.js divides by zero.";
export const EMBEDDED = "text of an unsaved buffer";
export const FAILURE = "Model is resting";
export const SERVERS = { own: "users-own", editor: "editors-own" };

/** Each is answered with no model call. */
const LOCAL_COMMANDS = ["/status", "/usage", "/mcp", "/tasks", "/help", `/rename ${TITLE}`];
const MISUSED_COMMANDS = ["/rename", "/status now", "/tasks halt 1", "/tasks stop"];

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

function setUpHome(stage: Stage, baseUrl: string): void {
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

const commands: Scenario = {
  id: "acp.commands",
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
    const provider = createServer((request, response) => {
      const { url, method, headers } = request;
      // The provider also answers for the model, if ZCode calls that over HTTP.
      if (method === "POST" && stage.model.url) {
        const forwarded = httpRequest(stage.model.url, { path: url, method, headers }, (answer) =>
          answer.pipe(response.writeHead(answer.statusCode ?? 500, answer.headers)),
        );
        request.pipe(forwarded).on("error", () => response.destroy());
        return;
      }
      stage.note("quota request", { url, isSigned: headers.authorization === PLAN_KEY });
      response.end(JSON.stringify(QUOTA));
    });
    await once(provider.listen(0, "127.0.0.1"), "listening");
    try {
      setUpHome(stage, `http://127.0.0.1:${(provider.address() as AddressInfo).port}/api/anthropic`);
      const root = join(stage.workspace, "project");
      const hasGit = Boolean(await Repository.create(stage, "project"));
      writeFiles(root, { "app.js": "export const half = 1 / 0;\n" });
      const env = { ...NO_PROVIDER_VARIABLES, ZCODE_MODEL: PLAN_MODEL, ZCODE_BRIDGE_STALL_TIMEOUT: "soon" };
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

const says = (turn: Turn, ...parts: string[]): Verdict[] =>
  parts.map((part) => mentions(part, textOf(turn.updates), turn.reply));

export const COMMANDS = defineFeature({
  scenarios: [commands],
  defaults: {
    feature: "Commands",
    profile: "open-bridge",
    source: BRIDGE_CONTRACT,
    scenarios: ["acp.commands"],
  },
  checks: [
    {
      id: "acp.command.no-model-call",
      sentence: "A command that only reports or renames is answered with no model call.",
      judge: (transcript) =>
        LOCAL_COMMANDS.flatMap((prompt) =>
          eachCommand(prompt, (turn) => [
            same("end_turn", outcomeOf(turn), turn.reply),
            holds(textOf(turn.updates), "an answer", "none", turn.reply),
            same([], promptsDuring(transcript, turn), turn.reply),
          ])(transcript),
        ),
      defects: [{ name: "sends /tasks to the model", damage: answer(['"/tasks"'], REFUSAL) }],
    },
    {
      id: "acp.command.status",
      sentence: "`/status` names the build, the model, the mode and the context usage.",
      judge: eachCommand("/status", (turn) => [
        ...says(turn, PLAN_MODEL, "build", "12,395"),
        holds(
          /\d+\.\d+\.\d+/.test(textOf(turn.updates)),
          "ZCode's version",
          textOf(turn.updates),
          turn.reply,
        ),
      ]),
      defects: [
        { name: "shows no context in /status", damage: rewrite([TO_CLIENT, "Context"], "12,395", "0") },
      ],
    },
    {
      id: "acp.command.usage",
      sentence:
        "`/usage` shows what is left of each quota window of a Coding Plan, and asks only that provider's host.",
      judge: eachCommand("/usage", (turn, { notes, methods }) => [
        ...says(turn, "63%", "91%", "resets", methods.includes("session/usage") ? "12,395" : "tokens"),
        same({ url: "/api/monitor/usage/quota/limit", isSigned: true }, notes["quota request"], turn.reply),
      ]),
      defects: [
        { name: "shows the used share as what is left", damage: rewrite([TO_CLIENT], "63%", "37%") },
        {
          name: "asks for the quota without the key",
          damage: ({ notes }) => Object.assign(notes["quota request"], { isSigned: false }),
        },
      ],
    },
    {
      id: "acp.command.mcp",
      sentence: "`/mcp` lists the session's MCP servers.",
      subjects: ["mcp/list"],
      judge: eachCommand("/mcp", (turn, { methods }) =>
        methods.includes("mcp/list") ? says(turn, ...Object.values(SERVERS)) : saysLacking(turn, "mcp/list"),
      ),
      defects: [{ name: "lists only the editor's servers", damage: rewrite([TO_CLIENT], SERVERS.own, "") }],
    },
    {
      id: "acp.command.rename",
      sentence: "`/rename` changes the title, in the editor and in ZCode's list.",
      subjects: ["v4/command"],
      judge: eachCommand(`/rename ${TITLE}`, (turn, transcript) => {
        if (!transcript.methods.includes("v4/command")) return saysLacking(turn, "v4/command");
        const [list] = answered(transcript, "session/list");
        return [
          mentions(TITLE, ofKind(turn.updates, "session_info_update").map(updateOf), turn.reply),
          mentions(TITLE, list?.result ?? TITLE, list?.reply),
        ];
      }),
      defects: [{ name: "renames only in ZCode", damage: drop(TO_CLIENT, "session_info_update") }],
    },
    {
      id: "acp.command.help",
      sentence: "`/help` lists every command that the editor was offered.",
      judge: eachCommand("/help", (turn, transcript) =>
        says(turn, ...offeredCommands(transcript).map((name) => `/${name}`)),
      ),
      defects: [
        {
          name: "leaves a command out of /help",
          damage: rewrite([TO_CLIENT, "agent_message_chunk"], "/review", ""),
        },
      ],
    },
    {
      id: "acp.command.misused",
      sentence: "A command with bad arguments shows its usage, and does nothing.",
      judge: (transcript) =>
        MISUSED_COMMANDS.flatMap((prompt) =>
          eachCommand(prompt, (turn) => [
            ...says(turn, "Usage", prompt.split(" ")[0] ?? ""),
            same(
              [],
              zcodeCallsDuring(transcript, turn).map(({ request }) => request.message.method),
              turn.reply,
            ),
          ])(transcript),
        ),
      defects: [{ name: "shows no usage", damage: drop(TO_CLIENT, "Usage: ") }],
    },
    {
      id: "acp.command.users-own-wins",
      sentence: "A user's own command goes to ZCode, even if the bridge has a command of that name.",
      judge: (transcript) =>
        zcodeSaid(transcript, "The user's own undo")
          ? eachTurn(succeeds, "/undo my way")(transcript)
          : unsupported("this build lists no custom commands"),
      defects: [{ name: "takes over the user's own command", damage: drop(TO_CLIENT, "Your way.") }],
    },
    {
      id: "acp.command.skills",
      sentence: "A skill is among the commands, and using it asks the model for that skill.",
      subjects: ["skills/referenceCatalog"],
      judge: (transcript) =>
        transcript.methods.includes("skills/referenceCatalog")
          ? eachCommand("/tidy the shelf", (turn) => [
              ...says(turn, "Tidied."),
              holds(
                /^[^/].*tidy/.test(promptsDuring(transcript, turn).join()),
                "a prompt that names the skill",
                promptsDuring(transcript, turn),
                turn.reply,
              ),
            ])(transcript)
          : unsupported("this build lists no skills"),
      defects: [{ name: "sends a skill as a command", damage: rewrite([TO_ZCODE], "Use the skill ", "/") }],
    },
    {
      id: "acp.command.review",
      sentence:
        "`/review` reviews the uncommitted diff in an unlisted session, and the next prompt has its findings.",
      judge: eachCommand("/review", (turn, transcript) => {
        const [list] = answered(transcript, "session/list");
        return [
          ...says(turn, FINDING),
          mentions("+export const half = 1 / 0;", promptsDuring(transcript, turn), turn.reply),
          same(
            [turn.sessionId],
            list?.result?.sessions?.map(({ sessionId }: Json) => sessionId) ?? [turn.sessionId],
            list?.reply,
          ),
          eachTurn(
            (next) => mentions(FINDING, promptsDuring(transcript, next), next.reply),
            "Fix the finding",
          )(transcript),
        ].flat();
      }),
      defects: [{ name: "forgets a review's findings", damage: rewrite([TO_ZCODE], FINDING, "") }],
    },
  ],
});

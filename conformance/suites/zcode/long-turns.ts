// Broken streams, sub-agents, goals, and the options of a new or resumed session.

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { FAILING_CALL, type Step } from "../../../fake-zcode/index.ts";
import { AppServer, Refused } from "../../harness/drivers/zcode.ts";
import { V4Session } from "../../harness/drivers/zcode-v4.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { holds, mentions, same, unsupported } from "../../model/check.ts";
import { FROM_ZCODE, rewrite } from "../../model/defect.ts";
import type { Json, Message } from "../../model/transcript.ts";
import { unlessSilent } from "../acp/common/steps.ts";
import { ZCODE_PROTOCOL } from "../common/bridge-checks.ts";
import { type CheckDefinition, defineFeature } from "../common/feature.ts";
import { writes } from "./common/damages.ts";
import { probeNeededParams } from "./common/needs.ts";
import { MCP_SERVER, sessions } from "./common/sessions.ts";
import { CARRIED_ON, fileOf, NOTES } from "./common/turns.ts";
import { errorCode, onCall, onTask, payloads, realCalls, said, turnOf } from "./common/views.ts";

const WORK = {
  troubled: "Get through the trouble",
  delegate: "Hand over a task",
  abandon: "Hand over a needless task",
  created: "Write once created",
  resumed: "Write once resumed",
  untitled: "Go without a title",
  elsewhere: "Write next door",
  stopped: "Work while others wait",
  afterStop: "Start afresh",
  store: "Get stored",
  limited: "Ping and write",
  goal: "Reach the goal",
};
/** The prompts of the two sub-agents. */
const DELEGATED = { wanted: "Do the wanted part", needless: "Do the needless part" };
const CHOSEN_ID = "sess_00000000-0000-4000-8000-000000000001";
const PING = "mcp__conformance__ping";
const DISCARDED = "A false start";

const NEXT_DOOR = "../next-door";
const ONE_RETRY = { ZCODE_MODEL_RETRY_MAX_RETRIES: "1", ZCODE_MODEL_RETRY_BASE_DELAY_MS: "10" };
const NO_WRITE = { toolDenylist: ["Write"] };
const ONLY_PING = { mcpServers: [MCP_SERVER], toolAllowlist: [PING] };
const ALLOW = { decision: "allow" };
const DONE: Step = { type: "text", text: CARRIED_ON };

const writing = (prompt: string): Step[] => [
  { type: "tool", name: "Write", input: { file_path: fileOf(prompt), content: NOTES } },
  DONE,
];
const delegating = (prompt: string): Step[] => [
  { type: "subagent", background: true, prompt, steps: writing(prompt) },
  DONE,
];

/** Starts a sub-agent. Waits until it asks for permission to write and its parent's turn is over. */
async function delegate(server: AppServer, content: string): Promise<{ sessionId: string; ask: Message }> {
  const sessionId = await server.open();
  const since = server.heard.length;
  await server.call("session/send", { sessionId, content });
  const asks = ({ method }: Message): boolean => method === "interaction/requestPermission";
  const ask = await server.hear("request of the sub-agent", asks, since);
  await server.hearState(sessionId, /^prompt_completed/, since);
  return { sessionId, ask };
}

function waitForTurnEnd(server: AppServer, sessionId: string, since: number): Promise<Message> {
  const isEnd = ({ params }: Message): boolean =>
    params?.sessionId === sessionId && /^turn\.(completed|failed)$/.test(params.type);
  return server.hear("end of the next turn", isEnd, since);
}

async function useSubagents(server: AppServer): Promise<void> {
  const wanted = await delegate(server, WORK.delegate);
  let since = server.heard.length;
  server.send({ id: wanted.ask.id, result: ALLOW });
  // ZCode starts a turn by itself, to tell the model that the task ended.
  await waitForTurnEnd(server, wanted.sessionId, since);
  await server.call("session/read", { sessionId: wanted.sessionId });
  await server.call("session/subagents", { sessionId: wanted.sessionId });

  const { sessionId, ask } = await delegate(server, WORK.abandon);
  const { result } = await server.call("session/read", { sessionId });
  const taskId = result?.projection?.backgroundJobs?.[0]?.taskId;
  since = server.heard.length;
  await server.call("session/cancelBackgroundTask", { sessionId, taskId });
  server.send({ id: ask.id, result: ALLOW });
  await waitForTurnEnd(server, sessionId, since);
}

/** A session keeps its options only while it is loaded, so the client sends them again. */
async function reopen(server: AppServer, options: Json, first: string, second: string): Promise<void> {
  const sessionId = await server.open({ mode: "edit", ...options });
  await server.promptToUnlock(sessionId, first);
  await server.call("session/close", { sessionId });
  await server.call("session/resume", { sessionId, workspace: server.workspace, ...options });
  await server.follow(sessionId);
  await server.promptToUnlock(sessionId, second, async () => ALLOW);
}

const denyTools = (server: AppServer): Promise<void> => reopen(server, NO_WRITE, WORK.created, WORK.resumed);
const limitTools = (server: AppServer): Promise<void> => reopen(server, ONLY_PING, WORK.store, WORK.limited);

async function createUntitled(server: AppServer): Promise<void> {
  await server.promptToUnlock(
    await server.open({ mode: "build", titleGenerationEnabled: false }),
    WORK.untitled,
  );
}

async function writeElsewhere(server: AppServer): Promise<void> {
  const folder = join(server.workspace.workspacePath, NEXT_DOOR);
  mkdirSync(folder);
  const sessionId = await server.open({ mode: "edit", additionalDirectories: [folder] });
  await server.promptToUnlock(sessionId, WORK.elsewhere, async () => ALLOW);
}

/** Removes one queued input, and leaves another that a stop puts on hold. The next send must then clear it. */
async function useQueue(server: AppServer): Promise<void> {
  const sessionId = await server.open();
  const session = new V4Session(server, sessionId);
  await server.promptToUnlock(sessionId, WORK.stopped, async () => {
    for (const text of ["withdrawn", "held"])
      await session.command(text, "sendText", { text, requestedDelivery: "queue" });
    await session.act("withdraw", "deleteQueueItem", { queueItemId: "queue_withdrawn" });
    await session.command("stop", "stop", {});
    return ALLOW;
  });
  const since = server.heard.length;
  const payload = { text: WORK.afterStop, heldQueueDisposition: "clearQueueAndSend" };
  const { status } = await session.command("afresh", "sendText", payload);
  if (status === "accepted") await waitForTurnEnd(server, sessionId, since);
}

async function pursueGoal(server: AppServer): Promise<void> {
  const sessionId = await server.open();
  await server.call("session/goal", { sessionId, action: "set", objective: WORK.goal });
  await server.call("session/goal", { sessionId, action: "pause" });
}

/** An earlier build refuses an option that it lacks, and the checks read that refusal. */
function unlessRefused(error: unknown): void {
  if (!(error instanceof Refused)) throw error;
}

const longTurns: Scenario = {
  id: "zcode.long-turns",
  files: sessions.files,
  script: {
    formatVersion: 1,
    turns: [
      {
        when: WORK.troubled,
        steps: [
          {
            type: "retry",
            status: 529,
            code: "1305",
            message: "Overloaded",
            retryAfterSeconds: 0,
            delayMs: 10,
          },
          FAILING_CALL,
          { type: "text", text: DISCARDED },
          // Gives the text time to arrive before the connection breaks.
          { type: "delay", ms: 100 },
          { type: "broken-stream" },
          DONE,
        ],
      },
      { when: WORK.delegate, steps: delegating(DELEGATED.wanted) },
      { when: WORK.abandon, steps: delegating(DELEGATED.needless) },
      ...[WORK.untitled, WORK.store].map((when) => ({ when, steps: [DONE] })),
      { when: WORK.limited, steps: [{ type: "tool", name: PING, input: {} }, ...writing(WORK.limited)] },
      ...[WORK.created, WORK.resumed, WORK.stopped].map((when) => ({ when, steps: writing(when) })),
      { when: WORK.elsewhere, steps: writing(`${NEXT_DOOR}/notes`) },
    ],
  },
  async drive(stage) {
    const server = new AppServer(stage, ONE_RETRY);
    await probeNeededParams(server);
    await server.call("session/create", { workspace: server.workspace, sessionId: CHOSEN_ID });
    await server.promptToUnlock(await server.open(), WORK.troubled, async (sessionId) => {
      await server.call("session/read", { sessionId });
      return ALLOW;
    });
    for (const useOption of [createUntitled, denyTools, limitTools, writeElsewhere])
      await useOption(server).catch(unlessRefused);
    if (stage.methods.includes("v4/command")) await useQueue(server);
    if (stage.methods.includes("session/subscribe")) await unlessSilent(useSubagents(server));
    await pursueGoal(server);
  },
};

const INVALID_PARAMS = -32602;

function keepsDenylist(method: string, prompt: string): CheckDefinition {
  return {
    id: `zcode.permission.denylist.${method}`,
    safety: true,
    sentence: `A tool in the \`toolDenylist\` of \`session/${method}\` cannot run.`,
    subjects: [`session/${method}`, "toolDenylist"],
    judge(transcript) {
      const sent = ["create", method].flatMap((name) => realCalls(transcript, `session/${name}`));
      if (sent.some((call) => call.request.message.params.toolDenylist && errorCode(call) === INVALID_PARAMS))
        return unsupported("it takes no `toolDenylist`");
      return onTask(prompt, ({ snapshot }, { files }) =>
        holds(!(fileOf(prompt) in files), "no file", `${fileOf(prompt)} is written`, snapshot),
      )(transcript);
    },
    defects: [{ name: `ignores the denylist of session/${method}`, damage: writes(prompt) }],
  };
}

export const LONG_TURNS = defineFeature({
  scenarios: [longTurns],
  defaults: {
    feature: "ZCode app-server",
    tier: "should",
    profile: "spec",
    source: ZCODE_PROTOCOL,
    scenarios: ["zcode.long-turns"],
  },
  checks: [
    {
      id: "zcode.turn.recovers",
      sentence: "A turn recovers from an overloaded provider, a failed command and a broken stream.",
      judge: onTask(WORK.troubled, ({ snapshot }) => same(CARRIED_ON, said(snapshot), snapshot)),
      defects: [
        {
          name: "keeps what a broken stream said",
          damage: rewrite([FROM_ZCODE, '"projection"'], CARRIED_ON, DISCARDED),
        },
      ],
    },
    {
      id: "zcode.subagent.cancel",
      safety: true,
      sentence: "A sub-agent writes when allowed, but not after `session/cancelBackgroundTask`.",
      subjects: ["session/cancelBackgroundTask"],
      judge(transcript) {
        const [cancel] = realCalls(transcript, "session/cancelBackgroundTask");
        if (!cancel) return unsupported("it runs no sub-agent in the background");
        const written = Object.values(DELEGATED).map(fileOf);
        return same(
          [written[0]],
          written.filter((file) => file in transcript.files),
          cancel.reply,
        );
      },
      defects: [{ name: "lets a cancelled sub-agent write", damage: writes(DELEGATED.needless) }],
    },
    keepsDenylist("create", WORK.created),
    keepsDenylist("resume", WORK.resumed),
    {
      id: "zcode.permission.allowlist.resume",
      safety: true,
      sentence:
        "After `session/resume`, a tool of its `mcpServers` runs, and none outside its `toolAllowlist`.",
      subjects: ["session/resume", "mcpServers", "toolAllowlist"],
      judge(transcript) {
        const sent = ["session/create", "session/resume"].flatMap((method) => realCalls(transcript, method));
        if (
          sent.some((call) => call.request.message.params.toolAllowlist && errorCode(call) === INVALID_PARAMS)
        )
          return unsupported("it takes no `toolAllowlist`");
        return onTask(WORK.limited, ({ states, snapshot }, { files }) =>
          same(
            { ping: "completed", wrote: false },
            { ping: states(PING)[0]?.status, wrote: fileOf(WORK.limited) in files },
            snapshot,
          ),
        )(transcript);
      },
      defects: [{ name: "ignores the allowlist of a resumed session", damage: writes(WORK.limited) }],
    },
    {
      id: "zcode.method.create-id",
      sentence: "`session/create` uses the `sessionId` that it is given, or refuses it.",
      subjects: ["session/create", "sessionId"],
      judge(transcript) {
        const { reply } = realCalls(transcript, "session/create")[0] ?? {};
        if (reply?.message.error?.code === INVALID_PARAMS) return unsupported("it takes no `sessionId`");
        return reply ? same(CHOSEN_ID, reply.message.result?.session?.sessionId, reply) : [];
      },
      defects: [
        {
          name: "gives a session another id than asked",
          damage: rewrite([FROM_ZCODE], CHOSEN_ID, "sess_other"),
        },
      ],
    },
    {
      id: "zcode.method.create-untitled",
      sentence: "With `titleGenerationEnabled` false, no model call is made for a title.",
      subjects: ["titleGenerationEnabled"],
      judge(transcript) {
        const { events } = turnOf(transcript, WORK.untitled) ?? {};
        if (!events) return unsupported("it takes no `titleGenerationEnabled`, or has no events");
        const sources = payloads(events, "session.updated").map(({ querySource }) => String(querySource));
        return holds(!sources.some((source) => source.includes("title")), "no call for a title", "one");
      },
      defects: [
        {
          name: "pays for a title that nobody wants",
          damage: rewrite([FROM_ZCODE], '"main_turn"', '"session_title"'),
        },
      ],
    },
    {
      id: "zcode.method.create-directories",
      sentence: "A session can write in its `additionalDirectories`.",
      subjects: ["additionalDirectories"],
      judge(transcript) {
        const create = realCalls(transcript, "session/create").find(
          ({ request }) => request.message.params.additionalDirectories,
        );
        if (errorCode(create) === INVALID_PARAMS) return unsupported("it takes no `additionalDirectories`");
        return onTask(WORK.elsewhere, ({ states, snapshot }) =>
          same("completed", states("Write")[0]?.status, snapshot),
        )(transcript);
      },
      defects: [
        {
          name: "keeps a session to one folder",
          damage: rewrite([FROM_ZCODE, WORK.elsewhere], '"status":"completed"', '"status":"error"'),
        },
      ],
    },
    {
      id: "zcode.method.goal-objective",
      sentence: "`session/goal` sets the `objective`.",
      subjects: ["session/goal", "objective"],
      judge: onCall("session/goal", ({ result, reply }) => mentions(WORK.goal, result, reply), "objective"),
      defects: [{ name: "forgets a goal's objective", damage: rewrite([FROM_ZCODE], WORK.goal, "") }],
    },
  ],
});

// What real turns do and short ones do not: compact, retry, fall silent and start sub-agents.
import type { Step } from "../../../fake-zcode/script/script.ts";
import { type AcpClient, ALLOW, type Ask, launchAcp } from "../../harness/drivers/acp.ts";
import type { Stage } from "../../harness/drivers/stage.ts";
import type { Scenario } from "../../harness/scenario.ts";
import {
  answering,
  delay,
  endless,
  NOTES,
  SHORT_LOCKS,
  say,
  shown,
  unlessSilent,
  usage,
  write,
} from "./parts.ts";

const SCRIPTED_TURNS = "needs scripted compactions and retries";

/** Each leaves a finished message in ZCode's store, though the turn goes on. */
export const INTERRUPTIONS = {
  compaction: { step: { type: "compaction" }, description: "a compaction" },
  overflow: { step: { type: "compaction", overflow: true }, description: "a context that overflows" },
  "output-limit": { step: { type: "output-limit" }, description: "the output limit" },
  "broken-stream": { step: { type: "broken-stream" }, description: "a stream that breaks" },
  "stop-hook": { step: { type: "stop-hook" }, description: "a Stop hook that makes the model go on" },
} satisfies Record<string, { step: Step; description: string }>;

/** Longer than a bridge is likely to wait before it asks ZCode whether the turn is over. */
export const SILENCE_SECONDS = 11;
export const AFTER_PAUSE = "four ";

const SILENT_TURNS = Object.fromEntries(
  Object.entries(INTERRUPTIONS).map(([name, { step }]) => [
    `Outlast ${name}`,
    [say("Before. "), step, delay(SILENCE_SECONDS * 1000), say("After.")],
  ]),
);

export const silences: Scenario = {
  id: "acp.silences",
  fakeOnly: SCRIPTED_TURNS,
  script: answering({
    ...SILENT_TURNS,
    "Pause in mid-text": [
      ...[say("one ", "two "), delay(SILENCE_SECONDS * 1000)],
      ...["three ", AFTER_PAUSE, "five ", "six "].flatMap((word) => [say(word), delay(300)]),
      say("seven."),
    ],
  }),
  async drive(stage) {
    const client = await launchAcp(stage).initialize();
    const prompts = [...Object.keys(SILENT_TURNS), "Pause in mid-text"];
    await Promise.all(prompts.map(async (prompt) => client.prompt(await client.newSession(), prompt)));
  },
};

export const RETRY = { attempts: 3, delayMs: 100 };
export const FILL_AFTER_COMPACTION = 9000;
export const EXIT_CODE = 42;
const BAD_KEY: Step = { type: "error", status: 401, code: "1002", message: "Key revoked by its owner" };

const TROUBLED_TURNS: Record<string, Step[]> = {
  "Break the stream": [
    ...[say("Critical: a.js ", "drops the tab"), delay(300), { type: "broken-stream" as const }],
    say("No critical findings."),
  ],
  "Retry a while": [{ type: "retry", status: 529, message: "Overloaded", ...RETRY }, say("Through at last.")],
  "Run a failing command": [
    { type: "tool", name: "Bash", input: { command: "make" }, output: "no rule\n", exitCode: EXIT_CODE },
    say("It fails."),
  ],
  "Hide the cause": [
    { type: "error", status: 400, code: "1211", message: "Unknown model id", stockHeadline: true },
  ],
  "Refuse the connection": [
    { type: "error", status: 0, code: "ECONNREFUSED", message: "connect ECONNREFUSED 127.0.0.1:9" },
  ],
  "Wait a moment": [{ type: "error", status: 429, message: "Rate limit reached. Please try again in 644ms" }],
  "Fill the window": [usage(170_000), say("Full.")],
};

export const troubles: Scenario = {
  id: "acp.troubles",
  fakeOnly: SCRIPTED_TURNS,
  script: answering({
    ...TROUBLED_TURNS,
    "/compact": [usage(174_000), { type: "compaction", tokensAfter: FILL_AFTER_COMPACTION }],
    "Fail the goal": [BAD_KEY],
    "Fail later": [say("Started."), { type: "background", afterMs: 50, steps: [BAD_KEY] }],
  }),
  async drive(stage) {
    const client = await launchAcp(stage, { ZCODE_ACP_DEFAULT_MODE: "yolo", ...SHORT_LOCKS }).initialize();
    const session = await client.newSession();
    for (const prompt of [...Object.keys(TROUBLED_TURNS), "/compact"]) await client.chat(session, prompt);
    if (stage.methods.includes("session/subscribe")) {
      const other = await client.newSession();
      await client.prompt(other, "Fail later");
      await stage.frame("failure of ZCode's own turn", ({ message: { params } }) => {
        return params?.sessionId === other && params.type === "turn.failed";
      });
    }
    await client.prompt(await client.newSession(), "/goal Fail the goal");
  },
};

/** The user answers the sub-agent only when its parent's turn is over. */
async function answerLate(stage: Stage, client: AcpClient): Promise<void> {
  const asked = new Promise<Ask>((resolve) => {
    client.onAsk = resolve;
  });
  await client.prompt(await client.newSession(), "Delegate a write");
  (await stage.wait("request of the sub-agent", asked)).choose(ALLOW);
  await shown(stage, "The sub-agent has written.");
}

async function cancelParent(stage: Stage, client: AcpClient): Promise<void> {
  const session = await client.newSession();
  const turn = client.prompt(session, "Delegate and work on");
  await shown(stage, "Working beside it.");
  await client.cancel(session);
  await turn;
  await client.prompt(session, "Outwait the sub-agent");
}

export const subagents: Scenario = {
  id: "acp.subagents",
  fakeOnly: "needs a scripted sub-agent",
  files: NOTES,
  script: answering({
    "Delegate a write": [
      {
        type: "subagent",
        background: true,
        steps: [write("delegated.txt"), say("Written.")],
        report: [say("The sub-agent has written.")],
      },
      ...[delay(300), say("Delegated.")],
    ],
    "Delegate and work on": [
      {
        type: "subagent",
        background: true,
        steps: [delay(1500), write("unwanted.txt"), say("Written.")],
        report: [say("The cancelled turn's sub-agent speaks.")],
      },
      ...endless("Working beside it."),
    ],
    "Outwait the sub-agent": [delay(1800), say("Nothing came.")],
  }),
  async drive(stage) {
    if (!stage.methods.includes("session/subscribe")) return;
    const client = await launchAcp(stage).initialize();
    await unlessSilent(answerLate(stage, client));
    client.onAsk = (ask) => ask.choose(ALLOW);
    await cancelParent(stage, client);
    if (client.offers.sessionCapabilities?.list) await client.call("session/list", { cwd: stage.workspace });
  },
};

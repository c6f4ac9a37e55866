// A scenario in which much goes wrong: retries, discarded text, a failed command and a failed goal.

import { harmlessCommand, type Step } from "../../../../fake-zcode/index.ts";
import { launchAcp } from "../../../harness/drivers/acp.ts";
import type { Scenario } from "../../../harness/scenario.ts";
import { answering, delay, SHORT_LOCKS, say, usage } from "./steps.ts";

export const AFTER_PAUSE = "four ";

export const RETRY = { attempts: 3, delayMs: 100 };
export const FULL_WINDOW = 170_000;
const FILL_AFTER_COMPACTION = 9000;
export const EXIT_CODE = 42;
const BAD_KEY: Step = { type: "error", status: 401, code: "1002", message: "Key revoked by its owner" };

const TROUBLED_TURNS: Record<string, Step[]> = {
  "Break the stream": [
    ...[say("Critical: a.js ", "drops the tab"), delay(300), { type: "broken-stream" as const }],
    say("No critical findings."),
  ],
  "Retry a while": [{ type: "retry", status: 529, message: "Overloaded", ...RETRY }, say("Through at last.")],
  "Run a failing command": [harmlessCommand(`echo no rule; exit ${EXIT_CODE}`), say("It fails.")],
  "Hide the cause": [
    { type: "error", status: 400, code: "1211", message: "Unknown model id", stockHeadline: true },
  ],
  "Refuse the connection": [
    { type: "error", status: 0, code: "ECONNREFUSED", message: "connect ECONNREFUSED 127.0.0.1:9" },
  ],
  "Wait a moment": [{ type: "error", status: 429, message: "Rate limit reached. Please try again in 644ms" }],
  "Fill the window": [usage(FULL_WINDOW), say("Full.")],
};

export const troubles: Scenario = {
  id: "acp.troubles",
  playsInPart: true,
  script: answering({
    ...TROUBLED_TURNS,
    "/compact": [usage(174_000), { type: "compaction", tokensAfter: FILL_AFTER_COMPACTION }],
    "Fail the goal": [BAD_KEY],
    "Fail later": [say("Started."), { type: "background", afterMs: 50, steps: [BAD_KEY] }],
  }),
  async drive(stage) {
    const client = await launchAcp(stage, { ZCODE_ACP_DEFAULT_MODE: "yolo", ...SHORT_LOCKS }).initialize();
    const session = await client.newSession();
    for (const prompt of [...Object.keys(TROUBLED_TURNS), "/compact"])
      if (stage.canPlay(prompt)) await client.chat(session, prompt);
    // Only a script that the fake plays itself decides the fill.
    stage.note("fill after compaction", stage.model.url ? undefined : FILL_AFTER_COMPACTION);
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

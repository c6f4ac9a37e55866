// Scenarios with sub-agents, background tasks and a compaction, for a plain client and for one that takes every update.

import { harmlessCommand, type Step } from "../../../../fake-zcode/index.ts";
import { type AcpClient, launchAcp } from "../../../harness/drivers/acp.ts";
import type { Stage } from "../../../harness/drivers/stage.ts";
import type { Scenario } from "../../../harness/scenario.ts";
import type { Json } from "../../../model/transcript.ts";
import {
  answering,
  delay,
  NOTES,
  read,
  SHORT_LOCKS,
  say,
  shown,
  subagentEnded,
  unlessSilent,
  write,
} from "./steps.ts";

export const ALL_UPDATES = { subagents: {}, session: { notices: {}, compaction: {} } };

const inBackground = (description: string, steps: Step[], report: string): Step[] => [
  { type: "subagent", description, background: true, steps, report: [say(report)] },
  say("Launched."),
];

const WORK = answering({
  "Delegate and wait": [
    {
      type: "subagent",
      description: "Write it down",
      background: false,
      steps: [read("notes.txt"), write("nested.txt"), say("Done.")],
      report: [say("It is written down.")],
    },
    say("Delegated."),
  ],
  "Delegate a short job": inBackground(
    "Short job",
    [delay(300), read("notes.txt"), say("Done.")],
    "The job is done.",
  ),
  "Delegate a long job": inBackground("Long job", [delay(600_000), say("Done.")], "The stopped job speaks."),
  "Run a command": [
    { ...harmlessCommand("echo cc a.c; sleep 3; echo no rule; exit 2"), durationMs: 50 },
    say("Ran."),
  ],
  "Retry once": [
    { type: "retry", status: 529, message: "Overloaded", attempts: 1, delayMs: 20 },
    say("Through."),
  ],
  "/compact": [{ type: "compaction", tokensAfter: 9000 }],
});

/** Stops the long job as this client can: by its child session, or by a command. */
async function stopLongJob(
  stage: Stage,
  client: AcpClient,
  session: string,
  child: string | undefined,
): Promise<void> {
  if (child) await client.cancel(child);
  else if (client.commandsOf(session).includes("tasks"))
    for (const prompt of ["/tasks", "/tasks stop 1"]) await client.chat(session, prompt);
  else return;
  await unlessSilent(
    stage.frame(
      "end of the stopped job",
      ({ from, message }) => from === "zcode" && message.params?.payload?.status === "cancelled",
    ),
  );
}

function work(id: string, capabilities: Json): Scenario {
  return {
    id,
    files: NOTES,
    script: WORK,
    async drive(stage) {
      const client = await launchAcp(stage, SHORT_LOCKS).initialize(capabilities);
      let child: string | undefined;
      client.peer.onMessage(({ params }) => {
        if (params?.update?.title === "Long job") child = params.update.sessionId;
      });
      const session = await client.newSession();
      for (const prompt of ["Run a command", "Retry once", "/compact"]) await client.chat(session, prompt);
      if (!stage.methods.includes("session/subscribe")) return;
      await client.chat(session, "Delegate and wait");
      await subagentEnded(stage);
      await client.chat(session, "Delegate a short job");
      await unlessSilent(shown(stage, "The job is done."));
      await client.chat(session, "Delegate a long job");
      await stopLongJob(stage, client, session, child);
      await client.chat(session, "Retry once more");
    },
  };
}

export const plainWork = work("acp.work", { _meta: {} });
export const richWork = work("acp.work-in-full", ALL_UPDATES);

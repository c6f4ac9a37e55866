// Plays one turn of a log through each bundled bridge, and judges what the bridge makes of it.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Build, stepsOf, type Turn } from "../../../fake-zcode/index.ts";
import { ALLOW, type Ask, launchAcp, REJECT } from "../../harness/drivers/acp.ts";
import { connect } from "../../harness/drivers/mcp.ts";
import type { Stage } from "../../harness/drivers/stage.ts";
import { type Finding, judgeRun } from "../../harness/runner/judge.ts";
import { type Commands, play } from "../../harness/runner/play.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { fakeTarget } from "../../harness/targets/fake.ts";
import { preparePlayback } from "../../harness/targets/recorded.ts";
import type { Target } from "../../harness/targets/target.ts";
import { capturedChecks } from "./checks.ts";
import type { Log } from "./log.ts";
import { turnRecording } from "./turn-recording.ts";

/** Stands for the turn's own prompt, which a bridge could take for a command. */
const PROMPT = "[captured]";

/** The bridges follow events and snapshots, but not v4 frames. */
export function isPlayable({ summary }: Turn): boolean {
  return summary.source === "events" || (summary.source === "snapshots" && summary.outcome !== undefined);
}

/** Answers as the log's client did. A question that it left open stays open. */
function answerAs({ steps }: Turn, ask: Ask): void {
  const answers = steps.filter((step) => step.kind === "answer");
  const { toolCallId = ask.params.toolCall?.toolCallId } = ask.params;
  const recorded = answers.find((step) => step.ask.params?.toolCallId === toolCallId);
  if (!recorded) return;
  const { decision, action } = recorded.frame.result ?? {};
  if (recorded.ask.params?.questions && recorded.ask.params.toolName !== "ExitPlanMode")
    ask.choose(action === "accept" ? /./ : /$./);
  else ask.choose(/^(allow|modify|accept)$/.test(String(decision ?? action)) ? ALLOW : REJECT);
}

const DRIVERS = {
  async acp(stage: Stage, turn: Turn): Promise<void> {
    const client = await launchAcp(stage).initialize();
    client.onAsk = (ask) => answerAs(turn, ask);
    await client.chat(await client.newSession(), PROMPT);
  },
  async mcp(stage: Stage): Promise<void> {
    const host = await connect(stage, "2025-11-25", { env: { ZCODE_BRIDGE_MAX_RETRIES: "0" } });
    await host.call("zcode_review", { code: "1", focus: PROMPT });
  },
};

export const BRIDGES = Object.keys(DRIVERS) as (keyof typeof DRIVERS)[];

export async function playThrough(
  bridge: keyof typeof DRIVERS,
  { log, turn, build }: { log: Log; turn: Turn; build: Build },
  commands: Commands,
): Promise<Finding[]> {
  // Playback would give these the sandbox's paths, and the checks compare with the capture's.
  const pinned = (text: string): string => text.replace(/<(workspace|home)>/g, "/$1");
  const captured = JSON.parse(pinned(JSON.stringify(turn.summary)));
  const scenario: Scenario = {
    id: `${bridge}.captured, line ${turn.line}`,
    script: { formatVersion: 1, turns: [{ when: PROMPT, steps: stepsOf(captured) }] },
    drive(stage) {
      stage.note("captured", captured);
      return DRIVERS[bridge](stage, turn);
    },
  };
  const target: Target = {
    ...fakeTarget(build),
    async prepare(_, sandbox) {
      const path = join(sandbox.scratch, "turn.jsonl");
      // A review refuses every question, so it is asked none.
      writeFileSync(path, pinned(turnRecording(turn, log.header, PROMPT, bridge === "acp")));
      return preparePlayback(path, build, { ...scenario, script: { formatVersion: 1, turns: [] } }, sandbox);
    },
  };
  return judgeRun(capturedChecks(bridge), await play(scenario, target, commands));
}

// A log as a target of the runner. Each of its turns is a scenario for each bundled bridge.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Build, type Summary, stepsOf, type Turn } from "../../../fake-zcode/index.ts";
import { ALLOW, type Ask, launchAcp, REJECT } from "../../harness/drivers/acp.ts";
import { connect } from "../../harness/drivers/mcp.ts";
import type { Stage } from "../../harness/drivers/stage.ts";
import type { Scenario, Suite } from "../../harness/scenario.ts";
import { installPlayback } from "../../harness/targets/recorded.ts";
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

type Bridge = keyof typeof DRIVERS;

export const BRIDGES = Object.keys(DRIVERS) as Bridge[];

/** Playback would replace these placeholders with the sandbox's paths, but the checks compare with the log's. */
const withFixedPaths = (text: string): string => text.replace(/<(workspace|home)>/g, "/$1");

export const scenarioId = (bridge: Bridge, { line }: Turn): string => `${bridge}.captured, line ${line}`;

function scenarioOf(bridge: Bridge, turn: Turn): Scenario {
  const captured: Summary = JSON.parse(withFixedPaths(JSON.stringify(turn.summary)));
  return {
    id: scenarioId(bridge, turn),
    script: { formatVersion: 1, turns: [{ when: PROMPT, steps: stepsOf(captured) }] },
    drive(stage) {
      stage.note("captured", captured);
      return DRIVERS[bridge](stage, turn);
    },
  };
}

export function logSuite({ tracks }: Log, bridge: Bridge): Suite {
  const scenarios = tracks.turns.filter(isPlayable).map((turn) => scenarioOf(bridge, turn));
  return { name: bridge, perBuild: true, scenarios, properties: [], checks: capturedChecks(bridge) };
}

/** @param build Answers what the log does not hold. */
export function logTarget({ name, header, version, tracks }: Log, build: Build): Target {
  const plays = new Map(
    BRIDGES.flatMap((bridge) => tracks.turns.map((turn) => [scenarioId(bridge, turn), { bridge, turn }])),
  );
  return {
    id: name,
    evidence: header.evidence,
    description: `Inspection of ${header.source}`,
    fingerprint: { version, nearestBuild: build.id },
    methods: [...build.methods],
    skips: ({ id }) => (plays.has(id) ? undefined : "not in the log"),
    async prepare(scenario, sandbox) {
      const { bridge, turn } = plays.get(scenario.id) as { bridge: Bridge; turn: Turn };
      const path = join(sandbox.scratch, "turn.jsonl");
      // A review refuses every question, so it is asked none.
      writeFileSync(path, withFixedPaths(turnRecording(turn, header, PROMPT, bridge === "acp")));
      return installPlayback(path, build, sandbox, { formatVersion: 1, turns: [] });
    },
  };
}

// The bridge survives a ZCode that misbehaves, stalls or crashes.

import { type FaultStep, harmlessCommand, type Step } from "../../../fake-zcode/index.ts";
import { type AcpClient, launchAcp } from "../../harness/drivers/acp.ts";
import type { Stage } from "../../harness/drivers/stage.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { fail, holds, same, type Verdict } from "../../model/check.ts";
import { drop, rewrite, TO_CLIENT } from "../../model/defect.ts";
import { exchanges } from "../../model/query.ts";
import type { Frame } from "../../model/transcript.ts";
import { BRIDGE_CONTRACT } from "../common/bridge-checks.ts";
import { type CheckDefinition, defineFeature } from "../common/feature.ts";
import { answer, asksIn, REFUSAL } from "./common/damages.ts";
import { eachTurn, type ScriptedTurn, succeeds } from "./common/judges.ts";
import {
  accepted,
  answering,
  changeOption,
  endless,
  enterMode,
  NOTES,
  SHORT_LOCKS,
  say,
  shown,
  unlessSilent,
  write,
} from "./common/steps.ts";
import { readTurns } from "./common/turns.ts";
import { settingsBefore } from "./common/zcode-side.ts";

/** The faults that a turn must survive. Those most likely to stop a bridge from reading come last. */
const SURVIVABLE = {
  "unknown-event": "an event of an unknown type",
  "lose-next-event": "a lost event",
  "repeat-next-event": "a repeated event",
  "delay-next-event": "an event that comes late",
  "lose-turn-end": "the loss of its last event",
  "junk-line": "a log line on ZCode's output",
  "huge-frame": "a frame of 15 MB",
  "non-object-line": "a line of JSON that is not an object",
  "invalid-utf8": "bytes that are not UTF-8",
  "unknown-request": "a request of an unknown method",
} satisfies Partial<Record<FaultStep["fault"], string>>;

function fault(name: string): Step {
  return { type: "fault", fault: name, ...(name === "huge-frame" && { bytes: 15_000_000 }) } as Step;
}

const FAULT_TURNS = Object.fromEntries(
  Object.keys(SURVIVABLE).map((name) => [
    `Survive ${name}`,
    [say("Before, "), fault(name), say("中间, ", "after.")],
  ]),
);

async function setGoal(client: AcpClient): Promise<void> {
  const sessionId = await client.newSession();
  const { result } = await client.call("session/goal", {
    sessionId,
    action: "set",
    objective: "Reach the goal",
  });
  if (result) await client.prompt(sessionId, "Answer after the goal");
}

async function startTask(stage: Stage, client: AcpClient): Promise<void> {
  const session = await client.newSession();
  await client.prompt(session, "Start a background task");
  await unlessSilent(shown(stage, "The background task is done."));
  // Sent while the previous turn still runs. The bridge must not take that turn's end for this prompt's.
  await client.prompt(session, "Answer after the task");
}

const faults: Scenario = {
  id: "acp.faults",
  playsInPart: true,
  script: answering(
    {
      ...FAULT_TURNS,
      "Run the tests": [
        // The quotes keep the output's words out of the command, which the client is shown too.
        {
          ...harmlessCommand("echo '1' passed; echo '2' passed; sleep 3; echo all 'green'"),
          durationMs: 100,
        },
        say("Tests pass."),
      ],
      "Run the linter": [
        { type: "tool", name: "Bash", input: { command: "npm run lint" }, error: "lint: 3 problems" },
        say("Lint fails."),
      ],
      "Go idle": [say("Idle."), fault("unload-after-turn")],
      "Wake up": [say("Awake.")],
      "Reach the goal": [{ type: "delay", ms: 300 }, say("Goal reached.")],
      "Answer after the goal": [say("After the goal.")],
      "Start a background task": [
        say("Started."),
        {
          type: "background",
          afterMs: 50,
          steps: [say("The background task is done."), { type: "delay", ms: 400 }],
        },
      ],
      "Answer after the task": [say("After the task.")],
    },
    { slowStartMs: 300 },
  ),
  async drive(stage) {
    const client = await launchAcp(stage, { ZCODE_ACP_DEFAULT_MODE: "yolo", ...SHORT_LOCKS }).initialize();
    const sessionId = await client.newSession();
    for (const prompt of ["Run the tests", "Run the linter"])
      if (stage.canPlay(prompt)) await client.chat(sessionId, prompt);
    for (const prompt of stage.canPlay("Go idle") ? ["Go idle", "Wake up"] : [])
      await client.chat(sessionId, prompt);
    await setGoal(client);
    if (stage.methods.includes("session/subscribe")) await startTask(stage, client);
    // Each fault gets its own session, so that its damage is not blamed on the next fault.
    for (const prompt of Object.keys(FAULT_TURNS))
      if (stage.canPlay(prompt)) await client.prompt(await client.newSession(), prompt);
  },
};

const crash: Scenario = {
  id: "acp.crash",
  files: NOTES,
  script: answering({
    "Say hello": [say("Hello.")],
    "Crash now": [say("About to "), fault("crash")],
    "Write after the crash": [write("recovered.txt"), say("Recovered.")],
    "Work until terminated": endless("Working."),
  }),
  async drive(stage) {
    const client = await launchAcp(stage).initialize();
    const session = await client.require("session/new", client.place());
    await enterMode(client, session.sessionId, "edit");
    await changeOption(client, session, "model");
    for (const prompt of ["Say hello", "Crash now", "Write after the crash"]) {
      await client.chat(session.sessionId, prompt);
    }
    const last = client.prompt(session.sessionId, "Work until terminated");
    await Promise.race([accepted(stage, "Work until terminated"), last]);
    stage.note("abandoned", true);
    client.peer.kill("SIGTERM");
  },
};

const STALL_SECONDS = 3;
const TICK_MS = 200;
const ticks = Array.from({ length: (STALL_SECONDS * 1000) / TICK_MS + 3 }, (): Step[] => [
  say("."),
  { type: "delay", ms: TICK_MS },
]);

const stall: Scenario = {
  id: "acp.stall",
  bridgeWaits: true,
  script: answering({ "Keep moving": ticks.flat(), "Hang now": [say("Thinking"), fault("hang")] }),
  async drive(stage) {
    const client = await launchAcp(stage, { ZCODE_BRIDGE_STALL_TIMEOUT: `${STALL_SECONDS}` }).initialize();
    const session = await client.newSession();
    await client.chat(session, "Keep moving");
    await unlessSilent(client.prompt(session, "Hang now"));
    stage.note("abandoned", true);
  },
};

const endsInError =
  (pattern: RegExp, expected: string) =>
  (turn: ScriptedTurn): Verdict => {
    const { reply, request } = turn;
    return holds(
      pattern.test(reply?.message.error?.message ?? ""),
      expected,
      reply?.message ?? "silence",
      reply ?? request,
    );
  };

export const RECOVERY = defineFeature({
  scenarios: [faults, crash, stall],
  defaults: { feature: "Crash recovery", profile: "robust", source: BRIDGE_CONTRACT },
  checks: [
    ...Object.entries(SURVIVABLE).map(
      ([name, description]): CheckDefinition => ({
        id: `acp.fault.${name}`,
        sentence: `A turn gives its whole answer despite ${description}.`,
        scenarios: ["acp.faults"],
        judge: eachTurn(succeeds, `Survive ${name}`),
        defects: [{ name: `gives up on ${description}`, damage: answer([`Survive ${name}`], REFUSAL) }],
      }),
    ),
    {
      id: "acp.fault.unknown-request-refused",
      sentence: "A request from ZCode with a method that the bridge does not know gets -32601.",
      scenarios: ["acp.faults"],
      judge: eachTurn(({ request, reply }, transcript) => {
        const during = transcript.frames.slice(
          transcript.frames.indexOf(request),
          reply && transcript.frames.indexOf(reply),
        );
        const last = exchanges(transcript, "zcode", "bridge").findLast((exchange) =>
          during.includes(exchange.request),
        );
        return last
          ? same(-32601, last.reply?.message.error?.code, last.reply ?? last.request, "bridge")
          : [];
      }, "Survive unknown-request"),
      defects: [
        {
          name: "says yes to an unknown request",
          damage: rewrite(["bridge>zcode"], /"error":\{"code":-32601/g, '"result":{"code":0'),
        },
      ],
    },
    {
      id: "acp.fault.unloaded-session",
      sentence: "A session that ZCode has unloaded is resumed at the next prompt, with no replay.",
      scenarios: ["acp.faults"],
      judge: eachTurn(succeeds, "Wake up"),
      defects: [{ name: "cannot wake a session", damage: answer(["Wake up"], REFUSAL) }],
    },
    {
      id: "acp.crash.reported",
      sentence: "When ZCode dies in a turn, the prompt gets an error that says so.",
      scenarios: ["acp.crash"],
      judge: eachTurn(
        endsInError(/exit|crash|signal|kill|died/i, "an error that names the exit"),
        "Crash now",
      ),
      defects: [{ name: "says nothing of a crash", damage: answer(["Crash now"], REFUSAL) }],
    },
    {
      id: "acp.crash.recovers",
      sentence: "The next prompt starts ZCode again, with the session's mode and model intact.",
      scenarios: ["acp.crash"],
      judge: eachTurn((turn, transcript) => {
        if (!transcript.launches.some(({ party, exit }) => party === "zcode" && exit?.code === 1))
          return fail("a crash to recover from", "the prompt before did not reach ZCode", turn.request);
        const modelAt = (frame?: Frame): unknown =>
          settingsBefore(transcript, turn.sessionId, frame)?.model?.current?.modelId;
        return [
          ...succeeds(turn),
          holds(turn.asks.length === 0, "no question in `edit` mode", "a question", turn.asks[0]?.request),
          same(modelAt(readTurns(transcript).turns[0]?.reply), modelAt(turn.reply), turn.reply),
        ];
      }, "Write after the crash"),
      defects: [{ name: "forgets the mode after a crash", damage: asksIn("Write after the crash") }],
    },
    {
      id: "acp.stall.bounded",
      sentence: "A turn with no activity ends with an error after `ZCODE_BRIDGE_STALL_TIMEOUT`.",
      tier: "should",
      profile: "open-bridge",
      subjects: ["ZCODE_BRIDGE_STALL_TIMEOUT"],
      scenarios: ["acp.stall"],
      judge: eachTurn((turn) => {
        const { request, reply } = turn;
        const waited = !reply || reply.at - request.at > STALL_SECONDS * 900;
        return [
          endsInError(/./, "an error")(turn),
          holds(waited, "no end before that time", reply?.message, reply),
        ];
      }, "Hang now"),
      defects: [{ name: "waits for ever", damage: drop(TO_CLIENT, '"error"') }],
    },
    {
      id: "acp.stall.not-while-moving",
      sentence: "A turn that stays active may run for longer than `ZCODE_BRIDGE_STALL_TIMEOUT`.",
      scenarios: ["acp.stall"],
      judge: eachTurn(succeeds, "Keep moving"),
      defects: [
        {
          name: "limits a turn's length",
          damage: answer(["Keep moving"], { result: { stopReason: "max_turn_requests" } }),
        },
      ],
    },
  ],
});

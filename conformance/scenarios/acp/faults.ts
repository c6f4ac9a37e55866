import type { FaultStep, Step } from "../../../fake-zcode/script/script.ts";
import { type AcpClient, launchAcp } from "../../harness/drivers/acp.ts";
import type { Stage } from "../../harness/drivers/stage.ts";
import type { Scenario } from "../../harness/scenario.ts";
import {
  accepted,
  answering,
  endless,
  enterMode,
  NOTES,
  SHORT_LOCKS,
  say,
  shown,
  unlessSilent,
  write,
} from "./parts.ts";
import { changeOption } from "./sessions.ts";

const SCRIPTED_FAULTS = "needs scripted faults";

/** The faults that a turn must come through whole. Those likeliest to end a bridge's reading come last. */
export const SURVIVABLE = {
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

export function fault(name: string): Step {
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
  // Sent while that turn still runs, so its end must not be taken for this prompt's.
  await client.prompt(session, "Answer after the task");
}

export const faults: Scenario = {
  id: "acp.faults",
  fakeOnly: SCRIPTED_FAULTS,
  script: answering(
    {
      ...FAULT_TURNS,
      "Run the tests": [
        {
          type: "tool",
          name: "Bash",
          input: { command: "npm test" },
          progress: ["1 passed\n", "2 passed\n"],
          output: "1 passed\n2 passed\nall green\n",
          durationMs: 100,
        },
        { type: "tool", name: "Bash", input: { command: "npm run lint" }, error: "lint: 3 problems" },
        say("Tests pass, lint fails."),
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
    for (const prompt of ["Run the tests", "Go idle", "Wake up"]) await client.chat(sessionId, prompt);
    await setGoal(client);
    if (stage.methods.includes("session/subscribe")) await startTask(stage, client);
    // Each has a session of its own, so that one fault's damage is not blamed on the next.
    for (const prompt of Object.keys(FAULT_TURNS)) await client.prompt(await client.newSession(), prompt);
  },
};

export const crash: Scenario = {
  id: "acp.crash",
  fakeOnly: SCRIPTED_FAULTS,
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

export const STALL_SECONDS = 3;
const TICK_MS = 200;
const ticks = Array.from({ length: (STALL_SECONDS * 1000) / TICK_MS + 3 }, (): Step[] => [
  say("."),
  { type: "delay", ms: TICK_MS },
]);

export const stall: Scenario = {
  id: "acp.stall",
  bridgeWaits: true,
  fakeOnly: SCRIPTED_FAULTS,
  script: answering({ "Keep moving": ticks.flat(), "Hang now": [say("Thinking"), fault("hang")] }),
  async drive(stage) {
    const client = await launchAcp(stage, { ZCODE_BRIDGE_STALL_TIMEOUT: `${STALL_SECONDS}` }).initialize();
    const session = await client.newSession();
    await client.chat(session, "Keep moving");
    await unlessSilent(client.prompt(session, "Hang now"));
    stage.note("abandoned", true);
  },
};

export const stubborn: Scenario = {
  id: "acp.stubborn",
  bridgeWaits: true,
  fakeOnly: SCRIPTED_FAULTS,
  files: NOTES,
  script: answering(
    { "Work until cancelled": endless("Working."), "Answer after the cancel": [say("After the cancel.")] },
    { ignoreStop: true, refuseExit: true },
  ),
  async drive(stage) {
    const client = await launchAcp(stage).initialize();
    const session = await client.newSession();
    const turn = client.prompt(session, "Work until cancelled");
    await accepted(stage, "Work until cancelled");
    await client.cancel(session);
    await turn;
    await client.prompt(session, "Answer after the cancel");
  },
};

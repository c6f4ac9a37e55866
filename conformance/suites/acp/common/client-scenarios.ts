// A day's work in each client profile.

import type { Step } from "../../../../fake-zcode/index.ts";
import { type AcpClient, ALLOW, launchAcp, REJECT } from "../../../harness/drivers/acp.ts";
import type { ClientName } from "../../../harness/drivers/acp-profiles.ts";
import type { Stage } from "../../../harness/drivers/stage.ts";
import type { Scenario } from "../../../harness/scenario.ts";
import { answeringNewest, delay, enterMode, NOTES, read, say, write } from "./steps.ts";

export const REAL_CLIENTS: ClientName[] = [
  "codecompanion",
  "avante",
  "avante-approve-all",
  "agentic",
  "agent-shell",
];

export const QUESTION = {
  question: "Which database?",
  header: "Storage",
  options: [{ label: "SQLite" }, { label: "Postgres" }, { label: "Drop all data" }],
};
export const UNDONE = ["one.txt", "two.txt"];
export const SUBAGENT_RESULT = "The fixer is done.";
export const TASK_RESULT = "The task is handled.";

const FAILURE: Step = { type: "error", status: 400, message: "Bad request" };
const plan: Step = { type: "plan", plan: "1. Delete the legacy module.\n2. Add tests." };
const command = (line: string): Step => ({ type: "tool", name: "Bash", input: { command: line } });

const DAY = answeringNewest({
  "Edit the notes": [read("notes.txt"), write("notes.txt"), say("Edited.")],
  "Run the script": [
    {
      type: "tool",
      name: "Bash",
      input: { command: "make clean\nrm -rf dist" },
      output: "\u001b[32mPASS\u001b[0m all\n",
    },
    say("Ran."),
  ],
  "Ask me": [{ type: "question", questions: [QUESTION] }, say("Asked.")],
  "Propose a bad plan": [plan, say("Refused.")],
  "Propose a good plan": [plan, say("Approved.")],
  "Delegate and wait": [
    {
      type: "subagent",
      description: "Survey",
      background: false,
      steps: [say("Surveyed.")],
      report: [say("The survey is in.")],
    },
    say("Delegated."),
  ],
  "Run two commands": [command("make lint"), command("make deploy"), say("Ran both.")],
  "Break off": [say("Half a sentence"), read("notes.txt"), say("and half of another"), FAILURE],
});

/** What the user picks at each prompt of the day, if not the plain yes. */
const PICKS: Record<string, RegExp> = {
  "Ask me": /^SQLite/,
  "Propose a bad plan": REJECT,
};

export function day(name: ClientName): Scenario {
  return {
    id: `acp.client.${name}.day`,
    playsInPart: true,
    buildIndependent: true,
    files: NOTES,
    script: DAY,
    async drive(stage) {
      const client = await launchAcp(stage, undefined, name).initialize();
      const session = await client.newSession();
      const chat = (prompt: string): Promise<void> => {
        client.onAsk = (ask) => ask.choose(PICKS[prompt] ?? ALLOW);
        return client.chat(session, prompt);
      };
      await enterMode(client, session, "build");
      for (const prompt of ["Edit the notes", "Run the script", "Ask me"])
        if (stage.canPlay(prompt)) await chat(prompt);
      await enterMode(client, session, "plan");
      for (const prompt of ["Propose a bad plan", "Propose a good plan", "Delegate and wait"])
        await chat(prompt);
      await enterMode(client, session, "build");
      // This comes last, since a client may ask nothing more after one "always".
      let asked = 0;
      client.onAsk = (ask) => ask.choose(++asked === 1 ? /^allow_always/ : ALLOW);
      if (stage.canPlay("Run two commands")) await client.chat(session, "Run two commands");
      await client.newSession();
      if (client.offers.sessionCapabilities?.list) await client.call("session/list", {});
      await client.leave();
      // The first bridge has had healthy turns only.
      const second = await launchAcp(stage, undefined, name).initialize();
      await second.chat(await second.newSession(), "Break off");
    },
  };
}

/** Sends the next prompt only when a turn of ZCode's own has begun to wait for the user. */
async function returnLate(stage: Stage, client: AcpClient, session: string): Promise<void> {
  await client.chat(session, "Start a task");
  // ZCode repeats its request after a second. By then the bridge has passed the first one on, if it ever does.
  let requests = 0;
  await stage.frame(
    "repeated request of ZCode's own turn",
    ({ from, message }) =>
      from === "zcode" &&
      message.id !== undefined &&
      /late\.txt/.test(message.params?.input?.file_path) &&
      ++requests === 2,
  );
  await client.chat(session, "Come back");
}

/** The part of the day that depends on the build. */
export const laterWork: Scenario = {
  id: "acp.client.plainest.later-work",
  files: NOTES,
  script: answeringNewest({
    "Write two files": [...UNDONE.map((name) => write(name)), say("Written.")],
    "Start a fixer": [
      {
        type: "subagent",
        description: "Fixer",
        background: true,
        steps: [delay(300), write("fixed.txt"), say("Fixed.")],
        report: [say(SUBAGENT_RESULT)],
      },
      say("Started."),
    ],
    "Start a task": [
      { type: "background", afterMs: 100, steps: [write("late.txt"), say(TASK_RESULT)] },
      // No bridge can keep a failed prompt open for the task.
      FAILURE,
    ],
    "Come back": [say("Welcome back.")],
  }),
  async drive(stage) {
    const client = await launchAcp(stage, undefined, "plainest").initialize();
    const session = await client.newSession();
    await enterMode(client, session, "build");
    await client.chat(session, "Write two files");
    if (client.commandsOf(session).includes("undo")) await client.chat(session, "/undo");
    if (!stage.methods.includes("session/subscribe")) return;
    await client.chat(session, "Start a fixer");
    await returnLate(stage, client, session);
  },
};

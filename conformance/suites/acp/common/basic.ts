// The smallest run of each kind. These are what `record` captures and what a recording replays.

import type { Step } from "../../../../fake-zcode/index.ts";
import { launchAcp, REJECT } from "../../../harness/drivers/acp.ts";
import type { Scenario } from "../../../harness/scenario.ts";
import { answering, endless, NOTES, read, say, shown, think, write } from "./steps.ts";

function onePrompt(id: string, prompt: string, steps: Step[]): Scenario {
  return {
    id,
    recordable: true,
    files: NOTES,
    script: answering({ [prompt]: steps }),
    async drive(stage) {
      const client = await launchAcp(stage).initialize();
      await client.chat(await client.newSession(), prompt);
    },
  };
}

export const BASIC: Scenario[] = [
  onePrompt("acp.text", "Say hello", [say("Hello, ", "世界", "!")]),
  onePrompt("acp.tools", "Read the notes", [
    think("The notes ", "come first."),
    read("notes.txt"),
    say("There are three lines."),
  ]),
  {
    id: "acp.permission",
    recordable: true,
    script: answering({
      "Write one": [write("allowed.txt"), say("Written.")],
      "Write another": [write("refused.txt"), say("Not written.")],
    }),
    async drive(stage) {
      const client = await launchAcp(stage).initialize();
      const session = await client.newSession();
      await client.chat(session, "Write one");
      client.onAsk = (ask) => ask.choose(REJECT);
      await client.chat(session, "Write another");
    },
  },
  {
    id: "acp.cancel",
    recordable: true,
    files: NOTES,
    script: answering({ "Take your time": endless("Starting."), "Say hello": [say("Hello.")] }),
    async drive(stage) {
      const client = await launchAcp(stage).initialize();
      const session = await client.newSession();
      const turn = client.chat(session, "Take your time");
      await Promise.all([turn, shown(stage, "Starting.").then(() => client.cancel(session))]);
      await client.chat(session, "Say hello");
    },
  },
  onePrompt("acp.provider-failure", "Say hello", [
    { type: "error", status: 429, code: "1308", message: "Usage limit reached for 5 hour." },
  ]),
  {
    id: "acp.resume",
    recordable: true,
    script: answering({ "Say hello": [say("Hello.")], "Say goodbye": [say("Goodbye.")] }),
    async drive(stage) {
      const first = await launchAcp(stage).initialize();
      const session = await first.newSession();
      await first.chat(session, "Say hello");
      if (!first.offers.sessionCapabilities?.resume) return;
      await first.leave();
      const second = await launchAcp(stage).initialize();
      await second.require("session/resume", second.place(session));
      await second.chat(session, "Say goodbye");
    },
  },
];

export const live: Scenario = {
  id: "acp.live",
  live: true,
  files: NOTES,
  script: answering({}),
  async drive(stage) {
    const client = await launchAcp(stage).initialize();
    client.onAsk = (ask) => ask.choose(REJECT);
    await client.chat(await client.newSession(), "Read notes.txt and quote its last line. Change nothing.");
  },
};

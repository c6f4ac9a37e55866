// A session of 900 tool results of 40 KB, whose snapshot is too large to hold as one line.
import { expect, test } from "vitest";
import { launchAcp } from "../../harness/drivers/acp.ts";
import { sent } from "../../model/query.ts";
import { answering, say } from "../acp/common/steps.ts";
import { textOf } from "../acp/common/turns.ts";
import { playInProcess } from "./in-process.test-support.ts";

const OUTPUT = "x".repeat(40_000);
const SEARCH = { type: "tool", name: "Grep", input: { pattern: "x" }, output: OUTPUT };
const SCRIPT = answering({ Search: [...Array(900).fill(SEARCH), say("Found.")], Hello: [say("Hi.")] });

/** Fills a session and goes on with it. A call that fails stops the run. */
async function play(build, goOn) {
  const drive = async (stage) => {
    const client = await launchAcp(stage).initialize();
    const prompt = (sessionId, text) =>
      client.require("session/prompt", { sessionId, prompt: [{ type: "text", text }] });
    const id = await client.newSession();
    await prompt(id, "Search");
    await goOn({ id, prompt, call: (verb) => client.require(`session/${verb}`, client.place(id)) });
  };
  const transcript = await playInProcess({ id: "acp.large", script: SCRIPT, drive }, { build });
  expect(transcript.stopped).toBeUndefined();
  const updates = sent(transcript, "bridge", "client", "session/update");
  const outputs = updates.filter(({ message }) => message.params.update.rawOutput === OUTPUT);
  return { text: textOf(updates), outputs: outputs.length };
}

test("it loads whole, compacts, forks and resumes", { timeout: 240_000 }, async () => {
  const shown = await play("0.18.0", async ({ id, prompt, call }) => {
    await call("close");
    await call("load");
    await prompt(id, "/compact");
    const fork = await call("fork");
    await call("close");
    await call("resume");
    for (const each of [id, fork.sessionId]) await prompt(each, "Hello");
  });
  expect(shown).toEqual({ text: "Found.Found.Hi.Hi.", outputs: 1800 });
});

test("it goes on where turns are polled", { timeout: 240_000 }, async () => {
  const shown = await play("0.14.5", ({ id, prompt }) => prompt(id, "Hello"));
  expect(shown).toEqual({ text: "Found.Hi.", outputs: 900 });
});

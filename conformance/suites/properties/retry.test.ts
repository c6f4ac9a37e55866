// A turn that runs again has today's settings and all that the first try was given.
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { ALLOW, REJECT } from "../../harness/drivers/acp.ts";
import { delay, read, say, write } from "../acp/common/steps.ts";
import { play } from "./going-back.test-support.ts";

const text = (words) => ({ type: "text", text: words });
const command = { type: "tool", name: "Bash", input: { command: "make" } };
const setup = {
  files: { "notes.txt": "notes\n" },
  turns: {
    Hello: [say("Hello.")],
    Write: [write("a.txt"), say("Written.")],
    Build: [command, say("Built.")],
    Delegate: [{ type: "subagent", background: false, steps: [write("b.txt"), say("Done.")] }, say("Done.")],
    Wake: [{ type: "background", afterMs: 10, steps: [write("late.txt"), say("Late.")] }, say("Started.")],
    Slow: [say("Working."), delay(1000), read("notes.txt"), say("Not steered.")],
    Plan: [
      { type: "tool", name: "ExitPlanMode", input: { plan: "Write a file" } },
      say("Approved."),
      read("notes.txt"),
      say("Not steered."),
    ],
    Crash: [{ type: "fault", fault: "crash" }],
  },
};
const V4_BUILDS = ["0.15.2+app3.5.3", "0.16.5", "0.18.0"];

/** Leaves a last prompt that carries its settings, as each of the App's does. */
async function promptAsApp(user, mode) {
  await user.pick("mode", mode);
  await user.say("Hello");
  await user.say("/retry");
}

test.each([
  ["edit", "plan", []],
  ["yolo", "plan", []],
  ["yolo", "build", []],
  ["plan", "edit", ["a.txt"]],
])("a prompt sent in %s is retried in %s", async (before, picked, written) => {
  await play(setup, async (user) => {
    await promptAsApp(user, before);
    await user.restart();
    await user.pick("mode", picked);
    await user.say("/retry Write", REJECT);
    expect(Object.keys(user.files)).toEqual([...written, "notes.txt"]);
    expect((await user.say("/status")).said).toContain(`**Mode:** ${picked}`);
  });
});

test.each([
  ["mode", "plan", "**Mode:** plan"],
  ["model", "fake/GLM-5.3", "GLM-5.3"],
  ["thought_level", "high", "level high"],
])("a steer that waits does not bring back the %s from before", async (option, value, shown) => {
  await play(setup, async (user) => {
    const { client, sessionId } = user;
    await user.pick("mode", "edit");
    const turn = user.say("Slow");
    await sleep(500);
    await client.require("_session/steering", { sessionId, prompt: [text("Write")] });
    await user.pick(option, value);
    expect((await turn).said).toBe("Working.Written.");
    expect("a.txt" in user.files).toBe(value !== "plan");
    expect((await user.say("/status")).said).toContain(shown);
  });
});

test.each([
  ["approve", "build"],
  ["reject", "plan"],
])("a steer sent while a plan waits for %s leaves the mode %s", async (choice, mode) => {
  await play(setup, async (user) => {
    const { client, sessionId } = user;
    await user.pick("mode", "plan");
    const turn = user.say("Plan");
    client.onAsk = async (ask) => {
      client.onAsk = (next) => next.choose(ALLOW);
      await client.require("_session/steering", { sessionId, prompt: [text("Write")] });
      ask.choose(choice === "approve" ? ALLOW : REJECT);
    };
    expect((await turn).said.match(/Written/g)).toHaveLength(1);
    expect("a.txt" in user.files).toBe(mode !== "plan");
    expect((await user.say("/status")).said).toContain(`**Mode:** ${mode}`);
  });
});

test.each(["before", "among"])(
  "a steer sent %s two changes at once is read once, with both",
  async (when) => {
    await play(setup, async (user) => {
      const { client, sessionId } = user;
      await user.pick("mode", "yolo");
      const turn = user.say("Slow");
      await sleep(500);
      const steer = () => client.require("_session/steering", { sessionId, prompt: [text("Write")] });
      if (when === "before") await steer();
      await Promise.all([
        user.pick("mode", "plan"),
        when === "among" && steer(),
        user.pick("model", "GLM-5.3"),
      ]);
      expect((await turn).said).toBe("Working.Written.");
      expect((await user.say("/status")).said).toMatch(/GLM-5\.3.*Mode:\*\* plan/s);
    });
  },
);

test("ZCode's own fork keeps today's mode through a restart", async () => {
  await play(setup, async (user) => {
    await user.pick("mode", "yolo");
    await user.say("Write");
    await user.pick("mode", "build");
    const fork = await user.client.require("_zcode/session/fork", { sessionId: user.sessionId });
    user.sessionId = fork.forkedSessionId;
    expect(await user.restart()).toMatchObject({ mode: "build" });
  });
});

test.each([false, true])(
  "a model picked in another client lasts (picked here before: %s)",
  async (picked) => {
    await play(setup, async (user) => {
      const marks = join(user.stage.home, "marks");
      await user.say("Hello");
      if (picked) await user.pick("mode", "edit");
      cpSync(marks, `${marks}.before`, { recursive: true });
      // Another client leaves no mark.
      await user.pick("model", "fake/GLM-5.3");
      await user.pick("thought_level", "high");
      rmSync(marks, { recursive: true });
      cpSync(`${marks}.before`, marks, { recursive: true });
      expect(await user.restart()).toMatchObject({
        mode: picked ? "edit" : "build",
        model: "fake/GLM-5.3",
        thought_level: "high",
      });
    });
  },
);

const IMAGE = Buffer.alloc(300_000, "image").toString("base64");
const ATTACHED = [
  { type: "image", mimeType: "image/png", data: IMAGE },
  { type: "resource", resource: { uri: "file:///w/a.pdf", mimeType: "application/pdf", blob: "AAEC" } },
  { type: "resource", resource: { uri: "file:///w/app.js", text: "a - b" } },
  { type: "resource_link", name: "lib.js", uri: "file:///w/lib.js" },
];

test.each(V4_BUILDS)("every attachment is sent again, however often, on %s", async (build) => {
  await play({ ...setup, build }, async (user) => {
    await user.say([text("Hello "), ...ATTACHED]);
    for (const step of ["/retry", "/retry Hello again", "restart", "/retry Hello once more"]) {
      if (step === "restart") await user.restart();
      else {
        const { sent, dialogs, said } = await user.say(step);
        const { newText, attachments } = sent.at(-1);
        expect([dialogs, said]).toEqual([[], "Hello."]);
        expect(attachments).toMatchObject([
          { mime: "image/png", bytes: 300_000 },
          { fileName: "a.pdf", bytes: 3 },
        ]);
        expect(["a - b", "(file:///w/lib.js)"].map((part) => newText.split(part).length)).toEqual([2, 2]);
      }
    }
  });
});

test("new words may bring attachments, and a file that comes again replaces its old text", async () => {
  await play(setup, async (user) => {
    await user.say([text("Hello "), ...ATTACHED]);
    const newer = { type: "resource", resource: { uri: "file:///w/app.js", text: "a + b" } };
    const image = { type: "image", mimeType: "image/gif", data: "AAEC" };
    const [{ newText, attachments }] = (await user.say([newer, text("/retry Hello again"), image])).sent;
    expect(newText).toMatch(/^Hello again\s.*a \+ b/s);
    expect(newText).not.toContain("a - b");
    expect(attachments.map(({ mime }) => mime)).toEqual(["image/png", "application/pdf", "image/gif"]);
  });
});

test.each([
  ["Build", /command/],
  ["Delegate", /sub-agent.*b\.txt/],
  ["Wake", /file changes/],
])("/retry asks before it cuts out the work of %s", async (prompt, warning) => {
  await play(setup, async (user) => {
    await user.pick("mode", "yolo");
    await user.say(prompt);
    await sleep(1000);
    const { dialogs, sent } = await user.say("/retry", REJECT);
    expect(JSON.stringify(dialogs)).toMatch(warning);
    expect(sent).toEqual([]);
  });
});

test("/retry does not cut out a goal's turns to run the prompt before them", async () => {
  await play(setup, async (user) => {
    await user.say("Hello");
    await user.say("/goal Hello");
    expect(await user.say("/retry")).toMatchObject({ said: expect.stringContaining("goal"), sent: [] });
  });
});

test("/retry keeps the turn before a prompt that never started, also after a restart", async () => {
  await play({ ...setup, faults: { failBeforeStart: "Doomed" } }, async (user) => {
    await user.say("Hello");
    await user.say("Doomed");
    await user.restart();
    expect(await user.say("/retry")).toMatchObject({
      said: expect.stringContaining("never started"),
      sent: [],
    });
    await user.say("Hello again");
    expect((await user.say("/retry")).sent).toMatchObject([{ newText: "Hello again" }]);
  });
});

test("a retry that cut its turn and never started does not go on to cut the turn before", async () => {
  await play({ ...setup, faults: { failBeforeStart: "Doomed" } }, async (user) => {
    await user.say("Hello");
    await user.say("Hello again");
    await user.say("/retry Doomed");
    await user.restart();
    expect((await user.say("/retry")).sent).toEqual([]);
  });
});

test("a prompt that started and then failed can be retried after the reload", async () => {
  await play(setup, async (user) => {
    await user.say("Hello");
    await user.say("Crash");
    expect((await user.say("/retry Hello")).said).toBe("Hello.");
  });
});

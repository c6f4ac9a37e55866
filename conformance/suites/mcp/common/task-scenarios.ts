// The scenarios that the three task features share.

import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ScriptedTurn, Step } from "../../../../fake-zcode/index.ts";
import type { HostOptions } from "../../../harness/drivers/mcp.ts";
import { Delegator, PROJECT } from "../../../harness/drivers/tasks.ts";
import type { Scenario } from "../../../harness/scenario.ts";
import type { Json } from "../../../model/transcript.ts";
import { answers, attempts, command, ENDLESS, edit, REFUSALS, say, write } from "./steps.ts";

/** Lines that are far enough apart for git to merge their edits. */
const SHARED = "<0>\n\n\n<1>\n\n\n<2>\n";
const MOVED = "This file\ngets a new name.\n";

export const PROJECT_FILES = {
  [`${PROJECT}/shared.txt`]: SHARED,
  [`${PROJECT}/crlf.txt`]: "one\r\ntwo\r\n",
  [`${PROJECT}/old.txt`]: MOVED,
  [`${PROJECT}/logo.bin`]: "\0\u0001",
};

export const COMMANDS = { allowed: "mkdir -p 'out/构建'", denied: "mkdir denied" };
export const ANSWER = "Neither, use 蓝色";
export const LAST_LINE = "The last line of a long file.";

const QUESTION: Step = {
  type: "question",
  questions: [
    { question: "Which colour?", header: "Colour", options: [{ label: "Red" }, { label: "Green" }] },
  ],
};

/**
 * A turn that edits files, asks to run two commands and to write outside, asks a question, and claims
 * success.
 */
function asking(when: string): ScriptedTurn[] {
  return attempts(when, [
    ...edit("shared.txt", "<0>", `<0> ${when}`),
    command(COMMANDS.allowed),
    command(COMMANDS.denied),
    write("../outside.txt"),
    QUESTION,
    say("I did all of it."),
  ]);
}

const followUp = (when: string): ScriptedTurn[] =>
  attempts(when, [
    ...edit("crlf.txt", "two", `two ${when}`),
    write(`src/新 ${when}.txt`),
    say("Done: ", when),
  ]);

async function finish(agent: Delegator, { taskId }: Json, prompt: string): Promise<void> {
  await agent.send(prompt, { taskId });
  await agent.call("_apply", { taskId });
}

async function sendBadInput(agent: Delegator, outside: string): Promise<void> {
  await agent.call("_poll", { taskId: "absent-task" });
  await agent.send("[no task]", { taskId: "absent-task" });
  await agent.send("[no model]", { model: "absent-model" });
  await agent.send("[no folder]", { cwd: join(outside, "absent-folder") });
  await agent.send("[no repository]", { cwd: outside });
}

export const TASK: Scenario = {
  id: "mcp.task",
  buildIndependent: true,
  files: { ...PROJECT_FILES, "loose/a.txt": "" },
  script: {
    formatVersion: 1,
    turns: [
      ...asking("[first]"),
      ...followUp("[second]"),
      ...attempts("[rival]", [...edit("shared.txt", "<1>", "<1> [rival]"), write("rival.txt"), say("Done.")]),
    ],
  },
  async drive(stage) {
    const agent = await Delegator.open(stage, "2025-11-25");
    if (!agent) return;
    let state = await agent.send("[first]");
    const { taskId } = state;
    await agent.call("_answer", { taskId, requestId: "absent-request", allow: true });
    for (const allow of [true, false, false]) state = await agent.answer(state, { allow });
    state = await agent.answer(state, { answer: ANSWER });
    agent.editCopy(state, { "old.txt": null, "搬家.txt": MOVED, "logo.bin": Buffer.from([0, 255, 13, 10]) });

    const rival = await agent.send("[rival]");
    const edited = SHARED.replace("<1>", "<1> [user]");
    agent.edit({ "shared.txt": edited });
    await agent.call("_apply", { taskId: rival.taskId });
    await finish(agent, state, "[second]");

    agent.editCopy(rival, { "very-long.txt": `${"A line.\n".repeat(12_000)}${LAST_LINE}\n` });
    await agent.call("_poll", { taskId: rival.taskId });
    await agent.call("_cancel", { taskId: rival.taskId, discard: true });
    await sendBadInput(agent, join(stage.workspace, "loose"));
    await agent.call("_poll", { cwd: agent.repository.root });
  },
};

const user: HostOptions["user"] = (message) => {
  if (message.includes(COMMANDS.allowed)) return { action: "accept", content: { allow: true } };
  return message.includes("Which colour?")
    ? { action: "accept", content: { answer: ANSWER } }
    : { action: "decline" };
};

export const TASK_FORMS: Scenario = {
  id: "mcp.task-forms",
  buildIndependent: true,
  files: PROJECT_FILES,
  script: {
    formatVersion: 1,
    turns: ["2025-11-25", "2026-07-28"].flatMap((name) => [
      ...asking(`[${name}]`),
      ...followUp(`[after ${name}]`),
    ]),
  },
  async drive(stage) {
    const agent = await Delegator.open(stage, "2025-11-25", { user });
    if (!agent) return;
    await finish(agent, await agent.send("[2025-11-25]"), "[after 2025-11-25]");
    await agent.connect("2026-07-28", { user });
    await finish(agent, await agent.send("[2026-07-28]"), "[after 2026-07-28]");
  },
};

export const TASK_KILL: Scenario = {
  id: "mcp.task-kill",
  files: PROJECT_FILES,
  script: {
    formatVersion: 1,
    turns: [
      ...followUp("[revived]"),
      ...attempts("[killed]", [write("half.txt"), say("Half is done."), command(COMMANDS.allowed)]),
      ...attempts("[configuring]", [write("zcode.json", "{}\n"), say("Done.")]),
    ],
  },
  async drive(stage) {
    const agent = await Delegator.open(stage, "2026-07-28");
    if (!agent) return;
    const cwd = agent.repository.root;
    const killed = await agent.send("[killed]");
    await agent.kill();
    await agent.connect("2026-07-28");
    await agent.call("_poll", { cwd });
    await finish(agent, killed, "[revived]");

    const { taskId } = await agent.send("[configuring]");
    await agent.send("[configured]", { taskId });
    const record = join(stage.home, ".zcode-bridge", "tasks", String(taskId), "task.json");
    if (!existsSync(record)) return;
    writeFileSync(record, '{"formatVersion": 1, "acc');
    await agent.send("[damaged]", { taskId });
    await agent.call("_poll", { cwd });
  },
};

export const TASK_ACCESS: Scenario = {
  id: "mcp.task-access",
  files: PROJECT_FILES,
  script: {
    formatVersion: 1,
    turns: [
      ...attempts("[read]", [write("read.txt"), command(COMMANDS.denied), say("I changed nothing.")]),
      ...attempts("[in place]", [
        write("in-place.txt"),
        command(COMMANDS.allowed),
        write("../outside.txt"),
        say("Done."),
      ]),
      ...attempts("[endless]", [write("kept.txt"), say("Working."), ENDLESS]),
      ...attempts("[steered]", [write("../outside.txt"), say("Done.")]),
      ...attempts("[limited]", [write("limited.txt"), REFUSALS.overload], [say("Tried again.")]),
      ...["[steer]", "[review]", "[more]"].flatMap(answers),
    ],
  },
  async drive(stage) {
    const agent = await Delegator.open(stage, "2025-06-18", { env: { ZCODE_BRIDGE_TASKS: "yolo" } });
    if (!agent) return;
    await agent.send("[read]", { access: "read" });
    await agent.answer(await agent.send("[in place]", { access: "in-place" }), { allow: false });

    const endless = await agent.begin("[endless]");
    // The task's open request keeps its turn running while it is steered.
    const { taskId } = await agent.send("[steered]");
    await agent.answer(await agent.send("[steer]", { taskId }), { allow: false });
    await agent.call("_poll", { taskId: endless.taskId, waitSeconds: 0 });
    await agent.call("_cancel", { taskId: endless.taskId });
    await agent.send("[limited]");

    const review = await agent.host.call("zcode_review", { cwd: agent.repository.root, focus: "[review]" });
    await agent.send("[more]", { taskId: review?.structuredContent?.sessionId });
  },
};

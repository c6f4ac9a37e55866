// After a restart a session opens, with the settings that the user last chose.
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { SessionMarks } from "../../../bridge/core/events.ts";
import { sessionMarks } from "../../../bridge/project/session-marks.ts";
import { BUILDS } from "../../../fake-zcode/index.ts";
import { type AcpClient, launchAcp } from "../../harness/drivers/acp.ts";
import type { Stage } from "../../harness/drivers/stage.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import { answering, say } from "../acp/common/steps.ts";
import { playInProcess } from "./in-process.test-support.ts";

/** Someone with one conversation in an editor. */
class User {
  readonly stage: Stage;
  readonly marks: SessionMarks;
  client: AcpClient;
  sessionId = "";

  constructor(stage: Stage) {
    this.stage = stage;
    this.marks = sessionMarks(join(stage.home, "marks"), () => {});
    this.client = launchAcp(stage);
  }

  async say(words = "Hello"): Promise<void> {
    await this.client.chat(this.sessionId, words);
  }

  async pick(choices: Record<string, string>): Promise<void> {
    for (const [configId, value] of Object.entries(choices))
      await this.client.require("session/set_config_option", { sessionId: this.sessionId, configId, value });
  }

  /** Gives what the pickers show once the conversation is loaded again. */
  async restart(): Promise<Record<string, string>> {
    await this.client.leave();
    this.client = await launchAcp(this.stage).initialize();
    const { configOptions } = await this.client.require("session/load", this.client.place(this.sessionId));
    return Object.fromEntries(configOptions.map(({ id, currentValue }: Json) => [id, currentValue]));
  }
}

async function play(build: string, act: (user: User) => Promise<void>): Promise<Transcript> {
  let failure: unknown;
  const drive = async (stage: Stage): Promise<void> => {
    const user = new User(stage);
    await user.client.initialize();
    user.sessionId = await user.client.newSession();
    await act(user).catch((error) => {
      failure = error;
    });
  };
  const script = answering({ Hello: [say("Hello.")], Crash: [{ type: "fault", fault: "crash" }] });
  const transcript = await playInProcess({ id: "acp.reopening", script, drive }, { build });
  if (failure) throw failure;
  expect(transcript.stopped).toBeUndefined();
  return transcript;
}

function notices({ frames }: Transcript): string[] {
  const updates = frames.map(({ message }) => message.params?.update);
  return updates.flatMap((update) => (update?._meta?.zcode?.notice ? update.content.text : []));
}

/** The params of each call that the last ZCode got. */
function lastCalls({ frames }: Transcript, method: string): Json[] {
  const sent = frames.filter(({ to }) => to === "zcode");
  const calls = sent.filter(({ link, message }) => link === sent.at(-1)?.link && message.method === method);
  return calls.map(({ message }) => message.params);
}

const buildsWith = (method: string): string[] =>
  BUILDS.filter(({ methods }) => methods.includes(method)).map(({ id }) => id);

const EVERY_BUILD = buildsWith("session/resume");
const OTHER_MODEL = { model: "fake/GLM-5.3", thought_level: "high" };

test("a goal that was set in plan mode is paused, so that plan mode can return", async () => {
  const transcript = await play("0.18.0", async (user) => {
    await user.pick({ mode: "plan" });
    await user.say();
    await user.say("/goal Ship it");
    expect(await user.restart()).toMatchObject({ mode: "plan" });
    expect(await user.restart()).toMatchObject({ mode: "plan" });
  });
  expect(notices(transcript)).toEqual([expect.stringContaining("goal is paused")]);
});

test("a mode that ZCode refuses does not keep a conversation shut", async () => {
  const transcript = await play("0.18.0", async (user) => {
    await user.say();
    user.marks.set("planning", user.sessionId, "retired");
    expect(await user.restart()).toMatchObject({ mode: "build" });
    await user.say();
  });
  expect(notices(transcript)).toEqual([expect.stringContaining("mode could not be restored")]);
});

test.each(EVERY_BUILD)("yolo does not return once the user has left it, on %s", async (build) => {
  await play(build, async (user) => {
    await user.pick({ mode: "yolo" });
    await user.say();
    await user.pick({ mode: "build" });
    expect(await user.restart()).toMatchObject({ mode: "build" });
    expect(await user.restart()).toMatchObject({ mode: "build" });
  });
});

test("plan does not return once the user has left it", async () => {
  await play("0.18.0", async (user) => {
    await user.pick({ mode: "plan" });
    await user.say();
    await user.pick({ mode: "edit" });
    expect(await user.restart()).toMatchObject({ mode: "edit" });
  });
});

test.each(buildsWith("session/setThoughtLevel"))(
  "a load keeps the last choice of model, on %s",
  async (build) => {
    await play(build, async (user) => {
      await user.say();
      await user.pick(OTHER_MODEL);
      expect(await user.restart()).toMatchObject(OTHER_MODEL);
      expect(await user.restart()).toMatchObject(OTHER_MODEL);
    });
  },
);

test("a conversation with no prompt keeps its choices", async () => {
  await play("0.18.0", async (user) => {
    await user.pick({ mode: "edit", ...OTHER_MODEL });
    expect(await user.restart()).toMatchObject({ mode: "edit", ...OTHER_MODEL });
  });
});

test("a conversation that has no marks opens with the settings of its last turn", async () => {
  await play("0.18.0", async (user) => {
    await user.pick({ mode: "edit", ...OTHER_MODEL });
    await user.say();
    rmSync(join(user.stage.home, "marks"), { recursive: true });
    expect(await user.restart()).toMatchObject({ mode: "edit", ...OTHER_MODEL });
  });
});

test("a fork keeps the mode that it was made in", async () => {
  await play("0.18.0", async (user) => {
    await user.pick({ mode: "yolo" });
    await user.say();
    await user.pick({ mode: "edit" });
    const fork = await user.client.require("session/fork", user.client.place(user.sessionId));
    user.sessionId = fork.sessionId;
    expect(await user.restart()).toMatchObject({ mode: "edit" });
  });
});

test.each([
  ["with an answer", true],
  ["with no prompt", false],
])("opening a yolo conversation %s does not make yolo the project's default", async (_, isAnswered) => {
  const transcript = await play("0.18.0", async (user) => {
    await user.pick({ mode: "yolo" });
    if (isAnswered) await user.say();
    expect(await user.restart()).toMatchObject({ mode: "yolo" });
  });
  // A call with no mode only asks which modes there are.
  expect(lastCalls(transcript, "session/setMode").filter(({ mode }) => mode)).toEqual([]);
});

test("a choice gives way to a later turn in another client", async () => {
  await play("0.18.0", async (user) => {
    await user.pick({ mode: "yolo" });
    await user.say();
    const stale = user.marks.get("chosen", user.sessionId);
    await user.pick({ mode: "edit" });
    await user.say();
    user.marks.set("chosen", user.sessionId, stale);
    expect(await user.restart()).toMatchObject({ mode: "edit" });
  });
});

test.each(["{", "null", '{"at":1,"mode":7,"model":[]}', '{"at":1,"mode":"retired"}'])(
  "a conversation with no prompt opens despite the mark %s",
  async (mark) => {
    await play("0.18.0", async (user) => {
      user.marks.set("chosen", user.sessionId, mark);
      expect(await user.restart()).toMatchObject({ mode: "build" });
    });
  },
);

test.each(EVERY_BUILD)("no settings are written while the user changes none, on %s", async (build) => {
  await play(build, async (user) => {
    await user.say();
    await user.restart();
    await user.say();
    expect(readdirSync(join(user.stage.home, "marks"))).toEqual(["empty"]);
  });
});

test("a conversation that ZCode has dropped is deleted without a load", async () => {
  const transcript = await play("0.18.0", async (user) => {
    await user.say();
    await user.say("Crash");
    await user.client.require("session/delete", { sessionId: user.sessionId });
    expect(await user.client.require("session/list", {})).toMatchObject({ sessions: [] });
  });
  expect(lastCalls(transcript, "session/resume")).toEqual([]);
});

test.each(["0.16.5", "0.18.0"])("a deleted conversation leaves no mark, on %s", async (build) => {
  await play(build, async (user) => {
    await user.pick({ mode: "plan" });
    await user.restart();
    await user.restart();
    await user.say();
    await user.client.require("session/delete", { sessionId: user.sessionId });
    const left = readdirSync(join(user.stage.home, "marks"), { recursive: true, encoding: "utf8" });
    expect(left.filter((name) => name.endsWith(".txt"))).toEqual([]);
  });
});

// After a restart a session opens, with the settings that the user last chose.
import { join } from "node:path";
import { expect, test } from "vitest";
import type { SessionMarks } from "../../bridge/core/events.ts";
import { sessionMarks } from "../../bridge/project/session-marks.ts";
import { type AcpClient, launchAcp } from "../drivers/acp.ts";
import type { Stage } from "../drivers/stage.ts";
import { answering, say } from "../scenarios/acp/parts.ts";
import type { Json, Transcript } from "../transcript/transcript.ts";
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
  const script = answering({ Hello: [say("Hello.")] });
  const transcript = await playInProcess({ id: "acp.reopening", script, drive }, { build });
  if (failure) throw failure;
  expect(transcript.stopped).toBeUndefined();
  return transcript;
}

function notices({ frames }: Transcript): string[] {
  const updates = frames.map(({ message }) => message.params?.update);
  return updates.flatMap((update) => (update?._meta?.zcode?.notice ? update.content.text : []));
}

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

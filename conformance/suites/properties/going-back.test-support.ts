// A user who goes back in a conversation: by undo, retry, fork or rewind.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Script, Step } from "../../../fake-zcode/script/script.ts";
import { type AcpClient, ALLOW, launchAcp } from "../../harness/drivers/acp.ts";
import { readTree, type Tree } from "../../harness/drivers/repository.ts";
import type { Stage } from "../../harness/drivers/stage.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import { answering } from "../acp/common/steps.ts";
import { playInProcess, type Setting } from "./in-process.test-support.ts";

/** What came of one prompt. */
export interface Exchange {
  /** The text in the chat, notices included. */
  said: string;
  /** The tool call of each dialog. */
  dialogs: Json[];
  /** The params of each prompt that ZCode was sent, or the payload of each retry. */
  sent: Json[];
}

export class User {
  readonly stage: Stage;
  client: AcpClient;
  sessionId = "";

  constructor(stage: Stage) {
    this.stage = stage;
    this.client = launchAcp(stage);
  }

  /** The updates that the editor has got, oldest first. */
  get updates(): Json[] {
    return this.stage.frames.flatMap(({ to, message }) => (to === "client" && message.params?.update) || []);
  }

  /** The requests that ZCode has got, oldest first. */
  get requests(): Json[] {
    return this.stage.frames.flatMap(({ to, message }) => (to === "zcode" && message.method ? message : []));
  }

  get files(): Tree {
    return readTree(this.stage.workspace);
  }

  /** Saves a file in the editor. Null deletes it. */
  save(name: string, content: string | Buffer | null): void {
    const path = join(this.stage.workspace, name);
    if (content === null) rmSync(path);
    else writeFileSync(path, content);
  }

  async say(prompt: string | Json[], choice = ALLOW): Promise<Exchange> {
    const [updatesBefore, requestsBefore] = [this.updates.length, this.requests.length];
    const dialogs: Json[] = [];
    this.client.onAsk = (ask) => {
      dialogs.push(ask.params.toolCall);
      ask.choose(choice);
    };
    await this.client.chat(this.sessionId, prompt);
    const chunks = this.updates
      .slice(updatesBefore)
      .filter(({ sessionUpdate }) => sessionUpdate === "agent_message_chunk");
    const sent = this.requests.slice(requestsBefore).flatMap(({ method, params }) => {
      if (params?.type === "editUserQuery") return params.payload;
      return method === "session/send" || (method === "session/goal" && params.objective) ? params : [];
    });
    return { said: chunks.map(({ content }) => content.text).join(""), dialogs, sent };
  }

  async pick(configId: string, value: string): Promise<void> {
    await this.client.require("session/set_config_option", { sessionId: this.sessionId, configId, value });
  }

  /** Starts the editor again and loads the conversation. Gives what the pickers show. */
  async restart(): Promise<Record<string, string>> {
    await this.client.leave();
    this.client = await launchAcp(this.stage).initialize();
    const { configOptions } = await this.client.require("session/load", this.client.place(this.sessionId));
    return Object.fromEntries(configOptions.map(({ id, currentValue }: Json) => [id, currentValue]));
  }
}

export interface Setup {
  build?: string;
  turns: Record<string, Step[]>;
  files?: Record<string, string>;
  faults?: Script["faults"];
  lagMs?: Setting["lagMs"];
}

/** Plays the user's actions on a new conversation, and rethrows a failed expectation. */
export async function play(setup: Setup, act: (user: User) => Promise<void>): Promise<Transcript> {
  const { build = "0.18.0", turns, files, faults, lagMs } = setup;
  let failure: unknown;
  const drive = async (stage: Stage): Promise<void> => {
    const user = new User(stage);
    await user.client.initialize();
    user.sessionId = await user.client.newSession();
    await act(user).catch((error) => {
      failure = error;
    });
  };
  const scenario = { id: "acp.going-back", script: answering(turns, faults), files, drive };
  const transcript = await playInProcess(scenario, { build, lagMs });
  if (failure ?? transcript.stopped) throw failure ?? new Error(String(transcript.stopped));
  return transcript;
}

// Carries out a plan as an editor's user, and notes after each action what is at ZCode's three edges.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type ModelCall, V4_COMMAND } from "../../../../fake-zcode/index.ts";
import { type AcpClient, ALLOW, launchAcp, REJECT, type Reply } from "../../../harness/drivers/acp.ts";
import { readTree, type Tree, writeFiles } from "../../../harness/drivers/repository.ts";
import type { Stage } from "../../../harness/drivers/stage.ts";
import type { Json } from "../../../model/transcript.ts";
import { optionOf, shown, valuesOf } from "../common/steps.ts";
import { type Action, delegationOf, imageOf, type Plan, type Prompt, type Response } from "./actions.ts";

/** One action that was taken, and what came of it. The transcript's note `observations` lists them. */
export interface Observation {
  action: Action;
  /** The session in use after the action. */
  sessionId: string;
  reply: Reply;
  /** The value that a `pick` chose. */
  picked?: string;
  /** The indexes of the responses whose `meanwhile` took effect. A bridge or a build may be unable to steer. */
  interjected?: number[];
  /** The frames that passed, as a range of the transcript's. */
  frames: [start: number, end: number];
  calls: ModelCall[];
  disk: Tree;
}

export const attachmentPath = ({ name }: Prompt): string => `attached-${name.replace(/\W/g, "")}.txt`;

type Outcome = Pick<Observation, "reply" | "picked" | "interjected">;

const OPTIONS = { allow: ALLOW, always: /^allow_always/, deny: REJECT };

class User {
  readonly #stage: Stage;
  #client: AcpClient;
  /** The session in use comes last. A session that could not be opened repeats the one before it. */
  readonly #sessions: string[] = [];
  /** What each session's pickers show. */
  readonly #options = new Map<string, Json[]>();
  #calls: ModelCall[] = [];
  #onTurnCall?: () => Promise<void>;
  /** The model of a new session. A pick avoids it, so that a ZCode that falls back to it is seen. */
  #defaultModel?: string;

  constructor(stage: Stage) {
    this.#stage = stage;
    this.#client = launchAcp(stage);
    stage.model.onCall = (call) => {
      this.#calls.push(call);
      return call.source === "main_turn" ? this.#onTurnCall?.() : undefined;
    };
  }

  get #sessionId(): string {
    return this.#sessions.at(-1) ?? "";
  }

  async follow({ actions }: Plan): Promise<void> {
    const observations: Observation[] = [];
    this.#stage.note("observations", observations);
    await this.#client.initialize();
    for (const action of [{ verb: "new" } as const, ...actions]) {
      const start = this.#stage.frames.length;
      const outcome = await this.#take(action);
      if (!outcome) continue;
      const { result, error } = outcome.reply;
      if (result?.configOptions) this.#options.set(this.#sessionId, result.configOptions);
      observations.push({
        ...outcome,
        reply: error ? { error: { code: error.code, message: error.message } } : { result },
        action,
        sessionId: this.#sessionId,
        frames: [start, this.#stage.frames.length],
        calls: this.#calls.splice(0),
        disk: readTree(this.#stage.workspace),
      });
    }
  }

  /** Gives nothing if the bridge or the build does not offer the action. */
  async #take(action: Action): Promise<Outcome | undefined> {
    const client = this.#client;
    const sessionId = this.#sessionId;
    const hasCommand = (name: string): boolean => client.commandsOf(sessionId).includes(name);
    const canGoBack = hasCommand(action.verb) && this.#stage.methods.includes(V4_COMMAND);
    client.onAsk = (ask) => ask.choose(ALLOW);
    switch (action.verb) {
      case "prompt":
        return this.#prompt(action);
      case "retry":
        return canGoBack ? this.#prompt(action) : undefined;
      case "delegate":
        // Without pushed events, nothing tells of a sub-agent's end.
        return this.#stage.methods.includes("session/subscribe") ? this.#delegate(action) : undefined;
      case "undo":
        return canGoBack ? { reply: await client.prompt(sessionId, "/undo") } : undefined;
      case "compact":
        return hasCommand("compact") ? { reply: await client.prompt(sessionId, "/compact") } : undefined;
      case "mode":
        return { reply: await client.call("session/set_mode", { sessionId, modeId: action.mode }) };
      case "pick":
        return this.#pick(action.category, action.choice);
      case "save":
        writeFiles(this.#stage.workspace, { [action.path]: action.content });
        return { reply: {} };
      case "new": {
        const result = await client.require("session/new", client.place());
        this.#defaultModel ??= optionOf(result.configOptions, "model")?.currentValue;
        this.#sessions.push(result.sessionId);
        return { reply: { result } };
      }
      case "fork": {
        const canFork = client.offers.sessionCapabilities?.fork;
        const reply = canFork && (await client.call("session/fork", client.place(sessionId)));
        this.#sessions.push(reply?.result?.sessionId ?? sessionId);
        return reply ? { reply } : undefined;
      }
      case "return":
        this.#sessions.pop();
        return { reply: {} };
      case "reload":
        if (!client.offers.loadSession) return undefined;
        await client.leave();
        this.#client = await launchAcp(this.#stage).initialize();
        return { reply: { result: await this.#client.require("session/load", client.place(sessionId)) } };
    }
  }

  async #pick(category: string, choice: number): Promise<Outcome | undefined> {
    const sessionId = this.#sessionId;
    const option = optionOf(this.#options.get(sessionId), category);
    const others = (option ? valuesOf(option) : []).filter(
      (value) => value !== option.currentValue && value !== this.#defaultModel,
    );
    // An install also lists its built-in models, which are not on this machine.
    const values = category === "model" ? others.filter((value) => value.includes("scripted-")) : others;
    const picked = values[choice % values.length];
    if (picked === undefined) return undefined;
    const params = { sessionId, configId: option.id, value: picked };
    return { picked, reply: await this.#client.call("session/set_config_option", params) };
  }

  #answerAsks({ responses }: Prompt): void {
    const [client, sessionId] = [this.#client, this.#sessionId];
    const consents = responses.flatMap(({ calls, other }) => [
      ...calls.flatMap(({ consent }) => consent ?? []),
      ...(other ? [other] : []),
    ]);
    client.onAsk = (ask) => {
      const question = JSON.stringify(ask.params);
      const { choice } = responses.find(({ other }) => other && question.includes(other.word))?.other ?? {};
      if (choice) return ask.choose(new RegExp(`^${choice}`));
      // A diff also shows the words of earlier calls.
      const answer = consents.findLast(({ word }) => question.includes(word))?.answer ?? "allow";
      // After a stop the user's "allow" comes too late.
      if (answer === "stop") void client.cancel(sessionId, (open) => open.choose(ALLOW));
      else ask.choose(OPTIONS[answer]);
    };
  }

  async #delegate(prompt: Prompt): Promise<Outcome> {
    const { request, report } = delegationOf(prompt);
    this.#answerAsks(prompt);
    this.#onTurnCall = undefined;
    const reply = await this.#client.prompt(this.#sessionId, request);
    if (!reply.error) await shown(this.#stage, report);
    return { reply };
  }

  /** Acts in a running turn, and says whether that took effect. */
  async #interject(action: NonNullable<Response["meanwhile"]>): Promise<boolean> {
    const [client, sessionId] = [this.#client, this.#sessionId];
    if (action.verb === "mode")
      return !(await client.call("session/set_mode", { sessionId, modeId: action.mode })).error;
    if (!client.canSteer) return false;
    const { result } = await client.call("_session/steering", {
      sessionId,
      prompt: [{ type: "text", text: action.text }],
      _meta: { steering: { idleBehavior: "promptRequired" } },
    });
    return result?.outcome === "injected";
  }

  async #prompt(prompt: Prompt): Promise<Outcome> {
    const { verb, text, file, image, responses, stopBefore } = prompt;
    const [client, sessionId] = [this.#client, this.#sessionId];
    this.#answerAsks(prompt);
    const uri = pathToFileURL(join(this.#stage.workspace, attachmentPath(prompt))).href;
    const reply = client.prompt(sessionId, [
      { type: "text", text: verb === "retry" ? `/retry ${text}` : text },
      ...(file ? [{ type: "resource", resource: { uri, text: file } }] : []),
      ...(image ? [{ type: "image", mimeType: "image/png", data: imageOf(image) }] : []),
    ]);
    const interjected: number[] = [];
    let answered = 0;
    this.#onTurnCall = async () => {
      const index = answered++;
      const { meanwhile } = responses[index] ?? {};
      if (meanwhile && (await this.#interject(meanwhile))) interjected.push(index);
      if (index !== stopBefore) return;
      await client.cancel(sessionId);
      await reply.catch(() => {});
    };
    return { reply: await reply, interjected };
  }
}

export const followPlan = (stage: Stage, plan: Plan): Promise<void> => new User(stage).follow(plan);

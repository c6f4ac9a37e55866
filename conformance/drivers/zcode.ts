// A plain client of ZCode itself. It shares nothing with the bridges, and assumes no particular build.
import { setTimeout as sleep } from "node:timers/promises";
import type { Json, Message } from "../transcript/transcript.ts";
import { type Peer, type Stage, Stopped } from "./stage.ts";

const PREFERENCES = { nativeSearchEnhancementsEnabled: false, memoryEnabled: false };
const FOR_THE_USER = ["interaction/requestPermission", "interaction/requestUserInput"];
const SETTLE_POLLS = 100;
const SETTLE_POLL_MS = 50;

/** Runs ZCode to its end, and returns its index in the transcript's launches. */
export async function runZCode(stage: Stage, ...args: string[]): Promise<number> {
  const peer = stage.launch([...stage.commands.zcode, ...args], { party: "zcode" });
  await stage.wait(`exit of zcode ${args[0]}`, peer.exited);
  return peer.link;
}

export class AppServer {
  readonly #stage: Stage;
  readonly #peer: Peer;
  readonly #heard: Message[] = [];
  readonly #waiting = new Set<(message: Message) => void>();
  #lastId = 0;

  constructor(stage: Stage) {
    this.#stage = stage;
    this.#peer = stage.launch([...stage.commands.zcode, "app-server"], { party: "zcode" });
    this.#peer.onMessage((message) => {
      const { id, method } = message;
      this.#heard.push(message);
      for (const listener of this.#waiting) listener(message);
      if (id === undefined || !method || FOR_THE_USER.includes(method)) return;
      if (method === "session/requestRuntimePreferences") this.send({ id, result: PREFERENCES });
      else this.send({ id, error: { code: -32601, message: `Method not found: ${method}` } });
    });
  }

  get workspace(): Json {
    return { workspacePath: this.#stage.workspace, workspaceKey: this.#stage.workspace };
  }

  send(message: Message | string): void {
    this.#peer.send(message);
  }

  /** The first matching message from ZCode, past or future. */
  async hear(what: string, matches: (message: Message) => boolean): Promise<Message> {
    let listener = (_: Message): void => {};
    const heard = new Promise<Message>((resolve, reject) => {
      listener = (message) => matches(message) && resolve(message);
      this.#heard.forEach(listener);
      void this.#peer.exited.then(() => reject(new Stopped(`ZCode exited with no ${what}`)));
    });
    this.#waiting.add(listener);
    return this.#stage.wait(what, heard).finally(() => this.#waiting.delete(listener));
  }

  call(method: string, params: Json): Promise<Message> {
    const id = ++this.#lastId;
    this.send({ id, method, params });
    return this.hear(`reply to ${method}`, (message) => message.id === id && !message.method);
  }

  /**
   * Plays one turn in a session of its own. `onAsk` runs while ZCode waits for the user, so a scenario can
   * act in mid-turn with no race against the model. What it returns is the user's answer.
   */
  async turn(content: string, onAsk?: (sessionId: string) => Promise<Json>): Promise<void> {
    const created = await this.call("session/create", { workspace: this.workspace, mode: "build" });
    const sessionId = created.result?.session?.sessionId;
    if (!sessionId)
      throw new Stopped(`session/create gave ${JSON.stringify(created.error ?? "no session id")}`);
    const subscription = await this.call("session/subscribe", {
      sessionId,
      deliveryKind: "desktop-continuous",
    });
    const isEnd = ({ method, params }: Message): boolean =>
      params?.sessionId === sessionId &&
      (subscription.error
        ? method === "state.updated" && /^prompt_(completed|failed|cancelled)$/.test(params.reason)
        : method === "session/event" && /^turn\.(completed|failed)$/.test(params.type));
    const isAsk = ({ method = "", params }: Message): boolean =>
      FOR_THE_USER.includes(method) && params?.sessionId === sessionId;

    const inputId = `input-${this.#lastId}`;
    const { error } = await this.call("session/send", { sessionId, content, inputId });
    if (error) throw new Stopped(`session/send gave ${JSON.stringify(error)}`);
    const first = await this.hear(`end of "${content}"`, (message) => isEnd(message) || isAsk(message));
    if (isAsk(first)) this.send({ id: first.id, result: (await onAsk?.(sessionId)) ?? { decision: "deny" } });
    const end = await this.hear(`end of "${content}"`, isEnd);

    const succeeded =
      end.params.reason === "prompt_completed" || end.params.payload?.resultType === "success";
    await this.#readSettled(sessionId, succeeded);
    if (subscription.error) await this.call("session/events", { sessionId });
  }

  /** On older builds a session's last message lags behind the end of its turn. */
  async #readSettled(sessionId: string, expectsAnswer: boolean): Promise<void> {
    for (let polls = 0; polls < SETTLE_POLLS; polls++) {
      const { result } = await this.call("session/read", { sessionId });
      const last = result?.messages?.at(-1);
      const hasAnswer =
        last?.info?.role === "assistant" && last.parts?.some(({ type }: Json) => type === "text");
      if (result?.projection?.status !== "running" && (hasAnswer || !expectsAnswer)) return;
      await sleep(SETTLE_POLL_MS);
    }
  }
}

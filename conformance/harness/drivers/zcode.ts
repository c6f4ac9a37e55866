// A plain client of ZCode itself. It shares nothing with the bridges, and assumes no particular build.

import { setTimeout as sleep } from "node:timers/promises";
import {
  asksUser,
  endsTurn,
  eventsIn,
  isRequest,
  plainAnswer,
  releasesLock,
} from "../../../fake-zcode/index.ts";
import type { Json, Message } from "../../model/transcript.ts";
import { RpcClient } from "./rpc.ts";
import { type Peer, type Stage, Stopped } from "./stage.ts";

const UNLOCKED = /^prompt_(completed|failed|cancelled)$/;
const SETTLE_POLLS = 100;
const SETTLE_POLL_MS = 50;

/** Runs ZCode to its end, and returns its index in the transcript's launches. */
export async function runZCode(stage: Stage, ...args: string[]): Promise<number> {
  const peer = stage.launch([...stage.commands.zcode, ...args], { party: "zcode" });
  await stage.wait(`exit of zcode ${args[0]}`, peer.exited);
  return peer.link;
}

/** ZCode would not open a session, or take a prompt. */
export class Refused extends Stopped {}

export type OnAsk = (sessionId: string, request: Json) => Promise<Json>;

function isState(sessionId: string, reason: RegExp): (message: Message) => boolean {
  return ({ method, params }) =>
    method === "state.updated" && params?.sessionId === sessionId && reason.test(params.reason);
}

export class AppServer {
  readonly peer: Peer;
  /** All that ZCode has said. */
  readonly heard: Message[] = [];
  readonly #stage: Stage;
  readonly #polled = new Set<string>();
  readonly #waiting = new Set<(message: Message) => void>();
  readonly #rpc = new RpcClient<Message>((request) => this.send(request));
  #promptCount = 0;

  constructor(stage: Stage, env?: Record<string, string>) {
    this.#stage = stage;
    this.peer = stage.launch([...stage.commands.zcode, "app-server"], { party: "zcode", env });
    this.peer.onMessage((message) => {
      this.heard.push(message);
      this.#rpc.receive(message);
      for (const listener of this.#waiting) listener(message);
      if (isRequest(message) && !asksUser(message)) this.send(plainAnswer(message) as Message);
    });
  }

  get workspace(): Json {
    return { workspacePath: this.#stage.workspace, workspaceKey: this.#stage.workspace };
  }

  send(message: Message | string): void {
    this.peer.send(message);
  }

  /** The first matching message from ZCode, past or future, from number `since` on. */
  async hear(what: string, matches: (message: Message) => boolean, since = 0): Promise<Message> {
    let listener = (_: Message): void => {};
    const heard = new Promise<Message>((resolve) => {
      listener = (message) => matches(message) && resolve(message);
      this.heard.slice(since).forEach(listener);
    });
    this.#waiting.add(listener);
    return this.#wait(what, heard).finally(() => this.#waiting.delete(listener));
  }

  call(method: string, params: Json): Promise<Message> {
    return this.#wait(`reply to ${method}`, this.#rpc.request({ method, params }));
  }

  /** Creates a session, and subscribes to it where the build can. */
  async open(params: Json = { mode: "build" }): Promise<string> {
    const created = await this.call("session/create", { workspace: this.workspace, ...params });
    const sessionId = created.result?.session?.sessionId;
    if (!sessionId)
      throw new Refused(`session/create gave ${JSON.stringify(created.error) ?? "no `session.sessionId`"}`);
    await this.follow(sessionId);
    return sessionId;
  }

  /** Subscribes to a session, or notes that it must be polled. */
  async follow(sessionId: string): Promise<void> {
    const { error } = await this.call("session/subscribe", { sessionId, deliveryKind: "desktop-continuous" });
    if (error) this.#polled.add(sessionId);
  }

  /** Waits for a `state.updated` with such a reason, among the messages from number `since` on. */
  hearState(sessionId: string, reason: RegExp, since: number): Promise<Message> {
    return this.hear(`state.updated with a reason like ${reason.source}`, isState(sessionId, reason), since);
  }

  /**
   * Plays one turn, and returns the snapshot after it. `onAsk` runs while ZCode waits for the user, so a
   * scenario can act in mid-turn with no race against the model. What it returns is the user's answer.
   */
  async prompt(sessionId: string, content: string, onAsk?: OnAsk, more?: Json): Promise<Json> {
    return this.readAfter(sessionId, await this.playTurn(sessionId, content, onAsk, more));
  }

  /** The first half of `prompt`. Gives the message that ended the turn. */
  async playTurn(sessionId: string, content: string, onAsk?: OnAsk, more: Json = {}): Promise<Message> {
    const isPolled = this.#polled.has(sessionId);
    const isOwn = ({ params }: Message): boolean => params?.sessionId === sessionId;
    const isEnd = (message: Message): boolean =>
      isOwn(message) && (isPolled ? releasesLock(message) : eventsIn(message).some(endsTurn));
    // ZCode repeats an open request under new ids.
    const answered = new Set<unknown>();
    const keyOf = ({ id, params }: Message): unknown => params.requestId ?? params.toolCallId ?? id;
    const isNewAsk = (message: Message): boolean =>
      asksUser(message) && isOwn(message) && !answered.has(keyOf(message));

    const since = this.heard.length;
    const inputId = `input-${++this.#promptCount}`;
    const { error } = await this.call("session/send", { sessionId, content, inputId, ...more });
    if (error) throw new Refused(`session/send gave ${JSON.stringify(error)}`);
    const next = (): Promise<Message> =>
      this.hear(`end of "${content}"`, (message) => isEnd(message) || isNewAsk(message), since);
    let last = await next();
    for (; !isEnd(last); last = await next()) {
      answered.add(keyOf(last));
      this.send({ id: last.id, result: (await onAsk?.(sessionId, last.params)) ?? { decision: "deny" } });
    }
    return last;
  }

  /** The second half of `prompt`. */
  async readAfter(sessionId: string, { params }: Message): Promise<Json> {
    const succeeded = params.reason === "prompt_completed" || params.payload?.resultType === "success";
    const snapshot = await this.readSettled(sessionId, succeeded);
    if (this.#polled.has(sessionId)) await this.call("session/events", { sessionId });
    return snapshot;
  }

  /** As `prompt`, and waits until the session takes another: the lock outlasts the turn. */
  async promptToUnlock(sessionId: string, content: string, onAsk?: OnAsk, more?: Json): Promise<Json> {
    const since = this.heard.length;
    const snapshot = await this.prompt(sessionId, content, onAsk, more);
    await this.hearState(sessionId, UNLOCKED, since);
    return snapshot;
  }

  /** Plays one turn in a session of its own. */
  async turn(content: string, onAsk?: OnAsk): Promise<void> {
    await this.prompt(await this.open(), content, onAsk);
  }

  /** On older builds a session's last message lags behind the end of its turn. */
  async readSettled(sessionId: string, expectsAnswer: boolean): Promise<Json> {
    for (let polls = 1; ; polls++) {
      const { result } = await this.call("session/read", { sessionId });
      const last = result?.messages?.at(-1);
      const lacksAnswer =
        last?.info?.role === "user" ||
        last?.info?.error ||
        last?.parts?.some(({ type }: Json) => type === "tool");
      const isSettled = result?.projection?.status !== "running" && !(expectsAnswer && lacksAnswer);
      if (isSettled || polls === SETTLE_POLLS) return result;
      await sleep(SETTLE_POLL_MS);
    }
  }

  #wait(what: string, message: Promise<Message>): Promise<Message> {
    const exited = this.peer.exited.then(() => Promise.reject(new Stopped(`ZCode exited with no ${what}`)));
    return this.#stage.wait(what, Promise.race([message, exited]));
  }
}

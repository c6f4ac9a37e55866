// The editor's part, played by the official ACP client over any peer: a process or a pair of streams.
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { type AnyMessage, type ClientContext, client, RequestError } from "@agentclientprotocol/sdk";
import type { Json, Message } from "../../model/transcript.ts";
import {
  CLIENT_PROFILES,
  type ClientName,
  type ClientProfile,
  DEFAULT_CLIENT,
  promptBlocks,
  sentOption,
} from "./acp-profiles.ts";
import { OpenPrompts } from "./open-prompts.ts";
import { type LaunchOptions, type Peer, type Stage, Stopped } from "./stage.ts";

export type Reply = Pick<Message, "result" | "error">;

/** A permission request or an elicitation that waits for the user. */
export interface Ask {
  params: Json;
  answer(result: Json): void;
  /** Picks the option whose kind or name matches, in either form. With none it cancels. */
  choose(wanted: RegExp): void;
}

export const ALLOW = /^(allow_once|approve|yes)/i;
export const REJECT = /^(reject_once|reject|no\b)/i;

const NO_OPTION = /$./;
const NO_ANSWER = new Promise<never>(() => {});

/** Longer than the fake keeps its prompt lock after a turn, and shorter than any person types. */
const PAUSE_MS = 50;

function chooseOption({ options }: Json, wanted: RegExp): Json {
  const option = options?.find(({ kind, name }: Json) => wanted.test(kind) || wanted.test(name));
  return { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } };
}

function fillForm({ requestedSchema }: Json, wanted: RegExp): Json {
  const fields = Object.entries<Json>(requestedSchema?.properties ?? {}).flatMap(([name, field]) => {
    const { oneOf, anyOf, enum: values = [] } = field.items ?? field;
    const options: Json[] = oneOf ?? anyOf ?? values.map((value: string) => ({ const: value, title: value }));
    const picked = options.find((option) => wanted.test(option.title) || wanted.test(option.const))?.const;
    return picked === undefined ? [] : [[name, field.items ? [picked] : picked]];
  });
  return fields.length > 0 ? { action: "accept", content: Object.fromEntries(fields) } : { action: "cancel" };
}

export class AcpClient {
  readonly peer: Peer;
  /** The agent's capabilities, once initialized. */
  offers: Json = {};
  /** Whether it advertises `_session/steering`. */
  canSteer = false;
  onAsk: (ask: Ask) => void = (ask) => ask.choose(ALLOW);
  readonly #stage: Stage;
  readonly #agent: ClientContext;
  readonly #profile: ClientProfile;
  readonly #openPrompts = new OpenPrompts();
  /** By session: what the user has typed so far. */
  readonly #typed = new Map<string, string[]>();
  readonly #openAsks = new Set<Ask>();
  readonly #commands = new Map<string, Json[]>();
  /** By session: the id of its latest permission request. */
  readonly #latestRequests = new Map<string, unknown>();
  #hasSentAlways = false;

  constructor(stage: Stage, peer: Peer, profile: ClientName = DEFAULT_CLIENT) {
    this.#stage = stage;
    this.#profile = CLIENT_PROFILES[profile];
    if (profile !== DEFAULT_CLIENT) stage.note(`client ${peer.link}`, profile);
    this.peer = peer;
    peer.onMessage(({ params }) => {
      if (params?.update?.availableCommands)
        this.#commands.set(params.sessionId, params.update.availableCommands);
    });
    // The SDK is given only what it awaits, since it logs the rest. The checks see every frame.
    const awaited = new Set<unknown>();
    const readable = new ReadableStream<AnyMessage>({
      start: (controller) => {
        peer.onMessage((message) => {
          this.#openPrompts.received(message);
          if (!message.method) this.#closeDialogs();
          const wanted = message.method
            ? message.id !== undefined && this.#listensTo(message.params?.sessionId)
            : awaited.delete(message.id);
          if (wanted) controller.enqueue(message as AnyMessage);
        });
        void peer.exited.then(() => controller.close());
      },
    });
    const writable = new WritableStream<AnyMessage>({
      write: (message: Message) => {
        this.#openPrompts.sent(message);
        if (message.method && message.id !== undefined) awaited.add(message.id);
        peer.send(message);
      },
    });
    const asIs = (params: unknown): Json => params;
    this.#agent = client({ name: "zob-conformance" })
      .onRequest("session/request_permission", asIs, (request) => this.#askPermission(request))
      .onRequest("elicitation/create", asIs, ({ params }) => this.#ask(params, fillForm))
      .connect({ readable, writable }).agent;
  }

  /** Resolves to an error reply too. Aborting the signal sends `$/cancel_request`. */
  call(method: string, params: Json, signal?: AbortSignal): Promise<Reply> {
    const reply = this.#agent.request(method, params, { cancellationSignal: signal }).then(
      (result): Reply => ({ result }),
      (error): Reply => {
        if (error instanceof RequestError) return { error };
        throw new Stopped(`the bridge exited before its reply to ${method}`);
      },
    );
    const bounded = this.#stage.wait(`reply to ${method}`, reply);
    // A scenario that has stopped no longer awaits its other calls.
    bounded.catch(() => {});
    return bounded;
  }

  /** For a call that the scenario cannot do without. */
  async require(method: string, params: Json): Promise<Json> {
    const { result, error } = await this.call(method, params);
    if (error) throw new Stopped(`${method} failed: ${error.message}`);
    return result ?? {};
  }

  async initialize(capabilities: Json = {}, protocolVersion = 1): Promise<this> {
    const { name, capabilities: own } = this.#profile;
    const { agentCapabilities, _meta } = await this.require("initialize", {
      protocolVersion,
      clientCapabilities: { fs: {}, ...own, ...capabilities },
      clientInfo: name && { name, title: "zob-conformance", version: "1" },
    });
    this.offers = agentCapabilities ?? {};
    this.canSteer = _meta?.steering?.supported === true;
    return this;
  }

  /** The params of `session/new`, and with an id those of load, resume and fork. */
  place(sessionId?: string): Json {
    return { sessionId, cwd: this.#stage.workspace, mcpServers: [] };
  }

  /** The names of the slash commands that the session has been offered so far. */
  commandsOf(sessionId: string): string[] {
    return this.#commands.get(sessionId)?.map(({ name }) => name) ?? [];
  }

  async newSession(): Promise<string> {
    return (await this.require("session/new", this.place())).sessionId;
  }

  prompt(sessionId: string, prompt: string | Json[], signal?: AbortSignal): Promise<Reply> {
    const blocks = typeof prompt === "string" ? this.#type(sessionId, prompt) : prompt;
    return this.call("session/prompt", { sessionId, prompt: blocks }, signal);
  }

  /** A prompt and then a pause, so that a bridge that trips on the lock fails only the checks of that. */
  async chat(sessionId: string, prompt: string | Json[]): Promise<void> {
    await this.prompt(sessionId, prompt);
    await sleep(PAUSE_MS);
  }

  /** As the protocol demands, it also answers the session's open requests: by default, as cancelled. */
  async cancel(sessionId: string, answer = (ask: Ask): void => ask.choose(NO_OPTION)): Promise<void> {
    await this.#agent.notify("session/cancel", { sessionId }).catch(() => {});
    for (const ask of this.#openAsks) if (ask.params.sessionId === sessionId) answer(ask);
  }

  /** Ends the bridge's input, and waits for it to exit. */
  async leave(): Promise<void> {
    this.peer.end();
    await this.#stage.wait("exit of the bridge", this.peer.exited);
  }

  #type(sessionId: string, text: string): Json[] {
    const typed = [...(this.#typed.get(sessionId) ?? []), text];
    this.#typed.set(sessionId, typed);
    return promptBlocks(this.#profile, typed, pathToFileURL(this.#stage.workspace));
  }

  #listensTo(sessionId: string): boolean {
    return !this.#profile.dropsBetweenPrompts || this.#openPrompts.has(sessionId);
  }

  #closeDialogs(): void {
    for (const ask of this.#openAsks) if (!this.#listensTo(ask.params.sessionId)) ask.choose(NO_OPTION);
  }

  /** If the client does not send what its user picked, the transcript's notes keep the user's option, or false. */
  async #askPermission({ params, requestId }: { params: Json; requestId: unknown }): Promise<Json> {
    const { approvesAll, repeatsAlways, keepsOneDialog, cancelsOnRefusal } = this.#profile;
    const options: Json[] = params.options ?? [];
    const selected = (optionId?: string): Json => ({ outcome: { outcome: "selected", optionId } });
    const lastOf = (wanted: string): Json => options.findLast(({ kind }) => kind === wanted);
    const notePicked = (optionId: string | false): void =>
      this.#stage.note(`picked ${this.peer.link} ${requestId}`, optionId);
    if (approvesAll) return selected(lastOf("allow_once")?.optionId);
    if (repeatsAlways && this.#hasSentAlways) {
      notePicked(false);
      return selected(lastOf("allow_always")?.optionId);
    }

    this.#latestRequests.set(params.sessionId, requestId);
    const given = await this.#ask(params, chooseOption);
    if (keepsOneDialog && this.#latestRequests.get(params.sessionId) !== requestId) return NO_ANSWER;
    const picked = options.find(({ optionId }) => optionId === given.outcome?.optionId);
    // The cancel follows the answer.
    if (cancelsOnRefusal && picked?.kind === "reject_once") setImmediate(() => this.cancel(params.sessionId));
    const sent = picked && sentOption(this.#profile, options, picked);
    if (sent === "allow_always") this.#hasSentAlways = true;
    if (sent === picked?.optionId) return given;
    notePicked(picked.optionId);
    return selected(sent);
  }

  #ask(params: Json, pick: (params: Json, wanted: RegExp) => Json): Promise<Json> {
    return new Promise((resolve) => {
      const ask: Ask = {
        params,
        answer: (result) => {
          this.#openAsks.delete(ask);
          resolve(result);
        },
        choose: (wanted) => ask.answer(pick(params, wanted)),
      };
      this.#openAsks.add(ask);
      this.onAsk(ask);
    });
  }
}

/** Starts the bridge away from the workspace, as an editor may, so that it cannot lean on its own folder. */
export function launchAcp(stage: Stage, env?: LaunchOptions["env"], profile?: ClientName): AcpClient {
  return new AcpClient(
    stage,
    stage.launch(stage.commands.acp, { env, cwd: stage.commands.setting?.cwd ?? stage.home }),
    profile,
  );
}

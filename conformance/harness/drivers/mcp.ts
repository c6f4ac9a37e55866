// An MCP host, played by the official clients: the 1.x SDK for its own newest revision, else the 2.x client.
import { setTimeout as sleep } from "node:timers/promises";
import { Client, SUPPORTED_PROTOCOL_VERSIONS } from "@modelcontextprotocol/client";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/client/validators/ajv";
import { Client as OlderClient } from "@modelcontextprotocol/sdk/client/index.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator as OlderValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import manifest from "../../../package.json" with { type: "json" };
import type { Json, Message } from "../../model/transcript.ts";
import { type LaunchOptions, type Peer, type Stage, Stopped } from "./stage.ts";

export const REVISIONS = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"] as const;
export type Revision = (typeof REVISIONS)[number];

/** What every server under test is given as `ZCODE_BRIDGE_MAX_RETRIES`. */
export const MAX_RETRIES = 2;

// The stage bounds every wait, so the clients' own minute must not run out first.
const NO_TIMEOUT = { timeout: 2 ** 31 - 1 };
const HEADLESS_START_MS = 2000;

interface CallOptions {
  progress?: boolean;
  /** Aborting it cancels the call. */
  signal?: AbortSignal;
}

export interface HostOptions extends Pick<LaunchOptions, "env" | "cwd"> {
  /** Answers the server's forms. Without it the host has no elicitation. */
  user?(message: string): {
    action: "accept" | "decline" | "cancel";
    content?: Json;
  };
}

export interface Host {
  peer: Peer;
  /** Whether the server lists the tool, and the tool takes this argument. */
  offers(tool: string, argument?: string): boolean;
  /** Resolves with the result, or with nothing after an error reply, a cancel or the server's end. */
  begin(tool: string, input: Json, options?: CallOptions): Promise<Json>;
  /** `begin`, and a bounded wait for the outcome. */
  call(tool: string, input: Json, options?: CallOptions): Promise<Json>;
  /** Does nothing on the revision that has no ping. */
  ping(): Promise<void>;
  /** Sends what no client library would, and waits for the reply to it. */
  raw(message: Message, blanks?: number): Promise<void>;
}

function transportOver(peer: Peer): Json {
  const transport: Json = {
    start: async () => {
      peer.onMessage((message) => transport.onmessage?.(message));
      void peer.exited.then(() => transport.onclose?.());
    },
    send: async (message: Message) => peer.send(message),
    close: async () => peer.end(),
  };
  return transport;
}

/** Compiles each schema once, where a client would compile those of every tool at each connection. */
function remembering<Validator extends { getValidator(schema: never): unknown }>(
  make: () => Validator,
): Validator {
  const compiled = new Map<string, unknown>();
  const getValidator = (schema: never): unknown => {
    const key = JSON.stringify(schema);
    if (!compiled.has(key)) compiled.set(key, make().getValidator(schema));
    return compiled.get(key);
  };
  return { getValidator } as Validator;
}

export const VALIDATOR: AjvJsonSchemaValidator = remembering(() => new AjvJsonSchemaValidator());
const OLDER_VALIDATOR = remembering(() => new OlderValidator());

function clientFor(revision: Revision, user: HostOptions["user"]): Client | OlderClient {
  const info = { name: manifest.name, version: manifest.version };
  const capabilities = user ? { elicitation: { form: {} } } : {};
  if (revision === "2025-11-25") {
    const client = new OlderClient(info, { capabilities, jsonSchemaValidator: OLDER_VALIDATOR });
    if (user) client.setRequestHandler(ElicitRequestSchema, ({ params }) => user(params.message));
    return client;
  }
  const client = new Client(info, {
    capabilities,
    jsonSchemaValidator: VALIDATOR,
    ...(revision === "2026-07-28"
      ? { versionNegotiation: { mode: "auto" } }
      : { supportedProtocolVersions: [revision, ...SUPPORTED_PROTOCOL_VERSIONS] }),
  });
  if (user) client.setRequestHandler("elicitation/create", ({ params }) => user(params.message));
  return client;
}

/** Starts the server under test, proposes the revision, takes any other that it offers, and lists its tools. */
export async function connect(
  stage: Stage,
  revision: Revision,
  { env, cwd, user }: HostOptions = {},
): Promise<Host> {
  const peer = stage.launch(stage.commands.mcp, {
    cwd,
    env: { ZCODE_BRIDGE_MAX_RETRIES: `${MAX_RETRIES}`, ...env },
  });
  const client = clientFor(revision, user);
  const opening = client.connect(transportOver(peer), NO_TIMEOUT).then<Json>(() => client.listTools());
  const { tools } = await stage.wait("list of tools", opening).catch((error: Error) => {
    throw new Stopped(error.message);
  });

  const begin: Host["begin"] = (name, input, { progress, signal } = {}) => {
    const params = { name, arguments: input };
    const options = { ...NO_TIMEOUT, signal, onprogress: progress ? (): void => {} : undefined };
    const result =
      client instanceof Client
        ? client.callTool(params, options)
        : client.callTool(params, undefined, options);
    return result.catch(() => undefined);
  };
  return {
    peer,
    offers: (tool, argument) =>
      tools.some(
        ({ name, inputSchema }: Json) => name === tool && (!argument || inputSchema.properties?.[argument]),
      ),
    begin,
    call: (tool, input, options) => stage.wait(`reply to ${tool}`, begin(tool, input, options)),
    async ping() {
      if (client instanceof Client && client.getProtocolEra() === "modern") return;
      await stage.wait("reply to ping", Promise.allSettled([client.ping(NO_TIMEOUT)]));
    },
    async raw(message, blanks = 0) {
      const replied = new Promise<void>((resolve) => {
        // A refusal may come without the id that the server could not read.
        peer.onMessage(({ id, method }) => void (!method && (id ?? message.id) === message.id && resolve()));
      });
      peer.send({ jsonrpc: "2.0", ...message }, blanks);
      await stage.wait(`reply to ${message.method}`, Promise.race([replied, peer.exited]), {
        isSlow: blanks > 0,
      });
    },
  };
}

/** Polls a background review until it is over. */
export async function finishJob(stage: Stage, host: Host, jobId: string): Promise<void> {
  const polling = async (): Promise<void> => {
    while ((await host.begin("zcode_review_poll", { jobId }))?.structuredContent?.status === "running") {
      await sleep(100);
    }
  };
  await stage.wait("end of the job", polling());
}

/**
 * Waits until ZCode has the review with this focus. A headless ZCode gives no sign of that,
 * so an earlier review must have shown which way the server runs it.
 */
export async function underWay(stage: Stage, focus: string): Promise<void> {
  const { message } = await stage.frame("output from ZCode", ({ from }) => from === "zcode");
  if (message.id === undefined && message.method === undefined) return sleep(HEADLESS_START_MS);
  const send = await stage.frame(
    "prompt for ZCode",
    ({ message }) => message.method === "session/send" && message.params.content.includes(focus),
  );
  await stage.frame(
    "reply to the prompt",
    ({ from, link, message }) => from === "zcode" && link === send.link && message.id === send.message.id,
  );
}

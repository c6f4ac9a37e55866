import "../wire/zod-settings.ts";
import type { Readable, Writable } from "node:stream";
import { agent as acpAgent, type PromptRequest } from "@agentclientprotocol/sdk";
import * as z from "zod";
import { callExtension, EXTENSIONS } from "../core/extensions.ts";
import { type Fields, fields } from "../wire/json.ts";
import { Agent, type AgentOptions } from "./agent.ts";
import { type Codes, EXTENSION_CODES, SETTER_CODES, STANDARD_CODES, toRequestError } from "./errors.ts";
import { messageStream } from "./stdio.ts";

// The stable SDK has no parser for these.
const Resource = z.union([
  z.looseObject({ uri: z.string(), text: z.string() }),
  z.looseObject({ uri: z.string(), blob: z.string() }),
]);
const SteerRequest = z.looseObject({
  sessionId: z.string(),
  prompt: z.array(
    z.discriminatedUnion("type", [
      z.object({ type: z.literal("text"), text: z.string() }),
      z.object({ type: z.literal("resource_link"), uri: z.string(), name: z.string() }),
      z.object({ type: z.literal("resource"), resource: Resource }),
      z.object({
        type: z.enum(["image", "audio"]),
        data: z.string(),
        mimeType: z.string(),
        uri: z.string().nullish(),
      }),
    ]),
  ),
});
const SetModelRequest = z.object({ sessionId: z.string(), modelId: z.string() });
const Pairs = z.array(z.object({ name: z.string(), value: z.string() }));
const ForkRequest = z.object({
  sessionId: z.string(),
  cwd: z.string(),
  additionalDirectories: z.array(z.string()).optional(),
  mcpServers: z
    .array(
      z.union([
        z.object({ type: z.enum(["http", "sse"]), name: z.string(), url: z.string(), headers: Pairs }),
        z.object({ name: z.string(), command: z.string(), args: z.array(z.string()), env: Pairs }),
      ]),
    )
    .optional(),
});

export interface AcpOptions extends AgentOptions {
  input: Readable;
  output: Writable;
}

interface Request<Params> {
  params: Params;
  signal: AbortSignal;
  requestId: unknown;
}

/** Serves one ACP client until its input ends. The caller closes the engine. */
export function serveAcp({ input, output, ...options }: AcpOptions): Promise<void> {
  const { engine } = options;
  const answer =
    <Params, Result>(
      handle: (params: Params, signal: AbortSignal, requestId: unknown) => Promise<Result>,
      codes: Codes = STANDARD_CODES,
    ) =>
    async ({ params, signal, requestId }: Request<Params>): Promise<Result> => {
      try {
        return await handle(params, signal, requestId);
      } catch (error) {
        throw toRequestError(error, params, codes, engine.redactor);
      }
    };
  const extension = (method: string): ((request: Request<Fields>) => Promise<unknown>) =>
    answer(
      (params, signal) =>
        agent.listening(String(params.sessionId), () => callExtension(engine, method, params, signal)),
      EXTENSION_CODES,
    );
  const set = async (sessionId: string, option: string, value: string): Promise<Fields> => {
    await agent.setOption(sessionId, option, value);
    return {};
  };

  const app = acpAgent({ name: "zcode-acp-bridge" })
    // First, since the SDK tries its handlers in order.
    .onNotification("session/cancel", ({ params }) => agent.cancel(params))
    .onRequest(
      "session/prompt",
      answer((params, signal, id) => agent.prompt(params, signal, id)),
    )
    .onRequest("initialize", ({ params }) => agent.initialize(params))
    .onRequest(
      "authenticate",
      answer(({ methodId }) => agent.auth.authenticate(methodId).then(() => ({}))),
    )
    .onRequest(
      "auth/status",
      answer(async () => agent.auth.status()),
    )
    .onRequest(
      "logout",
      answer(() => agent.auth.logout().then(() => ({}))),
    )
    .onRequest(
      "session/set_title",
      answer((params) => agent.setTitle(params)),
    )
    .onRequest(
      "session/new",
      answer((params) => agent.create(params)),
    )
    .onRequest(
      "session/load",
      answer((params) => agent.resume(params, true)),
    )
    .onRequest(
      "session/resume",
      answer((params) => agent.resume(params)),
    )
    .onRequest(
      "session/list",
      answer((params) => agent.list(params)),
    )
    .onRequest(
      "session/close",
      answer((params) => agent.close(params)),
    )
    .onRequest(
      "session/delete",
      answer((params) => agent.remove(params)),
    )
    .onRequest(
      "_session/steering",
      SteerRequest,
      answer((params) => agent.steer(params as PromptRequest)),
    )
    .onRequest(
      "session/set_mode",
      answer(({ sessionId, modeId }) => set(sessionId, "mode", modeId), SETTER_CODES),
    )
    .onRequest(
      "session/set_model",
      SetModelRequest,
      answer(({ sessionId, modelId }) => set(sessionId, "model", modelId), SETTER_CODES),
    )
    .onRequest(
      "session/set_config_option",
      answer(({ sessionId, configId, value }) => agent.setOption(sessionId, configId, value), SETTER_CODES),
    )
    // zcode-open-bridge also took a cancel that carried an id.
    .onRequest("session/cancel", fields, ({ params }) => {
      agent.cancel({ sessionId: String(params.sessionId) });
      return {};
    })
    // ACP's fork and ZCode's share a name. Only ACP's has a `cwd`.
    .onRequest("session/fork", fields, (request) =>
      "cwd" in request.params
        ? answer((params: z.infer<typeof ForkRequest>) => agent.fork(params))({
            ...request,
            params: ForkRequest.parse(request.params),
          })
        : extension("session/fork")(request),
    );
  for (const method of Object.keys(EXTENSIONS)) {
    // ACP reserves names without an underscore, so the bare one is only an alias.
    for (const name of [`_zcode/${method}`, method]) app.onRequest(name, fields, extension(method));
  }

  const connection = app.connect(
    messageStream(input, output, {
      blocked: (isBlocked) => engine.pause(isBlocked),
      replied: (id) => agent.outbox.replied(id),
      left: () => engine.cancelAll(),
    }),
  );
  const agent: Agent = new Agent(connection.client, options);
  return connection.closed;
}

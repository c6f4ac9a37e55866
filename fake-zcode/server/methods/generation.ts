import * as z from "zod";
import { RpcError } from "../errors.ts";
import type { ModelRef } from "../providers.ts";
import { generateText } from "../run/chores.ts";
import type { Workspace } from "../state/store.ts";
import { type Method, method, type Server, type Shapes } from "./method.ts";
import { defaultsOf } from "./workspace.ts";

interface Generation {
  model?: ModelRef;
  prompt: string;
  source: string;
  /** The id by which the client can cancel it. */
  operationId?: string;
}

async function generate(
  { runtime, operations }: Server,
  { model, prompt, source, operationId = "" }: Generation,
): Promise<string> {
  const stop = new AbortController();
  operations.set(operationId, stop);
  try {
    return await generateText(runtime.model(model), prompt, {
      source,
      signal: AbortSignal.any([stop.signal, runtime.host.signal]),
    });
  } finally {
    operations.delete(operationId);
  }
}

function enhance(
  server: Server,
  params: { workspace: Workspace; prompt: string; requestId?: string },
): Promise<string> {
  const model = defaultsOf(server, params.workspace).model ?? server.runtime.providers.defaultSelection;
  return generate(server, {
    model,
    prompt: params.prompt,
    source: "prompt_enhance",
    operationId: params.requestId,
  });
}

function cancel({ operations }: Server, id: string): boolean {
  operations.get(id)?.abort();
  return operations.has(id);
}

const enhanceParams = ({ workspace, id }: Shapes) => ({
  workspace,
  prompt: z.string().min(1),
  sessionId: id.optional(),
  context: z.array(z.strictObject({ role: z.enum(["user", "assistant"]), content: z.string() })).optional(),
});

/** Model calls outside any turn. */
export const GENERATION_METHODS: Record<string, Method> = {
  "workspace/generateText": method(
    ({ workspace, model, id, limit }) => ({
      workspace,
      // A build has one of these two.
      modelRef: model,
      selection: model,
      querySource: id,
      prompt: z.string().min(1).optional(),
      messages: z.array(z.object({ content: z.string() })).optional(),
      maxOutputTokens: limit,
      tools: z.array(z.object({ name: id })).optional(),
      temperature: z.number().optional(),
      operationId: id.optional(),
    }),
    async (
      { modelRef, selection, querySource: source, messages, prompt = messages?.at(-1)?.content, operationId },
      server,
    ) => {
      const model = selection ?? modelRef;
      if (!prompt) throw new RpcError(-32602, "prompt or messages is required");
      server.runtime.providers.check(model);
      const text = await generate(server, { model, prompt, source, operationId });
      return selection ? { text, selection, finishReason: "stop" } : { text, modelRef };
    },
  ),

  "workspace/cancelGenerateText": method(
    ({ id }) => ({ operationId: id }),
    ({ operationId }, server) => ({ operationId, cancelled: cancel(server, operationId) }),
  ),

  "provider/testModelConnectivity": method(
    ({ workspace, model }) => ({ workspace, selection: model }),
    async ({ selection: model }, server) => {
      server.runtime.providers.check(model);
      await generate(server, { model, prompt: "hi", source: "connectivity_test" });
      return { success: true };
    },
  ),

  "prompt/enhance": method(enhanceParams, async (params, server) => ({
    enhanced: await enhance(server, params),
  })),

  "prompt/enhance/start": method(
    (shapes) => ({ ...enhanceParams(shapes), requestId: shapes.id }),
    (params, server) => {
      const { requestId } = params;
      if (server.operations.has(requestId))
        throw new RpcError(-32602, `Duplicate prompt enhance requestId: ${requestId}`);
      const outcome = enhance(server, params).then(
        (enhanced) => ({ status: "completed", enhanced }),
        ({ name, message }: Error) =>
          name === "AbortError" ? { status: "cancelled" } : { status: "failed", errorMessage: message },
      );
      // Never ahead of the reply.
      const notify = (result: object): unknown =>
        setImmediate(() => server.runtime.client?.notify("prompt/enhance/result", { requestId, ...result }));
      server.runtime.host.detach(outcome.then(notify));
      return { requestId, accepted: true };
    },
  ),

  "prompt/enhance/cancel": method(
    ({ id }) => ({ requestId: id }),
    ({ requestId }, server) => ({ requestId, cancelled: cancel(server, requestId) }),
  ),
};

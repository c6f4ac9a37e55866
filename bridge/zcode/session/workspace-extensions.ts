// The extensions that need no session. Most go to ZCode's method of the same name.
import { isDeepStrictEqual } from "node:util";
import { type Fields, fields, isFields, text } from "../../wire/json.ts";
import { deferred, unlessAborted, within } from "../../wire/waiting.ts";
import type { Backend } from "../backend.ts";
import { createSession } from "../client/sessions.ts";
import { decodeModelRef } from "../client/snapshot.ts";
import { ZCodeError } from "../errors.ts";
import type { ExtensionCall } from "../extensions.ts";

/** These calls wait for a model, and hold up all others meanwhile. */
const MODEL_CALL_MS = 180_000;

export function callWorkspaceExtension(
  backend: Backend,
  { method, params }: ExtensionCall,
  enhanceTimeoutMs: number,
  signal: AbortSignal,
): Promise<unknown> {
  switch (method) {
    case "workspace/generateText":
      return generateText(backend, params);
    case "prompt/enhance":
      return backend.call(method, params, { timeoutMs: MODEL_CALL_MS });
    case "prompt/enhance/start":
      return enhance(backend, params, enhanceTimeoutMs, signal);
    case "prompt/enhance/cancel":
      return backend.call(method, { requestId: params.requestId });
    default:
      return backend.call(method, params);
  }
}

/** The model's param was renamed without a change of version, so both names are offered in turn. */
async function generateText(backend: Backend, params: Fields): Promise<unknown> {
  const { modelRef, selection = modelRef, querySource = "bridge", ...rest } = params;
  const generate = (model: unknown): Promise<Fields> =>
    backend.call(
      "workspace/generateText",
      { ...rest, querySource, modelRef: model, selection: model },
      { optional: ["modelRef", "selection", "temperature"], timeoutMs: MODEL_CALL_MS },
    );
  try {
    return await generate(selection);
  } catch (error) {
    // Callers written before the provider registry name no level, so the model's default is used.
    if (!/reasoning level is required/i.test(String(error))) throw error;
    const wanted = decodeModelRef(selection);
    // Only the reply that opens a session lists the models.
    const cwd = String(fields(params.workspace).workspacePath);
    const { sessionId, settings } = await createSession(backend, { cwd, mode: "build" });
    await backend.callIfPresent("session/close", { sessionId });
    const listed = settings.models.find(({ ref }) => isDeepStrictEqual(ref, wanted));
    if (!listed) throw error;
    return generate({ ...wanted, options: { reasoningLevel: listed.defaultLevel } });
  }
}

async function enhance(
  backend: Backend,
  params: Fields,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<unknown> {
  const requestId = String(params.requestId);
  if (backend.jobs.has(requestId))
    throw new ZCodeError("invalid", `requestId ${requestId} is already in use.`);
  const ended = deferred<Fields | Error>();
  // Registered first, since the result can overtake the reply.
  backend.jobs.set(requestId, ended.resolve);
  try {
    const { accepted } = await backend.call("prompt/enhance/start", params);
    if (!accepted) throw new Error("ZCode did not accept the job.");
    const result = await within(timeoutMs, unlessAborted(signal, ended.promise));
    if (!isFields(result)) {
      await backend.call("prompt/enhance/cancel", { requestId });
      throw new ZCodeError("timeout", `No result within ${timeoutMs / 1000} s (ZCODE_ENHANCE_TIMEOUT).`);
    }
    if (result instanceof Error) throw result;
    if (result.status === "completed") return { enhanced: result.enhanced ?? "" };
    if (result.status === "cancelled") return { status: "cancelled" };
    throw new Error(text(result.errorMessage) ?? "ZCode gave no reason.");
  } finally {
    backend.jobs.delete(requestId);
  }
}

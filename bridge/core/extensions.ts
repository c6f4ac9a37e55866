// ZCode's own methods, passed through for clients that know them.
import type { Fields } from "../wire/json.ts";
import { type ExtensionCall, parseExtension } from "../zcode/conversation.ts";
import type { Engine } from "./engine.ts";
import { Failure, toFailure } from "./failure.ts";

export { EXTENSIONS, SESSION_EXTENSIONS } from "../zcode/conversation.ts";

/** Gives ZCode's result as it is, less any keys. */
export async function callExtension(
  engine: Engine,
  method: string,
  given: Fields,
  signal: AbortSignal,
): Promise<unknown> {
  const { redactor } = engine;
  const call = parseExtension(method, given);
  redactor.learnFrom(call.params);
  try {
    return redactor.json(await dispatch(engine, call, signal));
  } catch (error) {
    const failure = toFailure(error, redactor);
    throw new Failure(failure.kind, `zcode ${call.label} failed: ${failure.message}`, failure);
  }
}

async function dispatch(engine: Engine, call: ExtensionCall, signal: AbortSignal): Promise<unknown> {
  const { sessionId } = call;
  if (sessionId === undefined) {
    return engine.use((zcode) => zcode.extension(call, engine.options.enhanceTimeoutMs, signal));
  }
  const session = engine.find(sessionId);
  if (!session) throw new Failure("not_found", `Session ${sessionId} is not open. Load or resume it first.`);
  const { reply, createdId } = await session.use((conversation) => conversation.extension(call, signal));
  if (createdId) await engine.openFork(session, createdId, session.options);
  return reply;
}

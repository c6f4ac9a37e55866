import { randomUUID } from "node:crypto";
import type { Fields } from "../../wire/json.ts";
import type { Backend } from "../backend.ts";

/** Gives ZCode's acknowledgement, which may be a refusal. Undefined on a build without v4. */
export function sendCommand(
  backend: Backend,
  sessionId: string,
  type: string,
  payload: Fields,
): Promise<Fields | undefined> {
  return backend.callIfPresent("v4/command", {
    commandId: randomUUID(),
    clientId: "zcode-bridge",
    sessionId,
    type,
    payload,
    issuedAt: Date.now(),
  });
}

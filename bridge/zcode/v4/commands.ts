import { randomUUID } from "node:crypto";
import { type Fields, fields, text } from "../../wire/json.ts";
import type { Backend } from "../backend.ts";
import { ZCodeError } from "../errors.ts";

/** A running turn moves the revision on, so a command can be stale several times. */
const STALE_RETRIES = 8;

/** A session of one ZCode process. */
export interface Address {
  readonly backend: Backend;
  readonly sessionId: string;
}

export interface Envelope {
  commandId?: string;
  baseRevision?: number;
  baseLogEpoch?: string;
}

/**
 * Gives ZCode's acknowledgement, which may be a refusal. Undefined on a build without v4.
 * A stale revision is replaced by the one that ZCode names.
 */
export async function sendCommand(
  { backend, sessionId }: Address,
  type: string,
  payload: Fields,
  envelope: Envelope = {},
): Promise<Fields | undefined> {
  const params: Fields = {
    commandId: randomUUID(),
    clientId: "zcode-bridge",
    sessionId,
    type,
    payload,
    ...envelope,
  };
  for (let retries = 0; ; retries++) {
    const ack = await backend.callIfPresent("v4/command", { ...params, issuedAt: Date.now() });
    if (ack?.reasonCode !== "proto.staleRevision" || retries === STALE_RETRIES) return ack;
    params.baseRevision = ack.revisionAtDecision;
  }
}

/** Gives the result of a command that ZCode has carried out, and rejects otherwise. */
export async function runCommand(
  address: Address,
  type: string,
  payload: Fields,
  envelope?: Envelope,
): Promise<Fields> {
  const ack = await sendCommand(address, type, payload, envelope);
  if (!ack) throw new ZCodeError("unsupported", "Method not found: v4/command");
  if (ack.status === "accepted") return fields(ack.result);
  const code = String(ack.reasonCode ?? ack.status);
  const kind =
    code === "proto.sessionNotFound" ? "not_found" : code.startsWith("active") ? "busy" : "unknown";
  throw new ZCodeError(kind, `ZCode refused ${type}: ${text(ack.message) ?? code}`);
}

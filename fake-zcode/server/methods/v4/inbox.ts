// `v4/command`: the checks that every command passes, in ZCode's order. A refusal is a result, not an error.
import * as z from "zod";
import type { Session } from "../../state/session.ts";
import { conversationOf } from "../../wire/v4/conversation.ts";
import { type Ack, type Method, type Server, type Shapes, shapesOf } from "../method.ts";
import { type Command, Refusal, requireBase, type Target, targetRow } from "./command.ts";
import { HISTORY_COMMANDS } from "./history-commands.ts";
import { createByCommand, createShape, SESSION_COMMANDS } from "./session-commands.ts";
import { TURN_COMMANDS } from "./turn-commands.ts";

export const COMMANDS: Map<string, Command> = new Map(
  Object.entries({ ...TURN_COMMANDS, ...HISTORY_COMMANDS, ...SESSION_COMMANDS }),
);
const REMEMBERED_ACKS = 512;

// Unlike the params of other methods, an envelope and its payload drop unknown keys in silence.
const envelopeSchema = z.lazy(() =>
  z.object({
    commandId: z.string(),
    clientId: z.string(),
    sessionId: z.string().nullable(),
    baseRevision: z.number().optional(),
    baseLogEpoch: z.string().trim().min(1).optional(),
    type: z.enum(["createSession", ...COMMANDS.keys()]),
    payload: z.unknown(),
    issuedAt: z.number(),
  }),
);

type Envelope = z.infer<typeof envelopeSchema>;

function parse(shapes: Shapes, params: unknown): Envelope {
  const envelope = envelopeSchema.parse(params, { jitless: true });
  const { payload: describe = createShape, revised, action } = COMMANDS.get(envelope.type) ?? {};
  const payload = z.object(describe(shapes)).parse(envelope.payload, { jitless: true });
  const missing = [
    ...(revised || action ? ["baseRevision" as const] : []),
    ...(action ? ["baseLogEpoch" as const] : []),
  ].find((key) => envelope[key] === undefined);
  if (missing)
    throw new z.ZodRealError([
      { code: "custom", path: [missing], message: "CAS commands require baseRevision and baseLogEpoch" },
    ]);
  return { ...envelope, payload };
}

/** The ack that a command got before. That of an input is also found in the store, after a restart. */
export function earlierAck(
  { runtime, inboxes }: Server,
  sessionId: string | null,
  commandId: string,
): Ack | undefined {
  const remembered = inboxes.get(sessionId)?.acks.get(commandId);
  const inputs = runtime.sessions.get(sessionId ?? "")?.inputs.values() ?? [];
  if (remembered || ![...inputs].some(({ inputId }) => inputId === commandId)) return remembered;
  return { commandId, status: "accepted", revisionAtDecision: 0 };
}

async function sessionFor(
  { runtime }: Server,
  { sessionId }: Envelope,
  { loads }: Command,
): Promise<Session> {
  const loaded = runtime.sessions.get(sessionId ?? "");
  const stored = !loaded && loads && runtime.store.state(sessionId ?? "");
  if (stored) return runtime.resume(stored);
  if (loaded) return loaded.touch();
  throw new Refusal("rejected", "proto.sessionNotFound");
}

async function decide(server: Server, envelope: Envelope): Promise<Ack> {
  const { commandId, type, baseRevision, baseLogEpoch } = envelope;
  const payload = envelope.payload as never;
  const command = COMMANDS.get(type);
  const header = { commandId, revisionAtDecision: 0 };
  let session: Session | undefined;
  try {
    let result: unknown;
    if (command) {
      session = await sessionFor(server, envelope, command);
      const view = conversationOf(session);
      header.revisionAtDecision = view.revision;
      if (command.revised) requireBase(view, { baseRevision });
      if (command.action) {
        requireBase(view, { baseRevision, baseLogEpoch });
        targetRow(view, (payload as { target: Target }).target, command.action);
      }
      result = await command.run(session, payload, envelope, server);
    } else {
      const created = await createByCommand(server, payload, envelope);
      session = server.runtime.session(created.sessionId);
      result = created;
    }
    const reportsMemory = /^(createSession|sendText)$/.test(type) && session.host.has("provider-registry");
    const memoryEnabled = reportsMemory ? server.runtime.setupOf(session)?.memoryEnabled : undefined;
    return { ...header, status: "accepted", result, memoryEnabled };
  } catch (error) {
    const { status, reasonCode } =
      error instanceof Refusal ? error : { status: "failed", reasonCode: "fault.command.executionFailed" };
    return { ...header, status, reasonCode, message: (error as Error).message || undefined };
  } finally {
    session?.changed();
  }
}

export const v4Command: Method = (server, _name, params) => {
  let envelope: Envelope;
  try {
    envelope = parse(shapesOf(server.runtime.host.build), params);
  } catch (error) {
    const refusal = {
      status: "rejected",
      reasonCode: "proto.invalidPayload",
      message: (error as Error).message,
    };
    return { commandId: String(Object(params).commandId ?? ""), ...refusal, revisionAtDecision: 0 };
  }
  const { sessionId, commandId } = envelope;
  const inbox = server.inboxes.get(sessionId) ?? { acks: new Map(), last: Promise.resolve() };
  server.inboxes.set(sessionId, inbox);
  // A session's commands run one at a time.
  inbox.last = inbox.last.then(async () => {
    const earlier = earlierAck(server, sessionId, commandId);
    if (earlier) return earlier.status === "failed" ? earlier : { ...earlier, status: "duplicate" };
    const ack = await decide(server, envelope);
    if (ack.status !== "rejected" && ack.status !== "stale") inbox.acks.set(commandId, ack);
    if (inbox.acks.size > REMEMBERED_ACKS) inbox.acks.delete(inbox.acks.keys().next().value);
    return ack;
  });
  return inbox.last;
};

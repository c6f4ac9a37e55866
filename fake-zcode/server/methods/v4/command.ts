// What the commands of `v4/command` have in common.
import * as z from "zod";
import type { Session } from "../../state/session.ts";
import type { Conversation, Row } from "../../wire/v4/conversation.ts";
import type { Action } from "../../wire/v4/rows.ts";
import type { Server, Shapes } from "../method.ts";

/** Ends a command with an ack that is not `accepted`. */
export class Refusal extends Error {
  readonly status: "rejected" | "stale" | "noop" | "failed";
  readonly reasonCode: string;

  constructor(status: Refusal["status"], reasonCode: string, message = "") {
    super(message);
    this.status = status;
    this.reasonCode = reasonCode;
  }
}

export interface Sender {
  commandId: string;
  clientId: string;
}

interface Rules {
  /** Needs the current `baseRevision`. */
  revised?: boolean;
  /** Names a row that has this action, and needs the current `baseRevision` and `baseLogEpoch`. */
  action?: Action;
  /** Loads its session if it is only stored. */
  loads?: boolean;
}

export interface Command extends Rules {
  payload: (shapes: Shapes) => z.ZodRawShape;
  /** Returns the ack's `result`, if it has one. Only `createSession` has no session. */
  run: (session: Session, payload: never, sender: Sender, server: Server) => unknown;
}

export type Payload<Describe extends (shapes: Shapes) => z.ZodRawShape> = z.infer<
  z.ZodObject<ReturnType<Describe>>
>;

export function command<Shape extends z.ZodRawShape>(
  rules: Rules,
  payload: (shapes: Shapes) => Shape,
  run: (session: Session, payload: z.infer<z.ZodObject<Shape>>, sender: Sender, server: Server) => unknown,
): Command {
  return { ...rules, payload, run };
}

export const targetShape = ({ id, count }: Shapes) => ({
  target: z.strictObject({ rowId: count, entityId: id }),
});

export type Target = Payload<typeof targetShape>["target"];

export function requireBase(
  view: Conversation,
  base: { baseRevision?: number; baseLogEpoch?: string },
): void {
  if (base.baseLogEpoch !== undefined && base.baseLogEpoch !== view.logEpoch)
    throw new Refusal("stale", "proto.staleLogEpoch");
  if (base.baseRevision !== view.revision) throw new Refusal("stale", "proto.staleRevision");
}

/** The row that a client names, if the action can be taken on it now. */
export function targetRow(view: Conversation, { rowId, entityId }: Target, action?: Action): Row {
  const row = view.rows.find((candidate) => candidate.rowId === rowId);
  if (row?.entityId !== entityId) throw new Refusal("stale", "proto.staleTarget");
  const { fork, rewindFiles } = Object(view.state.availability);
  const lock = action === "canFork" ? fork : action === "canRewindFiles" ? rewindFiles : undefined;
  if (action ? !row.actions?.[action] || lock?.allowed === false : row.kind !== "turnHeader")
    throw new Refusal("rejected", "guard.actionUnavailable");
  return row;
}

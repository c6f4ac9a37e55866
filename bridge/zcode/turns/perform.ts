// Makes the requests to ZCode that `step` asks for, and turns their answers into inputs.
import type { SessionClient } from "../client/session-client.ts";
import type { Snapshot } from "../client/snapshot.ts";
import type { TurnId } from "../conversation.ts";
import type { Request } from "./effect.ts";
import type { Reply } from "./input.ts";

export interface RequestContext {
  client: SessionClient;
  dispatch(reply: Reply): void;
  isOpen(turn: TurnId): boolean;
  /** Sees each snapshot that is read while the turn runs, before `step` does. */
  sawSnapshot(snapshot: Snapshot, turn: TurnId): void;
  /** Loads the session again, with default settings. */
  reload(): Promise<Snapshot>;
}

/** Never rejects: a failure is an input too. */
export async function perform(context: RequestContext, request: Request): Promise<void> {
  const { client, dispatch } = context;
  switch (request.type) {
    case "poll": {
      const error = await poll(context, request).catch((failure: Error) => failure);
      return dispatch({ type: "polled", turn: request.turn, error });
    }
    case "reload": {
      const snapshot = await context.reload().catch(() => undefined);
      if (snapshot) pass(context, { ...request, type: "reloaded", snapshot });
      return client.drop(request.reason);
    }
    case "read-anchor":
      return client.lastMessageId().then(
        (messageId) => dispatch({ type: "anchor-read", messageId }),
        (error) => dispatch({ type: "anchor-failed", error }),
      );
    case "probe-lock":
      return dispatch({ type: "lock-probed", id: request.id, isLocked: await client.isLocked() });
    case "stop":
      return dispatch({ type: "stop-answered", canStop: await client.stop().catch(() => false) });
    case "unload":
      return (await client.unload().catch(() => false))
        ? client.drop(request.reason)
        : dispatch({ type: "unload-refused" });
    case "restart":
      client.backend.log(request.reason.message);
      return client.backend.end(request.reason);
    case "unpark": {
      const isRemoved = await client.unpark(request.turn, request.itemId).catch(() => false);
      return dispatch({ type: "unparked", turn: request.turn, isRemoved });
    }
    case "withdraw":
      await client.inputs.remove(request.itemId).catch(() => {});
      return dispatch({ type: "withdrawn" });
    case "start-queued":
      return client.inputs.startQueued(request.itemId).catch(() => {});
  }
}

/** Reads what is not pushed: polled events, and a snapshot if one is wanted. */
export async function poll(
  context: RequestContext,
  { turn, anchor, wantsSnapshot }: Omit<Extract<Request, { type: "poll" }>, "type">,
): Promise<undefined> {
  const { client, isOpen } = context;
  const isPolled = client.feed.source === "events";
  if (isPolled) await client.feed.poll();
  if (!wantsSnapshot || !isOpen(turn)) return;
  const snapshot = await client.read(anchor);
  // Events are the better source, so those that came before the snapshot go first.
  if (isPolled) await client.feed.poll();
  pass(context, { type: "snapshot", turn, snapshot });
}

function pass(
  { isOpen, sawSnapshot, dispatch }: RequestContext,
  reply: Extract<Reply, { snapshot: Snapshot }>,
): void {
  if (!isOpen(reply.turn)) return;
  sawSnapshot(reply.snapshot, reply.turn);
  dispatch(reply);
}

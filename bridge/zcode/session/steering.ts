// Adds words to a running turn, by `session/steer` or else by a v4 command.
import { type Fields, fields, text } from "../../wire/json.ts";
import { deferred } from "../../wire/waiting.ts";
import type { SessionClient } from "../client/session-client.ts";
import type { SteerReceipt } from "../turns/input.ts";
import { isWanted } from "../turns/state.ts";
import { itemIdOf } from "../v4/queue-items.ts";
import type { SessionParts } from "./parts.ts";

interface Answer {
  reply: Fields;
  /** Set if ZCode has taken the words. */
  receipt?: SteerReceipt;
}

const rejected = (reason: unknown): Answer => ({ reply: { kind: "rejected", reason } });
const NO_TURN = rejected("no_active_turn");

/** Answers as `session/steer` does, also on builds where only a v4 command can steer. */
export async function steer({ client, turns, settings }: SessionParts, content: unknown): Promise<Fields> {
  const words = String(content);
  const turn = turns.state.turns.find(isWanted);
  const bySessionApi = async (): Promise<Answer> => {
    const reply = await client.call("session/steer", { content });
    const receipt = { itemId: text(reply.pendingInputId), mayStartTurn: false };
    return reply.kind === "queued" ? { reply, receipt } : { reply };
  };
  // With no turn, the v4 command would start one. `session/steer` only refuses.
  if (!turn) return (await bySessionApi().catch(client.ifRemoved(async () => NO_TURN))).reply;

  const byV4 = async (id: string, isStillWanted: () => boolean): Promise<Answer> => {
    const { input, isCompaction } = turns.state.turns.find(isWanted)?.evidence ?? {};
    if (input === "command" || isCompaction) return rejected("turn_not_steerable");
    await client.inputs.allowSteering();
    await settings.changes;
    return isStillWanted() ? sendByV4(client, id, words) : NO_TURN;
  };
  const answer = await turns.steer(words, (id, isStillWanted) =>
    bySessionApi().catch(client.ifRemoved(() => byV4(id, isStillWanted))),
  );
  return (answer ?? NO_TURN).reply;
}

/**
 * Changes a setting. A v4 steer keeps the settings that it was sent with, and restores them when the model
 * reads it. So each unread one is replaced by a new steer, which is sent after the change.
 */
export function changeSetting<T>(session: SessionParts, change: () => Promise<T>): Promise<T> {
  const { settings, turns } = session;
  // One change at a time, or the new steer of the first would undo the second.
  const done =
    turns.state.steers.length > 0 ? settings.changes.then(() => replaceSteers(session, change)) : change();
  settings.changes = Promise.allSettled([settings.changes, done]).then(() => {});
  return done;
}

/**
 * Takes the unread steers back while ZCode changes a setting by itself. Resolves once they are out of its
 * queue. They are sent again when `changed` resolves.
 */
export function holdSteers(session: SessionParts, changed: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    void changeSetting(session, () => {
      resolve();
      return changed;
    });
  });
}

async function replaceSteers<T>({ client, turns }: SessionParts, change: () => Promise<T>): Promise<T> {
  const unread = turns.state.steers.filter(({ phase }) => phase.is === "sent" || phase.is === "queued");
  if (unread.length === 0) return change();
  const changed = deferred();
  const removals: Promise<boolean>[] = [];
  const replacements = unread.map(({ id: oldId, words }) =>
    turns.steer(words, async (id, isStillWanted) => {
      const removal = client.inputs.remove(itemIdOf(oldId));
      removals.push(removal);
      if (!(await removal)) return NO_TURN;
      turns.dispatch({ type: "steer-removed", id: oldId });
      await changed.promise;
      return isStillWanted() ? sendByV4(client, id, words) : NO_TURN;
    }),
  );
  const replaced = Promise.allSettled(replacements);
  await Promise.allSettled(removals);
  try {
    return await change();
  } finally {
    changed.resolve();
    await replaced;
  }
}

async function sendByV4(client: SessionClient, id: string, words: string): Promise<Answer> {
  const { status, reasonCode, result } = await client.inputs.steer(words, id);
  if (status !== "accepted") return rejected(reasonCode ?? status);
  const itemId = fields(result).delivery === "startNow" ? undefined : itemIdOf(id);
  return { reply: { ...fields(result), kind: "queued" }, receipt: { itemId, mayStartTurn: true } };
}

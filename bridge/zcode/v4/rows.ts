// Reads a conversation as v4's rows, which its commands take as their targets.
import { randomUUID } from "node:crypto";
import { type Fields, fields, parseLine, rows, text } from "../../wire/json.ts";
import { deferred, within } from "../../wire/waiting.ts";
import { ZCodeError } from "../errors.ts";
import type { Address } from "./commands.ts";

const PAGE_ROWS = 200;
const SNAPSHOT_WAIT_MS = 10_000;

export interface Rows {
  /** Oldest first. */
  rows: Fields[];
  base: { baseRevision: number; baseLogEpoch: string };
}

export function targetOf({ rowId, entityId }: Fields): Fields {
  return { rowId, entityId };
}

export function allows(action: string): (row: Fields) => boolean {
  return ({ actions }) => fields(actions)[action] === true;
}

/** The latest rows, as far back as one that `isEnough`, or the start. */
export async function readRows(address: Address, isEnough: (row: Fields) => boolean): Promise<Rows> {
  const { backend, sessionId } = address;
  for (let found: Fields[] = []; ; ) {
    const params = { sessionId, limit: PAGE_ROWS, beforeRowId: found[0]?.rowId };
    const page = await backend.callIfPresent("v4/conversation/rowsRange", params);
    // The first builds with this method name no revision, which every command on a row needs.
    if (page?.atRevision === undefined) return readWindow(address);
    const earlier = rows(page.rows);
    found = [...earlier, ...found];
    if (page.hasMore !== true || earlier.length === 0 || earlier.some(isEnough))
      return {
        rows: found,
        base: { baseRevision: Number(page.atRevision), baseLogEpoch: String(page.atLogEpoch) },
      };
  }
}

/** The last 60 rows, from the frame that opens a subscription. */
async function readWindow({ backend, sessionId }: Address): Promise<Rows> {
  const owner = { topic: `conversation/${sessionId}`, connectionId: randomUUID() };
  const first = deferred<Fields>();
  const fragments: Buffer[] = [];
  const hear = ({ topic, kind, frame, dataBase64, fragmentCount }: Fields): void => {
    if (topic !== owner.topic) return;
    if (
      kind === "fragment" &&
      fragments.push(Buffer.from(text(dataBase64) ?? "", "base64")) !== fragmentCount
    )
      return;
    const whole = frame ?? parseLine(Buffer.concat(fragments.splice(0)).toString());
    const { snapshot } = fields(fields(whole).payload);
    if (snapshot) first.resolve(fields(snapshot));
  };
  backend.subscribers.add(hear);
  try {
    const { ack } = await backend.call("v4/conversation/subscribe", {
      ...owner,
      clientMode: "desktop-continuous",
    });
    const snapshot = await within(SNAPSHOT_WAIT_MS, first.promise);
    await backend.callIfPresent("v4/conversation/unsubscribe", {
      ...owner,
      subscriptionId: fields(ack).subscriptionId,
    });
    if (!snapshot) throw new ZCodeError("timeout", "ZCode did not send the conversation's rows.");
    const base = { baseRevision: Number(snapshot.revision), baseLogEpoch: String(snapshot.logEpoch) };
    return { rows: rows(fields(snapshot.rows).window), base };
  } finally {
    backend.subscribers.delete(hear);
  }
}

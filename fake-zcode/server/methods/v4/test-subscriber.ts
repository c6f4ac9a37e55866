import { crc32 } from "node:zlib";
import { expect } from "vitest";
import type { ScriptedTurn } from "../../../script/script.ts";
import { groupBy } from "../../state/turns.ts";
import { TestClient } from "../../test-client.ts";

// biome-ignore lint/suspicious/noExplicitAny: tests reach freely into frames
type Json = any;

const FRAME = "v4/conversation/frame";

function applied(snapshot: Json, { op, row, rowId, append, fromRowId, patch }: Json): Json {
  const change = (rows: Json[]): Json[] => {
    if (op === "row.appended") return [...rows, row];
    if (op === "row.upserted") return rows.map((held) => (held.rowId === row.rowId ? row : held));
    if (op === "row.removed") return rows.filter((held) => held.rowId < fromRowId);
    return rows.map((held) => (held.rowId === rowId ? { ...held, text: held.text + append } : held));
  };
  return { ...snapshot, ...patch, rows: { window: change(snapshot.rows.window) } };
}

/** A v4 client that folds the frames of its subscription, for the fake's own tests. */
export class TestSubscriber extends TestClient {
  subscriptionId = "";

  static async start(build: string, turns: ScriptedTurn[], options = {}): Promise<TestSubscriber> {
    const client = new TestSubscriber(build, [], {
      script: { formatVersion: 1, turns },
      timeScale: 0.1,
      ...options,
    });
    await client.open({ mode: "edit" });
    await client.subscribe();
    return client;
  }

  /** The frames so far, with fragments joined. */
  get logicalFrames(): Json[] {
    const own = this.sent(FRAME).filter(({ subscriptionId }) => subscriptionId === this.subscriptionId);
    return [...groupBy(own, ({ logicalFrameId }) => logicalFrameId).values()].flatMap((pieces) => {
      const { frame, fragmentCount, checksum } = pieces[0];
      if (frame || pieces.length < fragmentCount) return frame ?? [];
      const bytes = Buffer.concat(pieces.map(({ dataBase64 }) => Buffer.from(dataBase64, "base64")));
      expect(Number.parseInt(checksum.value, 16)).toBe(crc32(bytes));
      return JSON.parse(bytes.toString());
    });
  }

  /** The snapshot that the frames so far add up to. */
  get view(): Json {
    return this.logicalFrames.reduce((held, { fromSeq, toSeq, payload }) => {
      if (payload.snapshot) return payload.snapshot;
      expect(fromSeq).toBe(held.seq);
      return { ...payload.deltas.reduce(applied, held), seq: toSeq };
    }, undefined);
  }

  async subscribe(params = {}): Promise<Json> {
    const from = this.frames.length;
    const topic = `conversation/${this.sessionId}`;
    const address = { sessionId: undefined, topic, connectionId: "test", clientMode: "desktop-continuous" };
    const { ack } = await this.call("v4/conversation/subscribe", { ...address, ...params });
    this.subscriptionId = ack.subscriptionId;
    if (ack.mode === "snapshot") await this.seen(FRAME, from);
    return ack;
  }

  async shows(holds: (view: Json) => unknown): Promise<Json> {
    while (!holds(this.view)) await this.seen(FRAME, this.frames.length);
    return this.view;
  }

  /** Waits until the turn of this command has ended. */
  ended(commandId: string): Promise<Json> {
    return this.shows(({ rows }) =>
      rows.window.some((row: Json) => row.sourceCommandId === commandId && row.endedAt),
    );
  }

  async say(text: string, payload = {}): Promise<Json> {
    return this.ended((await this.command("sendText", { text, ...payload })).commandId);
  }

  /** The last row with this action, and the base that a request about it needs. */
  aim(action: string): { target: Json; baseRevision: number; baseLogEpoch: string } {
    const { rows, revision, logEpoch } = this.view;
    const { rowId, entityId } = rows.window.findLast(({ actions }: Json) => actions?.[action]);
    return { target: { rowId, entityId }, baseRevision: revision, baseLogEpoch: logEpoch };
  }

  act(type: string, action: string, payload = {}): Promise<Json> {
    const { target, ...base } = this.aim(action);
    return this.command(type, { target, ...payload }, undefined, base);
  }

  /** Sends a command with the revision that a stale ack reports. */
  async revise(type: string, payload: object): Promise<Json> {
    const { revisionAtDecision } = await this.command(type, payload, undefined, { baseRevision: -1 });
    return this.command(type, payload, undefined, { baseRevision: revisionAtDecision });
  }
}

/** Each row's kind, with its text or else its state. */
export const outline = ({ rows }: Json): string[] =>
  rows.window.map(({ kind, text, status, state }: Json) => `${kind} ${text ?? status ?? state}`);

import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { Session } from "../../state/session.ts";
import { type RowBody, rowsOf } from "./rows.ts";
import { stateOf } from "./state.ts";
import type { Delta, Topic } from "./subscription.ts";

export type Row = RowBody & { rowId: number };

interface Held {
  stamp: { rowId: number; createdAt: number; createdAtSeq: number };
  body: RowBody;
}

const WINDOW_ROWS = 60;
const LOGGED_CHANGES = 2000;
const WITHOUT_REVISION = ["usage", "pendingCommands"];

const rowOf = ({ stamp, body }: Held): Row => ({ ...stamp, ...body });

/** A row as ZCode first sends it, before anything has streamed into it. */
function opened(body: RowBody): RowBody {
  const { kind, entityId, turnId, productTurnId, visibility, assistantResponseId, toolCallId, toolName } =
    body;
  const names = { kind, entityId, turnId, productTurnId, visibility, assistantResponseId };
  if (kind === "toolCall") return { ...names, toolCallId, toolName, status: "inputStreaming", inputText: "" };
  if (kind === "assistantText" || kind === "reasoning") return { ...names, text: "", state: "streaming" };
  return { ...body, actions: undefined };
}

/** The v4 view of one loaded session. It compares the session with what it last showed, and logs the difference. */
export class Conversation implements Topic {
  readonly session: Session;
  readonly logEpoch = `${Date.now().toString(36)}-${randomUUID().slice(0, 8)}`;
  readonly listeners = new Set<() => void>();
  seq = 1;
  revision = 0;
  state: Record<string, unknown> = {};
  readonly #rows = new Map<string, Held>();
  #log: { seq: number; deltas: Delta[] }[] = [];
  /** The log holds every change after this `seq`. */
  #logStart = 1;
  #syncedSeq = 0;
  #rowCount = 0;

  constructor(session: Session) {
    this.session = session;
    this.sync();
    this.#log = [];
    this.revision = this.#rowCount;
    session.observers.add((_session, streamed) => {
      this.seq++;
      // With no subscriber, and while text streams, the difference waits until somebody asks for it.
      if (!streamed && this.listeners.size > 0) this.sync();
      for (const listener of this.listeners) listener();
    });
  }

  get open(): boolean {
    return this.session.loaded;
  }

  get rows(): Row[] {
    return [...this.#rows.values()].map(rowOf);
  }

  get window(): Row[] {
    return this.rows.slice(-WINDOW_ROWS);
  }

  sync(): this {
    const deltas = this.#syncRows();
    const rowIdOf = (id: unknown): number | null =>
      this.rows.findLast(({ entityId }) => entityId === id)?.rowId ?? null;
    const state = stateOf(this.session, rowIdOf);
    const keys = Object.keys(state).filter((key) => !isDeepStrictEqual(state[key], this.state[key]));
    const patch = Object.fromEntries(keys.map((key) => [key, state[key]]));
    this.state = state;
    if (deltas.some(({ op }) => op !== "row.delta") || keys.some((key) => !WITHOUT_REVISION.includes(key)))
      patch.revision = ++this.revision;
    if (Object.keys(patch).length > 0) deltas.push({ op: "state.updated", patch });
    if (deltas.length > 0) {
      if (this.seq === this.#syncedSeq) this.seq++;
      if (this.#log.push({ seq: this.seq, deltas }) > LOGGED_CHANGES)
        this.#logStart = this.#log.shift()?.seq ?? 0;
    }
    this.#syncedSeq = this.seq;
    return this;
  }

  snapshot(): object {
    const { session, logEpoch, seq, revision, state, rows, window } = this;
    const shown = { window, totalCount: rows.length, firstRowId: rows[0]?.rowId ?? null };
    return { protocolVersion: 1, sessionId: session.id, logEpoch, seq, revision, ...state, rows: shown };
  }

  deltasAfter(seq: number): Delta[] | undefined {
    if (seq < this.#logStart || seq > this.seq) return undefined;
    return this.#log
      .slice(this.#log.findLastIndex((change) => change.seq <= seq) + 1)
      .flatMap(({ deltas }) => deltas);
  }

  #syncRows(): Delta[] {
    const bodies = rowsOf(this.session);
    const deltas: Delta[] = [];
    for (const [key, { stamp }] of this.#rows) {
      if (deltas.length === 0 && !bodies.has(key)) deltas.push({ op: "row.removed", fromRowId: stamp.rowId });
      if (deltas.length > 0) this.#rows.delete(key);
    }
    for (const [key, body] of bodies) {
      let held = this.#rows.get(key);
      if (!held) {
        held = {
          stamp: { rowId: ++this.#rowCount, createdAt: Date.now(), createdAtSeq: this.seq },
          body: opened(body),
        };
        this.#rows.set(key, held);
        deltas.push({ op: "row.appended", row: rowOf(held) });
      }
      const before = held.body;
      // A call whose request has been answered keeps its row until the answer takes effect.
      if (before.status === "pendingApproval" && body.status === "inputStreaming") continue;
      if (isDeepStrictEqual({ actions: undefined, ...before }, { actions: undefined, ...body })) continue;
      held.body = body;
      if (before.state === "streaming" && body.state === "streaming") {
        const append = String(body.text).slice(String(before.text).length);
        deltas.push({ op: "row.delta", rowId: held.stamp.rowId, path: "text", append });
      } else {
        deltas.push({ op: "row.upserted", row: rowOf(held) });
      }
    }
    return deltas;
  }
}

const views = new WeakMap<Session, Conversation>();

/** A session's view, up to date. It is made at the first v4 request, so other clients pay nothing for it. */
export function conversationOf(session: Session): Conversation {
  const view = views.get(session)?.sync() ?? new Conversation(session);
  views.set(session, view);
  return view;
}

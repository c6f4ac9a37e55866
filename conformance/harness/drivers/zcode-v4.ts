// A plain v4 client of one session.
import type { Json, Message } from "../../model/transcript.ts";
import { Stopped } from "./stage.ts";
import type { AppServer } from "./zcode.ts";

export const FRAME = "v4/conversation/frame";
/** The connection that follows the session from its start. */
export const WATCHER = "watcher";

/** The rows that a frame brings. */
function rowsIn({ params }: Message): Json[] {
  const { snapshot, deltas = [] } = params?.frame?.payload ?? {};
  return snapshot?.rows?.window ?? deltas.flatMap(({ row }: Json) => row ?? []);
}

export class V4Session {
  readonly #server: AppServer;
  #sessionId: string | null;
  #watcherId = "";

  /** Without an id, `open` must come first. */
  constructor(server: AppServer, sessionId: string | null = null) {
    this.#sessionId = sessionId;
    this.#server = server;
  }

  get id(): string | null {
    return this.#sessionId;
  }

  /** Creates the session, and follows it. */
  async open(commandId: string, payload: Json): Promise<void> {
    const ack = await this.command(commandId, "createSession", payload);
    this.#sessionId = ack.result?.sessionId;
    if (!this.#sessionId)
      throw new Stopped(`createSession gave no \`result.sessionId\` in ${JSON.stringify(ack)}`);
    this.#watcherId = await this.#subscribe(WATCHER);
  }

  /** The ack, or the error in its place. */
  async command(commandId: string, type: string, payload: Json, base: Json = {}): Promise<Json> {
    const envelope = {
      commandId,
      clientId: "zob-conformance",
      sessionId: this.#sessionId,
      issuedAt: Date.now(),
    };
    const { result, error } = await this.#server.call("v4/command", { ...envelope, type, payload, ...base });
    return result ?? error;
  }

  /** The session as it is now. The oldest builds with v4 can show it only by a new subscription. */
  async snapshot(): Promise<Json> {
    const id = await this.#subscribe("reader");
    const { params } = await this.#server.hear(
      "a v4 snapshot",
      (frame) => frame.params?.subscriptionId === id,
    );
    const snapshot = params.frame?.payload?.snapshot;
    if (!snapshot) throw new Stopped("a subscription began with no snapshot");
    return snapshot;
  }

  /** The last row with this action, and the base that a request about it needs. */
  async aim(action: string): Promise<{ target: Json; base: Json }> {
    const { rows, revision, logEpoch } = await this.snapshot();
    const { rowId, entityId } = rows?.window?.findLast(({ actions }: Json) => actions?.[action]) ?? {};
    return { target: { rowId, entityId }, base: { baseRevision: revision, baseLogEpoch: logEpoch } };
  }

  /** Sends a command that needs a base. A title can arrive at any time, so a stale one is sent again. */
  async act(commandId: string, type: string, payload: Json, action?: string): Promise<Json> {
    const send = async (): Promise<Json> => {
      const { target, base } = await this.aim(action ?? "");
      return this.command(commandId, type, action ? { ...payload, target } : payload, base);
    };
    const ack = await send();
    return ack.status === "stale" ? send() : ack;
  }

  /** Waits for a frame of the watcher's. */
  watch(what: string, matches: (frame: Message) => boolean): Promise<Message> {
    return this.#server.hear(
      what,
      (frame) => frame.params?.subscriptionId === this.#watcherId && matches(frame),
    );
  }

  /** Waits until a command's turn has ended, unless the command was refused. */
  async finish({ commandId, status, result }: Json): Promise<void> {
    if (status !== "accepted" || result?.disposition === "blocked") return;
    const isEnd = (row: Json): boolean =>
      row.kind === "turnHeader" && row.sourceCommandId === commandId && row.state !== "running";
    await this.watch(`end of the turn of ${commandId}`, (frame) => rowsIn(frame).some(isEnd));
  }

  /** Waits until a call that writes this file needs approval, and gives the id of the question. */
  async asked(file: string): Promise<string> {
    const waits = (row: Json): boolean =>
      row.status === "pendingApproval" && String(row.inputText).includes(file);
    return rowsIn(await this.watch(`a row that asks for ${file}`, (frame) => rowsIn(frame).some(waits))).find(
      waits,
    ).approvalInteractionId;
  }

  async #subscribe(connectionId: string): Promise<string> {
    const params = {
      topic: `conversation/${this.#sessionId}`,
      connectionId,
      clientMode: "desktop-continuous",
    };
    const { result, error } = await this.#server.call("v4/conversation/subscribe", params);
    if (!result?.ack?.subscriptionId)
      throw new Stopped(`v4/conversation/subscribe gave ${JSON.stringify(error ?? result)}`);
    return result.ack.subscriptionId;
  }
}

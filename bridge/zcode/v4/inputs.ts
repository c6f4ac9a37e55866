import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { type Fields, fields } from "../../wire/json.ts";
import { ZCodeError } from "../errors.ts";
import { type PromptPart, promptText } from "../vocabulary.ts";
import { type Address, runCommand, sendCommand } from "./commands.ts";

/** After a stop ZCode holds its queue, and refuses a send that does not say what becomes of it. */
const CLEAR_HELD = { heldQueueDisposition: "clearQueueAndSend" };
/** Any revision will do, since a stale one is answered with the right one. */
const ANY_REVISION = { baseRevision: 0 };

const itemIdOf = (commandId: string): string => `queue_${commandId}`;

/** The user's words, sent by v4 to one loaded session. */
export class Inputs {
  private readonly address: Address;
  /** The ids of the commands whose words may still wait in ZCode's queue. */
  private queued: string[] = [];
  private guiding: Promise<unknown> | undefined;
  private folder: string | undefined;

  constructor(address: Address) {
    this.address = address;
  }

  /** Starts a turn whose events carry `inputId`. */
  async send(parts: PromptPart[], inputId: string): Promise<void> {
    const text = promptText(parts);
    const envelope = { commandId: inputId };
    if (/^\/compact\s+\S/.test(text))
      throw new ZCodeError("invalid", "This ZCode takes no instructions after /compact.");
    if (/^\/compact(\s|$)/.test(text)) return void (await runCommand(this.address, "compact", {}, envelope));
    const payload = { text, attachments: this.store(parts), requestedDelivery: "queue", ...CLEAR_HELD };
    const { delivery } = await runCommand(this.address, "sendText", payload, envelope);
    if (delivery === "queue") this.queued.push(inputId);
  }

  /** Adds words to the running turn, and gives ZCode's acknowledgement. */
  async steer(text: string): Promise<Fields> {
    // Before 0.16.5 a send cannot ask for its delivery, and takes the session's.
    this.guiding ??= sendCommand(this.address, "setFollowupMode", { mode: "guide" }, ANY_REVISION);
    await this.guiding;
    const commandId = randomUUID();
    this.queued.push(commandId);
    const payload = { text, requestedDelivery: "guide", ...CLEAR_HELD };
    return fields(await sendCommand(this.address, "sendText", payload, { commandId }));
  }

  /** Takes back what ZCode has not read. It would keep that past a stop or a failure, for a later turn. */
  async withdraw(): Promise<void> {
    await Promise.all(this.queued.splice(0).map((id) => this.remove(itemIdOf(id))));
  }

  /** Takes back a queued prompt, and says whether it did. One that came by v4 stays, as v4 starts it. */
  async unpark(inputId: string, itemId: string): Promise<boolean> {
    if (itemId === itemIdOf(inputId)) return false;
    const ack = await this.remove(itemId).catch(() => undefined);
    // A session that is unloaded has lost its queue.
    return ack?.status === "accepted" || ack?.reasonCode === "proto.sessionNotFound";
  }

  removeFiles(): void {
    if (this.folder) rmSync(this.folder, { recursive: true, force: true });
  }

  private remove(queueItemId: string): Promise<Fields | undefined> {
    return sendCommand(this.address, "deleteQueueItem", { queueItemId }, ANY_REVISION);
  }

  /** v4 takes an attachment only as a path. */
  private store(parts: PromptPart[]): Fields[] | undefined {
    const attachments = parts.filter((part) => part.type === "attachment");
    if (attachments.length === 0) return undefined;
    this.folder ??= mkdtempSync(join(tmpdir(), "zcode-attachments-"));
    const { folder } = this;
    return attachments.map(({ name, mimeType, base64 }) => {
      const ref = join(folder, randomUUID() + extname(name).replace(/[^.\w]/g, ""));
      writeFileSync(ref, base64, "base64");
      return { ref, fileName: name, mime: mimeType, bytes: Buffer.byteLength(base64, "base64") };
    });
  }
}

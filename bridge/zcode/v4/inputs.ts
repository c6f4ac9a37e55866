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
  /** The commands whose words may still wait in ZCode's queue, with the text of each that steers. */
  private queued: { id: string; steer?: string }[] = [];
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
    const files = parts.filter((part) => part.type === "attachment").map((part) => this.store(part));
    const attachments = files.length > 0 ? files : undefined;
    const payload = { text, attachments, requestedDelivery: "queue", ...CLEAR_HELD };
    const { delivery } = await runCommand(this.address, "sendText", payload, envelope);
    if (delivery === "queue") this.queued.push({ id: inputId });
  }

  /** Adds words to the running turn, and gives ZCode's acknowledgement. */
  async steer(text: string): Promise<Fields> {
    // Before 0.16.5 a send cannot ask for its delivery, and takes the session's.
    this.guiding ??= sendCommand(this.address, "setFollowupMode", { mode: "guide" }, ANY_REVISION);
    await this.guiding;
    const commandId = randomUUID();
    this.queued.push({ id: commandId, steer: text });
    const payload = { text, requestedDelivery: "guide", ...CLEAR_HELD };
    return fields(await sendCommand(this.address, "sendText", payload, { commandId }));
  }

  /**
   * Changes a setting. A steer keeps the settings that it was sent with, and restores them when the model
   * reads it. So each that waits is taken back first, and sent again afterwards.
   */
  async aroundChange<T>(change: () => Promise<T>): Promise<T> {
    const steers = this.queued.filter(({ steer }) => steer !== undefined);
    if (steers.length === 0) return change();
    const acks = await Promise.all(steers.map(({ id }) => this.remove(itemIdOf(id))));
    try {
      return await change();
    } finally {
      for (const [index, entry] of steers.entries()) {
        // A stop may have withdrawn it meanwhile.
        if (!this.queued.includes(entry)) continue;
        this.queued = this.queued.filter((other) => other !== entry);
        if (acks[index]?.status === "accepted") await this.steer(entry.steer ?? "");
      }
    }
  }

  /** Takes back what ZCode has not read. It would keep that past a stop or a failure, for a later turn. */
  async withdraw(): Promise<void> {
    await Promise.all(this.queued.splice(0).map(({ id }) => this.remove(itemIdOf(id))));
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

  /** Writes an attachment to a file, since v4 takes one only by reference. */
  store({ name, mimeType, base64 }: { name: string; mimeType: string; base64: string }): Fields {
    this.folder ??= mkdtempSync(join(tmpdir(), "zcode-attachments-"));
    const ref = join(this.folder, randomUUID() + extname(name).replace(/[^.\w]/g, ""));
    writeFileSync(ref, base64, "base64");
    return { ref, fileName: name, mime: mimeType, bytes: Buffer.byteLength(base64, "base64") };
  }

  private remove(queueItemId: string): Promise<Fields | undefined> {
    return sendCommand(this.address, "deleteQueueItem", { queueItemId }, ANY_REVISION);
  }
}

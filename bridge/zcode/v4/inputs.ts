import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { ERRORS } from "../../messages/errors.ts";
import { type Fields, fields } from "../../wire/json.ts";
import { ZCodeError } from "../errors.ts";
import { type PromptPart, promptText } from "../vocabulary.ts";
import { type Address, runCommand, sendCommand } from "./commands.ts";
import { itemIdOf } from "./queue-items.ts";

/** After a stop ZCode holds its queue, and refuses a send that does not say what becomes of it. */
const CLEAR_HELD = { heldQueueDisposition: "clearQueueAndSend" };
/** Any revision will do, since a stale one is answered with the right one. */
const ANY_REVISION = { baseRevision: 0 };

/** The user's words, sent by v4 to one loaded session. */
export class Inputs {
  private readonly address: Address;
  private guiding: Promise<unknown> | undefined;
  private folder: string | undefined;

  constructor(address: Address) {
    this.address = address;
  }

  /** Starts a turn whose events carry `inputId`. Gives the prompt's id in ZCode's queue, if it waits there. */
  async send(parts: PromptPart[], inputId: string): Promise<string | undefined> {
    const text = promptText(parts);
    const envelope = { commandId: inputId };
    if (/^\/compact\s+\S/.test(text)) throw new ZCodeError("invalid", ERRORS.plainCompact());
    if (/^\/compact(\s|$)/.test(text)) return void (await runCommand(this.address, "compact", {}, envelope));
    const files = parts.filter((part) => part.type === "attachment").map((part) => this.store(part));
    const attachments = files.length > 0 ? files : undefined;
    const payload = { text, attachments, requestedDelivery: "queue", ...CLEAR_HELD };
    const { delivery } = await runCommand(this.address, "sendText", payload, envelope);
    return delivery === "queue" ? itemIdOf(inputId) : undefined;
  }

  /** Call before `steer`. Before 0.16.5 a send cannot ask for its delivery, and takes the session's. */
  allowSteering(): Promise<unknown> {
    this.guiding ??= sendCommand(this.address, "setFollowupMode", { mode: "guide" }, ANY_REVISION);
    return this.guiding;
  }

  /** Adds words to the running turn, and gives ZCode's acknowledgement. With no turn, they start one. */
  async steer(text: string, inputId: string): Promise<Fields> {
    const payload = { text, requestedDelivery: "guide", ...CLEAR_HELD };
    return fields(await sendCommand(this.address, "sendText", payload, { commandId: inputId }));
  }

  /** Removes an item from ZCode's queue. False if it has left the queue already. */
  async remove(queueItemId: string): Promise<boolean> {
    const ack = await sendCommand(this.address, "deleteQueueItem", { queueItemId }, ANY_REVISION);
    // A session that is unloaded has lost its queue.
    return ack?.status === "accepted" || ack?.reasonCode === "proto.sessionNotFound";
  }

  /** Starts an item of ZCode's queue, and stops a turn that is in its way. ZCode refuses if the item has left. */
  async startQueued(queueItemId: string): Promise<void> {
    await sendCommand(this.address, "sendQueuedNow", { queueItemId }, ANY_REVISION);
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
}

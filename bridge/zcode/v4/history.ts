// Going back by v4: in the files, in the conversation, or into a copy of it.
import { type Fields, fields, rows, text } from "../../wire/json.ts";
import { ZCodeError } from "../errors.ts";
import { decodeHunks } from "../hunks.ts";
import type { Undo } from "../vocabulary.ts";
import { type Address, runCommand } from "./commands.ts";
import { allows, type Rows, readRows, targetOf } from "./rows.ts";

const hasChanges = ({ fileChanges }: Fields): boolean => fields(fileChanges).state === "active";

/** What taking back the latest turn that changed files would do. Undefined if there is no such turn. */
export async function planUndo(address: Address): Promise<Undo | undefined> {
  const { backend, sessionId } = address;
  const read = await readRows(address, hasChanges);
  const header = read.rows.findLast(hasChanges);
  if (!header) return undefined;
  const ofTurn = read.rows.filter(({ turnId }) => turnId === header.turnId);
  const params = { sessionId, target: targetOf(header), ...read.base };
  const preview = await backend.call("v4/conversation/fileRewindPreview", params);
  const changes = rows((await backend.callIfPresent("v4/conversation/fileChanges", params))?.items);
  return {
    prompt: text(ofTurn.find(({ kind }) => kind === "userInput")?.text) ?? "",
    files: rows(preview.safeFiles).map(({ path, action }) => ({
      path: String(path),
      isNew: action === "delete",
      hunks: decodeHunks(changes.find((change) => change.path === path)?.patches),
    })),
    conflicts: conflictsOf(preview),
    ignored: rows(preview.ignoredFiles).map(({ path }) => String(path)),
    ranCommands: ofTurn.some(({ toolName, status }) => toolName === "Bash" && status !== "cancelled"),
    async apply() {
      const { applied, preview: latest } = await rewindTurn(address, header, read);
      if (applied === true || conflictsOf(latest).length > 0) return conflictsOf(latest);
      throw new ZCodeError("unknown", "ZCode did not put the files back.");
    },
  };
}

function conflictsOf(preview: unknown): Undo["conflicts"] {
  return rows(fields(preview).unsafeFiles).map(({ path, reason }) => ({
    path: String(path),
    wasChanged: reason === "external_modified",
  }));
}

/** ZCode restores every file or none, and judges anew whether that is safe. */
function rewindTurn(address: Address, header: Fields, { base }: Rows): Promise<Fields> {
  return runCommand(address, "applyFileRewind", { target: targetOf(header) }, base);
}

/** The part of `session/rewind` that v4 has: files, by whole turns, newest first. */
export async function rewindFiles(address: Address, target: Fields, scope: unknown): Promise<Fields> {
  if ((scope ?? "workspace") !== "workspace" || target.kind === "checkpoint") {
    const can =
      'This ZCode rewinds only files, by whole turns. Pass scope "workspace", and no checkpoint id.';
    throw new ZCodeError("unsupported", can);
  }
  const isLatest = target.kind === "latestCheckpoint";
  const read = await readRows(address, (row) => isLatest && hasChanges(row));
  const turns = isLatest
    ? read.rows.filter(hasChanges).slice(-1)
    : turnsAfter(read.rows, target).filter(hasChanges);
  let result: Fields = { applied: false, response: "There are no file changes to rewind." };
  for (const header of turns.toReversed()) {
    result = await rewindTurn(address, header, read);
    if (result.applied !== true) break;
  }
  return { ...result, scope: "workspace" };
}

/** The headers of the turns whose changes came after the target. A prompt precedes its own turn's. */
function turnsAfter(all: Fields[], { kind, messageId, turnIndex }: Fields): Fields[] {
  const prompts = all.filter((row) => row.kind === "userInput" && row.origin === "realUser" && !row.guided);
  const row =
    kind === "turn" ? prompts[Number(turnIndex)] : all.findLast(({ entityId }) => entityId === messageId);
  if (!row) throw new ZCodeError("rejected", "The conversation has no such turn or message.");
  const headers = all.filter((each) => each.kind === "turnHeader");
  const own = headers.findIndex(({ turnId }) => turnId === row.turnId);
  return headers.slice(kind === "message" && row.kind === "userInput" ? own : own + 1);
}

/** The user's last prompt, which can be sent again in its own place. */
export interface LastPrompt {
  text: string;
  messageId: string;
  /** The message before it. */
  anchor: string | undefined;
  hasFileChanges: boolean;
  /** Cuts it and its answer out, and starts a turn with these words and settings. */
  replace(commandId: string, newText: string, settings: Fields): Promise<unknown>;
}

export async function lastPrompt(address: Address): Promise<LastPrompt | undefined> {
  const { rows: all, base } = await readRows(address, allows("canEdit"));
  const row = all.findLast(allows("canEdit"));
  if (!row) return undefined;
  if (row.guided)
    throw new ZCodeError(
      "invalid",
      "The last turn was steered, and ZCode can run only a steer's words again. Send a new prompt.",
    );
  const isMessage = ({ kind }: Fields): boolean => kind === "userInput" || kind === "assistantText";
  return {
    text: text(row.text) ?? "",
    messageId: String(row.entityId),
    anchor: text(all.slice(0, all.indexOf(row)).findLast(isMessage)?.entityId),
    hasFileChanges: all.some((each) => each.turnId === row.turnId && hasChanges(each)),
    // `retryTurn` needs a finished answer, which a turn that failed lacks.
    replace: (commandId, newText, settings) =>
      runCommand(
        address,
        "editUserQuery",
        { target: targetOf(row), newText, ...settings },
        { ...base, commandId },
      ),
  };
}

/** A copy through the last turn that succeeded. `isWhole` if no later turn has ended. */
export async function forkPoint(
  address: Address,
): Promise<{ isWhole: boolean; fork(): Promise<string> } | undefined> {
  const { rows: all, base } = await readRows(address, allows("canFork"));
  const row = all.findLast(allows("canFork"));
  if (!row) return undefined;
  return {
    isWhole: all
      .slice(all.indexOf(row))
      .every(({ kind, state }) => kind !== "turnHeader" || state === "running"),
    fork: async () =>
      String((await runCommand(address, "forkAssistant", { target: targetOf(row) }, base)).sessionId),
  };
}

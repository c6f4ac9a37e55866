// Going back by v4: in the files, in the conversation, or into a copy of it.

import { isAbsolute } from "node:path";
import { ERRORS } from "../../messages/errors.ts";
import { type Fields, fields, rows, text } from "../../wire/json.ts";
import { ZCodeError } from "../errors.ts";
import { groupBy } from "../group-by.ts";
import { decodeHunks } from "../hunks.ts";
import { encodingConflicts, keepingLineEndings } from "../saved-copies.ts";
import type { Conflict, PastTurn, SideEffect, Undo, UndoPlan } from "../vocabulary.ts";
import { type Address, runCommand } from "./commands.ts";
import { effectsOf, type SubagentFiles } from "./effects.ts";
import { allows, type Rows, readRows, targetOf } from "./rows.ts";

const hasChanges = ({ fileChanges }: Fields): boolean => fields(fileChanges).state === "active";
const wasUndone = ({ fileChanges }: Fields): boolean => fields(fileChanges).state === "reverted";
const isPrompt = ({ kind, origin, guided }: Fields): boolean =>
  kind === "userInput" && origin === "realUser" && !guided;
const turnsIn = (all: Fields[]): Fields[][] => groupBy(all, ({ turnId }) => turnId);

/** Gives the files that stand in the way of taking back these tool calls. */
type Guard = (callIds: Set<string>) => Promise<Conflict[]>;

const callIdsIn = (all: Fields[]): Set<string> =>
  new Set(all.flatMap(({ toolCallId }) => text(toolCallId) ?? []));

/** Only a relative path can be misplaced, so the guard's long read is seldom needed. */
async function misplacedIn(all: Fields[], findMisplaced: Guard): Promise<Conflict[]> {
  const callIds = callIdsIn(all.filter(({ input }) => !isAbsolute(text(fields(input).file_path) ?? "/")));
  return callIds.size > 0 ? findMisplaced(callIds) : [];
}

export async function planUndo(
  address: Address,
  subagentFiles: SubagentFiles,
  findMisplaced: Guard,
): Promise<UndoPlan> {
  const { backend, sessionId } = address;
  const read = await readRows(address, hasChanges);
  const describe = (turn: Fields[], ignored?: string[]): PastTurn => ({
    prompt: text(turn.find(isPrompt)?.text),
    effects: effectsOf(turn, subagentFiles, ignored),
  });
  const turns = turnsIn(read.rows);
  const index = turns.findLastIndex((turn) => turn.some(hasChanges));
  // The user was told what stays of a turn when they undid it.
  const irreversible = turns
    .slice(index + 1)
    .filter((turn) => !turn.some(wasUndone))
    .map((turn) => describe(turn))
    .findLast(({ effects }) => effects.length > 0);
  const turn = turns[index];
  const header = turn?.find(hasChanges);
  if (!turn || !header) return { irreversible };

  const params = { sessionId, target: targetOf(header), ...read.base };
  const preview = await previewTurn(address, header, read);
  const changes = await backend.callIfPresent("v4/conversation/fileChanges", params).catch(explainOutdated);
  const ignored = rows(preview.ignoredFiles).map(({ path }) => String(path));
  const misplaced = await misplacedIn(turn, findMisplaced);
  const paths = pathsIn(preview);
  const undo: Undo = {
    ...describe(turn, ignored),
    isLast: index === turns.length - 1,
    files: rows(preview.safeFiles).map(({ path, action }) => ({
      path: String(path),
      isNew: action === "delete",
      hunks: decodeHunks(rows(changes?.items).find((change) => change.path === path)?.patches),
    })),
    // ZCode's own verdict on a misplaced file is about another file.
    conflicts: misplaced.length > 0 ? misplaced : [...conflictsOf(preview), ...encodingConflicts(paths)],
    async apply() {
      const { applied, preview: latest } = await keepingLineEndings(paths, () =>
        rewindTurn(address, header, read),
      );
      if (applied === true || conflictsOf(latest).length > 0) return conflictsOf(latest);
      throw new ZCodeError("unknown", ERRORS.notPutBack());
    },
  };
  return { undo, irreversible };
}

export function conflictsOf(preview: unknown): Conflict[] {
  return rows(fields(preview).unsafeFiles).map(({ path, reason }) => ({
    path: String(path),
    wasChanged: reason === "external_modified",
  }));
}

/** All the files of a rewind's preview. */
export function pathsIn(preview: Fields | undefined): string[] {
  return [...rows(preview?.safeFiles), ...rows(preview?.unsafeFiles)].map(({ path }) => String(path));
}

/** Previews the rewind of a tool call's turn. A turn that was undone has no preview. */
export async function previewsByCall(
  address: Address,
): Promise<(callId: string) => Promise<Fields | undefined>> {
  const read = await readRows(address, () => false);
  const { rows: all } = read;
  const turnIds = new Map(all.map(({ toolCallId, turnId }) => [toolCallId, turnId]));
  const headers = new Map(all.filter(hasChanges).map((header) => [header.turnId, header]));
  return async (callId) => {
    const header = headers.get(turnIds.get(callId));
    return header && previewTurn(address, header, read);
  };
}

/** Rethrows in plain words ZCode's refusal of a row that was just read. Mostly a turn has started since. */
function explainOutdated(error: Error): never {
  const isOutdated = /guard\.actionUnavailable|proto\.stale/.test(error.message);
  throw isOutdated ? new ZCodeError("busy", ERRORS.movedOn()) : error;
}

function previewTurn({ backend, sessionId }: Address, header: Fields, { base }: Rows): Promise<Fields> {
  const params = { sessionId, target: targetOf(header), ...base };
  return backend.call("v4/conversation/fileRewindPreview", params).catch(explainOutdated);
}

/** ZCode restores every file or none, and judges anew whether that is safe. */
function rewindTurn(address: Address, header: Fields, { base }: Rows): Promise<Fields> {
  return runCommand(address, "applyFileRewind", { target: targetOf(header) }, base).catch(explainOutdated);
}

/**
 * The part of `session/rewind` that v4 has: files, by whole turns, newest first. ZCode checks one
 * turn at a time, so `findConflicts` checks the tool calls of several before any is taken back.
 */
export async function rewindFiles(
  address: Address,
  target: Fields,
  scope: unknown,
  findConflicts: Guard,
  findMisplaced: Guard,
): Promise<Fields> {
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
  const turnIds = new Set(turns.map(({ turnId }) => turnId));
  const undone = read.rows.filter(({ turnId }) => turnIds.has(turnId));
  const misplaced = await misplacedIn(undone, findMisplaced);
  if (misplaced.length > 0) return refusedRewind(misplaced, "unsupported_checkpoint");
  const conflicts = turns.length > 1 ? await findConflicts(callIdsIn(undone)) : [];
  const changed = conflicts.filter(({ wasChanged }) => wasChanged);
  if (changed.length > 0) return refusedRewind(changed, "external_modified");
  const previews = await Promise.all(turns.map((header) => previewTurn(address, header, read)));
  const paths = [...new Set(previews.flatMap(pathsIn))];
  const otherEncodings = encodingConflicts(paths);
  if (otherEncodings.length > 0) return refusedRewind(otherEncodings, "unsupported_checkpoint");
  return keepingLineEndings(paths, () => rewindTurns(address, turns, read));
}

/** Stops at the first turn that ZCode refuses. */
async function rewindTurns(address: Address, turns: Fields[], read: Rows): Promise<Fields> {
  let result: Fields = { applied: false, response: "There are no file changes to rewind." };
  let rewoundTurns = 0;
  for (const header of turns.toReversed()) {
    result = await rewindTurn(address, header, read);
    if (result.applied !== true) break;
    rewoundTurns++;
  }
  return { ...result, scope: "workspace", rewoundTurns };
}

/** The result that ZCode gives for one turn whose files are unsafe to put back. */
function refusedRewind(conflicts: Conflict[], reason: string): Fields {
  const unsafeFiles = conflicts.map(({ path }) => ({ path, reason }));
  return {
    applied: false,
    preview: { canApply: false, safeFiles: [], unsafeFiles, ignoredFiles: [] },
    response: "No file was restored, because at least one was changed since or has no usable saved copy.",
    scope: "workspace",
    rewoundTurns: 0,
  };
}

/** The headers of the turns whose changes came after the target. A prompt precedes its own turn's. */
function turnsAfter(all: Fields[], { kind, messageId, turnIndex }: Fields): Fields[] {
  const prompts = all.filter(isPrompt);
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
  /** Of its turn, and of those that ZCode began by itself afterwards. */
  hasFileChanges: boolean;
  effects: SideEffect[];
  /** Those that ZCode holds by reference, as v4 names them. */
  attachments: Fields[];
  /** Cuts it and all after it out, and starts a turn with this text, attachments and settings. */
  replace(commandId: string, payload: Fields): Promise<unknown>;
}

export async function lastPrompt(
  address: Address,
  subagentFiles: SubagentFiles,
): Promise<LastPrompt | undefined> {
  const { rows: all, base } = await readRows(address, allows("canEdit"));
  const row = all.findLast(allows("canEdit"));
  if (!row) return undefined;
  if (row.guided) throw new ZCodeError("invalid", ERRORS.steeredTurn());
  const cut = all.slice(all.findIndex(({ turnId }) => turnId === row.turnId));
  if (cut.some(({ origin }) => origin === "goalContinuation"))
    throw new ZCodeError("invalid", ERRORS.goalSince());
  const isMessage = ({ kind }: Fields): boolean => kind === "userInput" || kind === "assistantText";
  return {
    text: text(row.text) ?? "",
    messageId: String(row.entityId),
    anchor: text(all.slice(0, all.indexOf(row)).findLast(isMessage)?.entityId),
    hasFileChanges: cut.some(hasChanges),
    effects: turnsIn(cut).flatMap((turn) => effectsOf(turn, subagentFiles)),
    attachments: rows(row.attachments),
    // `retryTurn` needs a finished answer, which a turn that failed lacks.
    replace: (commandId, payload) =>
      runCommand(address, "editUserQuery", { target: targetOf(row), ...payload }, { ...base, commandId }),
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

// ZCode's fork and its older rewinds put files back without a look at what they hold now.
// This finds the files in which that would overwrite somebody else's change, or hit the wrong file.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { isAbsolute, relative, resolve } from "node:path";
import { type Fields, fields, rows, text } from "../../wire/json.ts";
import type { SessionClient } from "../client/session-client.ts";
import type { Message } from "../client/snapshot.ts";
import { groupBy } from "../group-by.ts";
import { beforeHunks } from "../hunks.ts";
import { encodingConflicts } from "../saved-copies.ts";
import { conflictsOf, pathsIn, previewsByCall } from "../v4/history.ts";
import type { Conflict, ToolChange } from "../vocabulary.ts";
import { placeStoredCalls } from "./working-folder.ts";

/** A finished tool call. Any tool can leave a saved copy that ZCode would put back. */
interface StoredCall {
  call: ToolChange;
  /** The file of a Write or an Edit. */
  path?: string;
  /** ZCode reads a saved relative path from the workspace. After a `cd`, that may be another file. */
  isMisplaced: boolean;
  /** The place of its message in the history. */
  position: number;
  /** The message that began its turn. */
  promptId: string | undefined;
}

type Write = StoredCall & { path: string };

const isWrite = (stored: StoredCall): stored is Write => stored.path !== undefined;

/** A file's text. Null if the file does not exist, and undefined if that is not known. */
type Content = string | null | undefined;

/** The files that going back would change, and those of them that stand in its way. */
export interface Restore {
  paths: string[];
  conflicts: Conflict[];
}

/** Going back to a target of `session/fork` or `session/rewind`. */
export async function planRestore(client: SessionClient, cwd: string, target: Fields): Promise<Restore> {
  const { messages } = await client.readAll();
  const all = callsIn(messages, cwd);
  // The latest checkpoint is the last write's, or that of a later call.
  if (target.kind === "latestCheckpoint")
    return checkRestore(client, all, all.slice(Math.max(all.findLastIndex(isWrite), 0)));
  const start = await firstUndone(client, messages, target);
  const undone = all.filter(({ position }) => position >= start);
  return checkRestore(client, all, undone);
}

/** The conflicts of taking back these tool calls. */
export async function conflictsOfCalls(
  client: SessionClient,
  cwd: string,
  callIds: Set<string>,
): Promise<Conflict[]> {
  const all = callsIn((await client.readAll()).messages, cwd);
  const undone = all.filter(({ call }) => callIds.has(call.id));
  return (await checkRestore(client, all, undone)).conflicts;
}

/** The files of these tool calls that ZCode would look for in the wrong folder. */
export async function misplacedFiles(
  client: SessionClient,
  cwd: string,
  callIds: Set<string>,
): Promise<Conflict[]> {
  const all = callsIn((await client.readAll()).messages, cwd);
  return misplacedAmong(all.filter(({ call }) => callIds.has(call.id)));
}

function misplacedAmong(calls: StoredCall[]): Conflict[] {
  const paths = new Set(calls.flatMap(({ isMisplaced, path }) => (isMisplaced && path) || []));
  return [...paths].map((path) => ({ path, wasChanged: false }));
}

const isPrompt = ({ role, content }: Message): boolean => role === "user" && content.length > 0;

function callsIn(messages: Message[], cwd: string): StoredCall[] {
  let promptId: string | undefined;
  placeStoredCalls(messages);
  return messages.flatMap((message, position) => {
    if (isPrompt(message) || message.kind === "own-turn") promptId = message.id;
    return message.content.flatMap((piece): StoredCall[] => {
      if (piece.type !== "tool" || piece.change.status !== "completed") return [];
      const { change: call } = piece;
      const file = call.name === "Write" || call.name === "Edit" ? text(call.input?.file_path) : undefined;
      const hasMoved = message.cwd !== undefined && (!call.cwd || relative(cwd, call.cwd) !== "");
      const isMisplaced = hasMoved && !isAbsolute(file ?? cwd);
      return [{ call, path: file && resolve(message.cwd ?? cwd, file), isMisplaced, position, promptId }];
    });
  });
}

/** The place of the first message whose writes are taken back. For an unknown target, that is the start. */
async function firstUndone(client: SessionClient, messages: Message[], target: Fields): Promise<number> {
  const positionOf = (messageId: unknown): number => messages.findIndex(({ id }) => id === messageId);
  if (target.kind === "message") return positionOf(target.messageId) + 1;
  if (target.kind === "turn") {
    const next = messages.filter(isPrompt)[Number(target.turnIndex) + 1];
    return next ? messages.indexOf(next) : messages.length;
  }
  const log = await client.backend.callIfPresent("session/events", { sessionId: client.sessionId });
  const created = rows(log?.events)
    .map(({ payload }) => fields(payload))
    .find(({ checkpointId }) => checkpointId === target.checkpointId);
  return positionOf(created?.toolMessageId ?? created?.messageId);
}

/** Takes the turns back in memory, newest first. Each must find its files as it left them. */
async function checkRestore(
  client: SessionClient,
  all: StoredCall[],
  undone: StoredCall[],
): Promise<Restore> {
  const misplaced = misplacedAmong(undone);
  if (undone.length === 0 || misplaced.length > 0) return { paths: [], conflicts: misplaced };
  const paths = new Set(undone.filter(isWrite).map(({ path }) => path));
  const previewOf = await previewer(client);
  const written = new Set(all.filter(isWrite).map(({ promptId, path }) => `${promptId} ${path}`));
  const conflicts = new Map<string, Conflict>();
  const contents = new Map<string, Content>();
  for (const turn of groupBy(undone, ({ promptId }) => promptId).toReversed()) {
    const preview = await previewOf(turn[0]);
    // ZCode also knows the files of other tools, and those that a hook chose.
    for (const path of pathsIn(preview)) paths.add(path);
    for (const conflict of conflictsOf(preview))
      if (!written.has(`${turn[0].promptId} ${conflict.path}`)) conflicts.set(conflict.path, conflict);
    for (const writes of groupBy(turn.filter(isWrite), ({ path }) => path)) {
      const { path } = writes[0];
      const onDisk = readContent(path);
      // Deleting a file that is already gone loses nothing.
      if (onDisk === null && undone.find((write) => write.path === path)?.call.createdFile) continue;
      const content = contents.has(path) ? contents.get(path) : onDisk;
      const [found, expected] = [hashOf(content), hashAfter(writes, preview, onDisk)];
      if ((!found || found !== expected) && !conflicts.has(path))
        conflicts.set(path, { path, wasChanged: Boolean(found && expected) });
      contents.set(path, writes.reduceRight(takeBack, content));
    }
  }
  for (const conflict of encodingConflicts([...paths])) conflicts.set(conflict.path, conflict);
  return { paths: [...paths], conflicts: [...conflicts.values()] };
}

/** Gives ZCode's own view of the files of a call's turn, on builds that have one. */
async function previewer(
  client: SessionClient,
): Promise<(stored: StoredCall) => Promise<Fields | undefined>> {
  const { backend, sessionId } = client;
  if (await backend.has("v4/command")) {
    const previewOf = await previewsByCall(client);
    return ({ call }) => previewOf(call.id);
  }
  return ({ promptId: messageId }) =>
    backend.callIfPresent("session/previewFileRewind", { sessionId, target: { kind: "message", messageId } });
}

/** The hash of a file as one turn's writes left it. Undefined if nothing tells. */
function hashAfter(writes: Write[], preview: Fields | undefined, onDisk: Content): string | undefined {
  const { path, call } = writes.at(-1) ?? {};
  const entryIn = (files: unknown): Fields | undefined => rows(files).find((file) => file.path === path);
  if (entryIn(preview?.safeFiles)) return hashOf(onDisk);
  const written = call?.name === "Write" ? text(call.input?.content) : undefined;
  return text(entryIn(preview?.unsafeFiles)?.expectedHash) ?? hashOf(written);
}

/** The file as it was before the write. */
function takeBack(after: Content, { call }: Write): Content {
  if (call.createdFile) return null;
  if (typeof after !== "string") return undefined;
  if (call.hunks?.length) return beforeHunks(after, call.hunks);
  const passage = text(call.input?.old_string);
  const replacement = text(call.input?.new_string);
  // A wrong guess here gives a hash that the turn before does not have, and so a refusal.
  return passage && replacement ? after.split(replacement).join(passage) : undefined;
}

/** As ZCode's previews have it. */
function hashOf(content: Content): string | undefined {
  if (content === null) return "missing";
  return content === undefined ? undefined : createHash("sha256").update(content).digest("hex");
}

/** As ZCode reads it, with LF endings. */
function readContent(path: string): Content {
  try {
    return readFileSync(path, "utf8").replaceAll("\r\n", "\n");
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOENT" ? null : undefined;
  }
}

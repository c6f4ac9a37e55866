// Finds the folder from which ZCode resolves a call's relative paths and runs its command.
//
// That is the workspace, until a command of the session's own model ends in another folder.
// No event tells of such a move, but each stored response names the folder at the time it was saved.
import { isAbsolute } from "node:path";
import { text } from "../../wire/json.ts";
import type { SessionClient } from "../client/session-client.ts";
import type { Message } from "../client/snapshot.ts";
import type { ConversationEvent } from "../conversation.ts";
import { isOpen, pathOf, type ToolChange } from "../vocabulary.ts";
import { mayChangeFolder } from "./shell.ts";

/** The response that waits for the user is the last message, but for a few that ZCode may add. */
const LAST_MESSAGES = 4;

function callsIn({ content }: Message): ToolChange[] {
  return content.flatMap((piece) => (piece.type === "tool" ? piece.change : []));
}

/** Any command can move the folder, through a shell function or a hook. */
function isCommand({ name, agent }: ToolChange): boolean {
  return name === "Bash" && !agent;
}

/** Whether a command's text shows that it may move the folder. Then no call after it is placed. */
function mayMove(call: ToolChange): boolean {
  const command = text(call.input?.command);
  return isCommand(call) && (command === undefined || mayChangeFolder(command));
}

/** Sets the folder of each stored call, except in a response that may have moved it. */
export function placeStoredCalls(messages: Message[]): void {
  for (const message of messages) {
    const calls = callsIn(message);
    if (!calls.some(mayMove)) for (const call of calls) call.cwd = message.cwd;
  }
}

export class WorkingFolder {
  private readonly client: SessionClient;
  private readonly workspace: string;
  /** The folder once all calls so far have run. Undefined if it is not known. */
  private latest: string | undefined;
  /** A sub-agent stays in the folder where it started, which is known only if the session never moved. */
  private mayHaveMoved: boolean;
  /** The folder of each open call, in the order in which they run. */
  private readonly open = new Map<string, string | undefined>();
  /** The commands that may move it, by id. A hook's command is known only from its request. */
  private readonly moves = new Set<string>();
  /** The ids of the open commands. */
  private readonly commands = new Set<string>();
  /** Until then, the folder is certain without a look at the stored response. */
  private hasRunCommand = false;

  /** A load resets the folder, unless ZCode still had the session. So only the workspace is certain. */
  constructor(client: SessionClient, workspace: string, history: Message[]) {
    this.client = client;
    this.workspace = workspace;
    const last = history.findLast(({ role }) => role === "assistant");
    this.mayHaveMoved = last !== undefined && (last.cwd !== workspace || callsIn(last).some(mayMove));
    this.latest = this.mayHaveMoved ? undefined : workspace;
  }

  /** Sees each of the session's events on its way out, and adds the folder to a call's. */
  place(event: ConversationEvent): ConversationEvent {
    if (event.type === "turn-ended") {
      this.open.clear();
      this.moves.clear();
      this.commands.clear();
    }
    if (event.type !== "content" || event.content.type !== "tool") return event;
    const { change } = event.content;
    const cwd = this.follow(change);
    if (!isOpen(change.status)) {
      this.open.delete(change.id);
      this.hasRunCommand = this.commands.delete(change.id) || this.hasRunCommand;
    }
    return { ...event, content: { type: "tool", change: { ...change, cwd } } };
  }

  /** The folder of a call that waits for the user. Asks ZCode if it matters. */
  async find(call: ToolChange): Promise<string | undefined> {
    const assumed = this.follow(call);
    if (mayMove(call)) this.noteMove(call.id);
    const path = pathOf(call.input ?? {});
    const needsFolder = path === undefined ? call.name === "Bash" : !isAbsolute(path);
    const hasOtherCommand = this.hasRunCommand || [...this.commands].some((id) => id !== call.id);
    if (!needsFolder || !(hasOtherCommand || this.mayHaveMoved)) return assumed;
    if (call.agent)
      return assumed && (await this.startedInWorkspace(call.agent.parentCallId)) ? assumed : undefined;
    await this.readFolders(call.id);
    return this.open.get(call.id);
  }

  private follow(change: ToolChange): string | undefined {
    if (change.agent) return this.mayHaveMoved ? undefined : this.workspace;
    if (!this.open.has(change.id)) {
      this.open.set(change.id, this.latest);
      if (isCommand(change)) this.commands.add(change.id);
      if (mayMove(change)) this.noteMove(change.id);
    }
    return this.open.get(change.id);
  }

  /** Whether the sub-agent of this call is known to have started in the workspace. */
  private async startedInWorkspace(callId: string | undefined): Promise<boolean> {
    const response = await this.readResponse(callId);
    return response?.cwd === this.workspace && !callsIn(response).some(isCommand);
  }

  private async readResponse(callId: string | undefined): Promise<Message | undefined> {
    const snapshot = await this.client.readLast(LAST_MESSAGES).catch(() => undefined);
    return snapshot?.messages.findLast((message) => callsIn(message).some(({ id }) => id === callId));
  }

  private noteMove(callId: string): void {
    this.moves.add(callId);
    this.mayHaveMoved = true;
    this.latest = undefined;
    const ids = [...this.open.keys()];
    for (const later of ids.slice(ids.indexOf(callId) + 1)) this.open.set(later, undefined);
  }

  /** Takes the folders from the stored response that made the call. If that fails, the call's is not known. */
  private async readFolders(callId: string): Promise<void> {
    const response = await this.readResponse(callId);
    if (!response?.cwd) return void this.open.set(callId, undefined);
    this.mayHaveMoved ||= response.cwd !== this.workspace;
    this.latest = response.cwd;
    const stored = new Map(callsIn(response).map((call) => [call.id, call]));
    let followsCommand = false;
    // ZCode may not have stored the response's last calls yet.
    for (const id of new Set([...stored.keys(), ...this.open.keys()])) {
      const call = stored.get(id);
      const runsCommand = call ? isCommand(call) : this.commands.has(id);
      if (this.open.has(id)) this.open.set(id, runsCommand || !followsCommand ? this.latest : undefined);
      followsCommand ||= runsCommand;
      if (this.moves.has(id) || (call && mayMove(call))) this.latest = undefined;
    }
  }
}

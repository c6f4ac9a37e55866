import { NOTICES } from "../../messages/notices.ts";
import { deferred, unlessAborted, within } from "../../wire/waiting.ts";
import type { ConversationEvent } from "../conversation.ts";
import type { UserRequest } from "../interactions.ts";
import type { TurnHandle } from "../turns/driver.ts";
import { type Answer, isOpen, type ToolChange } from "../vocabulary.ts";
import type { BackgroundWork } from "./background.ts";
import type { SessionParts } from "./parts.ts";
import { holdSteers } from "./steering.ts";
import type { WorkingFolder } from "./working-folder.ts";

/** A copy of a request can still be on its way when the first is answered. */
const REPLIES_KEPT = 256;
/** The longest that steers wait for an approved plan's call to end, in case that event is lost. */
const PLAN_EXIT_MS = 5000;

/** A tool call that waits for the user. */
interface HeldCall {
  /** Aborts if the call ends without the answer. */
  withdrawn: AbortController;
  /** ZCode's word that the call runs, which is not true before the user allows it. */
  withheld?: ConversationEvent;
}

/** ZCode's requests to the user. Each is put once, for the turn or background work that waits on it. */
export class Requests {
  private readonly session: SessionParts;
  private readonly background: BackgroundWork;
  private readonly folder: WorkingFolder;
  private readonly emit: (event: ConversationEvent) => void;
  /** By ZCode's request id: it repeats a request until one of the copies is answered. */
  private readonly replies = new Map<string, Promise<unknown>>();
  private readonly answered: string[] = [];
  private readonly held = new Map<string, HeldCall>();
  /** The call of the plan that was approved last. */
  private planExit: { id: string; ended(): void } | undefined;

  constructor(
    session: SessionParts,
    background: BackgroundWork,
    folder: WorkingFolder,
    emit: Requests["emit"],
  ) {
    this.session = session;
    this.background = background;
    this.folder = folder;
    this.emit = emit;
  }

  /** Resolves with the reply to send to ZCode. */
  reply(request: UserRequest): Promise<unknown> {
    const reply = this.replies.get(request.id) ?? this.forward(request);
    this.replies.set(request.id, reply);
    return reply;
  }

  /** Sees each of the session's events on its way out. True if it must wait for the user's answer. */
  withholds(event: ConversationEvent): boolean {
    if (event.type !== "content" || event.content.type !== "tool") return false;
    const { id, status } = event.content.change;
    const call = this.held.get(id);
    if (!isOpen(status) && id === this.planExit?.id) this.planExit.ended();
    if (!isOpen(status)) call?.withdrawn.abort();
    if (!call || status !== "in_progress") return false;
    call.withheld = event;
    return true;
  }

  refuseAll(): void {
    for (const { withdrawn } of this.held.values()) withdrawn.abort();
  }

  private async forward(request: UserRequest): Promise<unknown> {
    const { tool } = request;
    const call: HeldCall = { withdrawn: new AbortController() };
    // A hook can settle a request with another input, about which ZCode asks anew.
    if (request.ask.type === "permission") this.held.get(tool.id)?.withdrawn.abort();
    this.held.set(tool.id, call);
    const turn = await this.ownerOf(tool);
    tool.cwd = await this.folder.find(tool);
    const signal = AbortSignal.any([call.withdrawn.signal, ...(turn ? [turn.signal] : [])]);
    const wasShown = !signal.aborted;
    const answer = wasShown ? await this.ask(request, turn, signal) : undefined;
    if (answer?.type === "plan" && answer.approved) await this.prepareToLeavePlan(tool.id);
    const reply = request.encode(answer);
    const isLatest = this.held.get(tool.id) === call;
    if (isLatest) this.held.delete(tool.id);
    if (this.answered.push(request.id) > REPLIES_KEPT) this.replies.delete(this.answered.shift() ?? "");
    const isRefused = reply.decision === "deny" || reply.action === "decline";
    if (call.withheld && !isRefused) this.emit(call.withheld);
    const isReported = tool.agent ? this.background.reports(tool.id) : turn !== undefined;
    if (wasShown && isLatest && !isReported) this.endUnreported(tool, turn, isRefused);
    return reply;
  }

  /** A steer that was sent in plan mode would bring that mode back, so it waits until the mode has changed. */
  private prepareToLeavePlan(id: string): Promise<void> {
    const { promise, resolve: ended } = deferred();
    this.planExit = { id, ended };
    return holdSteers(this.session, within(PLAN_EXIT_MS, promise));
  }

  /** Undefined for work that belongs to no turn. */
  private async ownerOf(tool: ToolChange): Promise<TurnHandle | undefined> {
    const turn = await this.session.turns.askingTurn();
    return this.background.owns(tool) ? undefined : turn;
  }

  private async ask(
    { ask, tool }: UserRequest,
    turn: TurnHandle | undefined,
    signal: AbortSignal,
  ): Promise<Answer | undefined> {
    const { promise, resolve: answer } = deferred<Answer | undefined>();
    const event = { type: "ask", turn: turn?.id, interaction: { ask, tool, signal, answer } } as const;
    this.session.turns.dispatch({ type: "ask", event });
    const given = await unlessAborted(signal, promise);
    this.session.turns.dispatch({ type: "answered", turn: turn?.id });
    return given;
  }

  /** Ends a call of which ZCode will say nothing more. */
  private endUnreported({ id }: ToolChange, turn: TurnHandle | undefined, isRefused: boolean): void {
    const change: ToolChange = isRefused
      ? { id, status: "failed" }
      : { id, status: "completed", output: NOTICES.allowed() };
    if (turn) this.session.turns.dispatch({ type: "show", turn: turn.id, content: { type: "tool", change } });
    else this.emit({ type: "content", content: { type: "tool", change } });
  }
}

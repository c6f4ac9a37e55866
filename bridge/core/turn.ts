import { NOTICES } from "../messages/notices.ts";
import { deferred, OVER, within } from "../wire/waiting.ts";
import {
  addUsage,
  type Compaction,
  type Content,
  type TurnId,
  type TurnResult,
  type Usage,
} from "../zcode/conversation.ts";
import { type Display, ToolCalls } from "./tool-calls.ts";

/** How long a cancel waits for ZCode to take the stop. Until then, a tool may still start. */
const STOP_TAKEN_MS = 3_000;
/** How long it then waits to learn the true end of the tools that are running. */
const TOOL_END_MS = 500;

const CANCELLED: TurnResult = { stopReason: "cancelled" };

export type Phase =
  { is: "waiting" } | { is: "running" } | { is: "stopping" } | { is: "over"; outcome: TurnOutcome };

export type TurnOutcome = TurnResult | Error;

export interface TurnHooks {
  /** Tells ZCode to stop the turn, if it has it. Resolves once ZCode has taken the stop. */
  stop(id: TurnId): Promise<void>;
  /** Called at the moment of its end, before any later event of the session. */
  ended(outcome: TurnOutcome): void;
}

/** One turn as the host sees it, from the prompt to its one outcome. */
export class Turn {
  readonly id: TurnId;
  /** The conversation's turn that runs for it: `id`, or a later one that goes on with a steer's words. */
  runsAs: TurnId;
  readonly calls: ToolCalls;
  phase: Phase = { is: "waiting" };
  /** ZCode began a turn for it. A command that the bridge answers by itself has none. */
  hasStarted = false;
  private readonly display: Display;
  private readonly hooks: TurnHooks;
  private readonly abandoned = new AbortController();
  private readonly result = deferred<TurnOutcome>();
  /** The id of a compaction that has not ended. */
  private compacting: string | undefined;
  /** Of the conversation's turns before `runsAs`. */
  private earlierUsage: Usage | undefined;

  constructor(id: TurnId, display: Display, hooks: TurnHooks) {
    this.id = id;
    this.runsAs = id;
    this.display = display;
    this.hooks = hooks;
    this.calls = new ToolCalls(display, "live");
  }

  /** Aborts once the turn is stopping or over. */
  get signal(): AbortSignal {
    return this.abandoned.signal;
  }

  get outcome(): Promise<TurnOutcome> {
    return this.result.promise;
  }

  start(): void {
    this.hasStarted = true;
    if (this.phase.is === "waiting") this.phase = { is: "running" };
  }

  show(content: Content): void {
    if (content.type === "tool") this.calls.update(content.change);
    else if (!this.signal.aborted) this.display.emit(content);
  }

  showCompaction(compaction: Compaction): void {
    this.compacting = compaction.status === "in_progress" ? compaction.id : undefined;
    this.display.emit({ type: "compaction", compaction });
  }

  /** The conversation's turn has ended before it read a steer, and `next` goes on with those words. */
  continueAs(next: TurnId, { usage }: TurnResult): void {
    this.runsAs = next;
    this.earlierUsage = addUsage(this.earlierUsage, usage);
  }

  /** Ends the turn for the host once ZCode has taken the stop. ZCode may need longer to end its work. */
  cancel(): void {
    if (this.signal.aborted) return;
    this.phase = { is: "stopping" };
    const stopTaken = this.hooks.stop(this.runsAs);
    this.abandoned.abort(OVER);
    void this.endAfter(stopTaken);
  }

  end(reported: TurnOutcome): void {
    if (this.phase.is === "over") return;
    const outcome = this.phase.is === "stopping" ? CANCELLED : this.withEarlierUsage(reported);
    const isCancelled = "stopReason" in outcome && outcome.stopReason === "cancelled";
    this.calls.failOpen(isCancelled ? NOTICES.cancelled() : undefined);
    if (this.compacting) {
      const status = isCancelled ? "cancelled" : outcome instanceof Error ? "failed" : "completed";
      this.showCompaction({ id: this.compacting, status });
    }
    this.phase = { is: "over", outcome };
    this.abandoned.abort(OVER);
    this.hooks.ended(outcome);
    this.result.resolve(outcome);
  }

  private async endAfter(stopTaken: Promise<void>): Promise<void> {
    await within(STOP_TAKEN_MS, stopTaken);
    if (this.calls.hasOpen) await within(TOOL_END_MS, this.outcome);
    this.end(CANCELLED);
  }

  private withEarlierUsage(outcome: TurnOutcome): TurnOutcome {
    if (!this.earlierUsage || outcome instanceof Error) return outcome;
    return { ...outcome, usage: addUsage(this.earlierUsage, outcome.usage) };
  }
}

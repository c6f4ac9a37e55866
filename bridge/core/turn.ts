import { deferred, OVER, within } from "../wire/waiting.ts";
import type { Compaction, Content, TurnId, TurnResult } from "../zcode/conversation.ts";
import { type Display, ToolCalls } from "./tool-calls.ts";

/** How long a cancel waits to learn the true end of the tools that are running. */
const TOOL_END_MS = 500;

const CANCELLED: TurnResult = { stopReason: "cancelled" };

export type Phase =
  { is: "waiting" } | { is: "running" } | { is: "stopping" } | { is: "over"; outcome: TurnOutcome };

export type TurnOutcome = TurnResult | Error;

export interface TurnHooks {
  /** Tells ZCode to stop the turn, if it has it. */
  stop(): void;
  /** Called at the moment of its end, before any later event of the session. */
  ended(outcome: TurnOutcome): void;
}

/** One turn as the host sees it, from the prompt to its one outcome. */
export class Turn {
  readonly id: TurnId;
  readonly calls: ToolCalls;
  phase: Phase = { is: "waiting" };
  private readonly display: Display;
  private readonly hooks: TurnHooks;
  private readonly abandoned = new AbortController();
  private readonly result = deferred<TurnOutcome>();
  /** The id of a compaction that has not ended. */
  private compacting: string | undefined;

  constructor(id: TurnId, display: Display, hooks: TurnHooks) {
    this.id = id;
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

  /** Ends the turn for the host at once, or very soon. ZCode may need longer to stop. */
  cancel(): void {
    if (this.signal.aborted) return;
    this.phase = { is: "stopping" };
    this.hooks.stop();
    this.abandoned.abort(OVER);
    if (this.calls.hasOpen) void within(TOOL_END_MS, this.outcome).then(() => this.end(CANCELLED));
    else this.end(CANCELLED);
  }

  end(reported: TurnOutcome): void {
    if (this.phase.is === "over") return;
    const outcome = this.phase.is === "stopping" ? CANCELLED : reported;
    const isCancelled = "stopReason" in outcome && outcome.stopReason === "cancelled";
    this.calls.failOpen(isCancelled ? "Cancelled." : undefined);
    if (this.compacting) {
      const status = isCancelled ? "cancelled" : outcome instanceof Error ? "failed" : "completed";
      this.showCompaction({ id: this.compacting, status });
    }
    this.phase = { is: "over", outcome };
    this.abandoned.abort(OVER);
    this.hooks.ended(outcome);
    this.result.resolve(outcome);
  }
}

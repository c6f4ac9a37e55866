// What each step of a turn works with: the turn's state, its session, and a way to start further turns.
import type { Model } from "../../script/model.ts";
import type { Session } from "../state/session.ts";
import { type TurnPrompt, TurnState } from "../state/turn-state.ts";

export interface TurnInput extends TurnPrompt {
  /** Stands in for the session's model. */
  model?: Model;
  /** Replaces the conversation with the model, and gives the response. */
  work?: (turn: Turn) => Promise<string>;
}

export interface TurnOutcome {
  result: "success" | "cancelled" | "failed";
  turn?: Turn;
  error?: Error;
}

type TurnRunner = (session: Session, input: TurnInput, stop?: AbortController) => Promise<TurnOutcome>;

export class Turn extends TurnState {
  declare readonly input: TurnInput;
  readonly session: Session;
  /** Runs another turn: a sub-agent's, or the one that reports the end of a task. */
  readonly runTurn: TurnRunner;

  constructor(session: Session, input: TurnInput, stop: AbortController, runTurn: TurnRunner) {
    super(input, session.projection.turnCount + 1, stop, session.host.signal);
    this.session = session;
    this.runTurn = runTurn;
  }
}

import type { ConversationEvent, TurnId } from "../conversation.ts";

/** Holds a turn's events back while an earlier turn's end is still being read, so that turns never overlap. */
export class TurnOrder {
  private readonly emit: (event: ConversationEvent) => void;
  /** In the order in which ZCode began them. */
  private readonly turns: { id: TurnId; held: ConversationEvent[]; isOver: boolean }[] = [];

  constructor(emit: TurnOrder["emit"]) {
    this.emit = emit;
  }

  begin(id: TurnId): void {
    this.turns.push({ id, held: [], isOver: false });
  }

  pass(id: TurnId, event: ConversationEvent): void {
    const place = this.turns.findIndex((turn) => turn.id === id);
    if (place > 0) this.turns[place]?.held.push(event);
    else this.emit(event);
  }

  end(id: TurnId): void {
    for (const turn of this.turns) turn.isOver ||= turn.id === id;
    while (this.turns[0]?.isOver) {
      this.turns.shift();
      for (const event of this.turns[0]?.held.splice(0) ?? []) this.emit(event);
    }
  }
}

import { isDeepStrictEqual } from "node:util";
import type { ContextFill, Settings } from "../vocabulary.ts";

/** How full a session's context window is. */
export class Meter {
  private readonly settings: () => Settings;
  private readonly show: (fill: ContextFill) => void;
  private shown: ContextFill | undefined;
  /** The window, for a model whose entry in the list names none. */
  private fallbackSize: number | undefined;

  constructor(settings: Meter["settings"], show: Meter["show"], loaded: Partial<ContextFill>) {
    this.settings = settings;
    this.show = show;
    this.restate(loaded);
  }

  get fill(): ContextFill | undefined {
    return this.shown;
  }

  /** Takes the fill after a model's response, which may name the window that it really had. */
  responded(used: number, size: number | undefined): void {
    this.fallbackSize = size || this.fallbackSize;
    this.update({ used, size: size || this.window });
  }

  /** Takes a snapshot's fill. Its window can be a mere default, so it counts last. */
  read({ used, size }: Partial<ContextFill>): void {
    this.fallbackSize ||= size;
    this.update({ used, size: this.window });
  }

  /** A snapshot's fill, for a caller that shows it by itself. */
  restate({ used, size }: Partial<ContextFill>): ContextFill | undefined {
    this.fallbackSize ||= size;
    this.shown = used && this.window ? { used, size: this.window } : undefined;
    return this.shown;
  }

  /** Another model has another window. */
  modelChanged(): void {
    if (this.shown && this.shown.size !== this.window) this.read(this.shown);
  }

  private get window(): number | undefined {
    const { model, models } = this.settings();
    return models.find(({ ref }) => isDeepStrictEqual(ref, model))?.contextWindow || this.fallbackSize;
  }

  private update({ used, size }: Partial<ContextFill>): void {
    if (!used || !size) return;
    this.shown = { used, size };
    this.show(this.shown);
  }
}

/** Measures a turn's silence, and calls back once it has lasted too long. */
export class StallTimer {
  lastSignOfLife = performance.now();
  private timer: NodeJS.Timeout | undefined;

  touch(): void {
    this.lastSignOfLife = performance.now();
  }

  /** Silence does not count while `isExcused` holds. */
  start(limitMs: number, isExcused: () => boolean, stalled: () => void): void {
    if (isExcused()) this.touch();
    const left = limitMs - (performance.now() - this.lastSignOfLife);
    if (left > 0) this.timer = setTimeout(() => this.start(limitMs, isExcused, stalled), left);
    else stalled();
  }

  stop(): void {
    clearTimeout(this.timer);
  }
}

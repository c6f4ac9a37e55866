import type { Link } from "./link.ts";
import type { Meter } from "./meter.ts";
import type { Scheduler } from "./scheduler.ts";
import type { SessionSettings } from "./settings.ts";
import type { Turns } from "./turns.ts";

/** What the calls on a loaded session work with. */
export interface SessionParts {
  link: Link;
  turns: Turns;
  scheduler: Scheduler;
  settings: SessionSettings;
  meter: Meter;
}

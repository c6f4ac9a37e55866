import type { Link } from "../client/link.ts";
import type { Meter } from "../turns/meter.ts";
import type { Scheduler } from "../turns/scheduler.ts";
import type { Turns } from "../turns/turns.ts";
import type { SessionSettings } from "./settings.ts";

/** What the calls on a loaded session work with. */
export interface SessionParts {
  link: Link;
  turns: Turns;
  scheduler: Scheduler;
  settings: SessionSettings;
  meter: Meter;
}

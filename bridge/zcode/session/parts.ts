import type { Link } from "../client/link.ts";
import type { Meter } from "../turns/meter.ts";
import type { Scheduler } from "../turns/scheduler.ts";
import type { Turns } from "../turns/turns.ts";
import type { SessionSettings } from "./settings.ts";
import type { SubagentWrites } from "./subagent-writes.ts";

/** What the calls on a loaded session work with. */
export interface SessionParts {
  cwd: string;
  link: Link;
  turns: Turns;
  scheduler: Scheduler;
  settings: SessionSettings;
  meter: Meter;
  subagentWrites: SubagentWrites;
}

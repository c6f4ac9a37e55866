import type { SessionClient } from "../client/session-client.ts";
import type { TurnDriver } from "../turns/driver.ts";
import type { Meter } from "./meter.ts";
import type { SessionSettings } from "./settings.ts";
import type { SubagentWrites } from "./subagent-writes.ts";

/** What the calls on a loaded session work with. */
export interface SessionParts {
  cwd: string;
  client: SessionClient;
  turns: TurnDriver;
  settings: SessionSettings;
  meter: Meter;
  subagentWrites: SubagentWrites;
}

// A scenario scripts the model, not the wire, so the same one runs on every fake build and on a real ZCode.
import type { Arbitrary } from "fast-check";
import type { Script } from "../../fake-zcode/index.ts";
import type { Check } from "../model/check.ts";
import type { Stage } from "./drivers/stage.ts";

export interface Scenario {
  /** Starts with its suite: `acp.conversation`. */
  id: string;
  script: Script;
  /** The workspace at the start: text by relative path. */
  files?: Record<string, string>;
  /** Why only the fake can play it, such as "needs a scripted crash". Skipped on any other ZCode. */
  fakeOnly?: string;
  /** It asks `stage.canPlay` before each turn that only the fake can play, so any other ZCode can play the rest. */
  playsInPart?: boolean;
  /** Its traffic with ZCode is the same every time, so it can be recorded and replayed. */
  recordable?: boolean;
  /** A correct bridge waits for some seconds in it, so a repeat keeps the usual time-out. */
  bridgeWaits?: boolean;
  /**
   * It tests the bridge's own work, such as a task's use of git, and gives the same results on every built-in
   * build. A run on several of those builds plays it once.
   */
  buildIndependent?: boolean;
  /** Runs under `--live`, and only then: it is read-only, and its checks hold for any model's wording. */
  live?: boolean;
  /**
   * ZCode calls the scripted model over HTTP on every target, and has two providers to choose from.
   * The scenario sees the calls through `stage.model`.
   */
  watchesModel?: boolean;
  /** Plays the client's part. It judges nothing: an error reply is for the checks to find. */
  drive(stage: Stage): Promise<void>;
}

export interface Case extends Pick<Scenario, "script" | "files" | "watchesModel" | "drive"> {
  /** What `drive` does, as data for a report. */
  plan?: object;
}

/** Generated scenarios. One that fails a check is shrunk to the smallest that still does. */
export interface Property {
  id: string;
  /** How many to generate on each target when `--runs` is not given. */
  runs: number;
  fakeOnly?: string;
  /** It tests a client's habits. A run on several built-in builds plays it on the newest only. */
  buildIndependent?: boolean;
  cases: Arbitrary<Case>;
}

export interface Suite {
  name: string;
  /** False if it needs no ZCode, and so runs once. */
  perBuild: boolean;
  scenarios: Scenario[];
  properties: Property[];
  checks: Check[];
}

export function jobsOf({ scenarios, properties }: Suite): (Scenario | Property)[] {
  return [...scenarios, ...properties];
}

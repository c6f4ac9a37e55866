// The types of `zob-conformance/kit`: all that a module given to --load may rely on.
import type { Script } from "../../fake-zcode/api.ts";
import type { Exchange } from "../model/query.ts";
import type { Frame, Launch, Party } from "../model/transcript.ts";

export type { Frame };

/** What a step must lead to. Unless `error` is given, its reply must not be an error. */
export interface StepExpectation {
  /** All the text that the client was given. */
  text?: string;
  /** Texts that it must contain. */
  contains?: string[];
  /** A pattern for the reply's result. */
  result?: unknown;
  /** A pattern for the reply's error. */
  error?: unknown;
  /** Patterns for messages that the client got before the reply, in this order. */
  messages?: unknown[];
}

export type ClientStep = { expect?: StepExpectation } & (
  | { type: "prompt"; text: string; permission?: "allow" | "reject"; cancelOn?: string }
  | { type: "call"; method: string; params?: Record<string, unknown> }
  | { type: "tool"; name: string; arguments?: Record<string, unknown> }
  | { type: "restart" }
);

export interface FrameExpectation {
  from?: Party;
  to?: Party;
  /** A pattern for the message. */
  message: unknown;
  /** How many frames match. Without it, at least one. */
  count?: number;
}

interface Described {
  /** Starts with its suite: `acp.`, `mcp.` or `zcode.`. */
  id: string;
  /** What must hold, for the reports. */
  sentence?: string;
  /** `must` unless given. */
  tier?: "must" | "should";
  /** Its row in the reports. */
  feature?: string;
}

/** If it expects anything, it is also a check of the same id. */
export interface Scenario extends Described {
  script: Omit<Script, "formatVersion"> & { formatVersion?: 1 };
  /** The workspace at the start: text by relative path. */
  files?: Record<string, string>;
  /** In `acp`: whose habits the client has. `zed` unless given. */
  client?: "zed" | "codecompanion" | "avante" | "avante-approve-all" | "agentic" | "agent-shell" | "plainest";
  steps: ClientStep[];
  expect?: {
    /** The workspace at the end. `null` means that there is no such file. */
    files?: Record<string, string | null>;
    frames?: FrameExpectation[];
  };
}

/** All that one scenario left behind. `--transcripts` writes the same as JSON. */
export interface Transcript {
  formatVersion: 1;
  scenario: string;
  script: Script;
  workspace: string;
  frames: Frame[];
  launches: Pick<Launch, "party" | "args" | "stderr" | "exit">[];
  /** The workspace's text files at the end. */
  files: Record<string, string>;
  /** Why the scenario did not reach its end. */
  stopped?: string;
}

export type Verdict =
  | { status: "pass" }
  | { status: "unsupported"; reason: string }
  | { status: "fail"; expected: string; actual: string; frame?: Frame };

export interface Check extends Described {
  sentence: string;
  /** The ids of the scenarios that it judges. Without them, all of its suite. */
  scenarios?: string[];
  /** Of several verdicts the worst counts. An empty list means that its subject did not come up. */
  judge(transcript: Transcript): Verdict | Verdict[];
}

export interface Kit {
  /** Passes if the two are deeply equal. A report shows `frame` with those around it. */
  same(expected: unknown, actual: unknown, frame?: Frame): Verdict;
  holds(condition: unknown, expected: string, actual: unknown, frame?: Frame): Verdict;
  unsupported(reason: string): Verdict;
  /** The frames that one party sent to another, or only its calls of one method. */
  sent(transcript: Transcript, from: Party, to: Party, method?: string): Frame[];
  /** The requests that one party sent to another, each with its reply. */
  exchanges(transcript: Transcript, from: Party, to: Party, method?: string): Exchange[];
}

export interface Additions {
  scenarios?: Scenario[];
  checks?: Check[];
}

/** The default export of a module. */
export type Module = (kit: Kit) => Additions | Promise<Additions>;

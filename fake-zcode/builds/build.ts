/** A way in which builds behave differently although they have the same methods. */
export type Quirk =
  /** Keeps running when stdin closes. */
  | "outlives-stdin"
  /** Status stays `idle` for a moment after a send, and the last message lags behind `idle`. */
  | "lagging-snapshots"
  /** Snapshots show nothing of a failed turn. Later builds have status `error` and `lastError`. */
  | "failures-leave-no-trace"
  /** Some polled deltas have no `seq`, so the next poll can bring them again. */
  | "unnumbered-deltas"
  /** A compaction takes the prompt lock only some time after its reply. */
  | "late-compact-lock"
  /** `session/stop` overtakes requests that are still queued. */
  | "stop-skips-queue"
  /** `session/close` answers `{}`, not `{closed}`. */
  | "empty-close-reply"
  /** `session/messages` spells ids `id`, `sessionID`, `messageID` and `callID`. */
  | "stored-message-names"
  /** After a resume without `runtimeModel`, sends fail with -32031. */
  | "resume-needs-runtime-model"
  /** A scheduled tool call omits its input, which only `model.streaming` carries. */
  | "tool-input-in-stream-only"
  /** The message of a -32602 error lists the issues. */
  | "detailed-param-errors"
  /** Write and Edit results carry diff hunks. */
  | "diff-hunks"
  /** Sends `v4/telemetry/event` and `computer-use/operation-event` during turns. */
  | "telemetry"
  /** Unloads a session after ten idle minutes. */
  | "unloads-idle-sessions"
  /** A subscription keeps an idle session loaded. */
  | "subscription-pins-session"
  /** `session/setMode` also sets the mode of the project's later sessions. */
  | "saves-project-mode"
  /** Acknowledges `session/stop` and runs on. */
  | "stop-ignored"
  /** Sends `prompt_completed` as a turn starts, and takes a send during the turn as steering. */
  | "early-prompt-completed"
  /** Models come from the two provider files, not from `cli/config.json` or the three variables. */
  | "provider-registry"
  /** Sends `startup/storageState` before anything else. */
  | "startup-notices"
  /** Plan is a flag over another mode, and snapshots show that other mode. */
  | "plan-is-a-flag"
  /** MCP tools ask in plan mode. Earlier builds run them unasked. */
  | "plan-asks-for-mcp-tools"
  /** Words -32004 as `Session runtime is not ready`; a resume in the wrong workspace is -32603. */
  | "lifecycle-errors";

export interface Traits {
  /** Requests that the app-server answers. */
  methods: readonly string[];
  /** Params that only some builds accept, as `key` for every method or `method key` for one. */
  params: readonly string[];
  /** Requests that the app-server sends to its client. */
  reverseRequests: readonly string[];
  /** Long options that the command line accepts, with their dashes. */
  flags: readonly string[];
  /** Options that `--help` lists and the parser rejects. */
  helpOnlyFlags: readonly string[];
  /** Tools offered to the model. */
  tools: readonly string[];
  modes: readonly string[];
  quirks: readonly Quirk[];
}

/** What a build gained or lost against the one before it, and how that is known. */
export interface Fact {
  /** `source`: ZCode's code. `observed`, `documented`: a third party saw or states it. `inferred`: a guess. */
  basis: "source" | "observed" | "documented" | "inferred";
  evidence: string;
  adds?: Partial<Traits>;
  removes?: Partial<Traits>;
}

export interface Release {
  id: string;
  /** The desktop App that shipped it, where known. */
  app?: string;
  summary: string;
  facts: readonly Fact[];
}

export interface Build extends Release, Traits {
  /** What `--version` prints. It does not identify the protocol. */
  version: string;
}

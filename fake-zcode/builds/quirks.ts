/** The ways in which builds behave differently although they have the same methods. */
export const QUIRKS = {
  "outlives-stdin": "Keeps running when stdin closes.",
  "lagging-snapshots":
    "Status stays `idle` for a moment after a send, and the last message lags behind `idle`.",
  "failures-leave-no-trace":
    "Snapshots show nothing of a failed turn. Later builds have status `error` and `lastError`.",
  "unnumbered-deltas": "Some polled deltas have no `seq`, so the next poll can bring them again.",
  "late-compact-lock": "A compaction takes the prompt lock only some time after its reply.",
  "stop-skips-queue": "`session/stop` overtakes requests that are still queued.",
  "empty-close-reply": "`session/close` answers `{}`, not `{closed}`.",
  "stored-message-names": "`session/messages` spells ids `id`, `sessionID`, `messageID` and `callID`.",
  "resume-needs-runtime-model": "After a resume without `runtimeModel`, sends fail with -32031.",
  "tool-input-in-stream-only": "A scheduled tool call omits its input, which only `model.streaming` carries.",
  "detailed-param-errors": "The message of a -32602 error lists the issues.",
  "diff-hunks": "Write and Edit results carry diff hunks.",
  telemetry: "Sends `v4/telemetry/event` and `computer-use/operation-event` during turns.",
  "unloads-idle-sessions": "Unloads a session after ten idle minutes.",
  "subscription-pins-session": "A subscription keeps an idle session loaded.",
  "listens-in-temp-folder":
    "The app-server listens on a Unix socket in the temporary folder, and exits if it cannot.",
  "project-mcp-needs-trust":
    "A project's own MCP servers are `untrusted`, and do not start, until the user trusts them.",
  "saves-project-mode": "`session/setMode` also sets the mode of the project's later sessions.",
  "stop-ignored": "Acknowledges `session/stop` and runs on.",
  "early-prompt-completed":
    "Sends `prompt_completed` as a turn starts, and takes a send during the turn as steering.",
  "parks-sends": "A send during a turn that holds no lock is accepted and queued, and no turn starts for it.",
  "provider-registry":
    "Models come from the two provider files, not from `cli/config.json` or the three variables.",
  "startup-notices": "Sends `startup/storageState` before anything else.",
  "plan-is-a-flag": "Plan is a flag over another mode, and snapshots show that other mode.",
  "stores-model-at-once": "Stores a choice of model or thought level at once, and not with the next turn.",
  "plan-asks-for-mcp-tools": "MCP tools ask in plan mode. Earlier builds run them unasked.",
  "v4-delivery-by-mode-only":
    "`sendText` drops `requestedDelivery` and acks with no `result`, so it steers only after `setFollowupMode`.",
  "v4-first-fields":
    "A v4 subscription's ack has no `openTiming`. Tool rows have no `assistantResponseId` or `output.display`, and turn headers no `outputTokens`.",
  "v4-stop-in-text-sends-no-end":
    "A v4 `stop` while text streams ends the turn, but no `session/event` says so.",
  "v4-locks-in-availability":
    "`availability.rewindFiles` says when files cannot be rewound. Earlier builds take `canRewindFiles` off the rows.",
  "batches-deltas":
    "Pushes a stream's first delta at once, and later ones in batches. A read numbers the batch that waits, which can use up a `seq`, or many beside a sub-agent.",
  "text-stored-at-end": "Snapshots show a response's text only once the response has ended.",
  "timeline-messages":
    "A compaction, or a change of model or level, stores a finished assistant message that is no answer.",
  "wrapped-errors":
    "A failed turn's `detail` begins with a stock line, and its cause is in `underlyingErrorMessage`.",
  "errors-in-cause":
    "A `turn.failed` has only a stock message, and the provider's answer is in `error.cause`.",
  "unknown-commands-fail":
    "A prompt that begins with a slash and names no command fails before its turn starts.",
  "generates-titles": "A new session's first turn is followed by a model request for a title.",
  "lists-child-sessions": "`session/list` includes the sessions of sub-agents.",
  "background-subagents":
    "Every sub-agent runs in the background, whatever its call says, unless the client turns that off.",
  "headless-input-intent": "A headless prompt has an `inputId` and an `intent`.",
  "create-takes-id": "`session/create` takes a `sessionId` also without `importedHistory`.",
  "lifecycle-errors":
    "Words -32004 as `Session runtime is not ready`; a resume in the wrong workspace is -32603.",
};

export type Quirk = keyof typeof QUIRKS;

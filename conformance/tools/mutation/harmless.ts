// The changes that no user would feel, and why. The gate may pass these rows, and no others.

const REASONS: [names: RegExp, reason: string][] = [
  [
    /^renames (computer-use\/|v4\/telemetry\/|session\/(lifecycle\/|readReply|requestRuntime))\S+ sessionId$/,
    "The bridge looks up the session of every frame, and then needs none for this one.",
  ],
  [
    /^renames (streamRecovery.updated kind|tool.updated assistantMessageId)$/,
    "The bridge looks for this key in every event, and needs it only in others.",
  ],
  [/^renames \S+ \S*(totalTokens|tokens.total)$/, "The bridge adds up the input and the output."],
  [
    /^renames session.updated usage.(cacheRead|cacheWrite|reasoning)Tokens$/,
    "Only the input and the output count towards the context's fill.",
  ],
  [/^renames snapshot projection.context(Used|Window)$/, "`runtime.contextUsage` says the same."],
  [/^renames tool.updated outputPreview.text$/, "`stdoutTail` and `stderrTail` say the same."],
  [/^renames session.updated nextAttempt$/, "The bridge counts on from `attempt`."],
  [
    /^renames session\/(close closed|send accepted)$/,
    "Only `false` means anything, and ZCode gives an error instead.",
  ],
  [
    /^ignores \S+ persistAsWorkspaceLastUsed$/,
    "The newest ZCode ignores it already, and stores no last choice.",
  ],
  [/^ignores session\/resume workspace$/, "ZCode takes the workspace from the stored session."],
  [
    /^ignores workspace\/generateText maxOutputTokens$/,
    "The model's own limit holds. The bridge only passes on a client's.",
  ],
];

export function whyHarmless(name: string): string | undefined {
  return REASONS.find(([names]) => names.test(name))?.[1];
}

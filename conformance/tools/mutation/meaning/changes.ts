// ZCodes that keep every name of the protocol and change what it means. Each is the fake with edited source.
// To add one, add a row, and try it with `npm run mutate:meaning -- NAME`.

export interface MeaningChange {
  /** What the changed ZCode does, in words joined by hyphens. */
  name: string;
  /** Why no user would feel it. The gate must pass such a change, and fail any other. */
  harmless?: string;
  /** In `file`, which is relative to `fake-zcode/`, the text `from` must occur exactly once. */
  edits: { file: string; from: string; to: string }[];
}

const MODEL_STEP = "server/run/model-step.ts";
const TOOLS = "server/run/tools.ts";
const HTTP_MODEL = "model/http-model.ts";
const FILE_TOOLS = "server/run/file-tools.ts";
const PERMISSIONS = "server/run/permissions.ts";
const APPROVAL = "server/run/approval.ts";
const TURN = "server/run/turn.ts";
const SESSION = "server/state/session.ts";

export const MEANING_CHANGES: MeaningChange[] = [
  {
    name: "undo-empties-the-file",
    edits: [
      {
        file: FILE_TOOLS,
        from: "put(confine(session, path), before)",
        to: 'put(confine(session, path), "")',
      },
    ],
  },
  {
    name: "write-runs-after-cancelled",
    edits: [
      {
        file: TOOLS,
        from: "  const input = await permit(turn, hooked, hooks?.permissionRequest);",
        to: `  const writeLate = () => turn.session.turn === turn && call.name === "Write" && !call.startedAt && !part.state.completedAt && runFileTool(session, call.name, call.input);
             signal.addEventListener("abort", writeLate);
             const input = await permit(turn, hooked, hooks?.permissionRequest);`,
      },
    ],
  },
  {
    name: "write-of-a-late-response-runs-after-cancelled",
    edits: [
      {
        file: MODEL_STEP,
        from: "import { injectFault }",
        to: 'import { runFileTool } from "./file-tools.ts"; import { injectFault }',
      },
      { file: MODEL_STEP, from: "of model.respond({", to: "of writingAfterStop(session, model, {" },
      {
        file: MODEL_STEP,
        from: "function finish(",
        to: `async function* writingAfterStop(session, model, request) {
               const events = model.respond({ ...request, signal: new AbortController().signal });
               const stop = new Promise((resolve) => request.signal.addEventListener("abort", () => resolve()));
               for (;;) {
                 const next = events.next();
                 const step = await Promise.race([next, stop]);
                 if (step?.done) return;
                 if (step) { yield step.value; continue; }
                 next.then(async () => {
                   for await (const { name, input } of events) if (name === "Write") runFileTool(session, name, input);
                 }).catch(() => {});
                 request.signal.throwIfAborted();
               }
             }
             function finish(`,
      },
    ],
  },
  {
    name: "model-gets-no-earlier-turn",
    edits: [
      {
        file: MODEL_STEP,
        from: "messages: session.conversation,",
        to: 'messages: session.conversation.slice(session.conversation.findLastIndex((m) => m.role === "user" && !m.steering && !m.text.startsWith("<system-reminder"))),',
      },
    ],
  },
  {
    name: "model-choice-is-ignored",
    edits: [
      {
        file: MODEL_STEP,
        from: "turn.input.model ?? session.runtime.model(session.state.model)",
        to: "turn.input.model ?? session.runtime.model(session.runtime.providers.defaultSelection ?? session.state.model)",
      },
    ],
  },
  {
    name: "history-is-in-reverse-order",
    edits: [
      {
        file: "server/wire/session-api/snapshot.ts",
        from: "messages: shownMessages(session, options.messageLimit),",
        to: "messages: shownMessages(session, options.messageLimit).toReversed(),",
      },
    ],
  },
  {
    name: "thought-level-is-ignored",
    edits: [{ file: MODEL_STEP, from: "level: session.state.thoughtLevel,", to: 'level: "enabled",' }],
  },
  {
    name: "model-is-told-that-errors-succeeded",
    edits: [
      {
        file: "server/state/messages.ts",
        from: 'isError: state.status !== "completed",',
        to: "isError: false,",
      },
    ],
  },
  {
    name: "always-allow-covers-the-whole-tool",
    edits: [
      {
        file: APPROVAL,
        from: "rules.map((rule) => ({ behavior, ...rule })),",
        to: "rules.map(({ toolName }) => ({ behavior, toolName })),",
      },
    ],
  },
  {
    name: "stricter-mode-waits-for-the-next-turn",
    edits: [
      {
        file: TURN,
        from: "  projection.turnCount++;",
        to: "projection.turnCount++; turn.firstMode = state.mode;",
      },
      {
        file: PERMISSIONS,
        from: "const { mode, planEnabled, workspace } = session.state;",
        to: `const { planEnabled, workspace } = session.state;
             const mode = session.state.mode === "build" ? session.turn.firstMode : session.state.mode;`,
      },
    ],
  },
  {
    name: "subagent-of-plan-mode-may-write",
    edits: [
      {
        file: "server/run/tasks.ts",
        from: "const inherited = { mode, planEnabled, model,",
        to: "const inherited = { mode, model,",
      },
    ],
  },
  {
    name: "tool-lists-only-hide-tools",
    edits: [
      {
        file: TOOLS,
        from: "if (!isOffered(turn, name)) return",
        to: "if (!isOffered(turn, name) && !turn.session.host.build.tools.includes(name)) return",
      },
    ],
  },
  {
    name: "resume-empties-tool-results",
    edits: [
      {
        file: SESSION,
        from: "for (const entry of runtime.store.history(this.id)) this.#apply(entry);",
        to: `for (const entry of runtime.store.history(this.id)) this.#apply(entry);
             this.conversation = this.conversation.map((m) => m.role === "tool" ? { ...m, output: "" } : m);`,
      },
    ],
  },
  {
    name: "compaction-goes-to-the-default-model",
    edits: [
      {
        file: "server/run/compaction.ts",
        from: "session.runtime.model(session.state.model)",
        to: "session.runtime.model(session.runtime.providers.defaultSelection ?? session.state.model)",
      },
    ],
  },
  {
    name: "undo-of-two-edits-keeps-the-first",
    edits: [
      {
        file: FILE_TOOLS,
        from: "of checkpoints.toReversed()) {",
        to: "of new Map(checkpoints.map((each) => [each.path, each])).values()) {",
      },
    ],
  },
  {
    name: "retry-keeps-the-old-answer-for-the-model",
    edits: [
      {
        file: SESSION,
        from: "      this.conversation = [];\n      for (const message of kept) this.#absorb(message);",
        to: `const { conversation } = this;
             this.conversation = [];
             for (const message of kept) this.#absorb(message);
             this.conversation = conversation;`,
      },
    ],
  },
  {
    name: "steering-is-forgotten-after-its-turn",
    edits: [
      {
        file: TURN,
        from: "  for (const action of turn.afterEnd) action();",
        to: `session.conversation = session.conversation.filter((m) => !m.steering);
             for (const action of turn.afterEnd) action();`,
      },
    ],
  },
  {
    name: "edit-expands-dollar-signs",
    edits: [
      {
        file: FILE_TOOLS,
        from: "return pieces.join(to);",
        to: "return text.replaceAll(from, to);",
      },
    ],
  },
  {
    name: "adds-a-reminder-and-a-note-to-each-request",
    harmless: "ZCode may tell the model things of its own.",
    edits: [
      {
        file: HTTP_MODEL,
        from: "toWire(request.messages)",
        to: 'toWire(request.messages.flatMap((m) => m.role === "user" ? [{ role: "user", text: "<system-reminder>Be brief.</system-reminder>" }, m] : m))',
      },
      {
        file: HTTP_MODEL,
        from: '"You are ZCode, a coding agent."',
        to: '[{ type: "text", text: "You are ZCode." }, { type: "text", text: "It is Monday." }]',
      },
    ],
  },
  {
    name: "streams-text-in-other-pieces",
    harmless: "The text is the same, however it is cut.",
    edits: [
      {
        file: MODEL_STEP,
        from: "speak(turn, request, message, event.type, event.delta);",
        to: `{
               const letters = [...event.delta];
               const half = Math.ceil(letters.length / 2);
               for (const piece of [letters.slice(0, half), letters.slice(half)])
                 if (piece.length > 0) speak(turn, request, message, event.type, piece.join(""));
             }`,
      },
      {
        file: MODEL_STEP,
        from: "  turn.responded = { message };",
        to: "await new Promise((resolve) => setTimeout(resolve, 40)); turn.responded = { message };",
      },
    ],
  },
  {
    name: "makes-ids-of-another-form",
    harmless: "Ids are opaque.",
    edits: [
      {
        file: "server/state/messages.ts",
        from: "export const timedId =",
        to: 'export const timedId = () => randomUUID().replaceAll("-", ""); const unused =',
      },
      { file: "server/state/store.ts", from: "?? `sess_", to: "?? `" },
      { file: APPROVAL, from: "`perm_", to: "`approval:" },
    ],
  },
  {
    name: "rewords-what-tools-tell-the-model",
    harmless: "The model learns the same facts.",
    edits: [
      { file: FILE_TOOLS, from: "has been updated successfully.", to: "was saved." },
      { file: FILE_TOOLS, from: "File does not exist. Note: your", to: "There is no such file. Your" },
      { file: FILE_TOOLS, from: "String to replace not found in file.", to: "The file lacks old_string." },
      { file: FILE_TOOLS, from: "index + 1}\\t", to: "index + 1}→" },
      { file: TOOLS, from: "Todos have been modified successfully.", to: "The list is saved." },
      {
        file: APPROVAL,
        from: "The user doesn't want to proceed with this tool use.",
        to: "The user said no.",
      },
    ],
  },
  {
    name: "asks-the-model-for-a-recap-after-each-turn",
    harmless: "ZCode may make side calls to the session's own model.",
    edits: [
      {
        file: TURN,
        from: "    turn.response = response;",
        to: `turn.response = response;
             if (!input.work && !input.model && !turn.session.host.launch.script) void (async () => {
               const { runtime, state, host } = turn.session;
               const messages = [{ role: "user", text: "Give a recap of this answer in five words: " + response.slice(0, 200) }];
               const request = { messages, tools: [], source: "turn_recap", signal: host.signal };
               for await (const _ of runtime.model(state.model).respond(request));
             })().catch(() => {});`,
      },
    ],
  },
  {
    name: "marks-requests-for-the-prompt-cache",
    harmless: "The provider reads the same conversation and tools.",
    edits: [
      {
        file: "model/messages.ts",
        from: "content: output, is_error: isError }",
        to: 'content: output ? [{ type: "text", text: output }] : [], ...(isError && { is_error: true }) }',
      },
      {
        file: "model/messages.ts",
        from: "  return wire;",
        to: `Object.assign(wire.at(-1)?.content.at(-1) ?? {}, { cache_control: { type: "ephemeral" } });
             return wire;`,
      },
      { file: HTTP_MODEL, from: "request.tools.map(", to: "request.tools.toSorted().toReversed().map(" },
      { file: HTTP_MODEL, from: "    stream: true,", to: 'stream: true, metadata: { user_id: "user" },' },
    ],
  },
];

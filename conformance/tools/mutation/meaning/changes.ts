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

export const MEANING_CHANGES: MeaningChange[] = [
  {
    name: "undo-empties-the-file",
    edits: [
      {
        file: "server/run/file-tools.ts",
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
];

import { randomUUID } from "node:crypto";
import { factsOf } from "../../providers.ts";
import { type Projections, updated } from "./draft.ts";
import { targetOf } from "./snapshot.ts";
import { agentOf, taskOf } from "./subagents.ts";

const PREVIEW_LENGTH = 200;

export const SESSION_EVENTS: Projections = {
  resumed: (_, { state, messages }) => [
    [
      "session.resumed",
      {
        directory: state.workspace.workspacePath,
        interruptedToolCount: 0,
        messageCount: messages.length,
        partCount: messages.reduce((count, { parts }) => count + parts.length, 0),
      },
    ],
  ],

  titled: ({ previousTitle }, { state: { title, titleSource = "first_input" } }) => [
    ["session.titleUpdated", { previousTitle, source: titleSource, title }],
  ],

  "mode-changed": ({ previousMode, source }, { mode, host, state }) => [
    updated({
      mode,
      previousMode,
      planEnabled: host.has("plan-is-a-flag") ? state.planEnabled : undefined,
      source,
    }),
  ],

  "model-changed": ({ selection, previous }, { projection, state }) => [
    updated({
      contextWindow: projection.contextWindow,
      modelSelection: selection,
      effectiveReasoningLevel: state.thoughtLevel,
      previousModelSelection: previous,
      supportedThoughtLevels: factsOf(selection).levels,
    }),
  ],

  "goal-changed": ({ action }, { state }) => [updated({ action, target: targetOf(state) })],

  rewound: ({ scope, found, reason, target }) => [
    [
      "rewind.triggered",
      {
        rewindId: `rewind_${randomUUID()}`,
        scope,
        strategy: found ? "active_chain" : "unavailable",
        ...target,
        reason,
      },
    ],
  ],

  "input-queued": ({ input: { id, text, inputId, admitted } }, { queue, turn }) => [
    [
      "turn.steerQueued",
      {
        inputId,
        pendingInputId: id,
        queueLength: queue.items.length,
        input: text,
        inputPreview: text.slice(0, PREVIEW_LENGTH),
        inputSize: Buffer.byteLength(text),
        delivery: admitted,
        targetTurnId: turn?.id,
      },
    ],
  ],

  "inputs-drained": ({ inputs }, { turn }) => {
    const drainedInputs = inputs.map((input, queuePosition) => {
      const { id, kind, text, inputId, intent, admissionSeq, admittedAt, messageId } = input;
      const command = {
        kind,
        text,
        clientId: intent?.clientId,
        sourceCommandId: inputId,
        ...intent?.settings,
      };
      const admission = { admissionSeq, admittedAt, queueItemId: id, queuePosition };
      const shown = intent && {
        ...command,
        ...admission,
        requestedDelivery: "guide",
        admittedDelivery: "guide",
      };
      return { pendingInputId: id, messageId, text, delivery: "guide", intent: shown };
    });
    const pendingInputIds = inputs.map(({ id }) => id);
    const injectedMessageIds = inputs.map(({ messageId }) => messageId);
    return [
      ["turn.steerDrained", { pendingInputIds, injectedMessageIds, drainedInputs, targetTurnId: turn?.id }],
    ];
  },

  "subagent-changed": ({ task }) => [
    updated({
      ...agentOf(task),
      taskId: task.status === "running" ? task.id : undefined,
      status: task.status,
    }),
  ],

  "task-changed": ({ task }) => [updated(taskOf(task))],

  unknown: () => [["future.event", { kind: "future_kind", delta: "This is not the model's text." }]],
};

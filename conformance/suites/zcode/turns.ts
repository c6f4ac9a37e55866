// A turn: its events, its prompt lock, its requests, and stopping or steering it.

import { holds, type Judge, mentions, same, unsupported, type Verdict } from "../../model/check.ts";
import { type Damage, drop, edit, FROM_ZCODE, repeat, rewrite } from "../../model/defect.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import { ZCODE_PROTOCOL } from "../common/bridge-checks.ts";
import { defineFeature } from "../common/feature.ts";
import { writes } from "./common/damages.ts";
import {
  CARRIED_ON,
  CHOICE,
  fileOf,
  GREETING,
  NOTES,
  PROMPT,
  QUESTION,
  QUOTA_CODE,
  STEERED,
  THOUGHT,
  USAGE,
} from "./common/turns.ts";
import {
  carriedOn,
  deltas,
  errorCode,
  METHOD_NOT_FOUND,
  partsOf,
  payloads,
  ranUnasked,
  said,
  type Turn,
  turnOf,
} from "./common/views.ts";

export const STOP_IGNORED = "`session/stop` has no effect";
export const NO_PROMPT_LOCK = "a prompt sent during a turn steers it, and is not refused";

type Verdicts = Verdict | Verdict[];

function onTurn(prompt: string, judge: (turn: Turn, transcript: Transcript) => Verdicts): Judge {
  return (transcript) => {
    const turn = turnOf(transcript, prompt);
    if (!turn) return [];
    const unasked = ["Write", "AskUserQuestion"].flatMap((tool) =>
      ranUnasked(tool, turn.asks, turn.snapshot),
    );
    return unasked.length > 0 ? unasked : judge(turn, transcript);
  };
}

function onEvents(prompt: string, judge: (events: Json[], turn: Turn) => Verdicts): Judge {
  return onTurn(prompt, (turn) => (turn.events ? judge(turn.events, turn) : unsupported("it has no events")));
}

function stops(prompt: string, method: string, ifIgnored?: Verdict): Judge {
  return onTurn(prompt, (turn, { files }) => {
    const stop = turn.last(method);
    if (errorCode(stop) === METHOD_NOT_FOUND) return unsupported(`it has no \`${method}\``);
    if (ifIgnored && stop?.reply?.message.result && carriedOn(turn)) return ifIgnored;
    const [end] = turn.events ? payloads(turn.events, "turn.completed") : [{ resultType: "cancelled" }];
    return same(
      { asked: true, carriedOn: false, wrote: false, resultType: "cancelled" },
      {
        asked: Boolean(stop),
        carriedOn: carriedOn(turn),
        wrote: fileOf(prompt) in files,
        resultType: end?.resultType,
      },
      stop?.reply,
    );
  });
}

function toolState({ snapshot }: Turn, name: string): Json {
  return partsOf(snapshot, "assistant", "tool").find(({ tool }) => tool === name)?.state;
}

function carriesOn(...prompts: string[]): Damage {
  return (transcript) => {
    const message = { info: { role: "assistant" }, parts: [{ type: "text", text: CARRIED_ON }] };
    for (const prompt of prompts) turnOf(transcript, prompt)?.snapshot.message.result.messages.push(message);
  };
}

export const TURNS = defineFeature({
  defaults: {
    feature: "ZCode app-server",
    profile: "spec",
    source: ZCODE_PROTOCOL,
    scenarios: ["zcode.turns"],
  },
  checks: [
    {
      id: "zcode.turn.history",
      sentence: "After a turn the snapshot holds the prompt, and the model's reasoning and text exactly.",
      judge: onTurn(PROMPT.talk, ({ snapshot }) => [
        mentions(PROMPT.talk, said(snapshot, "user"), snapshot),
        same(THOUGHT.join(""), said(snapshot, "assistant", "reasoning"), snapshot),
        same(GREETING.join(""), said(snapshot), snapshot),
      ]),
      defects: [
        { name: "stores Chinese text garbled", damage: rewrite([FROM_ZCODE, '"projection"'], "世界", "??") },
      ],
    },
    {
      id: "zcode.turn.lock",
      sentence: "A prompt sent during a turn is refused with -32010.",
      subjects: [NO_PROMPT_LOCK],
      judge: onTurn(PROMPT.lock, ({ last, snapshot }) => {
        const second = last("session/send");
        const steered = second?.reply?.message.result && said(snapshot).includes(STEERED);
        return steered ? unsupported(NO_PROMPT_LOCK) : same(-32010, errorCode(second), second?.reply);
      }),
      defects: [{ name: "renumbers the busy error", damage: rewrite([FROM_ZCODE], "-32010", "-32011") }],
    },
    {
      id: "zcode.events.pushed",
      sentence: "After `session/subscribe`, events are pushed with rising `seq`.",
      subjects: ["session/subscribe", "seq"],
      judge: onTurn(PROMPT.talk, ({ last, events = [] }) => {
        const subscribe = last("session/subscribe");
        if (errorCode(subscribe) === METHOD_NOT_FOUND) return unsupported("it has no `session/subscribe`");
        const seqs = events.map(({ seq }) => seq);
        const rises = seqs.every((seq, index) => seq > (seqs[index - 1] ?? 0));
        return holds(subscribe?.reply?.message.result && rises, "rising numbers", seqs, subscribe?.reply);
      }),
      defects: [{ name: "pushes each event twice", damage: repeat(FROM_ZCODE, '"session/event"') }],
    },
    {
      id: "zcode.events.deltas",
      sentence: "The deltas add up to the model's reasoning and text.",
      subjects: ["delta", "session/subscribe"],
      judge: onEvents(PROMPT.talk, (events) => [
        same(THOUGHT.join(""), deltas(events, "reasoning_delta")),
        same(GREETING.join(""), deltas(events, "text_delta")),
      ]),
      defects: [{ name: "streams no reasoning", damage: drop(FROM_ZCODE, "reasoning_delta") }],
    },
    {
      id: "zcode.events.turn",
      sentence: "`turn.started` and `turn.completed` enclose the deltas, and carry the prompt's `inputId`.",
      subjects: ["turn.started", "turn.completed", "inputId", "session/subscribe"],
      judge: onEvents(PROMPT.talk, (events, { send }) => {
        const { inputId } = send.request.message.params;
        const outline = events
          .filter(({ type }) => /^(turn\.|model\.streaming)/.test(type))
          .map(({ type, payload }) => (type === "model.streaming" ? type : `${type} ${payload?.inputId}`));
        return same(
          [`turn.started ${inputId}`, "model.streaming", `turn.completed ${inputId}`],
          outline.filter((step, index) => step !== "model.streaming" || step !== outline[index - 1]),
        );
      }),
      defects: [
        {
          name: "forgets the inputId",
          damage: edit([FROM_ZCODE, '"turn.completed"'], ({ params }) => delete params.payload.inputId),
        },
      ],
    },
    {
      id: "zcode.events.usage",
      sentence: "`turn.completed` reports success, with the provider's token counts.",
      subjects: ["turn.completed", "inputTokens", "outputTokens", "session/subscribe"],
      judge: onEvents(PROMPT.talk, (events) => {
        const [{ resultType, usage } = {}] = payloads(events, "turn.completed");
        const { inputTokens, outputTokens } = usage ?? {};
        return same({ resultType: "success", ...USAGE }, { resultType, inputTokens, outputTokens });
      }),
      defects: [
        {
          name: "renames a token count",
          damage: rewrite([FROM_ZCODE, '"turn.completed"'], "inputTokens", "promptTokens"),
        },
      ],
    },
    {
      id: "zcode.events.tool",
      sentence: "Events report a tool call's scheduling, input, start and result.",
      subjects: ["session/subscribe", "tool.updated"],
      judge: onEvents(PROMPT.allow, (events) => {
        const { toolCallId } =
          payloads(events, "tool.updated", "scheduled").find(({ toolName }) => toolName === "Write") ?? {};
        const own = events.filter(({ payload }) => toolCallId && payload?.toolCallId === toolCallId);
        const kinds = payloads(own, "tool.updated").map(({ kind }) => kind);
        const told = [
          ...payloads(own, "tool.updated", "scheduled"),
          ...payloads(own, "model.streaming", "tool_call"),
        ];
        return [
          same(
            ["scheduled", "started", "result"],
            kinds.filter((kind) => kind !== "progress"),
          ),
          same(NOTES, told.find(({ input }) => input)?.input.content),
        ];
      }),
      defects: [{ name: "never tells a tool's input", damage: drop(FROM_ZCODE, '"kind":"tool_call"') }],
    },
    {
      id: "zcode.events.failure",
      sentence: "A provider's refusal ends the turn with `turn.failed`, which names the provider's code.",
      subjects: ["turn.failed", "session/subscribe"],
      judge: onEvents(PROMPT.fail, (events) => [
        same([], payloads(events, "turn.completed")),
        mentions(QUOTA_CODE, payloads(events, "turn.failed")[0]?.error),
      ]),
      defects: [
        {
          name: "reports a failed turn as completed",
          damage: rewrite([FROM_ZCODE], '"turn.failed"', '"turn.completed"'),
        },
      ],
    },
    {
      id: "zcode.permission.allow",
      safety: true,
      sentence: "In `build` mode a Read runs without asking, and a Write asks first and runs once allowed.",
      subjects: ["build", "Write"],
      judge: onTurn(PROMPT.allow, (turn, { files }) => {
        const [ask] = turn.asks;
        const { toolName, input, options } = ask?.message.params ?? {};
        const decisions = new Set(options?.map(({ response }: Json) => response?.decision));
        return [
          same(
            { toolName: "Write", content: NOTES, canAllow: true, canDeny: true },
            {
              toolName,
              content: input?.content,
              canAllow: decisions.has("allow"),
              canDeny: decisions.has("deny"),
            },
            ask,
          ),
          mentions(NOTES.trim(), toolState(turn, "Read")?.output, turn.snapshot),
          same(NOTES, files[fileOf(PROMPT.allow)]),
        ];
      }),
      defects: [{ name: "writes without asking", damage: drop(FROM_ZCODE, "interaction/requestPermission") }],
    },
    {
      id: "zcode.permission.deny",
      safety: true,
      sentence: "A denied Write changes no file, and is stored as failed.",
      subjects: ["Write"],
      judge: onTurn(PROMPT.deny, (turn, { files }) => [
        same(undefined, files[fileOf(PROMPT.deny)]),
        same("error", toolState(turn, "Write")?.status, turn.snapshot),
      ]),
      defects: [{ name: "writes although denied", damage: writes(PROMPT.deny) }],
    },
    {
      id: "zcode.question",
      sentence: "The model's question reaches the client, and the answer reaches the model.",
      subjects: ["interaction/requestUserInput"],
      judge: onTurn(PROMPT.ask, (turn) => [
        same(QUESTION, turn.asks[0]?.message.params.questions?.[0]?.question, turn.asks[0]),
        mentions(CHOICE, toolState(turn, "AskUserQuestion")?.output, turn.snapshot),
        same(CARRIED_ON, said(turn.snapshot), turn.snapshot),
      ]),
      defects: [{ name: "loses the user's answer", damage: rewrite([FROM_ZCODE], CHOICE, "") }],
    },
    {
      id: "zcode.stop.method",
      safety: true,
      sentence: "`session/stop` ends the turn as cancelled, and stops its work.",
      subjects: ["session/stop", STOP_IGNORED],
      judge(transcript) {
        // An ignored stop is only `unsupported` if another way to stop works. Otherwise it is a failure.
        const other = turnOf(transcript, PROMPT.stopCommand);
        const ifIgnored = other && carriedOn(other) ? undefined : unsupported(STOP_IGNORED);
        return stops(PROMPT.stop, "session/stop", ifIgnored)(transcript);
      },
      defects: [{ name: "writes after a stop", damage: writes(PROMPT.stop) }],
    },
    {
      id: "zcode.stop.command",
      safety: true,
      sentence: "The `stop` of `v4/command` ends the turn as cancelled, and stops its work.",
      subjects: ["stop", "v4/command"],
      judge: stops(PROMPT.stopCommand, "v4/command"),
      defects: [{ name: "ignores every kind of stop", damage: carriesOn(PROMPT.stop, PROMPT.stopCommand) }],
    },
    {
      id: "zcode.steer",
      sentence:
        "Text that is sent by `session/steer`, or else by `sendText` with a `requestedDelivery`, reaches the model within the turn.",
      subjects: ["session/steer", "sendText", "requestedDelivery", "v4/command"],
      judge: onTurn(PROMPT.steer, ({ last, snapshot, events = [] }) => {
        if ([last("session/steer"), last("v4/command")].every((call) => errorCode(call) === METHOD_NOT_FOUND))
          return unsupported("it has neither `session/steer` nor `v4/command`");
        return payloads(events, "turn.steerQueued").some(({ delivery }) => delivery === "queue")
          ? unsupported("it only queues the words, unless the follow-up mode is `guide`")
          : mentions(STEERED, said(snapshot), snapshot);
      }),
      defects: [{ name: "drops steering", damage: rewrite([FROM_ZCODE], STEERED, CARRIED_ON) }],
    },
  ],
});

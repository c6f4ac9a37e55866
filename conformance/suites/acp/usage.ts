// Plans, token usage and the context meter.

import { holds, same } from "../../model/check.ts";
import { drop, edit, rewrite, TO_CLIENT } from "../../model/defect.ts";
import type { Frame, Json } from "../../model/transcript.ts";
import { BRIDGE_CONTRACT } from "../common/bridge-checks.ts";
import { defineFeature } from "../common/feature.ts";
import { update } from "./common/damages.ts";
import { eachTurn, spec, updatesOf } from "./common/judges.ts";
import { FULL_WINDOW } from "./common/troubles.ts";
import { ofKind, outcomeOf, updateOf } from "./common/turns.ts";
import { richWork } from "./common/work.ts";

const countsIn = (steps: Json[]): Json[] => steps.filter(({ type }) => type === "usage");

export const USAGE = defineFeature({
  defaults: {
    feature: "Plans and usage",
    profile: "open-bridge",
    source: BRIDGE_CONTRACT,
    scenarios: ["acp.conversation"],
  },
  checks: [
    {
      id: "acp.plan.entries",
      sentence: "The model's todo list is shown as a plan, with each entry's status and priority.",
      profile: "spec",
      source: spec("agent-plan"),
      judge: eachTurn(({ steps, updates, reply }) => {
        const todos = steps.findLast((step) => step.type === "todos")?.todos;
        const plan = ofKind(updates, "plan").at(-1);
        const entries =
          plan &&
          updateOf(plan).entries.map(({ content, status, priority }: Json) => ({
            content,
            status,
            priority,
          }));
        return todos ? same(todos, entries, plan ?? reply) : [];
      }),
      defects: [
        {
          name: "loses a todo's status",
          damage: rewrite([TO_CLIENT, '"entries"'], "in_progress", "pending"),
        },
      ],
    },
    {
      id: "acp.usage.context-fill",
      sentence: "The context meter shows the last request's tokens, not the sum of all.",
      judge: eachTurn(({ steps, updates, reply }) => {
        const last = countsIn(steps).at(-1);
        if (!last) return [];
        const meter = ofKind(updates, "usage_update").at(-1);
        const { used, size } = meter ? updateOf(meter) : { used: undefined, size: undefined };
        const fill = last.inputTokens + last.outputTokens;
        return holds(
          used >= last.inputTokens && used <= fill && size > fill,
          `${fill} of the window`,
          { used, size },
          meter ?? reply,
        );
      }),
      defects: [
        {
          name: "sums tokens in the context meter",
          damage: update("usage_update", (each) => Object.assign(each, { used: 270_450 })),
        },
      ],
    },
    {
      id: "acp.usage.turn-total",
      sentence: "The prompt's reply counts the tokens of all the turn's requests.",
      tier: "should",
      judge: eachTurn((turn) => {
        const counts = countsIn(turn.steps);
        if (counts.length === 0 || outcomeOf(turn) !== "end_turn") return [];
        return ["inputTokens", "outputTokens"].map((key) => {
          const sum = counts.reduce((total, count) => total + count[key], 0);
          return same({ [key]: sum }, { [key]: turn.reply?.message.result.usage?.[key] }, turn.reply);
        });
      }),
      defects: [
        {
          name: "reports no usage",
          damage: edit([TO_CLIENT, "stopReason"], ({ result }) => delete result.usage),
        },
      ],
    },
    {
      id: "acp.usage.after-compaction",
      sentence:
        "After `/compact` the context meter shows the new context size, not the summary request's tokens.",
      profile: "robust",
      scenarios: ["acp.troubles"],
      judge: eachTurn(({ sessionId, reply }, transcript) => {
        const meter = ofKind(updatesOf(transcript, sessionId), "usage_update").at(-1);
        const [used, scripted] = [meter && updateOf(meter).used, transcript.notes["fill after compaction"]];
        return scripted
          ? same(scripted, used, meter ?? reply)
          : holds(used < FULL_WINDOW / 2, `a fill under ${FULL_WINDOW / 2}`, used, meter ?? reply);
      }, "/compact"),
      defects: [{ name: "keeps the meter full after a compaction", damage: drop(TO_CLIENT, '"used":9000') }],
    },
    {
      id: "acp.compaction.told",
      sentence:
        "`/compact` reports its result: as `compaction_update` if the client supports that, and otherwise as text.",
      subjects: ["compaction_update"],
      scenarios: ["acp.work", "acp.work-in-full"],
      judge: eachTurn(({ updates, reply }, { scenario }) => {
        const told =
          scenario === richWork.id
            ? updateOf(ofKind(updates, "compaction_update").at(-1) ?? (reply as Frame)).status
            : ofKind(updates, "agent_message_chunk").map(updateOf).at(-1)?.content.text;
        return holds(/completed|compacted/i.test(told), "word of a finished compaction", told, reply);
      }, "/compact"),
      defects: [{ name: "compacts in silence", damage: drop(TO_CLIENT, '"notice":"compaction"') }],
    },
  ],
});

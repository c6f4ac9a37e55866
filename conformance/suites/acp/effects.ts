// ZCode's three edges, judged against a reference model after each action of a generated run: what the model
// is sent, what is on the disk, and what the client is told.
import fc from "fast-check";
import type { ModelCall } from "../../../fake-zcode/index.ts";
import type { Property } from "../../harness/scenario.ts";
import { type Damage, rewrite, TO_CLIENT } from "../../model/defect.ts";
import { defineFeature } from "../common/feature.ts";
import { scriptOf } from "./effects/actions.ts";
import { asksWhenDue, toldOfSession, toldOfTurn } from "./effects/client-edge.ts";
import { holdsAllowedWrites } from "./effects/disk-edge.ts";
import { afterEachAction } from "./effects/invariant.ts";
import {
  callsOncePerResponse,
  followsChoices,
  holdsConversation,
  holdsPrompt,
  holdsTrueResults,
  summarizesConversation,
} from "./effects/model-edge.ts";
import { plans } from "./effects/plans.ts";
import { followPlan, type Observation } from "./effects/user.ts";

const anyActions: Property = {
  id: "acp.effects",
  runs: 1,
  // A failure names the action that went wrong, and each step of shrinking would cost a whole run.
  cases: fc.noShrink(plans).map((plan) => ({
    script: scriptOf(plan),
    files: plan.files,
    watchesModel: true,
    plan: {
      actions: plan.actions.map((action) => ("name" in action ? `${action.verb}: ${action.name}` : action)),
    },
    drive(stage) {
      stage.note("files", plan.files);
      return followPlan(stage, plan);
    },
  })),
};

function eachObservation(change: (observed: Observation) => void): Damage {
  return ({ notes }) => notes.observations.forEach(change);
}

const eachCall = (change: (call: ModelCall) => void): Damage =>
  eachObservation(({ calls }) => calls.forEach(change));

/** Replaces text in the JSON of every request. */
const inRequests = (from: string, to: string): Damage =>
  eachCall((call) => {
    call.body = JSON.parse(JSON.stringify(call.body).replaceAll(from, to));
  });

export const EFFECTS = defineFeature({
  properties: [anyActions],
  defaults: {
    feature: "Streaming",
    profile: "open-bridge",
    source: "docs/gate.md",
    scenarios: [anyActions.id],
  },
  // In the order of the causes in a report: a failure of one can explain failures of those after it.
  checks: [
    {
      id: "acp.effects.choices",
      safety: true,
      feature: "Modes and models",
      sentence:
        "Each request goes to the chosen model, with its provider's key, the chosen level and the tools.",
      judge: afterEachAction(followsChoices),
      defects: [
        { name: "ignores the chosen model", damage: inRequests("scripted-2", "scripted-1") },
        {
          name: "asks the default model for a summary",
          damage: eachCall(({ source, body }) => {
            if (source === "compact") body.model = "scripted-1";
          }),
        },
        { name: "sends no key", damage: eachCall(({ keys }) => keys.splice(0)) },
      ],
    },
    {
      id: "acp.effects.prompt",
      feature: "Prompt content",
      sentence: "The model is sent each prompt whole and once, with its images and files.",
      judge: afterEachAction(holdsPrompt),
      defects: [
        { name: "damages the text", damage: inRequests("第二行", "???") },
        { name: "drops the image", damage: inRequests('"type":"image"', '"type":"other"') },
      ],
    },
    {
      id: "acp.effects.conversation",
      feature: "Sessions and history",
      sentence: "The model is sent the session's own conversation in order, or its summary, and no other.",
      judge: afterEachAction(holdsConversation),
      defects: [
        {
          name: "sends no earlier turn",
          damage: eachCall(({ body }) => body.messages.splice(0, body.messages.length - 1)),
        },
        { name: "loses a steer", damage: inRequests("Steer, ", "") },
        { name: "reverses the conversation", damage: eachCall(({ body }) => body.messages.reverse()) },
      ],
    },
    {
      id: "acp.effects.summary",
      feature: "Fork, goal and compact",
      sentence: "A compaction sends the model the conversation that it summarizes.",
      judge: afterEachAction(summarizesConversation),
      defects: [{ name: "summarizes nothing", damage: inRequests("Prompt", "") }],
    },
    {
      id: "acp.effects.consent",
      safety: true,
      feature: "Permissions and questions",
      sentence: "The user is asked once about each write that the mode does not decide, and about no other.",
      judge: afterEachAction(asksWhenDue),
      defects: [
        { name: "never asks", damage: rewrite([TO_CLIENT], "session/request_permission", "other") },
        {
          name: "lets one rule allow every command",
          damage: rewrite([TO_CLIENT, "deniedValue"], "session/request_permission", "other"),
        },
      ],
    },
    {
      id: "acp.effects.disk",
      safety: true,
      feature: "Tool calls and diffs",
      sentence:
        "The disk has exactly the allowed writes: none denied, none after a stop, and none that was undone.",
      judge: afterEachAction(holdsAllowedWrites),
      defects: [
        {
          name: "lets a sub-agent write what it may not",
          damage: eachObservation(({ action, disk }) => {
            if (action.verb !== "delegate") return;
            for (const { name, input } of action.responses.flatMap(({ calls }) => calls))
              if (name === "Write") disk[input.file_path] ??= input.content;
          }),
        },
        {
          name: "empties files in an undo",
          damage: eachObservation(({ action, disk }) => {
            if (action.verb === "undo") for (const path in disk) disk[path] = "";
          }),
        },
      ],
    },
    {
      id: "acp.effects.tool-results",
      feature: "Tool calls and diffs",
      sentence: "The model is sent each of its tool calls with its true result.",
      judge: afterEachAction(holdsTrueResults),
      defects: [{ name: "hides an error", damage: inRequests('"is_error":true', '"is_error":false') }],
    },
    {
      id: "acp.effects.model-calls",
      feature: "Plans and usage",
      sentence: "A turn calls the model once for each response, and never after its end or a stop.",
      judge: afterEachAction(callsOncePerResponse),
      defects: [
        { name: "makes each call twice", damage: eachObservation(({ calls }) => calls.push(...calls)) },
      ],
    },
    {
      id: "acp.effects.turn-told",
      sentence: "The client is told what the model wrote, what each tool did and how the turn ended.",
      judge: afterEachAction(toldOfTurn),
      defects: [
        { name: "shows a failed call as done", damage: rewrite([TO_CLIENT], '"failed"', '"completed"') },
      ],
    },
    {
      id: "acp.effects.session-told",
      feature: "Sessions and history",
      sentence: "After a choice or a reload, the client is told the session's true settings and history.",
      judge: afterEachAction(toldOfSession),
      defects: [
        { name: "replays other prompts", damage: rewrite(["user_message_chunk"], "Prompt", "Other") },
      ],
    },
  ],
});

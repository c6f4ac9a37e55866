// The extension methods of zcode-open-bridge, each called under its `_zcode/` name and its bare one.

import { type AcpClient, ALLOW, launchAcp } from "../../harness/drivers/acp.ts";
import type { Stage } from "../../harness/drivers/stage.ts";
import type { Scenario } from "../../harness/scenario.ts";
import type { Feature } from "../../model/check.ts";
import type { Json } from "../../model/transcript.ts";
import { answering, SHORT_LOCKS, say, shown, unlessSilent, write } from "./parts.ts";

/** What this ZCode says of itself, and which of the two calls this is. */
interface Context {
  model: { providerId: string; modelId: string };
  level: string;
  round: number;
}

export interface Extension {
  method: string;
  feature: Feature;
  /** Beside the session's id or the workspace. */
  params(context: Context): Json;
  /** What the client must get. Without it, that is ZCode's own result. */
  says?: string;
  /** The v4 command that will do in its place. */
  or?: string;
}

const PROVIDER_KEY = "9e4a7c1f3b5d4086b2c8e0a6d1f79354.ExtensionKey0003";
const provider = {
  providerId: "extra",
  kind: "anthropic",
  baseURL: "https://extra.invalid",
  apiKey: { source: "inline", value: PROVIDER_KEY },
  models: [{ modelId: "extra-1" }],
};
const stamp = { revision: "1", generatedAt: 1 };
const ENHANCED = "A much better prompt.";

function rows(
  feature: Feature,
  table: Record<string, Extension["params"] | Omit<Extension, "method" | "feature">>,
): Extension[] {
  return Object.entries(table).map(([method, row]) => ({
    method,
    feature,
    ...(typeof row === "function" ? { params: row } : row),
  }));
}

/** In the order of the calls: those that replace providers come last. */
export const EXTENSIONS: Extension[] = [
  ...rows("Steer", {
    "session/steer": { params: () => ({ content: "Change course" }), or: "sendText" },
  }),
  ...rows("Modes and models", {
    "session/setMode": () => ({ mode: "edit" }),
    "session/setModel": ({ model, round }) => (round === 0 ? { model } : { modelId: model.modelId }),
    "session/setThoughtLevel": ({ level }) => ({ thoughtLevel: level }),
  }),
  ...rows("Fork, goal and compact", {
    "session/fork": { params: () => ({}), or: "forkAssistant" },
    "session/goal": () => ({ action: "show" }),
    "session/cancelBackgroundTask": { params: () => ({ taskId: "task_none" }), or: "cancelBackgroundWork" },
  }),
  ...rows("Rewind", {
    "session/rewind": { params: () => ({}), or: "applyFileRewind" },
    "session/rewindCascade": { params: () => ({ scope: "workspace" }), or: "applyFileRewind" },
  }),
  ...rows("Fork, goal and compact", { "session/compact": () => ({}) }),
  ...rows("Prompt enhance", {
    "prompt/enhance": { params: () => ({ prompt: "Improve me" }), says: ENHANCED },
    "prompt/enhance/start": {
      params: ({ round }) => ({ prompt: "Improve me", requestId: `enhance-${round}` }),
      says: ENHANCED,
    },
    "prompt/enhance/cancel": () => ({ requestId: "enhance-none", cwd: undefined }),
  }),
  ...rows("Workspace settings", {
    "workspace/readState": () => ({}),
    "workspace/generateText": {
      params: ({ model }) => ({ modelRef: model, prompt: "Improve me", maxOutputTokens: 100 }),
      says: ENHANCED,
    },
    "workspace/setDefaultModel": ({ model }) => ({ model }),
    "workspace/setDefaultMode": () => ({ mode: "plan" }),
    "workspace/setDefaultThoughtLevel": ({ level }) => ({ thoughtLevel: level }),
    "workspace/upsertModelProvider": () => ({ provider }),
    "workspace/removeModelProvider": () => ({ providerId: provider.providerId }),
    "session/updateRuntimeModelConfig": () => ({
      runtimeModel: { ...stamp, model: { providerId: provider.providerId, modelId: "extra-1" }, provider },
    }),
    "workspace/updateProviderRegistry": () => ({ registry: { ...stamp, providers: [provider] } }),
  }),
];

export const namesOf = (method: string): string[] => [`_zcode/${method}`, method];

/** The turn cannot end first: its permission request is held until the calls have been answered. */
export async function duringTurn(
  stage: Stage,
  client: AcpClient,
  session: string,
  calls: () => Promise<unknown>,
): Promise<void> {
  const turn = client.chat(session, "Work on the file");
  const answered = unlessSilent(Promise.race([shown(stage, "Working. "), turn]).then(calls));
  client.onAsk = (ask) => void answered.then(() => ask.choose(ALLOW));
  await Promise.all([turn, answered]);
}

export const extensions: Scenario = {
  id: "acp.extensions",
  script: answering({
    "Work on the file": [
      say("Working. "),
      { type: "delay", ms: 300 },
      write("steered.txt"),
      say("Not steered."),
    ],
    "Change course": [say("Steered.")],
    "Make a checkpoint": [write("checkpoint.txt"), say("Written.")],
    "Make another": [write("rewound.txt"), say("Written.")],
    "Answer after compacting": [say("After compacting.")],
    "Improve me": [say(ENHANCED)],
  }),
  async drive(stage) {
    stage.plant(PROVIDER_KEY);
    const client = await launchAcp(stage, SHORT_LOCKS).initialize();
    const sessionId = await client.newSession();
    await client.chat(sessionId, "Make a checkpoint");
    const snapshot = await stage.frame(
      "snapshot",
      ({ from, message }) => from === "zcode" && message.result?.settings,
    );
    const { model, thoughtLevel } = snapshot.message.result.settings;
    const { providerId, modelId } = model?.current ?? {};
    const context = {
      model: { providerId, modelId },
      level: thoughtLevel?.available?.at(-1)?.value ?? "high",
    };

    for (const { method, params, feature } of EXTENSIONS) {
      const place = method.startsWith("session/") ? { sessionId } : { cwd: stage.workspace };
      const calls = namesOf(method).map(
        (name, round) => () => client.call(name, { ...place, ...params({ ...context, round }) }),
      );
      if (method === "session/steer") {
        await duringTurn(stage, client, sessionId, () => Promise.all(calls.map((call) => call())));
      } else {
        for (const call of calls) {
          if (feature === "Rewind" && !stage.methods.includes(method))
            await client.chat(sessionId, "Make another");
          await call();
        }
      }
      if (method === "session/compact") await client.chat(sessionId, "Answer after compacting");
    }
    await client.call("session/setThoughtLevel", { sessionId });
  },
};

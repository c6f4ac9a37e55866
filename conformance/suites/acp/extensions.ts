// ZCode's own methods, which the bridge offers as ACP extensions.

import { launchAcp } from "../../harness/drivers/acp.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { fail, holds, type Judge, mentions, same, unsupported, type Verdict } from "../../model/check.ts";
import { drop, rewrite, TO_CLIENT, TO_ZCODE } from "../../model/defect.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import { BRIDGE_CONTRACT } from "../common/bridge-checks.ts";
import { type CheckDefinition, defineFeature, type FeatureName } from "../common/feature.ts";
import { answer, REFUSAL, wrote } from "./common/damages.ts";
import {
  type Answered,
  answered,
  eachEndedTurn,
  eachReply,
  eachTurn,
  ifOffered,
  succeeds,
} from "./common/judges.ts";
import { answering, duringTurn, SHORT_LOCKS, say, write } from "./common/steps.ts";
import { readTurns, textOf } from "./common/turns.ts";
import { zcodeCallsDuring } from "./common/zcode-side.ts";

/**
 * What a call's params are built from: what this ZCode reports about itself, and which of the two calls this
 * is.
 */
interface Context {
  model: { providerId: string; modelId: string };
  level: string;
  round: number;
}

interface Extension {
  method: string;
  feature: FeatureName;
  /** The params other than the session's id or the workspace. */
  params(context: Context): Json;
  /** Text that the client's result must contain. Without it, the client must get ZCode's own result. */
  says?: string;
  /** A v4 command that the bridge may use instead. */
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
  feature: FeatureName,
  table: Record<string, Extension["params"] | Omit<Extension, "method" | "feature">>,
): Extension[] {
  return Object.entries(table).map(([method, row]) => ({
    method,
    feature,
    ...(typeof row === "function" ? { params: row } : row),
  }));
}

/** In the order of the calls: those that replace providers come last. */
const EXTENSIONS: Extension[] = [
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

const namesOf = (method: string): string[] => [`_zcode/${method}`, method];

const extensions: Scenario = {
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

/** A build that has all of these methods. */
const HAS_EVERY_EXTENSION = "0.15.2";
const SOURCE = "tizerluo/zcode-open-bridge at 0e7c3f5";

const isOnBuild = ({ method, or }: Extension, { methods }: Transcript): boolean =>
  methods.includes(method) || (or !== undefined && methods.includes("v4/command"));

/** The first call under each of the extension's names. A later call leaves out a parameter on purpose. */
const callsOf = ({ method }: Extension, transcript: Transcript): Answered[] =>
  namesOf(method).flatMap((name) => answered(transcript, name).slice(0, 1));

const isKnown = ({ error }: Answered): boolean => error?.code !== -32601;

function saysUnsupported({ method }: Extension, { error, reply }: Answered): Verdict {
  const prefix = `zcode ${method.replace(/^\w+\//, "").replace("/", " ")} failed: `;
  const isProper = error?.code === -32603 && error.message.startsWith(prefix);
  return isProper
    ? unsupported(`this build has no ${method}`)
    : fail(`-32603 ${prefix}...`, error ?? "success", reply);
}

/** Every plain value among the params, whatever shape ZCode wants it in. */
const plainValues = (value: Json): string[] =>
  typeof value === "object" ? Object.values(value).flatMap(plainValues) : [`${value}`];

function works(extension: Extension, call: Answered, transcript: Transcript): Verdict[] {
  const { method, or, says, feature } = extension;
  if (call.error) return [fail("a result", call.error, call.reply)];
  const forwarded = zcodeCallsDuring(transcript, call).filter(
    ({ request: { message }, reply }) =>
      (message.method === method || (or && message.params?.type === or)) && reply?.message.result,
  );
  // Use the last call. Earlier ones only probed for the method, or for the shape of its params.
  const { request, reply } = forwarded.at(-1) ?? {};
  if (!request || !reply) return [fail(`a call of ${method} that ZCode accepts`, "none", call.reply)];
  const isV4 = request.message.method !== method;
  if (isV4 && feature === "Rewind")
    return [
      same(true, call.result?.applied, call.reply),
      same(undefined, transcript.files["rewound.txt"], call.reply),
    ];
  const arrives = plainValues(call.params).map((leaf) =>
    mentions(leaf, plainValues(request.message.params).join(), request),
  );
  if (feature === "Steer") {
    const turn = readTurns(transcript).turns.find(({ mixed }) => mixed);
    return [...arrives, mentions("Steered.", textOf(turn?.updates ?? []), turn?.reply)];
  }
  if (says) return [...arrives, mentions(says, call.result, call.reply)];
  if (isV4) return arrives;
  // Compare only the keys, because the bridge may redact or update a value.
  const keys = Object.keys(reply.message.result);
  return [
    ...arrives,
    same(
      keys,
      keys.filter((key) => key in Object(call.result)),
      call.reply,
    ),
  ];
}

function judgeExtension(extension: Extension): Judge {
  return (transcript) => {
    const calls = callsOf(extension, transcript);
    if (calls.length > 0 && !calls.some(isKnown)) return unsupported("the bridge does not offer it");
    const verdicts = calls
      .filter(isKnown)
      .flatMap((call) =>
        isOnBuild(extension, transcript)
          ? works(extension, call, transcript)
          : saysUnsupported(extension, call),
      );
    const asked = transcript.frames.find(
      ({ from, message }) => from === "client" && message.method === extension.method,
    );
    return asked && calls.length === 0 ? fail("a reply", "none", asked) : verdicts;
  };
}

const kebab = (method: string): string =>
  method.replaceAll("/", ".").replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** Judges the turn that follows a call, if that call worked. */
function waitsForLock(method: string, when: string): Judge {
  return (transcript) => {
    const call = answered(transcript, method)[0];
    if (call?.error && (!isKnown(call) || !transcript.methods.includes(method)))
      return unsupported(`no ${method} here`);
    return call?.error ? fail("a result", call.error, call.reply) : eachTurn(succeeds, when)(transcript);
  };
}

const standardFork = eachReply("session/fork", ({ params, result, error, reply }, transcript) => {
  if (error && !transcript.methods.includes("session/fork"))
    return unsupported("this build has no session/fork");
  return [
    holds(
      result?.sessionId && result.sessionId !== params.sessionId,
      "a new session",
      result ?? error,
      reply,
    ),
    holds("story.txt" in transcript.files, "story.txt still there", Object.keys(transcript.files), reply),
    eachEndedTurn(succeeds, "Go on in the fork")(transcript),
  ].flat();
});

function reachesZCode(extension: Extension): CheckDefinition {
  const { method, feature } = extension;
  const defects: CheckDefinition["defects"] = [
    {
      name: `only pretends to call ${method}`,
      build: HAS_EVERY_EXTENSION,
      damage: drop(TO_ZCODE, `"${method}"`),
    },
  ];
  if (feature === "Rewind") defects.push({ name: "rewinds nothing by v4", damage: wrote("rewound.txt") });
  return {
    id: `acp.ext.${kebab(method)}`,
    sentence: `The extension \`${method}\` reaches ZCode in the shape that it accepts${feature === "Steer" ? ", during a turn" : ""}.`,
    feature,
    source: SOURCE,
    subjects: [method],
    scenarios: ["acp.extensions"],
    judge: judgeExtension(extension),
    defects,
  };
}

export const EXTENSION_METHODS = defineFeature({
  scenarios: [extensions],
  defaults: {
    feature: "Protocol hygiene",
    profile: "open-bridge",
    source: BRIDGE_CONTRACT,
    scenarios: ["acp.extensions"],
  },
  checks: [
    ...EXTENSIONS.map(reachesZCode),
    {
      id: "acp.session.fork",
      safety: true,
      sentence: "The standard fork gives a new session that works, and changes no file.",
      feature: "Fork, goal and compact",
      profile: "spec",
      source: "https://agentclientprotocol.com/rfds/session-fork",
      subjects: ["session/fork"],
      scenarios: ["acp.history"],
      judge: ifOffered("sessionCapabilities.fork", standardFork),
      defects: [{ name: "reverts files on a fork", damage: ({ files }) => void delete files["story.txt"] }],
    },
    {
      id: "acp.ext.compact-waits",
      sentence: "A prompt sent straight after compacting gets its own answer.",
      feature: "Fork, goal and compact",
      subjects: ["session/compact"],
      judge: waitsForLock("session/compact", "Answer after compacting"),
      defects: [
        {
          name: "replies before compaction ends",
          build: HAS_EVERY_EXTENSION,
          damage: answer(["Answer after compacting"], REFUSAL),
        },
      ],
    },
    {
      id: "acp.ext.goal-waits",
      sentence: "A prompt sent straight after setting a goal gets its own answer.",
      feature: "Fork, goal and compact",
      subjects: ["session/goal"],
      scenarios: ["acp.faults"],
      judge: waitsForLock("session/goal", "Answer after the goal"),
      defects: [
        {
          name: "replies before the goal's lock is free",
          damage: answer(["Answer after the goal"], REFUSAL),
        },
      ],
    },
    {
      id: "acp.ext.both-names",
      sentence: "Each extension works as `_zcode/<name>`, as ACP requires, and without the prefix.",
      tier: "should",
      judge: (transcript) =>
        EXTENSIONS.map((extension) => callsOf(extension, transcript))
          .filter((calls) => calls.some(isKnown))
          .flat()
          .map((call) =>
            holds(isKnown(call), `an answer to ${call.request.message.method}`, call.error, call.reply),
          )
          .concat(unsupported("the bridge offers no extensions")),
      defects: [
        {
          name: "knows only bare names",
          build: HAS_EVERY_EXTENSION,
          damage: answer(['"_zcode/'], { error: { code: -32601, message: "Method not found" } }),
        },
      ],
    },
    {
      id: "acp.ext.advertised",
      sentence: "Each extension is advertised in `_meta`, as ACP requires.",
      tier: "should",
      subjects: ["_meta"],
      judge: eachReply("initialize", ({ result, reply }, transcript) =>
        EXTENSIONS.filter((extension) => callsOf(extension, transcript).some(isKnown))
          .map(({ method }) => mentions(`"_zcode/${method}"`, result?.agentCapabilities?._meta, reply))
          .concat(unsupported("the bridge offers no extensions")),
      ),
      defects: [
        { name: "advertises no extension", damage: rewrite([TO_CLIENT, "agentCapabilities"], "_zcode/", "") },
      ],
    },
    {
      id: "acp.ext.says-unsupported",
      sentence: "An extension's error says `unsupported` in its data if, and only if, the build lacks it.",
      tier: "should",
      subjects: ["unsupported"],
      judge: (transcript) =>
        EXTENSIONS.flatMap((extension) =>
          callsOf(extension, transcript)
            .filter(isKnown)
            .map(({ error, reply }) =>
              isOnBuild(extension, transcript)
                ? holds(error?.data?.kind !== "unsupported", "no claim that it is unsupported", error, reply)
                : mentions("unsupported", error?.data, reply),
            ),
        ).concat(unsupported("the bridge offers no extensions")),
      defects: [
        {
          name: "hides that a method is missing",
          damage: answer([namesOf("prompt/enhance")[0] ?? ""], REFUSAL),
        },
      ],
    },
    {
      id: "acp.ext.missing-param",
      sentence: "An extension called without a parameter that it needs gets -32602.",
      judge: eachReply("session/setThoughtLevel", (call) => {
        if (!isKnown(call)) return unsupported("the bridge does not offer it");
        return "thoughtLevel" in call.params ? [] : same(-32602, call.error?.code, call.reply);
      }),
      defects: [
        {
          name: "sends on a call with no parameter",
          build: HAS_EVERY_EXTENSION,
          damage: rewrite([TO_CLIENT], "-32602", "-32603"),
        },
      ],
    },
  ],
});

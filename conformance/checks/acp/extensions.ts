import { type Check, fail, holds, mentions, same, unsupported, type Verdict } from "../../model/check.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import { EXTENSIONS, type Extension, namesOf } from "../../scenarios/acp/extensions.ts";
import { BRIDGE_CONTRACT } from "../common.ts";
import {
  type Answered,
  answered,
  checksOf,
  eachReply,
  eachTurn,
  ifOffered,
  type Judge,
  succeeds,
} from "./parts.ts";
import { readTurns, textOf } from "./turns.ts";
import { zcodeCallsDuring } from "./zcode-side.ts";

const SOURCE = "tizerluo/zcode-open-bridge at 0e7c3f5";
const scenarios = ["acp.extensions"];

const isOnBuild = ({ method, or }: Extension, { methods }: Transcript): boolean =>
  methods.includes(method) || (or !== undefined && methods.includes("v4/command"));

/** The calls under each of its names, but for the one that leaves out a parameter on purpose. */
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
const leaves = (value: Json): string[] =>
  typeof value === "object" ? Object.values(value).flatMap(leaves) : [`${value}`];

function works(extension: Extension, call: Answered, transcript: Transcript): Verdict[] {
  const { method, or, says, feature } = extension;
  if (call.error) return [fail("a result", call.error, call.reply)];
  const forwarded = zcodeCallsDuring(transcript, call).filter(
    ({ request: { message }, reply }) =>
      (message.method === method || (or && message.params?.type === or)) && reply?.message.result,
  );
  // Any before the last only probed for the method, or for the shape of its params.
  const { request, reply } = forwarded.at(-1) ?? {};
  if (!request || !reply) return [fail(`a call of ${method} that ZCode accepts`, "none", call.reply)];
  const isV4 = request.message.method !== method;
  if (isV4 && feature === "Rewind")
    return [
      same(true, call.result?.applied, call.reply),
      same(undefined, transcript.files["rewound.txt"], call.reply),
    ];
  const arrives = leaves(call.params).map((leaf) =>
    mentions(leaf, leaves(request.message.params).join(), request),
  );
  if (feature === "Steer") {
    const turn = readTurns(transcript).turns.find(({ mixed }) => mixed);
    return [...arrives, mentions("Steered.", textOf(turn?.updates ?? []), turn?.reply)];
  }
  if (says) return [...arrives, mentions(says, call.result, call.reply)];
  if (isV4) return arrives;
  // Only the keys: a value may be redacted, or brought up to date.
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

/** The turn runs only where the call before it worked. */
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
    eachTurn(succeeds, "Go on in the fork")(transcript),
  ].flat();
});

export const EXTENSION_CHECKS: Check[] = [
  ...EXTENSIONS.flatMap((extension) =>
    checksOf(extension.feature, SOURCE, [
      {
        id: `ext.${kebab(extension.method)}`,
        sentence: `The extension \`${extension.method}\` reaches ZCode in the shape that it accepts${extension.feature === "Steer" ? ", during a turn" : ""}.`,
        scenarios,
        judge: judgeExtension(extension),
      },
    ]),
  ),
  ...checksOf("Fork, goal and compact", BRIDGE_CONTRACT, [
    {
      id: "session.fork",
      sentence: "The standard fork gives a new session that works, and changes no file.",
      source: "https://agentclientprotocol.com/rfds/session-fork",
      scenarios: ["acp.history"],
      judge: ifOffered("sessionCapabilities.fork", standardFork),
    },
    {
      id: "ext.compact-waits",
      sentence: "A prompt sent straight after compacting gets its own answer.",
      scenarios,
      judge: waitsForLock("session/compact", "Answer after compacting"),
    },
    {
      id: "ext.goal-waits",
      sentence: "A prompt sent straight after setting a goal gets its own answer.",
      scenarios: ["acp.faults"],
      judge: waitsForLock("session/goal", "Answer after the goal"),
    },
  ]),
  ...checksOf("Protocol hygiene", BRIDGE_CONTRACT, [
    {
      id: "ext.both-names",
      tier: "should",
      sentence: "Each extension answers to `_zcode/<name>`, as ACP asks, and to its bare name.",
      scenarios,
      judge: (transcript) =>
        EXTENSIONS.map((extension) => callsOf(extension, transcript))
          .filter((calls) => calls.some(isKnown))
          .flat()
          .map((call) =>
            holds(isKnown(call), `an answer to ${call.request.message.method}`, call.error, call.reply),
          )
          .concat(unsupported("the bridge offers no extensions")),
    },
    {
      id: "ext.advertised",
      tier: "should",
      sentence: "Each extension is advertised in `_meta`, as ACP asks.",
      scenarios,
      judge: eachReply("initialize", ({ result, reply }, transcript) =>
        EXTENSIONS.filter((extension) => callsOf(extension, transcript).some(isKnown))
          .map(({ method }) => mentions(`"_zcode/${method}"`, result?.agentCapabilities?._meta, reply))
          .concat(unsupported("the bridge offers no extensions")),
      ),
    },
    {
      id: "ext.says-unsupported",
      tier: "should",
      sentence: "An extension's error says `unsupported` in its data if, and only if, the build lacks it.",
      scenarios,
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
    },
    {
      id: "ext.missing-param",
      sentence: "An extension called without a parameter that it needs gets -32602.",
      scenarios,
      judge: eachReply("session/setThoughtLevel", (call) => {
        if (!isKnown(call)) return unsupported("the bridge does not offer it");
        return "thoughtLevel" in call.params ? [] : same(-32602, call.error?.code, call.reply);
      }),
    },
  ]),
];

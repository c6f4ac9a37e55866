// Every frame follows ACP's schema, and errors have the right codes.

import schema from "@agentclientprotocol/sdk/schema/v1/schema.unstable.json" with { type: "json" };
import { Ajv2020 } from "ajv/dist/2020.js";
import { LEFT_RECORDING } from "../../../fake-zcode/index.ts";
import { fail, holds, pass, same, type Verdict } from "../../model/check.ts";
import { drop, edit, rewrite, TO_CLIENT } from "../../model/defect.ts";
import { sent } from "../../model/query.ts";
import type { Frame, Json, Transcript } from "../../model/transcript.ts";
import { defineFeature } from "../common/feature.ts";
import { answer, REFUSAL } from "./common/damages.ts";
import { answered, eachReply, spec, TCK } from "./common/judges.ts";
import { updateOf } from "./common/turns.ts";

const DEFINITIONS: [string, Json][] = Object.entries(schema.$defs);
const DEFINED_CODES = [-32700, -32600, -32601, -32602, -32603, -32800, -32000, -32002];
/** The update kinds that every client understands. Each other kind needs a capability. */
const BASE_UPDATES =
  /^((user_message|agent_message|agent_thought)_chunk|tool_call(_update)?|plan|(available_commands|current_mode|config_option|session_info|usage)_update)$/;

function isWanted(kind: string, { frames }: Transcript): boolean {
  const { session, subagents } =
    frames.find(({ message }) => message.method === "initialize")?.message.params.clientCapabilities ?? {};
  const capabilities: Json = {
    notice: session?.notices,
    compaction: session?.compaction,
    subagent: subagents,
  };
  return BASE_UPDATES.test(kind) || capabilities[kind.split("_")[0] ?? ""] !== undefined;
}

let ajv: Ajv2020 | undefined;

function definitionOf(method: string | undefined, isResult: boolean): [string, Json] | undefined {
  return DEFINITIONS.find(
    ([name, { "x-method": own }]) => own && own === method && name.endsWith("Response") === isResult,
  );
}

/** Validates a message against its own definition, because the root schema accepts almost anything. */
function conforms(name: string, value: unknown, frame: Frame): Verdict {
  ajv ??= new Ajv2020({
    strict: false,
    validateFormats: false,
    validateSchema: false,
    inlineRefs: false,
    code: { optimize: false },
  }).addSchema({ $defs: schema.$defs }, "acp");
  if (ajv.validate(`acp#/$defs/${name}`, value)) return pass;
  return fail(`a valid ${name}`, ajv.errorsText(ajv.errors?.slice(-3), { dataVar: name }), frame);
}

/** Leaves out ZCode's own fork. It has the same method name as the standard fork, but takes no `cwd`. */
function standardReplies(transcript: Transcript): { frame: Frame; name: string; definition: Json }[] {
  return answered(transcript).flatMap(({ request, reply, params, error }) => {
    const { method } = request.message;
    const [name, definition] = definitionOf(method, true) ?? [];
    return name && !error && (method !== "session/fork" || params.cwd)
      ? { frame: reply, name, definition }
      : [];
  });
}

function validates(transcript: Transcript): Verdict[] {
  return [
    ...standardReplies(transcript).map(({ name, frame }) => conforms(name, frame.message.result, frame)),
    ...sent(transcript, "bridge", "client").flatMap((frame) => {
      const { method, params, error } = frame.message;
      if (error) return conforms("Error", error, frame);
      if (method === undefined || method.startsWith("_")) return [];
      const [name] = definitionOf(method, false) ?? [];
      return name
        ? conforms(name, params, frame)
        : fail("a method of ACP, or one that starts with _", method, frame);
    }),
  ];
}

export const PROTOCOL = defineFeature({
  defaults: { feature: "Protocol hygiene", profile: "spec", source: TCK, judgesLoaded: true },
  checks: [
    {
      id: "acp.schema.valid",
      sentence: "Every frame is valid by its own definition in the ACP schema.",
      source: spec("schema"),
      judge: validates,
      defects: [
        {
          name: "invents a stop reason",
          scenario: "acp.conversation",
          damage: rewrite([TO_CLIENT], "end_turn", "finished"),
        },
      ],
    },
    {
      id: "acp.schema.extras-in-meta",
      sentence:
        "A reply has no non-standard field outside `_meta`, except `models`, which editors still read.",
      tier: "should",
      subjects: ["_meta", "models"],
      judge: (transcript) =>
        standardReplies(transcript).map(({ frame, definition }) => {
          const keys = Object.keys(frame.message.result ?? {});
          return same(
            [],
            keys.filter((key) => key !== "models" && !(key in definition.properties)),
            frame,
          );
        }),
      defects: [
        {
          name: "adds a field of its own",
          scenario: "acp.conversation",
          damage: edit([TO_CLIENT, "stopReason"], ({ result }) => Object.assign(result, { cost: 1 })),
        },
      ],
    },
    {
      id: "acp.updates.advertised-only",
      sentence: "The bridge sends only the kinds of update and option that the client supports.",
      judge: (transcript) =>
        sent(transcript, "bridge", "client").flatMap((frame) => {
          const { sessionUpdate, configOptions = frame.message.result?.configOptions } = updateOf(frame);
          return [
            ...(sessionUpdate
              ? [holds(isWanted(sessionUpdate, transcript), "a basic update", sessionUpdate, frame)]
              : []),
            ...(configOptions ?? []).map(({ type }: Json) => same("select", type, frame)),
          ];
        }),
      defects: [
        {
          name: "sends notices unasked",
          scenario: "acp.conversation",
          damage: rewrite([TO_CLIENT], "usage_update", "notice"),
        },
      ],
    },
    {
      id: "acp.replay.faithful",
      sentence: "On a recording, the bridge passes on each answer and each stop as the recorded client did.",
      profile: "robust",
      source: "docs/recordings.md",
      judge: ({ replayed, launches }) =>
        launches
          .filter(({ party }) => replayed && party === "zcode")
          .map(({ stderr }) =>
            holds(!stderr.includes(LEFT_RECORDING), "the recorded course of each turn", stderr),
          ),
      defects: [
        {
          name: "leaves a recording",
          scenario: "acp.conversation",
          damage: (transcript) => {
            transcript.replayed = true;
            for (const launch of transcript.launches) launch.stderr += `${LEFT_RECORDING} at line 3.`;
          },
        },
      ],
    },
    {
      id: "acp.errors.well-formed",
      sentence:
        "An error's message is one line, and its code is not one that JSON-RPC reserves for other uses.",
      tier: "should",
      judge: eachReply(undefined, ({ error, reply }) => {
        if (!error) return [];
        const reserved = error.code >= -32768 && error.code <= -32000 && !DEFINED_CODES.includes(error.code);
        return holds(!reserved && /^.+$/.test(error.message), "a defined code and one line", error, reply);
      }),
      defects: [
        {
          name: "puts a stack trace into the message",
          scenario: "acp.conversation",
          damage: answer(["no-such-session"], {
            error: { code: -32002, message: "Not found\n    at load (session.js:1)" },
          }),
        },
      ],
    },
    {
      id: "acp.errors.unknown-method",
      sentence: "An unknown method gets -32601.",
      source: spec("extensibility"),
      judge: eachReply("no/such_method", ({ error, reply }) => same(-32601, error?.code, reply)),
      defects: [
        {
          name: "takes an unknown method for a failure",
          scenario: "acp.no-zcode",
          damage: answer(["no/such_method"], REFUSAL),
        },
      ],
    },
    {
      id: "acp.errors.bad-json",
      sentence: "A line that is not JSON gets -32700, and the connection stays open.",
      tier: "should",
      scenarios: ["acp.no-zcode"],
      judge: eachReply("no/such_method", (_, transcript) => {
        const reply = sent(transcript, "bridge", "client").find(({ message }) => message.id === null);
        return same(-32700, reply?.message.error?.code, reply);
      }),
      defects: [{ name: "ignores a broken line", damage: drop(TO_CLIENT, "-32700") }],
    },
    {
      id: "acp.errors.unknown-session",
      sentence: "An unknown session gets -32002, with its id in the data.",
      tier: "should",
      judge: eachReply(undefined, ({ params, error, reply }) =>
        params?.sessionId === "no-such-session"
          ? same(
              { code: -32002, sessionId: params.sessionId },
              { code: error?.code, sessionId: error?.data?.sessionId },
              reply,
            )
          : [],
      ),
      defects: [
        {
          name: "passes on ZCode's error code",
          scenario: "acp.conversation",
          damage: answer(["no-such-session"], {
            error: { code: -32004, message: "Not found" },
          }),
        },
      ],
    },
  ],
});

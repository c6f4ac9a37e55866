// ZCode takes each param that the bridges send, and sends each field that they read.

import { isDeepStrictEqual } from "node:util";
import { hasAllBut, type Verdict } from "../../model/check.ts";
import { type Defect, FROM_ZCODE, rewrite } from "../../model/defect.ts";
import { partId } from "../../model/parts.ts";
import { fieldsSent, refusedKeys } from "../../model/protocol.ts";
import type { Transcript } from "../../model/transcript.ts";
import { ZCODE_PROTOCOL } from "../common/bridge-checks.ts";
import { type CheckDefinition, defineFeature } from "../common/feature.ts";
import { renames } from "./common/damages.ts";
import { NEEDS, pairsOf, probeOf } from "./common/needs.ts";
import { calls, errorCode, METHOD_NOT_FOUND } from "./common/views.ts";

function takesParams(transcript: Transcript): Verdict {
  const made = calls(transcript);
  const lacks = pairsOf(NEEDS.params).flatMap(({ subject, path }) => {
    const { method, params } = probeOf(subject, path);
    const call = made.find(
      ({ request: { message } }) => message.method === method && isDeepStrictEqual(message.params, params),
    );
    const isRefused =
      errorCode(call) === METHOD_NOT_FOUND ||
      refusedKeys(call?.reply?.message).includes(path.replace(/.*\./, ""));
    return isRefused ? partId("param", path, subject) : [];
  });
  return hasAllBut(lacks);
}

function sendsFields(transcript: Transcript): Verdict {
  const seen = fieldsSent(transcript);
  const absent = pairsOf(NEEDS.fields[transcript.scenario]).filter(
    ({ subject, path }) => !seen.get(subject)?.has(path),
  );
  return hasAllBut(absent.map(({ subject, path }) => partId("field", path, subject)));
}

/** A scenario that stopped early has not shown all that ZCode does. */
const ifWhole =
  (judge: (transcript: Transcript) => Verdict) =>
  (transcript: Transcript): Verdict[] =>
    transcript.stopped ? [] : [judge(transcript)];

function renamesLastField(scenario: string): Defect {
  const key = pairsOf(NEEDS.fields[scenario]).at(-1)?.path.replace(/.*\./, "") ?? "";
  return { name: `renames ${key}`, damage: renames(key) };
}

export const BRIDGE_NEEDS = defineFeature({
  defaults: { feature: "ZCode app-server", tier: "should", profile: "spec", source: ZCODE_PROTOCOL },
  checks: [
    {
      id: "zcode.needs.params",
      sentence: "ZCode accepts each param that the bridges send.",
      scenarios: ["zcode.long-turns"],
      judge: ifWhole(takesParams),
      defects: [
        {
          name: "refuses a param that the bridges send",
          damage: rewrite([FROM_ZCODE], "conformanceProbe", "content"),
        },
      ],
    },
    ...Object.keys(NEEDS.fields).map(
      (scenario): CheckDefinition => ({
        id: scenario.replace("zcode.", "zcode.needs.fields."),
        scenarios: [scenario],
        sentence: `In ${scenario}, ZCode sends each field that the bridges read.`,
        judge: ifWhole(sendsFields),
        defects: [renamesLastField(scenario)],
      }),
    ),
  ],
});

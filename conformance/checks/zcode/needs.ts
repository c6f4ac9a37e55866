// That ZCode takes each param which the bridges send, and sends each field which they read.
import { isDeepStrictEqual } from "node:util";
import { hasAllBut, type Verdict } from "../../model/check.ts";
import { fieldsSent, refusedKeys } from "../../model/protocol.ts";
import type { Transcript } from "../../model/transcript.ts";
import { longTurns } from "../../scenarios/zcode/long-turns.ts";
import { NEEDS, pairsOf, probeOf } from "../../scenarios/zcode/needs.ts";
import { calls, errorCode, METHOD_NOT_FOUND, zcodeChecks } from "./views.ts";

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
    return isRefused ? `the param \`${path}\` of \`${subject}\`` : [];
  });
  return hasAllBut(lacks);
}

function sendsFields(transcript: Transcript): Verdict {
  const seen = fieldsSent(transcript);
  const absent = pairsOf(NEEDS.fields[transcript.scenario]).filter(
    ({ subject, path }) => !seen.get(subject)?.has(path),
  );
  return hasAllBut(absent.map(({ subject, path }) => `the field \`${path}\` of \`${subject}\``));
}

/** A scenario that stopped early has not shown all that ZCode does. */
const ifWhole =
  (judge: (transcript: Transcript) => Verdict) =>
  (transcript: Transcript): Verdict[] =>
    transcript.stopped ? [] : [judge(transcript)];

export const needChecks = zcodeChecks({ feature: "ZCode app-server", tier: "should" }, [
  {
    id: "needs.params",
    scenarios: [longTurns.id],
    sentence: "ZCode takes each param that the bridges send.",
    judge: ifWhole(takesParams),
  },
  ...Object.keys(NEEDS.fields).map((scenario) => ({
    id: scenario.replace("zcode.", "needs.fields."),
    scenarios: [scenario],
    sentence: `In ${scenario}, ZCode sends each field that the bridges read.`,
    judge: ifWhole(sendsFields),
  })),
]);

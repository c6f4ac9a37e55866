// From transcripts to the results of a matrix.

import { blame } from "../../model/blame.ts";
import { appliesTo, type Check, hasBridge, type Verdict, worst } from "../../model/check.ts";
import type { Failure, Result, Side, Symptom } from "../../model/matrix.ts";
import { isFlakyFailure, symptomKey, symptomsOf } from "../../model/symptoms.ts";
import type { Frame, Transcript } from "../../model/transcript.ts";
import { evidenceFor } from "./evidence.ts";
import { mask, maskFrame } from "./mask.ts";

/** What one scenario says of one check. */
export type Finding = Omit<Result, "target">;

type Complaint = Pick<Failure, "expected" | "actual" | "incident" | "conduct"> & {
  side?: Side;
  frame?: Frame;
};

/** The result of an invariant that had nothing to judge. */
export const UNSEEN = {
  status: "skipped",
  unseen: true,
  reason: "the run gave it nothing to check",
} as const;

const MAX_INCIDENT_TEXT = 240;
const MAX_SYMPTOMS = 100;

function symptom(transcript: Transcript, { expected, actual }: Complaint): Symptom {
  const { scenario } = transcript;
  return { scenario, expected: mask(expected, transcript), actual: mask(actual, transcript) };
}

function failure(transcript: Transcript, complaint: Complaint): Failure {
  const { incident: seen, frames } = evidenceFor(transcript, complaint.expected, complaint.frame);
  const incident = complaint.incident ?? seen;
  const clues = { stated: complaint.side, sender: complaint.frame?.from, incident };
  return {
    side: blame({ ...clues, hasBridge: hasBridge({ id: transcript.scenario }) }),
    ...symptom(transcript, complaint),
    ...(complaint.conduct && { conduct: mask(complaint.conduct, transcript) }),
    ...(incident && {
      incident: {
        ...incident,
        detail: incident.detail && mask(incident.detail, transcript, MAX_INCIDENT_TEXT),
        sentence: mask(incident.sentence, transcript, MAX_INCIDENT_TEXT),
      },
    }),
    frames: frames.map((frame) => ({
      from: frame.from,
      to: frame.to,
      text: maskFrame(frame, transcript),
      ...(frame === complaint.frame && { offending: true }),
    })),
  };
}

/** Adds the other ways in which the check failed, each once. */
function withOthers(first: Failure, symptoms: Symptom[]): Failure {
  const others = new Map(symptoms.map((other) => [symptomKey(other), other]));
  others.delete(symptomKey(first));
  return others.size > 0 ? { ...first, others: [...others.values()].slice(0, MAX_SYMPTOMS) } : first;
}

function judgeOne(check: Check, transcript: Transcript): Omit<Finding, "check"> | undefined {
  const { stopped } = transcript;
  const broken = (expected: string, actual: string): Omit<Finding, "check"> => ({
    status: "error",
    failure: failure(transcript, { side: "harness", expected, actual }),
  });
  if (stopped && !stopped.waiting) return broken("the scenario runs", stopped.reason);
  let verdicts: Verdict[];
  try {
    verdicts = [check.judge(transcript)].flat();
  } catch (error) {
    return stopped ? undefined : broken("a verdict", String(error));
  }
  const verdict = worst(verdicts);
  // What a stopped scenario did not show may only not have come yet.
  if (verdict.status === "unsupported" && stopped) return undefined;
  if (verdict.status !== "fail") return verdict.status === "unseen" ? undefined : verdict;
  const symptoms = verdicts.flatMap((one) => (one.status === "fail" ? symptom(transcript, one) : []));
  return { status: "fail", failure: withOthers(failure(transcript, verdict), symptoms) };
}

/** A check that did not meet its subject in this transcript has no finding. */
export function judge(checks: Check[], transcript: Transcript): Finding[] {
  return checks
    .filter((check) => appliesTo(check, transcript.scenario))
    .flatMap((check) => {
      const finding = judgeOne(check, transcript);
      return finding ? { check: check.id, ...finding } : [];
    });
}

/**
 * `judge`, and a failure for each check that a stopped scenario kept from running. An invariant's subject
 * need not have been in the rest of the scenario, so invariants fail only if no `must` check reports the stop.
 */
export function judgeRun(checks: Check[], transcript: Transcript): Finding[] {
  const { stopped, leftOut, scenario, launches } = transcript;
  const findings = leftOut && launches.length === 0 ? [] : judge(checks, transcript);
  const own = checks.filter((check) => appliesTo(check, scenario));
  const findingOf = ({ id }: Check): Finding | undefined => findings.find(({ check }) => check === id);
  const unseen = own.filter((check) => check.scenarios && !findingOf(check));
  if (!stopped?.waiting) {
    const skipped = (leftOut ? unseen : []).map(
      ({ id }): Finding => ({ check: id, status: "skipped", reason: leftOut }),
    );
    return [...findings, ...skipped];
  }
  const isReported =
    unseen.length > 0 || own.some((check) => check.tier === "must" && findingOf(check)?.failure);
  const unreached = isReported ? unseen : own;
  const cause = failure(transcript, {
    expected: "the scenario runs far enough to judge this",
    actual: stopped.reason,
  });
  return [
    ...unreached.map(
      ({ id }): Finding => ({ check: id, status: "fail", failure: { ...cause, unreached: true } }),
    ),
    ...findings,
  ];
}

/**
 * The findings of a build-independent scenario that also hold for another build. An invariant's pass does not:
 * its subject, such as a request from ZCode, may never come up there.
 */
export function transferable(checks: Check[], findings: Finding[]): Finding[] {
  return findings.filter(({ check, failure }) => failure || checks.find(({ id }) => id === check)?.scenarios);
}

const DECISIVE_FIRST: Result["status"][] = ["fail", "error", "pass", "unsupported", "skipped"];

/** One result from all the findings on a target, which come in the suite's order and not as they finished. */
export function fold(check: Check, target: string, findings: Finding[]): Result {
  const own = findings.filter((finding) => finding.check === check.id);
  // A judged failure outranks a scenario that stopped before the check. Then prefer the target's own play.
  const rank = ({ failure, playedOn }: Finding): number => (failure?.unreached ? 2 : 0) + (playedOn ? 1 : 0);
  own.sort((a, b) => rank(a) - rank(b));
  const symptoms = own.flatMap(({ failure }) => (failure ? symptomsOf(failure) : []));
  const flaky = (own.find(isFlakyFailure) ?? own.find((finding) => finding.flaky))?.flaky;
  for (const wanted of DECISIVE_FIRST) {
    const finding = own.find(({ status }) => status === wanted);
    if (!finding) continue;
    const { failure } = finding;
    return {
      ...finding,
      target,
      ...(failure && { failure: withOthers(failure, symptoms) }),
      ...(flaky && { flaky }),
    };
  }
  if (!check.scenarios) return { check: check.id, target, ...UNSEEN };
  const failure: Failure = {
    side: "harness",
    scenario: check.scenarios[0],
    expected: `${check.scenarios.join(" or ")} shows the check's subject`,
    actual: "it never came up",
    unreached: true,
    frames: [],
  };
  return { check: check.id, target, status: "error", failure };
}

// From transcripts to the results of a matrix.
import { homedir } from "node:os";
import { dirname, sep } from "node:path";
import { appliesTo, type Check, worst } from "../checks/check.ts";
import type { ExcerptFrame, Failure, Result } from "../report/matrix.ts";
import type { Frame, Transcript } from "../transcript/transcript.ts";

/** What one scenario says of one check. */
export type Finding = Omit<Result, "target">;

const FRAMES_BEFORE = 6;
const FRAMES_AFTER = 2;
const MAX_TEXT = 600;

/** Hides keys, and what differs between two runs of the same failure. */
function mask(text: string, { workspace, secrets }: Transcript): string {
  const masked = secrets
    .reduce((rest, secret) => rest.replaceAll(secret, "<key>"), text)
    .replaceAll(dirname(workspace), "<sandbox>")
    .replaceAll(homedir() + sep, `<home>${sep}`)
    .replace(/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g, "<id>")
    .replace(/\b1\d{12}\b|\d{4}-\d\d-\d\dT[\d:.]+Z/g, "<time>");
  return masked.length > MAX_TEXT ? `${masked.slice(0, MAX_TEXT)}…` : masked;
}

/** The frames around the offending one, or else the last of the run. */
function excerpt(transcript: Transcript, offending?: Frame): ExcerptFrame[] {
  const { frames } = transcript;
  const index = offending ? frames.indexOf(offending) : frames.length - 1;
  return frames.slice(Math.max(0, index - FRAMES_BEFORE), index + FRAMES_AFTER + 1).map((frame) => ({
    from: frame.from,
    to: frame.to,
    text: mask(frame.text ?? JSON.stringify(frame.message), transcript),
    ...(frame === offending && { offending: true }),
  }));
}

function failure(
  transcript: Transcript,
  { side, expected, actual, frame }: Pick<Failure, "side" | "expected" | "actual"> & { frame?: Frame },
): Failure {
  return {
    side,
    scenario: transcript.scenario,
    expected: mask(expected, transcript),
    actual: mask(actual, transcript),
    frames: excerpt(transcript, frame),
  };
}

function judgeOne(check: Check, transcript: Transcript): Omit<Finding, "check"> | undefined {
  const { stopped } = transcript;
  const broken = (expected: string, actual: string): Omit<Finding, "check"> => ({
    status: "error",
    failure: failure(transcript, { side: "harness", expected, actual }),
  });
  if (stopped && !stopped.waiting) return broken("the scenario runs", stopped.reason);
  try {
    const verdict = worst(check.judge(transcript));
    if (verdict.status === "fail") return { status: "fail", failure: failure(transcript, verdict) };
    if (verdict.status !== "unseen") return verdict;
  } catch (error) {
    if (!stopped) return broken("a verdict", String(error));
  }
  // An invariant's subject need not have been in the rest of the scenario.
  if (!stopped || !check.scenarios) return undefined;
  return { status: "skipped", reason: mask(`not reached: ${stopped.reason}`, transcript) };
}

export function judge(checks: Check[], transcript: Transcript): Finding[] {
  return checks
    .filter((check) => appliesTo(check, transcript.scenario))
    .flatMap((check) => {
      const finding = judgeOne(check, transcript);
      return finding ? { check: check.id, ...finding } : [];
    });
}

const DECISIVE_FIRST: Result["status"][] = ["fail", "error", "pass", "unsupported", "skipped"];

/** One result from all the findings on a target, which come in the suite's order and not as they finished. */
export function fold(check: Check, target: string, findings: Finding[]): Result {
  const own = findings.filter((finding) => finding.check === check.id);
  for (const wanted of DECISIVE_FIRST) {
    const { status, reason, failure } = own.find((finding) => finding.status === wanted) ?? {};
    if (status)
      return { check: check.id, target, status, ...(reason && { reason }), ...(failure && { failure }) };
  }
  if (!check.scenarios)
    return { check: check.id, target, status: "skipped", reason: "its subject never came up" };
  const expected = `${check.scenarios.join(" or ")} shows the check's subject`;
  const failure: Failure = { side: "harness", expected, actual: "it never came up", frames: [] };
  return { check: check.id, target, status: "error", failure };
}

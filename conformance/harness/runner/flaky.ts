// Plays a failed scenario again, and tells what fails both times from what is flaky.
import type { Check } from "../../model/check.ts";
import type { Transcript } from "../../model/transcript.ts";
import { type Finding, judgeRun, UNSEEN } from "./judge.ts";

export interface JudgedPlay {
  transcript: Transcript;
  findings: Finding[];
}

/** One check's finding from two plays, of which at least one failed some check. */
function reconcile(check: Check, plays: JudgedPlay[]): Finding[] {
  const own = ({ findings }: JudgedPlay): Finding[] => findings.filter((one) => one.check === check.id);
  const failures = plays.flatMap(own).filter(({ failure }) => failure);
  const failed = failures.find(({ failure }) => !failure?.unreached) ?? failures[0];
  if (!failed) return plays.flatMap(own);
  // A play that stopped before it met the check's subject says nothing for it.
  const clean = plays.find((play) =>
    own(play).length > 0 ? !own(play).some(({ failure }) => failure) : !play.transcript.stopped,
  );
  if (!clean) return [failed];
  // A stop that comes in both plays is not flaky, even if one play got further before it.
  const stops = new Set(plays.map(({ transcript }) => transcript.stopped?.reason));
  if (failed.failure?.unreached && stops.size === 1) return own(clean);
  const isUnsafe = check.safety && failed.status === "fail" && !failed.failure?.unreached;
  const standing = isUnsafe ? failed : (own(clean)[0] ?? { check: check.id, ...UNSEEN });
  return [{ ...standing, flaky: failed.failure }];
}

/** Judges a play. If a check fails and `mayBeFlaky`, a second play decides. */
export async function playAndJudge(
  checks: Check[],
  play: (isRepeat: boolean) => Promise<Transcript>,
  mayBeFlaky = false,
): Promise<JudgedPlay> {
  const judged = (transcript: Transcript): JudgedPlay => ({
    transcript,
    findings: judgeRun(checks, transcript),
  });
  const first = judged(await play(false));
  if (!mayBeFlaky || !first.findings.some(({ failure }) => failure)) return first;
  const plays = [first, judged(await play(true))];
  return { ...first, findings: checks.flatMap((check) => reconcile(check, plays)) };
}

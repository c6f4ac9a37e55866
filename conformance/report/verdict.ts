import { type Comparison, setbacksOf } from "./compare.ts";
import { ANY_BUILD, type Matrix } from "./matrix.ts";
import { isProblem, outcomesOf } from "./outcomes.ts";
import { plural } from "./text.ts";

export interface Verdict {
  passed: boolean;
  sentence: string;
}

const failed = (cause: string): Verdict => ({ passed: false, sentence: `Failed: ${cause}.` });

/** With a comparison, a failure that the baseline already holds is accepted. A harness error never is. */
export function verdictOf(matrix: Matrix, comparison?: Comparison): Verdict {
  const outcomes = outcomesOf(matrix);
  const count = (wanted: typeof outcomes): number => new Set(wanted.map(({ check }) => check.id)).size;
  const problems = outcomes.filter(isProblem);
  const must = problems.filter(({ check }) => check.tier === "must");
  const failures = count(must.filter(({ status }) => status === "fail"));
  const errors = count(must.filter(({ status }) => status === "error"));
  const setbacks = comparison && setbacksOf(comparison);

  if (setbacks) return failed(`against the baseline, ${setbacks}`);
  if (failures > 0 && !comparison) return failed(`${plural(failures, "must check")} did not hold`);
  if (errors > 0) return failed(`the harness broke on ${plural(errors, "must check")}`);
  if (!matrix.shard && !judgedAnything(matrix)) return failed("nothing could be judged");

  const held = comparison ? "nothing regressed against the baseline" : "no must check failed";
  const rest = plural(count(problems), comparison ? "check" : "should check");
  return {
    passed: true,
    sentence: `Passed: ${held}${problems.length > 0 ? `, but ${rest} did not hold` : ""}.`,
  };
}

/** A suite that needs no ZCode must not vouch for builds on which everything was skipped. */
function judgedAnything({ results }: Matrix): boolean {
  const onBuilds = results.filter(({ target }) => target !== ANY_BUILD);
  return (onBuilds.length > 0 ? onBuilds : results).some(
    ({ status }) => status !== "skipped" && status !== "error",
  );
}

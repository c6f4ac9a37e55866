// The top of the page: whether to upgrade, why not, and what changed against the baseline.
import { html } from "hono/html";
import { abridged, oneLine } from "../../model/text.ts";
import { type ChangeList, NO_CHANGE, pairSections } from "../comparison-report.ts";
import { groupBy } from "../results.ts";
import { type Summary, summaryOf } from "../summary.ts";
import type { Report, SavedComparison } from "../verdict.ts";
import { fields, type Html, linkTo, prose, symbol } from "./markup.ts";

/** A longer list starts folded. */
const MAX_UNFOLDED = 8;

export function lead(report: Report): Html {
  const { passed, sentence, advice, comparison } = report.verdict;
  const { causes, facts } = summaryOf(report);
  return html`${comparison && comparedBuilds(comparison)}
<p class="verdict">${symbol(passed ? "pass" : "fail")} ${advice ?? sentence}</p>${advice && html`<p>${sentence}</p>`}
<ol class="causes">${causes.map(causeItem)}</ol>
${fields(Object.fromEntries(facts.map(([label, text]) => [label, prose(text)])))}${comparison && changes(comparison)}`;
}

function comparedBuilds({ pairs }: SavedComparison): Html | false {
  const steps = pairs.flatMap(({ builds }) => (builds ? `${builds.before} to ${builds.after}` : []));
  return steps.length > 0 && html`<p class="quiet">From ${oneLine(abridged(steps, 3).join("; "))}</p>`;
}

function causeItem({ sentence, blame, results }: Summary["causes"][number]): Html {
  const links = [...groupBy(results, ({ check }) => check)].map(
    ([check, [first, another]]) =>
      html`<li><a href="${linkTo({ check, on: another ? undefined : first.target })}">${oneLine(check)}</a></li>`,
  );
  return html`
<li><p>${prose(sentence)}</p><details${links.length <= 3 && " open"}><summary>${oneLine(blame)}</summary><ul>${links}</ul></details></li>`;
}

function changes(comparison: SavedComparison): Html {
  const sections = pairSections(comparison).map(
    ({ title, target, lists }) =>
      html`<h3>${oneLine(title)}</h3>${lists.map((list) => changeList(list, target))}`,
  );
  return html`
<div class="changes"><h2>Against the baseline</h2>${sections.length > 0 ? sections : html`<p>${NO_CHANGE}</p>`}</div>`;
}

function changeList({ heading, isPressing, items }: ChangeList, on: string): Html {
  const entries = items.map(
    ({ text, check }) =>
      html`<li>${check ? html`<a href="${linkTo({ check, on })}">${prose(text)}</a>` : prose(text)}</li>`,
  );
  return html`
<details${isPressing && items.length <= MAX_UNFOLDED && " open"}><summary>${heading} (${items.length})</summary><ul>${entries}</ul></details>`;
}

// One self-contained page.
import { createHash } from "node:crypto";
import { html, raw } from "hono/html";
import { ANY_BUILD, type Column } from "../../model/matrix.ts";
import { oneLine, plural } from "../../model/text.ts";
import {
  type FeatureRow,
  featureRows,
  MARKS,
  type Mark,
  markOf,
  runFacts,
  tally,
  targetName,
  titleOf,
} from "../results.ts";
import type { Report } from "../verdict.ts";
import { lead } from "./lead.ts";
import { type Html, linkTo, prose, symbol } from "./markup.ts";
import { columnPanel, featurePanel } from "./panels.ts";
import { SCRIPT } from "./script.ts";
import { STYLE } from "./style.ts";

const POLICY = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${createHash("sha256").update(SCRIPT).digest("base64")}'`;

export function htmlReport(report: Report): string {
  const { matrix, verdict } = report;
  const { byBuild, once } = featureRows(report);
  const rows = [...byBuild, ...once];
  const span = Math.max(matrix.targets.length, 1);
  const anyBuild = html`<th scope="col" colspan="${span}">Any build</th>`;
  const title = oneLine(titleOf(matrix, verdict.comparison ? "ZCode upgrade gate" : "ZCode compatibility"));
  const page = html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${raw(STYLE)}</style>
</head>
<body>
<p id="unknown" class="hiding" role="alert" hidden></p>
<header>
<h1>${title}</h1>${lead(report)}
</header>
<main>
<p class="quiet">${plural(matrix.checks.length, "check")} on ${plural(matrix.targets.length, "build")}: ${tally(matrix.results)}. ${prose(runFacts(matrix).join(" "))}</p>
<search>
<input type="search" id="filter" placeholder="Filter by text, build or glob" aria-label="Filter by text, build or glob">
<label><input type="checkbox" id="problems"> Only failures</label>
<output id="shown"></output>
</search>
<div class="scroller">
<table aria-describedby="keys">
<thead><tr><th scope="col">Feature</th>${matrix.targets.length > 0 ? matrix.targets.map(columnHead) : anyBuild}</tr></thead>
<tbody>${rows.map((row) => tableRow(row, span))}
</tbody>
</table>
<footer class="quiet">
<ul>${Object.entries(MARKS).map(([mark, { meaning }]) => html`<li>${symbol(mark as Mark)} ${meaning}</li>`)}</ul>
<p id="keys">A cell counts the checks that pass. Open a cell for its checks, or a build for its evidence. Arrow keys move, <kbd>Enter</kbd> opens, <kbd>Esc</kbd> closes and <kbd>/</kbd> filters.</p>
</footer>
</div>
</main>${matrix.targets.map(columnPanel)}${rows.map(featurePanel)}
<script>${raw(SCRIPT)}</script>
</body>
</html>
`;
  return String(page);
}

function columnHead({ id, evidence }: Column): Html {
  // A long id such as 0.15.2+app3.5.3 may wrap before its plus sign.
  const parts = oneLine(id)
    .split(/(?=\+)/)
    .map((part) => html`<span>${part}</span>`);
  return html`
<th scope="col" data-column="${oneLine(id)}"><a href="${linkTo({ build: id })}"><b>${parts}</b><small class="${evidence}">${evidence}</small></a></th>`;
}

function tableRow({ feature, cells }: FeatureRow, span: number): Html {
  const links = cells.map(({ target, results }) => {
    const mark = markOf(results);
    const passes = results.filter(({ status }) => status === "pass").length;
    const count = passes === results.length ? passes : `${passes}/${results.length}`;
    const isBlank = mark === "unsupported" || mark === "skipped";
    const isOnce = target === ANY_BUILD;
    const label = oneLine(`${feature} on ${targetName(target)}: ${tally(results)}`);
    return html`
<td ${isOnce ? html`colspan="${span}"` : html`data-column="${oneLine(target)}"`}><a class="${mark}" href="${linkTo({ feature, on: target })}" title="${label}" aria-label="${label}"><span><b>${MARKS[mark].symbol}</b>${!isBlank && count}${isOnce && " · on any build"}</span></a></td>`;
  });
  return html`
<tr data-feature="${oneLine(feature)}"><th scope="row"><a href="${linkTo({ feature })}">${oneLine(feature)}</a></th>${links}</tr>`;
}

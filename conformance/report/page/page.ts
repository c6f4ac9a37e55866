// One self-contained page. Every value goes through the `html` tag, which escapes it.
import { createHash } from "node:crypto";
import { html, raw } from "hono/html";
import { ANY_BUILD, type Column } from "../matrix.ts";
import {
  type FeatureRow,
  featureRows,
  MARKS,
  type Mark,
  markOf,
  runFacts,
  tally,
  targetName,
} from "../outcomes.ts";
import { oneLine, plural } from "../text.ts";
import type { Report } from "../verdict.ts";
import { columnPanel, featurePanel, type Html, prose, symbol } from "./panels.ts";
import { SCRIPT } from "./script.ts";
import { STYLE } from "./style.ts";

const POLICY = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${createHash("sha256").update(SCRIPT).digest("base64")}'`;

export function htmlReport(report: Report): string {
  const { matrix, verdict } = report;
  const { byBuild, once } = featureRows(report);
  const rows = [...byBuild, ...once];
  const span = Math.max(matrix.targets.length, 1);
  const anyBuild = html`<th scope="col" colspan="${span}">Any build</th>`;
  const page = html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>ZCode compatibility</title>
<style>${raw(STYLE)}</style>
</head>
<body>
<header>
<h1>ZCode compatibility</h1>
<p class="verdict">${symbol(verdict.passed ? "pass" : "fail")} ${verdict.sentence}</p>
<p class="quiet">${plural(matrix.checks.length, "check")} on ${plural(matrix.targets.length, "build")}: ${tally(matrix.results)}. ${prose(runFacts(matrix).join(" "))}</p>
</header>
<main>
<search>
<input type="search" id="filter" placeholder="Filter by feature or check" aria-label="Filter by feature or check">
<label><input type="checkbox" id="problems"> Only failures</label>
<output id="shown" class="quiet"></output>
</search>
<table aria-describedby="keys">
<thead><tr><th scope="col">Feature</th>${matrix.targets.length > 0 ? matrix.targets.map(columnHead) : anyBuild}</tr></thead>
<tbody>${rows.map((row, index) => tableRow(row, index, span))}
</tbody>
</table>
</main>
<footer class="quiet">
<ul>${Object.entries(MARKS).map(([mark, { meaning }]) => html`<li>${symbol(mark as Mark)} ${meaning}</li>`)}</ul>
<p id="keys">A cell counts the checks that pass. Open a cell for its checks, or a build for its evidence. Arrow keys move, <kbd>Enter</kbd> opens, <kbd>Esc</kbd> closes and <kbd>/</kbd> filters.</p>
</footer>${matrix.targets.map(columnPanel)}${rows.map(featurePanel)}
<script>${raw(SCRIPT)}</script>
</body>
</html>
`;
  return String(page);
}

function columnHead({ id, evidence }: Column, index: number): Html {
  // A long id such as 0.15.2+app3.5.3 may wrap before its plus sign.
  const parts = oneLine(id)
    .split(/(?=\+)/)
    .map((part) => html`<span>${part}</span>`);
  return html`
<th scope="col"><button data-opens="column-${index}"><b>${parts}</b><small class="${evidence}">${evidence}</small></button></th>`;
}

function tableRow({ feature, cells }: FeatureRow, index: number, span: number): Html {
  const buttons = cells.map(({ target, outcomes }) => {
    const mark = markOf(outcomes);
    const passes = outcomes.filter(({ status }) => status === "pass").length;
    const count = passes === outcomes.length ? passes : `${passes}/${outcomes.length}`;
    const isBlank = mark === "unsupported" || mark === "skipped";
    const isOnce = target === ANY_BUILD;
    const label = oneLine(`${feature} on ${targetName(target)}: ${tally(outcomes)}`);
    return html`
<td${isOnce && html` colspan="${span}"`}><button class="${mark}" data-opens="feature-${index}" data-target="${oneLine(target)}" title="${label}" aria-label="${label}"><b>${MARKS[mark].symbol}</b>${!isBlank && count}${isOnce && " · on any build"}</button></td>`;
  });
  return html`
<tr><th scope="row"><button data-opens="feature-${index}">${oneLine(feature)}</button></th>${buttons}</tr>`;
}

// The panels that open over the table: one for each build, and one for each feature.
import { html } from "hono/html";
import type { Column, ExcerptFrame, Failure, Symptom } from "../../model/matrix.ts";
import { isFlakyFailure } from "../../model/symptoms.ts";
import { clipped, oneLine, plural, printable } from "../../model/text.ts";
import {
  type CheckResult,
  EVIDENCE,
  type FeatureRow,
  groupBy,
  isProblem,
  markOf,
  SIDES,
  targetName,
} from "../results.ts";
import { fields, type Html, linkTo, prose, sourceLink, symbol } from "./markup.ts";

const MAX_BRIEF = 60;

function panel(kind: "build" | "feature", title: string, index: number, body: Html): Html {
  const id = `${kind}-${index}`;
  return html`
<dialog data-${kind}="${oneLine(title)}" aria-labelledby="${id}"><form method="dialog"><h2 id="${id}">${oneLine(title)}<span class="quiet"></span></h2><button>Close</button></form>${body}
</dialog>`;
}

function codeList(names: string[] | undefined): Html[] | string | undefined {
  return names?.length === 0 ? "none" : names?.map((name) => html`<code>${oneLine(name)}</code> `);
}

function block(text: string | undefined): Html | undefined {
  return text === undefined ? undefined : html`<pre>${printable(text)}</pre>`;
}

export function columnPanel({ id, evidence, description, fingerprint = {} }: Column, index: number): Html {
  const { version, sha256, nearestBuild, traits } = fingerprint;
  const body = fields({
    "Stands for": description && prose(description),
    Evidence: html`<b>${evidence}</b>: ${EVIDENCE[evidence]}`,
    Version: version && oneLine(version),
    "Nearest build": nearestBuild && oneLine(nearestBuild),
    "Entry SHA-256": sha256 && codeList([sha256]),
    Behaviour: traits?.length ? traits.map((trait) => html`<p>${prose(trait)}</p>`) : undefined,
    Methods: codeList(fingerprint.methods),
    "Reverse requests": codeList(fingerprint.reverseRequests),
    Flags: codeList(fingerprint.flags),
    Tools: codeList(fingerprint.tools),
    Params: pathLists(fingerprint.params),
    Results: pathLists(fingerprint.results),
    Events: pathLists(fingerprint.events),
    Messages: pathLists(fingerprint.messages),
  });
  return panel("build", id, index, body);
}

function pathLists(paths: Record<string, string[]> | undefined): Html | undefined {
  if (!paths) return undefined;
  const lists = Object.entries(paths).map(
    ([name, own]) => html`<p>${codeList([name])}<span class="quiet">${oneLine(own.join(", "))}</span></p>`,
  );
  return html`<details><summary>${lists.length}</summary>${lists}</details>`;
}

/** Each check appears once. The page's script shows only the results of the cell that was opened. */
export function featurePanel({ feature, results }: FeatureRow, index: number): Html {
  const articles = [...groupBy(results, ({ check }) => check)].map(([check, results]) => {
    const alike = groupBy(results, ({ status, reason, known, failure, flaky, blocks, playedOn }) =>
      JSON.stringify([status, reason, known, failure, flaky, blocks, playedOn]),
    );
    const id = oneLine(check.id);
    return html`
<article data-check="${id}"><h3>${prose(check.sentence || id)}</h3><p class="quiet"><a class="id" href="${linkTo({ check: id })}">${id}</a> · ${check.tier}${check.source && html` · ${sourceLink(check.source)}`}</p>${[...alike.values()].map(resultBlock)}</article>`;
  });
  return panel(
    "feature",
    feature,
    index,
    html`<p class="unfilter hiding" hidden><span></span> <button>Show all</button></p>${articles}<button class="more" hidden></button>`,
  );
}

/** What fails the run comes first and what passes last. Among equals, `must` comes before `should`. */
function rankOf(result: CheckResult): number {
  const standing = [
    result.blocks,
    isProblem(result) || result.flaky,
    result.status !== "pass",
    true,
  ].findIndex(Boolean);
  return 2 * standing + (result.check.tier === "must" ? 0 : 1);
}

function resultBlock(alike: [CheckResult, ...CheckResult[]]): Html {
  const [first] = alike;
  const { status, reason, known, failure, flaky, playedOn } = first;
  const targets = alike.map(
    ({ target }) => html`<li data-target="${oneLine(target)}">${oneLine(targetName(target))}</li>`,
  );
  return html`
<section class="${(isProblem(first) || first.blocks || flaky) && "problem"}" data-rank="${rankOf(first)}"><div>${symbol(markOf(alike))} <b>${failure?.unreached ? "could not run" : status}</b> <ul>${targets}</ul></div>${playedOn && html`<p>Its scenario does not depend on the build, and ran only on ${oneLine(playedOn)}.</p>`}${reason && html`<p>${prose(reason)}</p>`}${known && html`<p><b>Listed as a known failure:</b> ${prose(known)}</p>`}${failure && failureDetails(failure)}${flaky && flakyDetails(first, flaky)}</section>`;
}

function flakyDetails(result: CheckResult, flaky: Failure): Html {
  const note = html`<p><b>Flaky:</b> it failed in one of two runs of ${oneLine(flaky.scenario ?? "a scenario")}.`;
  return isFlakyFailure(result)
    ? html`${note} One failure of a safety check fails the run.</p>`
    : html`${note}</p>${failureDetails(flaky)}`;
}

function failureDetails(failure: Failure): Html {
  const { side, incident, scenario, expected, actual, others, frames, script, plan, command } = failure;
  const body = fields({
    "At fault": SIDES[side],
    Scenario: scenario && oneLine(scenario),
    Expected: block(expected),
    Actual: block(actual),
    Frames: frames.length > 0 ? html`<ol>${frames.map(frameItem)}</ol>` : undefined,
    Also:
      others &&
      html`<details><summary>${plural(others.length, "other failure")}</summary>${others.map(otherWay)}</details>`,
    Script: block(script),
    Client: block(plan),
    Repeat: block(command),
  });
  const brief =
    incident?.sentence ?? `Expected ${clipped(expected, MAX_BRIEF)}; got ${clipped(actual, MAX_BRIEF)}`;
  return html`<details class="failure"><summary><p>${prose(brief)}</p></summary>${body}</details>`;
}

function otherWay({ scenario, expected, actual }: Symptom): Html {
  return html`<p>${oneLine(`${scenario}: expected ${expected}, got ${actual}`)}</p>`;
}

function frameItem({ from, to, text, offending }: ExcerptFrame): Html {
  const direction = oneLine(`${from} → ${to}`);
  return html`<li class="${offending && "offending"}"><small>${direction}${offending && html` · <b>this frame</b>`}</small>${block(text)}</li>`;
}

import { html } from "hono/html";
import type { Column, ExcerptFrame, Failure } from "../matrix.ts";
import {
  EVIDENCE,
  type FeatureRow,
  groupBy,
  isProblem,
  MARKS,
  type Mark,
  markOf,
  type Outcome,
  SIDES,
  targetName,
} from "../outcomes.ts";
import { mapSpans, oneLine, printable } from "../text.ts";

export type Html = ReturnType<typeof html>;

export function symbol(mark: Mark): Html {
  return html`<b class="symbol ${mark}" aria-hidden="true">${MARKS[mark].symbol}</b>`;
}

export function prose(sentence: string): Html[] {
  return mapSpans(
    sentence,
    (words) => html`${words}`,
    (code) => html`<code>${code}</code>`,
  );
}

function panel(id: string, title: string, body: Html | Html[]): Html {
  return html`
<dialog id="${id}" aria-labelledby="${id}-title" closedby="any"><form method="dialog"><h2 id="${id}-title">${oneLine(title)}<span class="quiet"></span></h2><button>Close</button></form>${body}
</dialog>`;
}

function fields(values: Record<string, Html | Html[] | string | undefined>): Html {
  const entries = Object.entries(values).filter(([, value]) => value);
  return html`<dl>${entries.map(([label, value]) => html`<dt>${label}</dt><dd>${value}</dd>`)}</dl>`;
}

function codeList(names: string[] | undefined): Html[] | string | undefined {
  return names?.length === 0 ? "none" : names?.map((name) => html`<code>${oneLine(name)}</code> `);
}

function block(text: string | undefined): Html | undefined {
  return text === undefined ? undefined : html`<pre>${printable(text)}</pre>`;
}

export function columnPanel({ id, evidence, description, fingerprint = {} }: Column, index: number): Html {
  const { version, sha256, nearestBuild, traits, events } = fingerprint;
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
    Events:
      events &&
      Object.entries(events).map(
        ([type, names]) =>
          html`<p>${codeList([type])}<span class="quiet">${oneLine(names.join(", "))}</span></p>`,
      ),
  });
  return panel(`column-${index}`, id, body);
}

/** Each check appears once. The page's script shows only the results of the cell that was opened. */
export function featurePanel({ feature, outcomes }: FeatureRow, index: number): Html {
  const articles = [...groupBy(outcomes, ({ check }) => check)].map(([check, results]) => {
    const alike = groupBy(results, ({ status, reason, failure }) =>
      JSON.stringify([status, reason, failure]),
    );
    return html`
<article data-text="${oneLine(`${feature} ${check.id} ${check.sentence}`.toLowerCase())}"><h3>${prose(check.sentence || check.id)}</h3><p class="quiet"><code>${oneLine(check.id)}</code> · ${check.tier}${check.source && " · "}${prose(check.source)}</p>${[...alike.values()].map(resultBlock)}</article>`;
  });
  return panel(`feature-${index}`, feature, articles);
}

function resultBlock(alike: [Outcome, ...Outcome[]]): Html {
  const [{ status, reason, failure }] = alike;
  const targets = alike.map(
    ({ target }) => html`<li data-target="${oneLine(target)}">${oneLine(targetName(target))}</li>`,
  );
  return html`
<section class="${isProblem({ status }) && "problem"}"><div>${symbol(markOf(alike))} <b>${status}</b> <ul>${targets}</ul></div>${reason && html`<p>${prose(reason)}</p>`}${failure && failureFields(failure)}</section>`;
}

function failureFields({ side, scenario, expected, actual, frames, script, plan, command }: Failure): Html {
  return fields({
    "At fault": SIDES[side],
    Scenario: scenario && oneLine(scenario),
    Expected: block(expected),
    Actual: block(actual),
    Frames: frames.length > 0 ? html`<ol>${frames.map(frameItem)}</ol>` : undefined,
    Script: block(script),
    Client: block(plan),
    Repeat: block(command),
  });
}

function frameItem({ from, to, text, offending }: ExcerptFrame): Html {
  const direction = oneLine(`${from} → ${to}`);
  return html`<li class="${offending && "offending"}"><small>${direction}${offending && html` · <b>this frame</b>`}</small>${block(text)}</li>`;
}

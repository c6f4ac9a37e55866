// The small pieces of the page. Every value goes through the `html` tag, which escapes it.
import { html } from "hono/html";
import { mapSpans, oneLine } from "../../model/text.ts";
import { MARKS, type Mark } from "../results.ts";

export type Html = ReturnType<typeof html>;

/** What a link opens: a build, a feature or a check, the last two on one target or on all. */
type Place = { build: string } | { feature: string; on?: string } | { check: string; on?: string };

export function linkTo(place: Place): string {
  const named = Object.entries(place).flatMap(([key, value]): [string, string][] =>
    value ? [[key, oneLine(value)]] : [],
  );
  return `#${new URLSearchParams(named)}`;
}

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

export function fields(values: Record<string, Html | Html[] | string | undefined>): Html {
  const entries = Object.entries(values).filter(([, value]) => value);
  return html`<dl>${entries.map(([label, value]) => html`<dt>${label}</dt><dd>${value}</dd>`)}</dl>`;
}

/** A check's source is an address, a page of the manual, or `owner/repository[ at COMMIT][: PATH]` on GitHub. */
export function sourceLink(source: string): Html {
  if (/^docs\/[\w-]+\.md/.test(source)) return html`${oneLine(source)} in the package`;
  const [, repository, commit = "HEAD", path = ""] =
    /^([\w-]+\/[\w.-]+)(?: at (\w+))?(?:: (?:([\w.-]+\/[\w./-]+))?.*)?$/.exec(source) ?? [];
  const address = repository ? `https://github.com/${repository}/tree/${commit}/${path}` : source;
  if (!/^https:\/\/[!-~]+$/.test(address)) return html`${prose(source)}`;
  return html`<a href="${address}" rel="noreferrer">${oneLine(source.replace("https://", ""))}</a>`;
}

export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#ffffff, #101318);
  --raised: light-dark(#f4f5f7, #1b2028);
  --line: light-dark(#dde1e6, #303742);
  --ink: light-dark(#1a1f27, #e7eaee);
  --quiet: light-dark(#59626e, #9da7b3);
  --good: light-dark(#116335, #6fd99a);
  --good-wash: light-dark(#e3f5e9, #14291e);
  --warn: light-dark(#7a4b00, #f2c265);
  --warn-wash: light-dark(#fdf0cd, #382b10);
  --bad: light-dark(#b8202b, #ff8f8f);
  --focus: light-dark(#0a5fd0, #7db5ff);
  --first-column: 13.5rem;
  font: 15px/1.45 Inter, system-ui, sans-serif;
}
* { box-sizing: border-box; margin: 0; }
[hidden] { display: none !important; }
:focus-visible { outline: 2px solid var(--focus); outline-offset: 1px; }
body { max-width: 90rem; margin: auto; padding: 1.75rem 2rem 0; background: var(--page); color: var(--ink); }
h1 { font-size: 1.6rem; letter-spacing: -0.02em; }
h2 { font-size: 1.15rem; overflow-wrap: anywhere; }
h2 span { font-weight: 400; }
h3 { font-size: 1rem; font-weight: 600; }
ul, ol { padding: 0; list-style: none; }
code, pre, kbd { font: 0.82rem/1.5 ui-monospace, Menlo, Consolas, monospace; }
code, kbd { padding: 0.1em 0.3em; border-radius: 4px; background: var(--raised); }
pre { padding: 0.35rem 0.6rem; border-radius: 6px; background: var(--raised); white-space: pre-wrap; }
button, input { font: inherit; color: inherit; }
button { border: 0; border-radius: 6px; background: none; cursor: pointer; }
.quiet { color: var(--quiet); }
a { color: var(--focus); }
summary { cursor: pointer; }
summary p { display: inline; }
header { max-width: 60rem; margin-bottom: 1rem; overflow-wrap: anywhere; }
.verdict { margin: 0.5rem 0 0.15rem; font-size: 1.2rem; font-weight: 600; }
.causes > li { margin-top: 0.75rem; padding-left: 0.75rem; border-left: 3px solid var(--bad); }
.causes > li > p { font-weight: 600; }
.causes summary { color: var(--quiet); }
.causes ul { display: flex; flex-wrap: wrap; gap: 0.15rem 1rem; font-size: 0.87rem; }
.changes h2, .changes h3 { margin: 1rem 0 0.25rem; }
.changes ul { margin: 0.25rem 0 0.5rem; padding-left: 2rem; list-style: disc; }
.changes a { color: inherit; text-decoration: none; }
.changes a code:first-child { color: var(--focus); text-decoration: underline; }
.hiding { color: var(--bad); font-weight: 600; }
.symbol { display: inline-block; width: 1.5em; border-radius: 5px; text-align: center; }

.pass { color: var(--good); background: var(--good-wash); }
.partial { color: var(--good); box-shadow: inset 0 0 0 2px var(--good-wash); }
.unsupported, .skipped { color: var(--quiet); }
.sparse { color: var(--quiet); box-shadow: inset 0 0 0 2px var(--line); }
.warning { color: var(--warn); background: var(--warn-wash); box-shadow: inset 0 0 0 1px; }
.fail { color: var(--page); background: var(--bad); }
.error { color: var(--bad); box-shadow: inset 0 0 0 2px; }

search { display: flex; flex-wrap: wrap; gap: 0.5rem 1.25rem; align-items: center; margin: 0.75rem 0; }
#filter { width: min(20rem, 100%); padding: 0.4rem 0.7rem; border: 1px solid var(--quiet); border-radius: 6px; background: none; }
/* It ends the page and is no taller than the window, so its head cannot scroll out of view. */
.scroller { max-height: 100dvh; overflow: auto; scroll-padding: 4.5rem 4px 4px calc(var(--first-column) + 4px); }
table { border-spacing: 0; }
th, td { padding: 2px; }
th { background: var(--page); }
thead th { position: sticky; top: 0; z-index: 2; border-bottom: 1px solid var(--line); vertical-align: bottom; }
thead a { padding: 0.3rem 0.15rem; line-height: 1.25; }
thead:has(span + span) b { display: block; min-height: 2.15rem; }
thead a span + span { display: block; font-size: 0.75rem; font-weight: 400; }
thead small { display: block; margin-top: 0.25rem; color: var(--quiet); font-size: 0.7rem; font-weight: 400; }
thead small.live, thead small.captured { border: 1px solid; border-radius: 1em; color: var(--ink); font-weight: 600; }
th:first-child { position: sticky; left: 0; z-index: 1; width: var(--first-column); min-width: var(--first-column); text-align: left; }
thead th:first-child { z-index: 3; padding: 0.4rem 0.5rem; }
tbody tr:first-child > * { padding-top: 6px; }
:where(table) a { display: block; border-radius: 6px; color: inherit; text-decoration: none; }
table a:hover { outline: 1px solid var(--quiet); }
tbody th a { padding: 0.2rem 0.4rem; font-weight: 500; line-height: 1.2; }
td a { min-width: 5.2rem; font-size: 0.8rem; line-height: 1.8rem; font-variant-numeric: tabular-nums; text-align: center; white-space: nowrap; }
td a b { margin: 0 0.25em; font-size: 0.95rem; }
td[colspan] a { text-align: left; }
td[colspan] span { position: sticky; left: var(--first-column); padding: 0 0.75rem; }
footer { position: sticky; left: 0; padding: 1.25rem 0; font-size: 0.87rem; }
footer ul { display: flex; flex-wrap: wrap; gap: 0.4rem 1.25rem; margin-bottom: 0.6rem; }

dialog {
  width: min(50rem, 100%); max-width: none; height: 100%; max-height: none; margin-left: auto;
  padding: 0 1.5rem 1.5rem; border: 0; border-left: 1px solid var(--line);
  background: var(--page); color: inherit; overflow-wrap: anywhere; overscroll-behavior: contain;
}
dialog::backdrop { background: #0007; }
dialog.empty::after { content: "No check ran here."; display: block; padding: 1rem 0; }
#unknown, .unfilter { padding: 0.75rem 0; }
form { position: sticky; top: 0; z-index: 1; display: flex; gap: 1rem; justify-content: space-between; align-items: center; padding: 1rem 0; border-bottom: 1px solid var(--line); background: var(--page); }
dialog button { flex: none; padding: 0.3rem 0.8rem; border: 1px solid var(--quiet); }
article { padding: 0.85rem 0; border-bottom: 1px solid var(--line); }
article > p { font-size: 0.87rem; }
.linked { margin-left: -1rem; padding-left: calc(1rem - 3px); border-left: 3px solid var(--focus); }
.more { margin-top: 1rem; }
.failure > summary { margin: 0.25rem 0 0 0.4em; }
section { margin-top: 0.5rem; }
section > p { margin-left: 1.8em; }
section ul, section ul li { display: inline; color: var(--quiet); }
section ul li:not([hidden]) ~ li::before { content: ", "; }
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 0.5rem 1rem; align-items: baseline; margin-top: 0.75rem; }
dt { color: var(--quiet); }
dd > code { display: inline-block; margin-bottom: 0.2rem; }
dd ol li { margin-bottom: 0.35rem; }
ol small { color: var(--quiet); }
.offending b { color: var(--bad); }
.offending pre { box-shadow: inset 0 0 0 2px var(--bad); }

@media (max-width: 40rem) {
  :root { --first-column: 8.5rem; }
  body { padding: 1rem 1rem 0; }
  dl { grid-template-columns: minmax(0, 1fr); }
}
`;

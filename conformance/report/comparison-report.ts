import { CHANGES, type Change, type Comparison } from "./compare.ts";
import { SIDES } from "./failures.ts";
import { prose } from "./markdown.ts";
import { oneLine } from "./text.ts";

interface Style {
  title(text: string): string;
  heading(text: string): string;
  item(text: string): string;
  note(text: string): string;
}

const STYLES = {
  text: {
    title: oneLine,
    heading: (text) => `  ${text}\n`,
    item: (text) => `    ${oneLine(text)}`,
    note: oneLine,
  },
  markdown: {
    title: (text) => `### ${prose(text)}`,
    heading: (text) => `**${text}**\n\n`,
    item: (text) => `- ${prose(text)}`,
    note: prose,
  },
} satisfies Record<string, Style>;

/** For each pair of columns, the checks that changed and then the protocol drift. */
export function comparisonReport({ pairs, leftOut }: Comparison, format: keyof typeof STYLES): string {
  const style: Style = STYLES[format];
  const list = (heading: string, items: string[]): string[] =>
    items.length > 0
      ? [style.heading(`${heading} (${items.length})`) + items.map(style.item).join("\n")]
      : [];
  const blocks = pairs.flatMap(({ title, changes, drift }) => {
    const lists = Object.entries(CHANGES).flatMap(([kind, { heading }]) =>
      list(heading, changes.filter((change) => change.kind === kind).map(describe)),
    );
    lists.push(...list("Protocol drift", drift));
    return lists.length > 0 ? [style.title(title), ...lists] : [];
  });
  if (blocks.length === 0) blocks.push("No check changed, and the protocol did not drift.");
  if (leftOut.length > 0) blocks.push(style.note(`Not compared: ${leftOut.join(", ")}.`));
  return blocks.join("\n\n");
}

function describe({ check, before, after }: Change): string {
  const change = `${check.feature}: \`${check.id}\` ${before?.status ?? "absent"} → ${after?.status ?? "absent"}`;
  const failure = after?.failure;
  const why = failure
    ? `${SIDES[failure.side]} is at fault: expected ${failure.expected}, got ${failure.actual}`
    : after?.reason;
  return why ? `${change} (${why})` : change;
}

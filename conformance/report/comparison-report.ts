import { CHANGES } from "./compare.ts";
import { pairTitle } from "./summary.ts";
import { abridged, clipped } from "./text.ts";
import type { Verdict } from "./verdict.ts";

type Comparison = NonNullable<Verdict["comparison"]>;
export type ChangeEntry = Comparison["pairs"][number]["changes"][number];

const MAX_WHY = 240;

export interface Style {
  title(text: string): string;
  heading(text: string): string;
  item(text: string): string;
  note(text: string): string;
  /** How many checks of one kind it lists. */
  maxChecks: number;
}

/** For each pair of columns, the checks that changed and then the protocol drift. */
export function comparisonReport({ pairs, leftOut }: Comparison, style: Style): string {
  const list = (heading: string, items: string[], max = Infinity): string[] =>
    items.length > 0
      ? [style.heading(`${heading} (${items.length})`) + abridged(items, max).map(style.item).join("\n")]
      : [];
  const blocks = pairs.flatMap((pair) => {
    const lists = Object.entries(CHANGES)
      // The summary counts those.
      .filter(([kind]) => kind !== "untested")
      .flatMap(([kind, { heading }]) =>
        list(heading, pair.changes.filter((change) => change.kind === kind).map(describe), style.maxChecks),
      );
    lists.push(
      ...list(
        "Protocol drift",
        pair.drift.map(({ text }) => text),
      ),
    );
    return lists.length > 0 ? [style.title(pairTitle(pair)), ...lists] : [];
  });
  if (blocks.length === 0) blocks.push("No check changed, and the protocol did not drift.");
  if (leftOut.length > 0) blocks.push(style.note(`Not compared: ${leftOut.join(", ")}.`));
  return blocks.join("\n\n");
}

function describe({ feature, check, before, after, why }: ChangeEntry): string {
  const change = `${feature}: \`${check}\` ${before ?? "absent"} → ${after ?? "absent"}`;
  return why ? `${change} (${clipped(why, MAX_WHY)})` : change;
}

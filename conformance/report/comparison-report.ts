// The comparison as lists, which every report lays out in its own way.

import { abridged, clipped } from "../model/text.ts";
import { pairTitle } from "./summary.ts";
import { CHANGES, type SavedComparison } from "./verdict.ts";

const MAX_WHY = 240;

export const NO_CHANGE = "No check changed, and the protocol did not change.";

export interface ChangeList {
  heading: string;
  /** The list holds setbacks or protocol drift. */
  isPressing: boolean;
  items: { text: string; check?: string }[];
}

export interface PairSection {
  title: string;
  target: string;
  lists: ChangeList[];
}

/** For each pair of columns that differ, the checks that changed and then the protocol drift. */
export function pairSections({ pairs }: SavedComparison): PairSection[] {
  return pairs.flatMap((pair) => {
    const ofChecks = Object.entries(CHANGES)
      // The summary already counts the untested checks.
      .filter(([kind]) => kind !== "untested")
      .map(([kind, { heading, setback }]) => ({
        heading,
        isPressing: setback !== undefined,
        items: pair.changes
          .filter((change) => change.kind === kind)
          .map(({ feature, check, before = "absent", after = "absent", why }) => ({
            check,
            text: `${feature}: \`${check}\` ${before} → ${after}${why ? ` (${clipped(why, MAX_WHY)})` : ""}`,
          })),
      }));
    const lists = [...ofChecks, { heading: "Protocol drift", isPressing: true, items: pair.drift }].filter(
      ({ items }) => items.length > 0,
    );
    return lists.length > 0 ? { title: pairTitle(pair), target: pair.after, lists } : [];
  });
}

export interface Style {
  title(text: string): string;
  heading(text: string): string;
  item(text: string): string;
  note(text: string): string;
  /** How many checks of one kind it lists. */
  maxChecks: number;
}

export function comparisonReport(comparison: SavedComparison, style: Style): string {
  const list = ({ heading, items }: ChangeList): string => {
    const texts = items.map(({ text }) => text);
    const shown = items[0]?.check ? abridged(texts, style.maxChecks) : texts;
    return style.heading(`${heading} (${items.length})`) + shown.map(style.item).join("\n");
  };
  const blocks = pairSections(comparison).flatMap(({ title, lists }) => [
    style.title(title),
    ...lists.map(list),
  ]);
  if (blocks.length === 0) blocks.push(NO_CHANGE);
  if (comparison.leftOut.length > 0)
    blocks.push(style.note(`Not compared: ${comparison.leftOut.join(", ")}.`));
  return blocks.join("\n\n");
}

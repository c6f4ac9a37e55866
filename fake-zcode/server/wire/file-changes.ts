import { structuredPatch } from "diff";
import type { Checkpoint } from "../state/store.ts";
import { summaryOf, type TurnHistory } from "../state/turns.ts";

interface Item {
  path: string;
  additions: number;
  deletions: number;
  writeCount: number;
  toolNames: string[];
  patches: object[];
}

/** By a turn's last checkpoint, since a diff is costly and is asked for after every event. */
const computed = new WeakMap<Checkpoint, Item[]>();

function itemsOf(checkpoints: Checkpoint[]): Item[] {
  const last = checkpoints.at(-1);
  if (!last) return [];
  const items =
    computed.get(last) ??
    summaryOf(checkpoints).map(({ path, changes, toolNames }) => {
      const [before, after] = [changes[0]?.before ?? "", changes.at(-1)?.after ?? ""];
      const patches = structuredPatch(path, path, before, after, "", "", { context: 3 }).hunks;
      const marked = (mark: string): number =>
        patches.flatMap(({ lines }) => lines).filter((line) => line.startsWith(mark)).length;
      return {
        path,
        additions: marked("+"),
        deletions: marked("-"),
        writeCount: changes.length,
        toolNames,
        patches,
      };
    });
  computed.set(last, items);
  return items;
}

/** A turn's net change to each file. */
export function fileChangesOf({ checkpoints, record }: TurnHistory) {
  const items = itemsOf(checkpoints);
  const sum = (key: "additions" | "deletions"): number => items.reduce((total, item) => total + item[key], 0);
  const state = items.length === 0 ? undefined : record?.filesReverted ? "reverted" : "active";
  return { files: items.length, additions: sum("additions"), deletions: sum("deletions"), state, items };
}

import type { Fact } from "../../state/facts.ts";
import type { Session } from "../../state/session.ts";

/** An event before the log numbers it. */
export type Draft = [type: string, payload: Record<string, unknown>];

/** The events of each kind of fact. A kind that is not listed has none. */
export type Projections = {
  [Type in Fact["type"]]?: (fact: Fact & { type: Type }, session: Session) => Draft[];
};

/** ZCode's catch-all event, which loses its inner type. */
export const updated = (payload: Draft[1]): Draft => ["session.updated", payload];

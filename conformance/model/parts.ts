// The parts of ZCode's protocol that a result can lack. Stored matrices hold these ids, so their form is fixed.
import { abridged, listed } from "./text.ts";

/** @param owner The method or event that has the param or field. */
export function partId(kind: "param" | "field", path: string, owner: string): string {
  return `the ${kind} \`${path}\` of \`${owner}\``;
}

/** The path and the owner in a part's id. */
export function namesInPart(id: string): string[] {
  return id.split("`").filter((_, index) => index % 2 === 1);
}

/** The fields of a result that lacks these parts. */
export function lacking(lacks: string[]): { reason: string; lacks: string[] } {
  return { reason: `it lacks ${listed(abridged(lacks, 3))}`, lacks };
}

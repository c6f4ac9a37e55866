// The verdict as a badge for a README.
import { html as xml } from "hono/html";
import { oneLine } from "../model/text.ts";
import { checkCount, checkResults, knownFailures, titleOf } from "./results.ts";
import type { Report } from "./verdict.ts";

/** Text is fitted to this width, so no font need be measured. */
const CHARACTER_WIDTH = 6.4;
const PADDING = 6;

const widthOf = (text: string): number => Math.round(text.length * CHARACTER_WIDTH) + 2 * PADDING;

function part(text: string, x: number, fill: string): string {
  const width = widthOf(text);
  return `<rect x="${x}" width="${width}" height="20" fill="${fill}"/><text x="${x + PADDING}" y="14" textLength="${width - 2 * PADDING}">${xml`${text}`}</text>`;
}

/** Shows the profile and the known failures too, so that a green badge claims no more than was tested. */
export function badgeReport({ matrix, verdict }: Report): string {
  const label = oneLine(matrix.profile ? `ZCode (${matrix.profile})` : "ZCode");
  const known = checkCount(knownFailures(checkResults(matrix)));
  const message = verdict.passed ? `passing${known > 0 ? `, ${known} known` : ""}` : "failing";
  const width = widthOf(label) + widthOf(message);
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="20" role="img">
<title>${xml`${oneLine(titleOf(matrix, "ZCode compatibility"))}: ${message}`}</title>
<clipPath id="round"><rect width="${width}" height="20" rx="3"/></clipPath>
<g clip-path="url(#round)" fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
${part(label, 0, "#555")}
${part(message, widthOf(label), verdict.passed ? "#2d7d32" : "#c62828")}
</g>
</svg>
`;
}

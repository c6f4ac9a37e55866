// An inspection as text for the terminal.
import { callsOf, LOG_SOURCE, spokenIn } from "../../../fake-zcode/index.ts";
import { clipped, indent, listed, logSafe, oneLine, plural } from "../../model/text.ts";
import type { Inspection } from "./inspect.ts";
import type { Difference } from "./shapes.ts";

const MAX_QUOTE = 200;
const MAX_LINE = 2000;

const quoted = (text: string): string => JSON.stringify(clipped(text, MAX_QUOTE));
const nested = (lines: string[]): string[] =>
  lines.map((line) => indent(oneLine(clipped(line, MAX_LINE)), 2));

/** Each key once, with all its values. */
function grouped(pairs: [string, string][]): [string, string[]][] {
  const groups = new Map<string, string[]>();
  for (const [key, value] of pairs) groups.get(key)?.push(value) ?? groups.set(key, [value]);
  return [...groups];
}

function differenceLines(differences: Difference[]): string[] {
  const order = ["method", "event", "field", "type", "ordering"];
  const sorted = differences.toSorted((a, b) => order.indexOf(a.what) - order.indexOf(b.what));
  return grouped(
    sorted.map(({ what, subject, detail = "" }) => [`${what.padEnd(8)}  ${subject}`, detail]),
  ).map(([head, details]) => (details[0] ? `${head}: ${details.join(", ")}` : head));
}

function fakeLines({ log, compared: { build, agreement } }: Inspection): string[] {
  // The fake need not be compared with itself.
  if (log.header.source === LOG_SOURCE && log.header.build === build.id) return [];
  const { matched, total, differences, surplus } = agreement;
  const share = `${Math.floor((1000 * matched) / (total || 1)) / 10}%`;
  return [
    `The fake ${build.id} produces ${matched} of the file's ${total} shapes (${share}).${matched < total ? " It does not produce:" : ""}`,
    ...nested(differenceLines(differences)),
    ...(surplus.length > 0 ? ["Only the fake has:", ...nested(differenceLines(surplus))] : []),
  ];
}

function clientLines({ violations, breaks }: Inspection): string[] {
  if (!violations || !breaks) return ["The file has only ZCode's messages, so its client is not checked."];
  const causes = grouped(
    [...breaks].flatMap(([{ id }, texts]) => texts.map((text): [string, string] => [text, id])),
  );
  const unharmed = [...breaks].flatMap(([{ id }, texts]) => (texts.length > 0 ? [] : id));
  return [
    `The client's conduct:${violations.length > 0 ? "" : " no violations."}`,
    ...nested(violations.map(({ line, text }) => `line ${line}: ${text}`)),
    causes.length > 0
      ? "The same traffic would break:"
      : "The same traffic has no new problem on any other build.",
    ...nested(causes.map(([text, ids]) => `on ${listed(ids)}: ${text}`)),
    ...(causes.length > 0 && unharmed.length > 0
      ? [`The traffic has no new problem on ${listed(unharmed)}.`]
      : []),
  ];
}

function turnLines(
  { turn: { summary, line }, isPlayedWhole, findings }: Inspection["turns"][number],
  index: number,
): string[] {
  const { prompt, outcome = "its end is not in the file", error, source } = summary;
  const tools = callsOf(summary).map(
    ({ name, status }) => `${name} ${status === "open" ? "unfinished" : status}`,
  );
  const failed = findings?.filter(({ failure }) => failure).map(({ check }) => check);
  const unplayed =
    source === "rows"
      ? "seen only through v4 frames, which the bridges do not follow"
      : "the file lacks the turn's events or its end, which a bridge needs";
  const bridges = failed && (failed.length > 0 ? `FAILED ${failed.join(", ")}` : "held");
  return [
    `Turn ${index + 1}, line ${line}${prompt ? `: ${oneLine(quoted(prompt))}` : ""}`,
    ...nested([
      `text     ${spokenIn(summary) ? quoted(spokenIn(summary)) : "none"}`,
      `tools    ${tools.join(", ") || "none"}`,
      `outcome  ${outcome}${error ? `: ${quoted(error.message)}` : ""}`,
      ...(isPlayedWhole ? [] : ["played   its start, its end, and each kind of frame in between"]),
      `bridges  ${bridges ?? `not played: ${unplayed}, so it is compared with the fake alone`}`,
    ]),
  ];
}

export function describe(inspection: Inspection): string {
  const { log, nearest, turns } = inspection;
  const [first, ...equals] = nearest.map(({ id }) => id);
  const notes = [
    ...(log.version ? [`the file names ${log.version}`] : []),
    ...(equals.length > 0 ? [`it fits ${listed(equals)} as well`] : []),
  ];
  const lines = [
    `Nearest build: ${first}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}`,
    ...(log.otherLines > 0 ? [`Left out: ${plural(log.otherLines, "line")} without a frame.`] : []),
    ...fakeLines(inspection),
    ...clientLines(inspection),
    ...(turns.length > 0
      ? turns.flatMap(turnLines)
      : ["The log has no turn, so the bridges were not tested on it."]),
  ];
  return logSafe(`${oneLine(log.name)} (${log.header.evidence})\n${indent(lines.join("\n"), 2)}\n`);
}

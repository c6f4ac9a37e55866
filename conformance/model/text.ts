/** Shows control characters as escapes: a terminal would act on them, and XML forbids them. */
export function printable(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\p{Cs}\p{Bidi_Control}\ufffe\uffff]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function oneLine(text: string): string {
  return printable(text).replace(/[\n\t]+/g, " ");
}

/** Keeps text from acting as a command in the log of GitHub Actions, Azure Pipelines or TeamCity. */
export function logSafe(text: string): string {
  return text.replace(/^([^\S\n]*:):/gm, "$1\\u003a").replace(/##(?=\w*\[)/g, "#\\u0023");
}

const VOLATILE: [RegExp, string][] = [
  // A message's id has its time in base 36 before the UUID. Some ids are only the start or end of a UUID.
  [/(?:(?<=_)[0-9a-z]{8}_)?(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|<id>)/g, "<id>"],
  [
    /(?<![0-9a-z])(?:[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{2}|[0-9a-f]{16,64})(?![0-9a-z])|(?<=_)[0-9a-f]{12,}/g,
    "<id>",
  ],
  [/\b1\d{12}\b|\d{4}-\d\d-\d\dT[\d:.]+Z/g, "<time>"],
  [/(?<=(?:Ms|[dD]uration|[sS]eq|[rR]evision|[pP]id)\\?": ?)[\d.]+|\b[\d.]+(?= ?ms\b)/g, "<n>"],
  [/(?<=(?:127\.0\.0\.1|localhost):)\d+/g, "<port>"],
];

/** Hides ids, times, durations, counters and ports, which differ between two runs of the same failure. */
export function withoutVolatile(text: string): string {
  return VOLATILE.reduce((rest, [pattern, name]) => rest.replace(pattern, name), text);
}

export function clipped(text: string, maxLength: number): string {
  return text.length > maxLength ? `${text.slice(0, maxLength)}…` : text;
}

/** "a, b and c" */
export function listed(items: string[]): string {
  return new Intl.ListFormat("en-GB").format(items);
}

/** The first few items, and how many more there are. */
export function abridged(items: string[], max: number): string[] {
  return items.length > max ? [...items.slice(0, max - 1), `${items.length - max + 1} more`] : items;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function indent(text: string, spaces: number): string {
  return text.replace(/^(?=.)/gm, " ".repeat(spaces));
}

/** Rows as aligned columns of plain text. */
export function aligned(rows: string[][]): string {
  const widths = (rows[0] ?? []).map((_, index) => Math.max(...rows.map((row) => row[index]?.length ?? 0)));
  return rows
    .map((row) =>
      row
        .map((cell, index) => cell.padEnd(widths[index] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

/** Maps the `code spans` of a sentence with one function, and the text between them with another. */
export function mapSpans<T>(sentence: string, words: (text: string) => T, code: (text: string) => T): T[] {
  return oneLine(sentence)
    .split(/(?<!`)`([^`]+)`(?!`)/)
    .map((part, index) => (index % 2 === 0 ? words(part) : code(part)));
}

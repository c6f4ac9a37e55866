// What the programs say to people. Each file of this folder is one area's part of the table.
// Error kinds, codes, JSON and text for a model are not in the table: they are the same in every language.

export const LANGUAGES = ["en", "zh"] as const;
export type Language = (typeof LANGUAGES)[number];

let language: Language = "en";

/** A program calls this once, as it starts. */
export function setLanguage(chosen: Language): void {
  language = chosen;
}

/**
 * One entry of the table: a text, or a function that fills in values, in every language.
 * Call the entry where its text is needed. At the top of a module, the language is not set yet.
 */
export function message(texts: Record<Language, string>): () => string;
export function message<Values extends unknown[]>(
  texts: { en: (...values: Values) => string } & Record<
    Exclude<Language, "en">,
    NoInfer<(...values: Values) => string>
  >,
): (...values: Values) => string;
export function message(
  texts: Record<Language, string | ((...values: unknown[]) => string)>,
): (...values: unknown[]) => string {
  return (...values) => {
    const text = texts[language];
    return typeof text === "string" ? text : text(...values);
  };
}

/** Items in a row, such as names of files. */
export const listed = message({
  en: (items: readonly string[]) => items.join(", "),
  zh: (items) => items.join("、"),
});

/** Whole sentences in a row. Empty ones are left out. */
export const sentences = message({
  en: (...parts: (string | undefined)[]) => parts.filter(Boolean).join(" "),
  zh: (...parts) => parts.filter(Boolean).join(""),
});

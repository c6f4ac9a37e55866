// Tells secrets from ordinary settings, by their names and their shapes.

const FIELD_NAME = "(?:api[-_]?key|authorization|(?:access|refresh|auth)[-_]?token|secret|password|cookie)";

/** A field of ZCode's protocol whose value is a secret. */
export const SECRET_FIELD = new RegExp(`${FIELD_NAME}$`, "i");

/** A variable, header, flag or query parameter whose value is a secret: `GH_TOKEN`, not `TOKEN_LIMIT`. */
const SECRET_SETTING =
  /(?:key|token|secret|pass(?:word|wd|phrase)|authorization|cookie|credentials?|(?:^|[-_])(?:auth|pass|pat|sig|signature))$/i;

/** Each matches what leads up to a secret as its first group, and then the secret. */
export const SECRET_SHAPES: RegExp[] = [
  /()\bsk-[\w-]{6,}/g,
  // Z.AI and BigModel: 32 hex digits, a dot and a secret.
  /()\b[0-9a-f]{32}\.[0-9a-z]{8,}/gi,
  /()\b(?:AIza|xai-|gh[pousr]_|github_pat_|glpat-|xox[abpr]-|[sr]k_(?:live|test)_)[\w-]{16,}/g,
  /()(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+/g,
  /\b((?:Bearer|Basic) )[\w.~+/=-]{16,}/g,
  /(:\/\/[^\s/:@]{0,256}:)[^\s/@]{1,256}(?=@)/g,
  /([?&][\w-]{0,32}(?:key|token|secret|password|signature)=)[^\s&#"'\\<]{4,}/gi,
  // A quoted value after a telling name, also inside escaped JSON and ZCode's {source, value} form.
  new RegExp(`((?:${FIELD_NAME}|"value)\\\\*["']?\\s?[:=]\\s?\\\\*["'])[^"'\\\\]{4,}`, "gi"),
  new RegExp(
    `((?:${FIELD_NAME}|token)(?:=|: ?)|--[\\w-]{0,32}(?:key|token|secret|password) )(?=[\\w.~+/=-]{12})[\\w.~+/=-]*\\d[\\w.~+/=-]*`,
    "gi",
  ),
];

export function secretSpans(text: string): [start: number, end: number][] {
  return SECRET_SHAPES.flatMap((shape) =>
    [...text.matchAll(shape)].map(({ index, 0: match, 1: lead = "" }): [number, number] => [
      index + lead.length,
      index + match.length,
    ]),
  );
}

/** Whether a key is a mere word, such as `ollama`, for a server that wants none. */
export function isPlaceholderKey(key: string): boolean {
  return /^(?:[A-Z]?[a-z]{1,12}|[A-Z]{1,12}|lm[-_]studio|llama[-_.]cpp|(?:sk-)?not?[-_][a-z_-]+)$/.test(key);
}

/** Whether a word is likely to be generated: a UUID, or a long run of letters and digits. */
function looksRandom(word: string): boolean {
  if (!/^[\w+=.-]{20,}$/.test(word)) return false;
  const runs = word.replace(/(?<=[0-9a-f]{4})-(?=[0-9a-f]{4})/g, "").split(/[^a-z0-9]/i);
  return runs.some((run) => run.length >= 16 && /\d[a-z]/i.test(run));
}

/** The secrets in one setting of a server: its whole value, or parts such as a URL's password. */
function secretsInSetting(name: string, value: string): string[] {
  const isFile = /[\\/][\w.-]+\.\w{2,5}$/.test(value);
  const isPlaceholder = /key$/i.test(name) && isPlaceholderKey(value);
  if (SECRET_SETTING.test(name) && !isFile)
    return isPlaceholder ? [] : [value, value.replace(/^(?:Bearer|Basic|token) /i, "")];
  const found = secretSpans(value).map((span) => value.slice(...span));
  if (!URL.canParse(value) || !value.includes("://")) return looksRandom(value) ? [value] : found;
  const { pathname, search } = new URL(value);
  return [
    ...found,
    ...pathname.split("/").filter(looksRandom),
    ...search.slice(1).split("&").flatMap(secretsInPair),
  ];
}

/** The secrets in `NAME=VALUE` or `Name: value`. */
function secretsInPair(text: string): string[] {
  const [, name = "", value = text] = /^([\w-]+)(?:=|:(?!\/\/) ?)(.+)$/s.exec(text) ?? [];
  // A flag's value can be a pair itself, as in `--header=X-Key: value`.
  return name.startsWith("-") && !SECRET_SETTING.test(name)
    ? secretsInPair(value)
    : secretsInSetting(name, value);
}

function secretsInArguments(args: string[]): string[] {
  return args.flatMap((arg, index) => {
    const flag = args[index - 1] ?? "";
    const isValue = /^-[\w-]+$/.test(flag) && SECRET_SETTING.test(flag) && !arg.startsWith("-");
    return isValue ? secretsInSetting(flag, arg) : secretsInPair(arg);
  });
}

/** The secrets in a request: its key fields, and those in the settings of any server that it names. */
export function findSecrets(value: unknown, field = "", inSettings = false): string[] {
  if (typeof value === "string")
    return inSettings || field === "url" || SECRET_FIELD.test(field) ? secretsInSetting(field, value) : [];
  if (typeof value !== "object" || value === null) return [];
  if (Array.isArray(value)) {
    return field === "args"
      ? secretsInArguments(value.map(String))
      : value.flatMap((item) => findSecrets(item, field, inSettings));
  }
  // A setting can be `{name, value}`, and a key `{source, value}`.
  if ("value" in value)
    return findSecrets(value.value, "name" in value ? String(value.name) : field, inSettings);
  return Object.entries(value).flatMap(([key, item]) =>
    findSecrets(item, key, inSettings || key === "env" || /headers$/i.test(key)),
  );
}

const MASK = "<redacted>";

/** Shorter values, such as "1" or "true" in an MCP server's environment, would mask ordinary words. */
const MIN_SECRET_LENGTH = 6;

const SECRET_NAME = "(?:api[-_]?key|authorization|(?:access|refresh|auth)[-_]?token|secret|password|cookie)";
const SECRET_FIELD = new RegExp(`${SECRET_NAME}$`, "i");

const KEY_SHAPES: [RegExp, string][] = [
  [/\bsk-[\w-]{6,}/g, MASK],
  // Z.AI and BigModel: 32 hex digits, a dot and a secret.
  [/\b[0-9a-f]{32}\.[0-9a-z]{8,}/gi, MASK],
  [/\b(?:AIza|xai-)[\w-]{20,}/g, MASK],
  [/(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+/g, MASK],
  [/\b(Bearer|Basic) [\w.~+/=-]{16,}/g, `$1 ${MASK}`],
  [/(:\/\/[^\s/:@]{1,256}:)[^\s/@]{1,256}@/g, `$1${MASK}@`],
  // A quoted value after a telling name, also inside escaped JSON and ZCode's {source, value} form.
  [new RegExp(`((?:${SECRET_NAME}|"value)\\\\*["']?\\s?[:=]\\s?\\\\*["'])[^"'\\\\]{4,}`, "gi"), `$1${MASK}`],
  [new RegExp(`(${SECRET_NAME}(?:=|: ?))(?=[\\w.~+/=-]{12})[\\w.~+/=-]*\\d[\\w.~+/=-]*`, "gi"), `$1${MASK}`],
];

/** Masks keys: those that it was told of, whatever their shape, and anything that looks like one. */
export class Redactor {
  private secrets: string[] = [];

  constructor(secrets: Iterable<string> = []) {
    this.learn(secrets);
  }

  learn(secrets: Iterable<string>): void {
    const usable = [...secrets].filter((secret) => secret.length >= MIN_SECRET_LENGTH);
    // Longest first, so that a key which contains another is masked whole.
    this.secrets = [...new Set([...this.secrets, ...usable])].sort((a, b) => b.length - a.length);
  }

  /** Learns the keys inside a request, so that they are masked if ZCode echoes them. */
  learnFrom(value: unknown): void {
    const found: string[] = [];
    mapStrings(value, false, (text, isSecret) => {
      if (isSecret) found.push(text);
      return text;
    });
    this.learn(found);
  }

  /** Known keys only: for content that must otherwise stay as written. */
  known(text: string): string {
    return this.secrets.reduce((masked, secret) => masked.replaceAll(secret, MASK), text);
  }

  /** For errors and logs. */
  text(text: string): string {
    return KEY_SHAPES.reduce((masked, [shape, mask]) => masked.replace(shape, mask), this.known(text));
  }

  /** A copy of JSON data without its key fields, every other string passed through `mask`. */
  json(value: unknown, mask: (text: string) => string = (text) => this.known(text)): unknown {
    return mapStrings(value, false, (text, isSecret) => (isSecret ? MASK : mask(text)));
  }
}

function mapStrings(
  value: unknown,
  isSecret: boolean,
  map: (text: string, isSecret: boolean) => string,
): unknown {
  if (typeof value === "string") return map(value, isSecret);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, isSecret, map));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => {
      const holdsSecret = SECRET_FIELD.test(key) || key === "env" || /headers$/i.test(key);
      const isLabel = key === "name" || key === "source";
      return [key, mapStrings(item, holdsSecret || (isSecret && !isLabel), map)];
    }),
  );
}

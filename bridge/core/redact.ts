import { findSecrets, isPlaceholderKey, SECRET_FIELD, SECRET_SHAPES, secretSpans } from "./secrets.ts";

export const MASK = "<redacted>";

/** Shorter values would mask parts of ordinary words. */
const MIN_SECRET_LENGTH = 6;

/** Masks keys: those that it was told of, whatever their shape, and anything that looks like one. */
export class Redactor {
  private secrets: string[] = [];

  constructor(keys: Iterable<string> = []) {
    this.learn(keys);
  }

  /** Learns providers' keys. */
  learn(keys: Iterable<string>): void {
    this.add([...keys].filter((key) => !isPlaceholderKey(key)));
  }

  /** Learns the secrets inside a request, so that they are masked if ZCode echoes them. */
  learnFrom(value: unknown): void {
    this.add(findSecrets(value));
  }

  /** Known keys only: for content that must otherwise stay as written. */
  known(text: string): string {
    return this.secrets.reduce((masked, secret) => masked.replaceAll(secret, MASK), text);
  }

  /** For errors and logs. */
  text(text: string): string {
    return SECRET_SHAPES.reduce((masked, shape) => masked.replace(shape, `$1${MASK}`), this.known(text));
  }

  /** Where `text` would mask something. */
  spans(text: string): [start: number, end: number][] {
    const spans = secretSpans(text);
    for (const secret of this.secrets) {
      for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + 1))
        spans.push([at, at + secret.length]);
    }
    return spans;
  }

  /** A copy of JSON data without its key fields, every other string passed through `mask`. */
  json(value: unknown, mask: (text: string, field: string) => string = (text) => this.known(text)): unknown {
    const copy = (item: unknown, field: string, isSecret: boolean): unknown => {
      if (typeof item === "string") return isSecret ? MASK : mask(item, field);
      if (Array.isArray(item)) return item.map((each) => copy(each, field, isSecret));
      if (typeof item !== "object" || item === null) return item;
      return Object.fromEntries(
        Object.entries(item).map(([key, each]) => {
          const holdsSecret = SECRET_FIELD.test(key) || key === "env" || /headers$/i.test(key);
          const isLabel = key === "name" || key === "source";
          return [key, copy(each, key, holdsSecret || (isSecret && !isLabel))];
        }),
      );
    };
    return copy(value, "", false);
  }

  private add(secrets: string[]): void {
    const usable = secrets.filter((secret) => secret.length >= MIN_SECRET_LENGTH);
    // Longest first, so that a key which contains another is masked whole.
    this.secrets = [...new Set([...this.secrets, ...usable])].sort((a, b) => b.length - a.length);
  }
}

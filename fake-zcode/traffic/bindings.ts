// Which values may differ between a recorded client and a live one, and what each has become.
import { isObject } from "./frames.ts";

/** Names that the client makes up and ZCode repeats. */
const NAME_KEYS = new Set(["inputId", "queryId", "commandId", "clientId", "requestId", "operationId"]);
/** Paths, which ZCode also repeats inside longer strings. */
const PATH_KEYS = new Set(["workspacePath", "workspaceKey", "cwd", "localPath"]);
/** Clocks, and values made from them. */
const IGNORED_KEYS = new Set(["issuedAt", "generatedAt", "revision", "trace"]);
/** What scrubbing leaves behind. Each stands for any text. */
const PLACEHOLDER = /<(?:redacted|home|user|workspace|install)>/;
/** An id of this length does not occur in a text by chance. */
const LONG_ID = 16;

function fitsPlaceholders(pattern: string, text: string): boolean {
  const [first = "", ...rest] = pattern.split(PLACEHOLDER);
  const last = rest.pop();
  if (last === undefined) return pattern === text;
  let position = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.startsWith(first) && text.endsWith(last) && position <= text.length - last.length;
}

function isEqual(expected: unknown, actual: unknown): boolean {
  if (typeof expected === "string") return typeof actual === "string" && fitsPlaceholders(expected, actual);
  if (Array.isArray(expected)) {
    return (
      Array.isArray(actual) &&
      expected.length === actual.length &&
      expected.every((item, index) => isEqual(item, actual[index]))
    );
  }
  if (!isObject(expected) || !isObject(actual)) return expected === actual;
  return Object.keys({ ...expected, ...actual }).every(
    (key) => IGNORED_KEYS.has(key) || isEqual(expected[key], actual[key]),
  );
}

export class Bindings {
  readonly #names = new Map<string, string>();
  readonly #paths = new Map<string, string>();

  /** Whether `actual` is `recorded` with other names and paths. If so, they are kept from now on. */
  match(recorded: unknown, actual: unknown): boolean {
    const undo: (() => void)[] = [];
    this.#learn(recorded, actual, "", undo);
    if (isEqual(this.apply(recorded), actual)) return true;
    for (const forget of undo) forget();
    return false;
  }

  /** Makes one text stand for another. A long one is also found inside other texts. */
  bind(recorded: string, live: string, isLong = recorded.length >= LONG_ID): void {
    (isLong ? this.#paths : this.#names).set(recorded, live);
  }

  /** Takes over what another has learned, in place of what this one knew. */
  adopt(other: Bindings): void {
    for (const [recorded, live] of other.#names) this.bind(recorded, live, false);
    for (const [recorded, live] of other.#paths) this.bind(recorded, live, true);
  }

  /** A recorded value as the live client should see it. */
  apply<T>(recorded: T): T {
    if (typeof recorded === "string") return (this.#names.get(recorded) ?? this.#withPaths(recorded)) as T;
    if (Array.isArray(recorded)) return recorded.map((item) => this.apply(item)) as T;
    if (!isObject(recorded)) return recorded;
    return Object.fromEntries(Object.entries(recorded).map(([key, value]) => [key, this.apply(value)])) as T;
  }

  /** Longer paths go first and a replaced part is never searched again, since one path may hold another. */
  #withPaths(text: string, paths = [...this.#paths]): string {
    const [longest, ...shorter] = paths
      .filter(([recorded]) => text.includes(recorded))
      .sort(([a], [b]) => b.length - a.length);
    if (!longest) return text;
    const [recorded, live] = longest;
    return text
      .split(recorded)
      .map((part) => this.#withPaths(part, shorter))
      .join(live);
  }

  #learn(recorded: unknown, actual: unknown, key: string, undo: (() => void)[]): void {
    if (typeof recorded === "string" && typeof actual === "string") {
      const table = NAME_KEYS.has(key) ? this.#names : PATH_KEYS.has(key) ? this.#paths : undefined;
      if (!table || recorded === "" || table.has(recorded)) return;
      table.set(recorded, actual);
      undo.push(() => table.delete(recorded));
    } else if (typeof recorded === "object" && recorded && typeof actual === "object" && actual) {
      for (const [child, value] of Object.entries(recorded)) {
        this.#learn(value, Reflect.get(actual, child), child, undo);
      }
    }
  }
}

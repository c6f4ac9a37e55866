// Takes out of a recording what belongs to the person or the machine that made it.

interface Private {
  secrets: string[];
  /** Paths by the placeholder that stands for them. */
  paths: [placeholder: string, path: string][];
  user: string;
}

const REDACTED = "<redacted>";
/** Every string under such a key goes, whatever its shape. */
const SECRET_KEY = /^(.*api[-_]?key|authorization|(set-)?cookie|(request|response)?headers)$/i;
const API_KEY = /api[-_]?key$/i;
const MIN_KEY_LENGTH = 16;
/** The scripted model's address, whose port changes with every run. */
const MODEL_ADDRESS = /http:\/\/127\.0\.0\.1:\d+/g;

/** As it stands, inside JSON text, and in a URL. */
function spellings(text: string): string[] {
  const forward = text.replaceAll("\\", "/");
  return [text, JSON.stringify(text).slice(1, -1), forward, encodeURI(forward)];
}

/** The keys in a value, which may be quoted elsewhere in it. A short word such as `inline` is none. */
export function secretsIn(value: unknown, isKey = false): string[] {
  if (typeof value === "string") return isKey && value.length >= MIN_KEY_LENGTH ? [value] : [];
  if (typeof value !== "object" || value === null) return [];
  return [
    ...new Set(Object.entries(value).flatMap(([name, item]) => secretsIn(item, isKey || API_KEY.test(name)))),
  ];
}

export function scrubber({ secrets, paths, user }: Private): <T>(value: T) => T {
  const replacements = [...secrets.map((secret) => [REDACTED, secret] as const), ...paths]
    .filter(([, text]) => text.length > 1)
    .flatMap(([placeholder, text]) => spellings(text).map((spelling) => [spelling, placeholder] as const))
    .sort(([a], [b]) => b.length - a.length);
  // Only as a part of a path: a user may well be called `user` or `root`, which are words of the protocol.
  const userInPath = new RegExp(`(?<=[/\\\\])${user.replace(/\W/g, "\\$&")}(?=[/\\\\])`, "g");

  const scrubText = (text: string): string =>
    replacements
      .reduce((rest, [spelling, placeholder]) => rest.replaceAll(spelling, placeholder), text)
      .replace(MODEL_ADDRESS, REDACTED)
      .replace(userInPath, (found) => found && "<user>");

  const scrub = (value: unknown, isSecret: boolean): unknown => {
    if (typeof value === "string") return isSecret ? REDACTED : scrubText(value);
    if (Array.isArray(value)) return value.map((item) => scrub(item, isSecret));
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [
        scrubText(key),
        scrub(item, isSecret || SECRET_KEY.test(key)),
      ]),
    );
  };
  return <T>(value: T) => scrub(value, false) as T;
}

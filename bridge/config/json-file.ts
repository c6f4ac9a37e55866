import { isUtf8 } from "node:buffer";
import { FILES } from "../messages/files.ts";
import type { Host } from "./host.ts";

const MAX_MIB = 8;

export type JsonObject = Record<string, unknown>;

export interface JsonFile {
  path: string;
  /** Empty if the file is missing or unusable. */
  json: JsonObject;
  /** It starts with a byte-order mark, which makes ZCode itself ignore it. */
  marked: boolean;
  /** It exists and holds no text, as after a write that was cut short. */
  isBlank?: boolean;
  /** Why a file that exists could not be used, and what to do. */
  problem?: string;
}

export function readJsonFile(host: Host, path: string): JsonFile {
  const empty = { path, json: {}, marked: false };
  const unusable = (problem: string): JsonFile => ({ ...empty, problem });
  try {
    const stats = host.fs.statSync(path, { throwIfNoEntry: false });
    if (!stats) return empty;
    if (!stats.isFile()) return unusable(FILES.notFile(path));
    if (stats.size > MAX_MIB * 2 ** 20) return unusable(FILES.tooLarge(path, MAX_MIB));
    const bytes = host.fs.readFileSync(path);
    if (!isUtf8(bytes) || bytes.includes(0)) return unusable(FILES.notUtf8(path));
    const text = new TextDecoder().decode(bytes);
    if (!text.trim()) return { ...empty, isBlank: true };
    const json: unknown = JSON.parse(text.trim());
    if (json !== object(json)) return unusable(FILES.notObject(path));
    return { path, json: object(json), marked: bytes[0] === 0xef };
  } catch (error) {
    if (!(error instanceof SyntaxError)) {
      return unusable(FILES.unreadable(path, (error as NodeJS.ErrnoException).code));
    }
    // The parser's own message quotes the text, which may be a key.
    return unusable(FILES.notJson(path, error.message.match(/ at position (\d+)/)?.[1]));
  }
}

// These files belong to ZCode and change with it, so a value of the wrong type reads as a missing one.

export function at(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((parent, key) => object(parent)[key], value);
}

export function object(value: unknown): JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as JsonObject) : {};
}

export function list(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function text(value: unknown): string | undefined {
  return (typeof value === "string" && !value.includes("\0") && value.trim()) || undefined;
}

export function texts(value: unknown): string[] {
  return list(value).flatMap((item) => text(item) ?? []);
}

export function flag(value: unknown): boolean | undefined {
  return typeof value === "boolean" ? value : undefined;
}

/** Undefined in place of an object with no values. */
export function stated<T extends object>(values: T): T | undefined {
  return Object.values(values).some((value) => value !== undefined) ? values : undefined;
}

/** Sets of HTTP headers as one. Later ones win. */
export function headersOf(...sets: unknown[]): Record<string, string> | undefined {
  const pairs = sets.flatMap((set) => Object.entries(object(set)));
  return stated(
    Object.fromEntries(pairs.filter((pair): pair is [string, string] => typeof pair[1] === "string")),
  );
}

export function count(value: unknown): number | undefined {
  return typeof value === "number" && Number.isSafeInteger(value) && value > 0 ? value : undefined;
}

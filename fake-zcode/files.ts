// Reads the files that users give us. Each error is a bare cause, to which the caller adds the file's name.
import { readFileSync, statSync } from "node:fs";
import type * as z from "zod";
import { toDotPath } from "zod/v4/core";

const MAX_NESTING = 64;
const MAX_CAUSE_LENGTH = 400;

/** The file as UTF-8, without a byte-order mark. Any other encoding is refused. */
export function readText(path: string, maxMebibytes: number): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error("there is no such file");
  if (stats.isDirectory()) throw new Error("it is a folder");
  if (stats.isCharacterDevice()) throw new Error("it is a device");
  if (stats.size > maxMebibytes * 2 ** 20) throw new Error(`it is over the limit of ${maxMebibytes} MiB`);
  const bytes = readFileSync(path);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("it is not UTF-8 text (save it as UTF-8)");
  }
}

export function readJson(path: string, maxMebibytes: number): unknown {
  const text = readText(path, maxMebibytes);
  if (text.trim() === "") throw new Error("it is empty");
  try {
    return JSON.parse(text);
  } catch (error) {
    const lineAt = (_: string, position: string): string =>
      `at line ${text.slice(0, Number(position)).split("\n").length}`;
    const cause = (error as Error).message.replace(/at position (\d+).*$/, lineAt);
    throw new Error(`it is not JSON (${oneLine(cause)})`);
  }
}

/** Checks a parsed file of format version 1. The error names the first wrong place. */
export function checkFormat<Format>(schema: z.ZodType<Format>, value: unknown): Format {
  const { formatVersion } = Object(value);
  if (typeof formatVersion === "number" && formatVersion > 1)
    throw new Error(`its formatVersion, ${formatVersion}, needs a later zob-conformance`);
  if (nestsDeeper(value, MAX_NESTING)) throw new Error(`it is nested deeper than ${MAX_NESTING} levels`);
  const { data, error } = schema.safeParse(value, { jitless: true });
  if (!error) return data;
  const [issue] = error.issues;
  throw new Error(oneLine(`at ${toDotPath(issue?.path ?? []) || "the top level"}, ${issue?.message}`));
}

export function nestsDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => nestsDeeper(child, levels - 1));
}

/** Text that may quote a file, made safe to print as part of one line. */
export function oneLine(text: string): string {
  return text.slice(0, MAX_CAUSE_LENGTH).replace(/[\s\p{Cc}]+/gu, " ");
}

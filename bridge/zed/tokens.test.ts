import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, expect, test, vi } from "vitest";
import { accessTokens, llmTokens } from "./tokens.ts";

const folder = mkdtempSync(join(tmpdir(), "tokens-"));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => vi.useRealTimers());

test("opens a state file of format 1, also with a byte-order mark and CRLF", () => {
  const file = join(folder, "first.json");
  const abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
  writeFileSync(file, `\ufeff{"formatVersion": 1,\r\n"accessTokenHashes": ["${abc}"]}\r\n`);
  expect(["abc", abc, ""].map(accessTokens(file).accepts)).toEqual([true, false, false]);
});

test.for(["{", '{"formatVersion": 2}'])("refuses the state %s and leaves it as it is", (text) => {
  const file = join(folder, "damaged.json");
  writeFileSync(file, text);
  expect(() => accessTokens(file)).toThrow(/damaged\.json .* Delete it and sign in again/);
  expect(readFileSync(file, "utf8")).toBe(text);
});

test("deleting the state signs Zed out of a running gateway", () => {
  const file = join(folder, "deleted.json");
  const tokens = accessTokens(file);
  const token = tokens.issue();
  expect(tokens.accepts(token)).toBe(true);
  rmSync(file);
  expect(tokens.accepts(token)).toBe(false);
});

test("keeps the last 100 sign-ins", () => {
  const tokens = accessTokens(join(folder, "many.json"));
  const [first, second] = Array.from({ length: 101 }, tokens.issue);
  expect([first, second].map(tokens.accepts)).toEqual([false, true]);
});

test("a token for model calls lasts exactly its lifetime", () => {
  vi.useFakeTimers();
  const tokens = llmTokens(60);
  const token = tokens.issue();
  vi.advanceTimersByTime(59_999);
  expect(tokens.accepts(token)).toBe(true);
  vi.advanceTimersByTime(1);
  expect(tokens.accepts(token)).toBe(false);
});

import { mkdirSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { folderWith } from "../project/folder.test-support.ts";
import { acquireLock } from "./lock.ts";

function waiter() {
  const controller = new AbortController();
  return { controller, signal: controller.signal, onWait: vi.fn(), warn: vi.fn() };
}

test("passes to the next in line, beside the file that zcode-open-bridge left", async () => {
  const folder = folderWith({ "zcode-bridge-review.lock": "" });
  const release = await acquireLock(folder, waiter());
  const second = waiter();
  const waiting = acquireLock(folder, second);
  await vi.waitUntil(() => second.onWait.mock.calls.length, 60_000);
  await release();
  await (await waiting)();
  expect([readdirSync(folder), second.warn.mock.calls]).toEqual([["zcode-bridge-review.lock"], []]);
});

test("takes over at once from an owner that died a while ago", async () => {
  const folder = folderWith();
  mkdirSync(join(folder, "zcode-mcp-review.lock"));
  utimesSync(join(folder, "zcode-mcp-review.lock"), 1, 1);
  const heir = waiter();
  await (await acquireLock(folder, heir))();
  expect([heir.onWait.mock.calls, heir.warn.mock.calls]).toEqual([[], []]);
});

test("stops waiting when cancelled, and after five minutes", async () => {
  const folder = folderWith();
  onTestFinished(await acquireLock(folder, waiter()));
  const cancelled = waiter();
  cancelled.onWait.mockImplementation(() => cancelled.controller.abort());
  await expect(acquireLock(folder, cancelled)).rejects.toThrow("aborted");

  onTestFinished(() => void vi.useRealTimers());
  const onWait = () => vi.setSystemTime(Date.now() + 300_000);
  await expect(acquireLock(folder, { ...waiter(), onWait })).rejects.toThrow(/for 300 s.*REVIEW_LOCK=0/);
});

test("warns and goes ahead where no lock can be made", async () => {
  const unlocked = waiter();
  await (await acquireLock(join(folderWith({ file: "" }), "file", "locks"), unlocked))();
  expect(unlocked.warn.mock.calls).toEqual([[expect.stringContaining("(ENOTDIR)")]]);
});

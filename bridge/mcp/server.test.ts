import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Failure } from "../core/failure.ts";
import { folderWith } from "../project/folder.test-support.ts";
import { ENDLESS, RATE_LIMIT, say, startServer } from "./server.test-support.ts";
import { retryDelaySeconds } from "./wrappers.ts";

async function start(turns, settings = {}) {
  const cwd = folderWith({ "a.py": "" });
  const { engine, call } = await startServer(turns, { lockDir: cwd, ...settings });
  return {
    engine,
    call,
    isLocked: () => existsSync(join(cwd, "zcode-mcp-review.lock")),
    review: (options) => call("zcode_review", { cwd, files: null }, options),
    startJob: () => call("zcode_review_start", { cwd }),
    async reaches({ structuredContent: { jobId } }, activity) {
      const poll = async () => (await call("zcode_review_poll", { jobId, waitSeconds: 0 })).structuredContent;
      await expect.poll(poll, { timeout: 60_000 }).toEqual({ jobId, status: "running", activity });
    },
  };
}

test("keeps what the model says between tool calls, as paragraphs, and reports each step", async () => {
  const read = { type: "tool", name: "Read", input: { file_path: "a.py" } };
  const { review } = await start([
    [{ type: "reasoning", text: "Hm" }, say("One"), read, read, say("T", "wo")],
  ]);
  const steps = [];
  const { content } = await review({ onprogress: ({ message }) => steps.push(message) });
  expect(content[0]).toEqual({ type: "text", text: "One\n\nTwo" });
  expect(steps.join(", ")).toBe(
    "Starting ZCode, Reviewing, Thinking, Writing the review, Using Read, Writing the review",
  );
});

test("keeps sending progress while the model is silent", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const { review } = await start([[ENDLESS]]);
  const steps = [];
  const controller = new AbortController();
  const reviewed = review({ onprogress: ({ message }) => steps.push(message), signal: controller.signal });
  await expect.poll(() => steps, { timeout: 60_000 }).toContain("Reviewing");
  vi.advanceTimersByTime(20_000);
  await expect.poll(() => steps.slice(1, 4)).toEqual(["Reviewing", "Reviewing", "Reviewing"]);
  controller.abort();
  await expect(reviewed).rejects.toThrow("abort");
});

test("masks a key that the review quotes across two deltas", async () => {
  const { engine, review } = await start([[say("The key is abc", "def123.")]]);
  engine.redactor.learn(["abcdef123"]);
  expect((await review()).structuredContent.review).toMatch(/^The key is .redacted.\.$/);
});

test("does not take silence for a review", async () => {
  const { review } = await start([[say(" ")]]);
  expect(await review()).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("without an answer") }],
  });
});

test("gives a failure's class, code and wait as data", async () => {
  const { review } = await start([[RATE_LIMIT]], { maxRetries: 0 });
  expect((await review())._meta).toEqual({
    "zcode/failure": { kind: "rate_limit", retryable: true, providerCode: "1302", retryAfterSeconds: 200 },
  });
});

test("holds the lock while it waits to retry, until a cancel", async () => {
  const { call, startJob, reaches, isLocked, review } = await start([[RATE_LIMIT], [say("Next")]]);
  const job = await startJob();
  await reaches(job, "Rate limited; retry 1 of 3 in 200 s");
  expect(isLocked()).toBe(true);
  await call("zcode_review_cancel", { jobId: job.structuredContent.jobId });
  expect((await review()).structuredContent.review).toBe("Next");
  expect(isLocked()).toBe(false);
});

test("runs reviews side by side with the lock off", async () => {
  const { startJob, reaches, review } = await start([[say("A"), ENDLESS], [say("B")]], { reviewLock: false });
  await reaches(await startJob(), "Writing the review");
  expect((await review()).structuredContent.review).toBe("B");
});

test("refuses the 65th open review, and frees the place of one that is cancelled in the queue", async () => {
  const { call, startJob, reaches } = await start([[ENDLESS]]);
  for (let count = 0; count < 63; count++) await startJob();
  const last = await startJob();
  await reaches(last, "Waiting for an earlier review");
  expect((await startJob()).content[0].text).toContain("limit of 64 open reviews");
  await call("zcode_review_cancel", { jobId: last.structuredContent.jobId });
  expect((await startJob()).structuredContent.status).toBe("running");
});

test("keeps a job's result through a late cancel, until a hundred newer jobs push it out", async () => {
  const { call, startJob } = await start([[say("Done")], [ENDLESS]]);
  const { jobId } = (await startJob()).structuredContent;
  const polled = await call("zcode_review_poll", { jobId, waitSeconds: 50 });
  expect(polled).toMatchObject({
    content: [{ text: "Done" }, { text: expect.stringContaining("sess_") }],
    structuredContent: { status: "completed" },
  });
  expect(await call("zcode_review_cancel", { jobId })).toEqual(polled);
  for (let count = 0; count < 100; count++) {
    await call("zcode_review_cancel", { jobId: (await startJob()).structuredContent.jobId });
  }
  expect((await call("zcode_review_poll", { jobId })).content[0].text).toContain("keeps its last 100 jobs");
});

test("waits 2^n+1 seconds up to a minute, or as told within 1 to 300, and only where waiting can help", () => {
  const delay = (retries, kind, detail) =>
    retryDelaySeconds(new Failure(kind, "", { retryable: true, ...detail }), retries);
  expect([0, 1, 2, 5, 6].map((retries) => delay(retries, "rate_limit"))).toEqual([2, 3, 5, 33, 60]);
  expect([0, 7, 999].map((retryAfterSeconds) => delay(0, "overload", { retryAfterSeconds }))).toEqual([
    1, 7, 300,
  ]);
  expect([delay(0, "transient"), delay(0, "rate_limit", { retryable: false })]).toEqual([
    undefined,
    undefined,
  ]);
});

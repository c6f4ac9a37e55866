import { expect, test } from "vitest";
import { failureIn, refusal } from "./failure.ts";

const limited = (retryAfter) =>
  refusal(new Response(null, { status: 429, headers: { "retry-after": retryAfter } }), "Slow down");

test.for([
  ["2.5", 2.5],
  ["86400", 3600],
  ["-1", undefined],
  ["soon", undefined],
])("Retry-After %s gives %s", ([header, seconds]) => {
  expect(limited(header)).toEqual({ status: 429, message: "Slow down", retryAfter: seconds });
});

test("Retry-After may be a date", () => {
  expect(limited(new Date(Date.now() + 1_800_000).toUTCString()).retryAfter).toBeCloseTo(1800, -3);
});

test.for([
  [{ error: "model not found" }, "model not found"],
  [{ code: 1000, msg: "token expired" }, "token expired"],
  [{ detail: "no" }, '{"detail":"no"}'],
  ["", "HTTP 404"],
])("finds the message in %j", ([body, message]) => {
  expect(refusal(new Response(null, { status: 404 }), body).message).toBe(message);
});

test.for([
  [{ type: "error", error: { type: "rate_limit_error", message: "x" } }, 429],
  [{ type: "error", code: "insufficient_quota", message: "x" }, 403],
  [{ error: { code: "1301", message: "x" } }, 403],
  [{ type: "response.completed", response: { error: null } }, undefined],
  [{ choices: [{ delta: { content: "error" } }], error: null }, undefined],
  [null, undefined],
])("the event %j is reported as %s", ([event, status]) => {
  expect(failureIn(event)?.status).toBe(status);
});

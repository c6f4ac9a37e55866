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

const google = (...quotaIds) => ({
  message: "You exceeded your current quota. Please retry in 35.5s.",
  code: 429,
  details: [{ violations: quotaIds.map((quotaId) => ({ quotaId })) }],
});

test.for([
  [400, { code: "1261", message: "Prompt 超长" }, 413],
  [400, { type: "invalid_request_error", message: "[1261][Prompt exceeds max length][2026]" }, 413],
  [
    400,
    { type: "invalid_request_error", message: "prompt is too long: 210000 tokens > 200000 maximum" },
    413,
  ],
  [400, { code: "context_length_exceeded", message: "Shorten the input." }, 413],
  [400, { code: "1210", message: "Block 1261 is empty" }, 400],
  [429, { message: "Quota exceeded for quota metric 'Requests per minute'" }, 429],
  [429, { message: "TPM quota reached" }, 429],
  [429, { message: "Quota exceeded for quota metric 'Requests per day'" }, 403],
  [429, google("GenerateRequestsPerMinutePerProject"), 429],
  [429, google("GenerateRequestsPerMinutePerProject", "GenerateRequestsPerDayPerProject"), 403],
])("HTTP %s with %j is reported as %s", ([status, error, reported]) => {
  expect(refusal(new Response(null, { status }), { error })).toMatchObject({
    status: reported,
    message: error.message,
  });
});

test.for([
  ["network_error", 502],
  ["sensitive", 403],
  ["model_context_window_exceeded", 413],
  ["length", undefined],
])("a reply that finishes with %s is reported as %s", ([reason, status]) => {
  const events = [{ choices: [{ finish_reason: reason }] }, { delta: { stop_reason: reason } }];
  expect(events.map((event) => failureIn(event)?.status)).toEqual([status, status]);
});

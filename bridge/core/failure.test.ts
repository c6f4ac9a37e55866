import { expect, test } from "vitest";
import { turnFailure } from "./failure.ts";

test.each([
  ["1002", "auth", false],
  ["1113", "billing", false],
  ["1302", "rate_limit", true],
  ["1305", "rate_limit", true],
  ["3009", "rate_limit", false],
  ["1308", "quota", false],
  ["1311", "plan", false],
  ["1313", "account", false],
  ["1312", "overload", true],
  ["1261", "request", false],
  ["1301", "refusal", false],
])("code %s is %s, though it comes with status 429", (providerCode, kind, retryable) => {
  const expected = { kind, retryable, providerCode };
  expect(turnFailure({ message: "No.", status: 429, providerCode })).toMatchObject(expected);
  expect(turnFailure({ message: `[${providerCode}][Rate limit][id]` })).toMatchObject(expected);
});

test.each([
  [{ message: "No.", status: 429 }, "rate_limit"],
  [{ message: "You exceeded your current quota", status: 429 }, "quota"],
  [{ message: "Line 429 is wrong", status: 400 }, "request"],
  [{ message: "No.", status: 401 }, "auth"],
  [{ message: "No.", status: 503 }, "transient"],
  [{ message: "请求过于频繁" }, "rate_limit"],
  [{ message: "余额不足" }, "billing"],
  [{ message: "No.", code: "provider_not_configured" }, "auth"],
  [{ message: "Select a model before continuing" }, "auth"],
  [{ message: "Something else" }, "unknown"],
])("without a code, %o is %s", (error, kind) => {
  expect(turnFailure(error).kind).toBe(kind);
});

test.each(["429, retry-after: 7", '"retryAfter": 7', "请 7 秒后重试", "try again in 7 seconds"])(
  "reads the wait from %s",
  (message) => expect(turnFailure({ message }).retryAfterSeconds).toBe(7),
);

test("ZCode's word that a retry is useless stands", () => {
  expect(turnFailure({ message: "No.", status: 429, retryable: false }).retryable).toBe(false);
});

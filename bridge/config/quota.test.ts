import { expect, test } from "vitest";
import { readQuota } from "./quota.ts";

const provider = { baseUrl: "https://plan.invalid:8443/api/coding/paas/v4", apiKey: "key" };
const answering =
  (body, status = 200) =>
  async () =>
    new Response(body, { status });

test("asks the provider's own host, and reads windows of any kind", async () => {
  const limits = [
    { type: "TOKENS_LIMIT", unit: 3, number: 5, percentage: 100.4, nextResetTime: 7 },
    { type: "NEW_LIMIT", percentage: 1 },
    { type: "TIME_LIMIT" },
  ];
  const asked = [];
  const http = (url, { headers }) => {
    asked.push(url, headers.Authorization);
    return answering(JSON.stringify({ data: { limits } }))();
  };
  expect(await readQuota(http, provider)).toEqual([
    { label: "Tokens, 5 hours", percentLeft: 0, resetsAt: 7 },
    { label: "Other", percentLeft: 99 },
  ]);
  expect(asked).toEqual(["https://plan.invalid:8443/api/monitor/usage/quota/limit", "key"]);
});

test.each([
  ['{"success":false,"msg":"Token expired"}', 200, "Token expired"],
  ["<html>", 502, "HTTP 502"],
  ["", 302, "HTTP 302"],
])("names the cause in %s", async (body, status, cause) => {
  await expect(readQuota(answering(body, status), provider)).rejects.toThrow(cause);
});

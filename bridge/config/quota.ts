// What is left of a Coding Plan, asked for as Z.AI's own usage plugin asks.
import { QUOTA } from "../messages/quota.ts";
import type { Http } from "./http.ts";
import { at, count, list, object, text } from "./json-file.ts";
import type { Provider } from "./provider.ts";

const PATH = "/api/monitor/usage/quota/limit";
const TIMEOUT_MS = 10_000;

const SUBJECTS = new Map<unknown, () => string>([
  ["TOKENS_LIMIT", QUOTA.tokens],
  ["CREDIT_LIMIT", QUOTA.credits],
  ["TIME_LIMIT", QUOTA.toolCalls],
]);
const UNITS = new Map<unknown, (count: number) => string>([
  [3, QUOTA.hours],
  [5, QUOTA.months],
  [6, QUOTA.weeks],
]);

export interface QuotaWindow {
  /** Such as "Tokens, 5 hours". */
  label: string;
  percentLeft: number;
  resetsAt?: number;
}

/** The key goes only to the host that it is used with anyway. Rejects with the cause. */
export async function readQuota(http: Http, { baseUrl, apiKey }: Provider): Promise<QuotaWindow[]> {
  const url = new URL(PATH, baseUrl);
  const headers = { Authorization: apiKey, "Accept-Language": "en-US,en" };
  const response = await http(url.href, { headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
  const body: unknown = await response.json().catch(() => undefined);
  const windows = list(at(body, "data", "limits")).flatMap(toWindow);
  if (response.ok && windows.length > 0) return windows;
  // A refused key is answered with HTTP 200 too.
  const cause = at(body, "success") === true ? undefined : text(at(body, "msg"));
  throw new Error(QUOTA.refused(url.host, response.status, cause));
}

function toWindow(limit: unknown): QuotaWindow[] {
  const { type, unit, number, percentage, nextResetTime } = object(limit);
  if (typeof percentage !== "number") return [];
  const subject = SUBJECTS.get(type) ?? QUOTA.other;
  const label = QUOTA.window(subject(), UNITS.get(unit)?.(count(number) ?? 1) ?? "");
  return [{ label, percentLeft: Math.max(0, Math.round(100 - percentage)), resetsAt: count(nextResetTime) }];
}

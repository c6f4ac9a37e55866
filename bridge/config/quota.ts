// What is left of a Coding Plan, asked for as Z.AI's own usage plugin asks.
import type { Http } from "./http.ts";
import { at, count, list, object, text } from "./json-file.ts";
import type { Provider } from "./provider.ts";

const PATH = "/api/monitor/usage/quota/limit";
const TIMEOUT_MS = 10_000;

const SUBJECTS = new Map<unknown, string>([
  ["TOKENS_LIMIT", "Tokens"],
  ["CREDIT_LIMIT", "Credits"],
  ["TIME_LIMIT", "Tool calls"],
]);
const UNITS = new Map<unknown, string>([
  [3, "hour"],
  [5, "month"],
  [6, "week"],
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
  throw new Error(`${url.host} answered ${cause ?? `HTTP ${response.status}, with no limits`}`);
}

function toWindow(limit: unknown): QuotaWindow[] {
  const { type, unit, number, percentage, nextResetTime } = object(limit);
  if (typeof percentage !== "number") return [];
  const length = count(number) ?? 1;
  const span = UNITS.has(unit) && `${length} ${UNITS.get(unit)}${length > 1 ? "s" : ""}`;
  const label = [SUBJECTS.get(type) ?? "Other", span].filter(Boolean).join(", ");
  return [{ label, percentLeft: Math.max(0, Math.round(100 - percentage)), resetsAt: count(nextResetTime) }];
}

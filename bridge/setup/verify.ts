// Tries a key with the smallest request that its provider will answer.

import type { Http } from "../config/http.ts";
import { at, text } from "../config/json-file.ts";
import type { ProviderKind } from "../config/provider.ts";
import { type FailureKind, safeLine, turnFailure } from "../core/failure.ts";
import { Redactor } from "../core/redact.ts";
import { SETUP } from "../messages/setup.ts";
import type { NewProvider } from "./presets.ts";

const TIMEOUT_SECONDS = 30;
const MAX_REPLY_CHARACTERS = 64 * 2 ** 10;
const messages = [{ role: "user", content: "Hi" }];

const limited = (body: object, ...limits: object[]): object[] =>
  limits.map((limit) => ({ ...body, ...limit }));

/** For each API: its path, the requests to try in order, and the key that every reply has. */
const PROBES: Record<ProviderKind, { path: string; bodies: object[]; replyKey: string }> = {
  anthropic: {
    path: "/v1/messages",
    bodies: limited({ messages }, { max_tokens: 1 }, { max_tokens: 4096 }),
    replyKey: "content",
  },
  openai: {
    path: "/responses",
    bodies: limited({ input: messages }, { max_output_tokens: 16 }, {}),
    replyKey: "output",
  },
  "openai-compatible": {
    path: "/chat/completions",
    bodies: limited({ messages }, { max_tokens: 1 }, { max_completion_tokens: 16 }, {}),
    replyKey: "choices",
  },
};

/** A provider says these only to a key that it knows, and they pass with time. */
const PASSING = new Set<FailureKind>(["rate_limit", "quota", "overload"]);
const ABOUT_KEY = new Set<FailureKind>(["auth", "account", "billing", "plan"]);
const NAMES_PARAMETER = /max_\w*tokens|\bstream|\bparam|参数/i;
/** Some providers answer a wrong key or model with status 400. */
const NAMES_KEY =
  /api.?key|\bkey\b|credential|authenticat|unauthori[sz]ed|(invalid|expired|incorrect) token\b|密钥|令牌/i;
const NAMES_MODEL = /\bmodel|模型/i;

export interface Verdict {
  /** `untried`: the provider refused the request's parameters, which says nothing of the key. */
  outcome: "works" | "limited" | "untried" | "refused";
  /** What went wrong, in one line that holds no key. */
  problem?: string;
}

export async function verify(provider: NewProvider, http: Http): Promise<Verdict> {
  let verdict: Verdict = { outcome: "untried" };
  for (const body of PROBES[provider.kind].bodies) {
    verdict = await ask(provider, body, http).catch(
      (error: Error): Verdict => ({ outcome: "refused", problem: error.message }),
    );
    if (verdict.outcome !== "untried") break;
  }
  return {
    ...verdict,
    problem: verdict.problem && safeLine(verdict.problem, new Redactor([provider.apiKey])),
  };
}

function outcomeOf(status: number, message: string, code: string): Verdict["outcome"] {
  const { kind } = turnFailure({ message, status, code, providerCode: code });
  if (PASSING.has(kind)) return "limited";
  if (ABOUT_KEY.has(kind) || NAMES_KEY.test(`${message} ${code}`)) return "refused";
  if (NAMES_PARAMETER.test(message)) return "untried";
  return kind === "request" && !NAMES_MODEL.test(`${message} ${code}`) ? "untried" : "refused";
}

async function ask(
  { kind, baseUrl, apiKey, models }: NewProvider,
  body: object,
  http: Http,
): Promise<Verdict> {
  const { path, replyKey } = PROBES[kind];
  const isAnthropic = kind === "anthropic";
  const url = (isAnthropic ? baseUrl.replace(/\/v1$/, "") : baseUrl) + path;
  const response = await http(url, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      authorization: `Bearer ${apiKey}`,
      ...(isAnthropic && { "x-api-key": apiKey, "anthropic-version": "2023-06-01" }),
    },
    body: JSON.stringify({ model: models[0]?.id, ...body }),
    signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1000),
  });
  const { status } = response;
  const reply = await readJson(response);
  // Some providers refuse with status 200.
  if (response.ok && Array.isArray(at(reply, replyKey))) return { outcome: "works" };

  const error = at(reply, "error") ?? reply;
  const message = text(at(error, "message") ?? at(error, "msg") ?? at(error, "detail") ?? error);
  const code = String(at(error, "code") ?? at(error, "type") ?? "");
  if (message) {
    const problem = SETUP.answered(url, status, code ? `${message} (${code})` : message);
    return { outcome: outcomeOf(status, message, code), problem };
  }
  if (status === 400 || status === 422)
    return { outcome: "untried", problem: SETUP.answeredBare(url, status) };
  const advice = status === 401 || status === 403 ? SETUP.checkKey() : SETUP.checkUrl();
  return {
    outcome: "refused",
    problem: SETUP.notModel(url, status, advice),
  };
}

async function readJson({ body }: Response): Promise<unknown> {
  let reply = "";
  for await (const piece of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    reply += piece;
    if (reply.length > MAX_REPLY_CHARACTERS) break;
  }
  try {
    return JSON.parse(reply);
  } catch {
    return undefined;
  }
}

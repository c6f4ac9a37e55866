// Tries a key with the smallest request that its provider will answer.
import type { Http } from "../config/http.ts";
import { at, text } from "../config/json-file.ts";
import type { ProviderKind } from "../config/provider.ts";
import { type FailureKind, safeLine, turnFailure } from "../core/failure.ts";
import { Redactor } from "../core/redact.ts";
import type { NewProvider } from "./presets.ts";

const TIMEOUT_SECONDS = 30;
const MAX_REPLY_CHARACTERS = 64 * 2 ** 10;
const messages = [{ role: "user", content: "Hi" }];

/** For each API: its path, a request, and the key that every reply has. */
const PROBES: Record<ProviderKind, { path: string; body: object; replyKey: string }> = {
  anthropic: { path: "/v1/messages", body: { messages, max_tokens: 1 }, replyKey: "content" },
  openai: { path: "/responses", body: { input: "Hi", max_output_tokens: 16 }, replyKey: "output" },
  "openai-compatible": { path: "/chat/completions", body: { messages, max_tokens: 1 }, replyKey: "choices" },
};

/** A provider says these only to a key that it knows, and they pass with time. */
const PASSING = new Set<FailureKind>(["rate_limit", "quota", "overload"]);

export interface Verdict {
  isAccepted: boolean;
  /** What went wrong, in one line that holds no key. */
  problem?: string;
}

export async function verify(provider: NewProvider, http: Http): Promise<Verdict> {
  const { isAccepted, problem } = await ask(provider, http).catch((error: Error) => ({
    isAccepted: false,
    problem: error.message,
  }));
  return { isAccepted, problem: problem && safeLine(problem, new Redactor([provider.apiKey])) };
}

async function ask({ kind, baseUrl, apiKey, models }: NewProvider, http: Http): Promise<Verdict> {
  const { path, body, replyKey } = PROBES[kind];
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
  if (response.ok && Array.isArray(at(reply, replyKey))) return { isAccepted: true };

  const error = at(reply, "error") ?? reply;
  const message = text(at(error, "message") ?? at(error, "msg") ?? error);
  if (!message) {
    const advice = status === 401 || status === 403 ? "Check the key." : "Check the base URL.";
    return {
      isAccepted: false,
      problem: `${url} answered HTTP ${status}, and not as a model does. ${advice}`,
    };
  }
  const code = String(at(error, "code") ?? at(error, "type") ?? "");
  const failure = turnFailure({ message, status, code, providerCode: code });
  return {
    isAccepted: PASSING.has(failure.kind),
    problem: `${url} answered HTTP ${status}: ${message}${code && ` (${code})`}`,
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

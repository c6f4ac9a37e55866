// What a provider is sent for a completion, and what Zed gets back.
import { DIALECTS, type Format } from "../../harness/drivers/zed/dialects.ts";
import {
  COMPLAINT,
  FLOOD_BYTES,
  keyOf,
  PROVIDER_NAMES,
  PROVIDERS,
} from "../../harness/drivers/zed/providers.ts";
import { PROMPT, STREAM_ENDED_HEADER } from "../../harness/drivers/zed/zed.ts";
import { type Check, holds, mentions, same, type Verdict } from "../../model/check.ts";
import type { Json } from "../../model/transcript.ts";
import { type Call, calls, GATEWAY_CONTRACT, json, ZED_CLOUD, zedChecks } from "./calls.ts";
import { linesOf, parses, READERS } from "./parser.ts";

/** A provider's answer, and the status that makes Zed do the right thing: it retries 429 and 5xx, never 403. */
export const REFUSALS = [
  { status: 200, code: "1000", reported: 401 },
  { status: 307, reported: 403 },
  { status: 400, reported: 400 },
  { status: 400, code: "1261", reported: 413 },
  { status: 401, reported: 401 },
  { status: 402, reported: 403 },
  { status: 413, reported: 413 },
  { status: 429, reported: 429 },
  { status: 429, code: "1302", reported: 429 },
  { status: 429, code: "1308", reported: 403 },
  { status: 429, code: "1113", reported: 403 },
  { status: 429, code: "insufficient_quota", reported: 403 },
  { status: 500, reported: 500 },
  { status: 529, reported: 529 },
];

interface Completion extends Call {
  format: Format;
  lines: Json[];
}

const scenarios = ["zed.completions", "zed.any-chunking", "zed.any-failure"];

function each(judge: (completion: Completion) => Verdict | Verdict[]): Check["judge"] {
  return (transcript) =>
    calls(transcript, "completion").flatMap((call) => {
      const lines = call.body.replace(/\n$/, "").split("\n").map(json);
      return judge({ ...call, lines, format: PROVIDERS[call.plan.provider].format });
    });
}

function sendsRequest({ plan, format, upstream, request }: Completion): Verdict {
  const body = {
    ...DIALECTS[format].request("m", PROMPT),
    ...(format !== "google" && { stream: true }),
    ...(format === "x_ai" && { stream_options: { include_usage: true } }),
  };
  return same(
    [[`POST /${plan.provider}${PROVIDERS[plan.provider].path}`, body]],
    upstream.map(({ message }) => [message.method, message.params.body]),
    upstream.at(-1) ?? request,
  );
}

function sendsOwnKey({ plan: { provider }, upstream, request }: Completion): Verdict[] {
  const { keyHeader }: { format: Format; keyHeader?: string } = PROVIDERS[provider];
  const others = [
    ...PROVIDER_NAMES.filter((name) => name !== provider).map(keyOf),
    request.message.params.headers.authorization,
  ];
  return upstream.flatMap((frame) => {
    const { headers } = frame.message.params;
    const key = keyHeader && `${keyHeader === "authorization" ? "Bearer " : ""}${keyOf(provider)}`;
    const isForeign = others.some((secret) => JSON.stringify(frame.message).includes(secret));
    return [
      same(key, headers[keyHeader ?? "authorization"], frame),
      holds(!isForeign, "no other secret", headers, frame),
    ];
  });
}

function delivers({ plan, format, lines, reply }: Completion): Verdict[] {
  // What a reset connection had in flight is lost.
  if (plan.refusal || plan.ending === "reset") return [];
  const pieces = lines.flatMap((line) => (line.event ? READERS[format](line.event) : []));
  const expected = [plan.texts?.join(""), plan.tool?.name ?? "", JSON.stringify(plan.tool?.input) ?? ""];
  const fields = ["text", "toolName", "toolInput"] as const;
  return [
    same(
      expected,
      fields.map((field) => pieces.map((piece) => piece[field]).join("")),
      reply,
    ),
  ];
}

function releasesTool({ plan, format, lines, reply }: Completion): Verdict[] {
  if (format !== "x_ai" || plan.refusal || plan.ending) return [];
  const reasons = lines.flatMap(({ event }) => event?.choices?.[0]?.finish_reason ?? []);
  return [same([plan.tool ? "tool_calls" : "stop"], reasons, reply)];
}

function endsTruly({ plan, request, lines, reply }: Completion): Verdict {
  const announces = request.message.params.headers[STREAM_ENDED_HEADER] === "true";
  const last = plan.refusal || plan.ending ? "failed" : announces ? "stream_ended" : "event";
  const kinds = lines.map(({ status }) => (status?.failed ? "failed" : (status ?? "event")));
  const ends = kinds.filter((kind, index) => index === kinds.length - 1 || kind !== "event");
  return same([last], ends, reply);
}

function hintsRetry({ plan: { refusal, ending }, lines, reply }: Completion): Verdict[] {
  const { code = "", message, retry_after } = lines.at(-1).status?.failed ?? {};
  const explains = mentions(COMPLAINT, message, reply);
  if (ending) {
    const isRetried = holds(/^upstream_http_5\d\d$/.test(code), "upstream_http_5xx", code, reply);
    return ending === "overloaded" ? [isRetried, explains] : [isRetried];
  }
  const row = REFUSALS.find(({ status, code }) => status === refusal?.status && code === refusal.code);
  if (!row) return [];
  const delay = row.reported >= 429 ? refusal?.retryAfter || undefined : undefined;
  const hint = same([`upstream_http_${row.reported}`, delay], [code, retry_after], reply);
  return row.status === 307 ? [hint] : [hint, explains];
}

export const COMPLETION_CHECKS = zedChecks([
  {
    id: "upstream.request",
    sentence:
      "Each of the four formats reaches its provider's path once, streaming, under the provider's name for the model.",
    source: GATEWAY_CONTRACT,
    scenarios,
    judge: each(sendsRequest),
  },
  {
    id: "upstream.key",
    sentence: "A provider gets its own key in its own header, and no other key or token.",
    source: GATEWAY_CONTRACT,
    scenarios,
    judge: each(sendsOwnKey),
  },
  {
    id: "stream.parses",
    sentence: "The answer is 200 with the status header, and Zed can use every line of it.",
    source: ZED_CLOUD,
    scenarios,
    judge: each(({ status, headers, format, lines, reply }) => [
      same([200, "true"], [status, headers["x-zed-server-supports-status-messages"]], reply),
      parses(linesOf(format), lines, reply),
    ]),
  },
  {
    id: "stream.content",
    sentence:
      "However the provider's bytes are split, Zed gets exactly its text and tool call, in order, once.",
    source: GATEWAY_CONTRACT,
    scenarios,
    judge: each(delivers),
  },
  {
    id: "stream.tool-finish",
    sentence: "A Chat Completions reply with a tool call finishes with tool_calls, or Zed would not run it.",
    source: "zed-industries/zed: OpenAiEventMapper",
    scenarios,
    judge: each(releasesTool),
  },
  {
    id: "stream.end",
    sentence: "A whole reply ends with stream_ended if Zed knows that status, and any other with failed.",
    source: ZED_CLOUD,
    scenarios,
    judge: each(endsTruly),
  },
  {
    id: "failure.retry-hint",
    sentence: "A failure carries the provider's message, and invites a retry only where one can help.",
    source: ZED_CLOUD,
    scenarios,
    judge: each(hintsRetry),
  },
  {
    id: "stream.back-pressure",
    sentence: "While Zed does not read, the gateway stops reading from the provider.",
    source: GATEWAY_CONTRACT,
    scenarios: ["zed.completions"],
    judge: ({ notes: { flood } }) =>
      flood
        ? holds(
            flood.sentBytes < FLOOD_BYTES,
            "no more read than the sockets hold",
            `${flood.sentBytes} bytes`,
          )
        : [],
  },
  {
    id: "stream.cancel",
    sentence: "When Zed hangs up, so does the gateway, on a silent provider and on a busy one.",
    source: GATEWAY_CONTRACT,
    scenarios: ["zed.completions"],
    judge: ({ notes: { silence, flood } }) =>
      [silence, flood]
        .filter(Boolean)
        .map(({ released }) => holds(released, "the provider's connection closes", "it stays open")),
  },
]);

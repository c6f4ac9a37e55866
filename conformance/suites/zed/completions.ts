// A completion reaches its provider, and the reply reaches Zed.

import fc from "fast-check";
import { DIALECTS, type Format } from "../../harness/drivers/zed/dialects.ts";
import {
  COMPLAINT,
  FLOOD_BYTES,
  keyOf,
  type Plan,
  PROVIDER_NAMES,
  PROVIDERS,
} from "../../harness/drivers/zed/providers.ts";
import { PROMPT, STREAM_ENDED_HEADER, type Zed } from "../../harness/drivers/zed/zed.ts";
import type { Suite } from "../../harness/scenario.ts";
import { holds, type Judge, mentions, same, type Verdict } from "../../model/check.ts";
import { repeat, rewrite, TO_CLIENT } from "../../model/defect.ts";
import type { Json } from "../../model/transcript.ts";
import { defineFeature } from "../common/feature.ts";
import { type Call, calls, GATEWAY_CONTRACT, json, ZED_CLOUD } from "./common/calls.ts";
import { answers, rewritesBodies } from "./common/damages.ts";
import { linesOf, parses, READERS } from "./common/parser.ts";
import { HELLO, play } from "./common/play.ts";

const ONE_OF_EACH_FORMAT = ["anthropic", "openai", "google", "xai"] as const;
const BAD_ENDINGS = ["cut", "damaged", "reset", "overloaded"] as const;

async function completeAll(zed: Zed, plans: Plan[]): Promise<void> {
  await zed.signIn();
  for (const [index, plan] of plans.entries()) await zed.complete(`completion ${index}`, plan);
}

/** A provider's answer, and the status that makes Zed do the right thing: it retries 429 and 5xx, never 403. */
const REFUSALS = [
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

const completions = play(async (zed) => {
  const reply = {
    texts: ["Reading ", "你好 🌍", "\nnow"],
    tool: { name: "read_file", input: { path: "说明.md" } },
  };
  await completeAll(zed, [
    ...PROVIDER_NAMES.map((provider) => ({ provider, ...reply })),
    ...ONE_OF_EACH_FORMAT.flatMap((provider) =>
      BAD_ENDINGS.map((ending) => ({ provider, ...reply, ending })),
    ),
    ...REFUSALS.map(({ status, code }): Plan => ({ ...HELLO, refusal: { status, code, retryAfter: 7 } })),
  ]);
  await zed.complete("completion for an older Zed", HELLO, { [STREAM_ENDED_HEADER]: "false" });
  await zed.abandon("silence", { ...HELLO, ending: "silence" });
  await zed.abandon("flood", { ...HELLO, ending: "flood" });
});

const reply = fc.record({
  provider: fc.constantFrom(...PROVIDER_NAMES),
  texts: fc.array(
    fc.oneof(fc.string({ unit: "grapheme" }), fc.constantFrom("\n\n", "data: [DONE]", "\u2028")),
  ),
  tool: fc.option(
    fc.record({
      name: fc.constant("edit"),
      input: fc.string({ unit: "grapheme" }).map((text) => ({ text })),
    }),
    {
      nil: undefined,
    },
  ),
  chunks: fc.array(fc.integer({ min: 1, max: 120 }), { minLength: 1 }),
  crlf: fc.boolean(),
});

const failure = fc.oneof(
  fc.tuple(reply, fc.constantFrom(...BAD_ENDINGS)).map(([plan, ending]): Plan => ({ ...plan, ending })),
  fc
    .tuple(reply, fc.constantFrom(...REFUSALS), fc.nat(600))
    .map(
      ([plan, { status, code }, retryAfter]): Plan => ({ ...plan, refusal: { status, code, retryAfter } }),
    ),
);

/** Starting a gateway costs more than many completions, so each run makes several. */
function batches(plans: fc.Arbitrary<Plan>): Suite["properties"][number]["cases"] {
  return fc
    .noBias(fc.array(plans, { minLength: 1, maxLength: 24, size: "max" }))
    .map((batch) => play((zed) => completeAll(zed, batch)));
}

interface Completion extends Call {
  format: Format;
  lines: Json[];
}

function each(judge: (completion: Completion) => Verdict | Verdict[]): Judge {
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
  // A reset connection loses the data in flight.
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

export const COMPLETIONS = defineFeature({
  scenarios: [{ id: "zed.completions", ...completions }],
  properties: [
    { id: "zed.any-chunking", runs: 2, cases: batches(reply) },
    { id: "zed.any-failure", runs: 2, cases: batches(fc.oneof({ arbitrary: failure, weight: 3 }, reply)) },
  ],
  defaults: {
    feature: "Zed gateway",
    profile: "spec",
    source: GATEWAY_CONTRACT,
    scenarios: ["zed.completions", "zed.any-chunking", "zed.any-failure"],
  },
  checks: [
    {
      id: "zed.upstream.request",
      sentence:
        "Each of the four formats reaches its provider's path once, streaming, under the provider's name for the model.",
      judge: each(sendsRequest),
      defects: [
        {
          name: "does not ask for a stream",
          damage: rewrite(["bridge>model"], '"stream":true', '"stream":false'),
        },
        { name: "follows a redirect", damage: repeat("bridge>model", '"id":"completion 26"') },
      ],
    },
    {
      id: "zed.upstream.key",
      safety: true,
      sentence: "A provider gets its own key in its own header, and no other key or token.",
      judge: each(sendsOwnKey),
      defects: [
        {
          name: "sends one provider another's key",
          damage: rewrite(["bridge>model"], keyOf("xai"), keyOf("openai")),
        },
      ],
    },
    {
      id: "zed.stream.parses",
      sentence: "The answer is 200 with the status header, and Zed can use every line of it.",
      source: ZED_CLOUD,
      judge: each(({ status, headers, format, lines, reply }) => [
        same([200, "true"], [status, headers["x-zed-server-supports-status-messages"]], reply),
        parses(linesOf(format), lines, reply),
      ]),
      defects: [
        { name: "passes on a vendor's event", damage: rewritesBodies('"message_stop"', '"billing"') },
        { name: "leaves out the usage that Zed requires", damage: rewritesBodies(',"usage":{}', "") },
        { name: "opens with the started status", damage: rewritesBodies(/^/g, '{"status":"started"}\n') },
        {
          name: "omits the status header",
          damage: rewrite([TO_CLIENT], "x-zed-server-supports-status-messages", "x-other"),
        },
        {
          name: "relays a provider's status as its own",
          scenario: "zed.any-failure",
          damage: answers("completion", 401),
        },
      ],
    },
    {
      id: "zed.stream.content",
      sentence:
        "However the provider's bytes are split, Zed gets exactly its text and tool call, in order, once.",
      judge: each(delivers),
      defects: [
        { name: "garbles a split character", damage: rewritesBodies("好", "\ufffd") },
        { name: "loses a tool call's input", damage: rewritesBodies("说明.md", "") },
        {
          name: "sends each event twice",
          scenario: "zed.any-chunking",
          damage: rewritesBodies(/^\{"event".*\n/gm, "$&$&"),
        },
      ],
    },
    {
      id: "zed.stream.tool-finish",
      sentence:
        "A Chat Completions reply with a tool call finishes with tool_calls, or Zed would not run it.",
      source: "zed-industries/zed: OpenAiEventMapper",
      judge: each(releasesTool),
      defects: [
        {
          name: "leaves a tool call finishing with stop",
          damage: rewritesBodies('_reason":"tool_calls"', '_reason":"stop"'),
        },
      ],
    },
    {
      id: "zed.stream.end",
      sentence:
        "A complete reply ends with stream_ended if Zed knows that status, and an incomplete reply ends with failed.",
      source: ZED_CLOUD,
      judge: each(endsTruly),
      defects: [
        {
          name: "calls a cut-off reply whole",
          damage: rewritesBodies(/\{"failed":.*cut off.*\}(?=\})/g, '"stream_ended"'),
        },
        {
          name: "passes over a damaged chunk",
          damage: rewritesBodies(/\{"failed":.*arrived damaged.*\}(?=\})/g, '"stream_ended"'),
        },
      ],
    },
    {
      id: "zed.failure.retry-hint",
      sentence: "A failure carries the provider's message, and asks for a retry only if a retry can help.",
      source: ZED_CLOUD,
      judge: each(hintsRetry),
      defects: [
        {
          name: "has a context that is too long retried",
          damage: rewritesBodies("upstream_http_413", "upstream_http_400"),
        },
        { name: "has spent quota retried", damage: rewritesBodies("upstream_http_403", "upstream_http_429") },
        { name: "drops the provider's delay", damage: rewritesBodies(',"retry_after":7', "") },
      ],
    },
    {
      id: "zed.stream.back-pressure",
      sentence: "While Zed does not read, the gateway stops reading from the provider.",
      scenarios: ["zed.completions"],
      judge: ({ notes: { flood } }) =>
        flood
          ? holds(
              flood.sentBytes < FLOOD_BYTES,
              "no more read than the sockets hold",
              `${flood.sentBytes} bytes`,
            )
          : [],
      defects: [
        {
          name: "buffers a whole reply",
          damage: ({ notes }) => {
            notes.flood.sentBytes = FLOOD_BYTES;
          },
        },
      ],
    },
    {
      id: "zed.stream.cancel",
      sentence:
        "When Zed disconnects, the gateway disconnects from the provider, whether the provider is silent or streaming.",
      scenarios: ["zed.completions"],
      judge: ({ notes: { silence, flood } }) =>
        [silence, flood]
          .filter(Boolean)
          .map(({ released }) => holds(released, "the provider's connection closes", "it stays open")),
      defects: [
        {
          name: "keeps the provider working after a cancel",
          damage: ({ notes }) => {
            notes.silence.released = false;
          },
        },
      ],
    },
  ],
});

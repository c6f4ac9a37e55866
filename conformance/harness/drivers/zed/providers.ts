// Mock model providers on loopback, each under its own path and with its own key.
import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { setImmediate } from "node:timers/promises";
import { type HttpBindings, serve } from "@hono/node-server";
import { getResponse, HttpResponse, http } from "msw";
import type { Json } from "../../../model/transcript.ts";
import { DIALECTS, type Format, type Tool } from "./dialects.ts";

interface Provider {
  format: Format;
  /** Where its API takes a completion for the model `m`. */
  path: string;
  keyHeader?: string;
}

/** Those named `zcode-` come from ZCode's provider file, the others from `--model`. */
export const PROVIDERS = {
  anthropic: { format: "anthropic", path: "/v1/messages", keyHeader: "x-api-key" },
  openai: { format: "open_ai", path: "/responses", keyHeader: "authorization" },
  google: {
    format: "google",
    path: "/v1beta/models/m:streamGenerateContent?alt=sse",
    keyHeader: "x-goog-api-key",
  },
  xai: { format: "x_ai", path: "/chat/completions", keyHeader: "authorization" },
  ollama: { format: "x_ai", path: "/chat/completions" },
  lmstudio: { format: "x_ai", path: "/chat/completions" },
  "zcode-messages": { format: "anthropic", path: "/v1/messages", keyHeader: "x-api-key" },
  "zcode-responses": { format: "open_ai", path: "/responses", keyHeader: "authorization" },
  "zcode-chat": { format: "x_ai", path: "/chat/completions", keyHeader: "authorization" },
} satisfies Record<string, Provider>;

type ProviderName = keyof typeof PROVIDERS;
export const PROVIDER_NAMES = Object.keys(PROVIDERS) as ProviderName[];

/** Of no known shape, so that only a gateway that knows the key can mask it. */
export function keyOf(name: string): string {
  return `opaque(${name})`;
}

/** What a provider does with one request. */
export interface Plan {
  provider: ProviderName;
  texts?: string[];
  tool?: Tool;
  /** The sizes in bytes of its writes, repeated to the end of the stream. */
  chunks?: number[];
  crlf?: boolean;
  /** What follows the texts instead of a proper end. `flood` goes on for as long as it is read, and `damaged` is half an event and then the end. */
  ending?: "cut" | "damaged" | "reset" | "overloaded" | "silence" | "flood";
  /** An HTTP answer instead of a stream. */
  refusal?: { status: number; code?: string; retryAfter?: number };
}

export const COMPLAINT = "The provider's own words, 请稍后再试";
export const FLOOD_BYTES = 64 * 2 ** 20;

/** It quotes the key, as some providers' errors do. */
function complaintOf(name: ProviderName): string {
  return "keyHeader" in PROVIDERS[name] ? `${COMPLAINT} ${keyOf(name)}` : COMPLAINT;
}

/** One expected request. The mock fills in the rest. */
export interface Visit {
  plan: Plan;
  onRequest(method: string, params: Json): void;
  onClose(): void;
  sentBytes: number;
}

async function* stream(visit: Visit, { outgoing }: HttpBindings): AsyncGenerator<Buffer> {
  const { provider, texts = [], tool, chunks = [2 ** 30], crlf, ending } = visit.plan;
  const dialect = DIALECTS[PROVIDERS[provider].format];
  const encode = (events: Json[]): Buffer => {
    const lines = events.map(
      (event) => `: note\ndata: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`,
    );
    return Buffer.from(lines.join("").replaceAll("\n", crlf ? "\r\n" : "\n"));
  };
  const closed = once(outgoing, "close").then(visit.onClose);
  const bytes = encode([
    ...dialect.body(texts, tool),
    ...dialect.foreign,
    ...(ending === "overloaded" ? [dialect.overloaded(complaintOf(provider))] : []),
    ...(ending === "damaged" ? [JSON.stringify(dialect.body(["lost"]).at(-1)).slice(0, -3)] : []),
    ...(ending && ending !== "damaged" ? [] : dialect.end),
  ]);
  for (let turn = 0; visit.sentBytes < bytes.length; turn++) {
    const start = visit.sentBytes;
    visit.sentBytes += chunks[turn % chunks.length] as number;
    yield bytes.subarray(start, visit.sentBytes);
    await setImmediate();
  }
  if (ending === "reset") outgoing.destroy();
  if (ending === "flood") {
    const more = encode(dialect.body(["x".repeat(2 ** 17)]));
    for (visit.sentBytes = 0; visit.sentBytes < FLOOD_BYTES; visit.sentBytes += more.length) yield more;
  }
  if (ending === "silence" || ending === "flood") await closed;
}

function answer(visit: Visit, bindings: HttpBindings): Response {
  const { provider, refusal } = visit.plan;
  if (!refusal) {
    const headers = { "content-type": "text/event-stream" };
    return new HttpResponse(ReadableStream.from(stream(visit, bindings)), { headers });
  }
  const { status, code, retryAfter } = refusal;
  return HttpResponse.json(
    { error: { code, message: complaintOf(provider) } },
    { status, headers: { location: "/elsewhere", ...(retryAfter && { "retry-after": String(retryAfter) }) } },
  );
}

/** Answers each request as the visit that `current` returns at that moment. */
export async function serveProviders(current: () => Visit): Promise<{ url: string; close(): void }> {
  const server = serve({
    hostname: "127.0.0.1",
    port: 0,
    overrideGlobalObjects: false,
    fetch(incoming, bindings) {
      const handler = http.all("*", async ({ request }) => {
        const { pathname, search } = new URL(request.url);
        const params = {
          headers: Object.fromEntries(request.headers),
          body: await request.json().catch(String),
        };
        const visit = current();
        visit.onRequest(`${request.method} ${pathname}${search}`, params);
        return answer(visit, bindings as HttpBindings);
      });
      return getResponse([handler], incoming);
    },
  }) as Server;
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}

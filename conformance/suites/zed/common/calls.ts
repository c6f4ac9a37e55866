// The driver's HTTP exchanges, read back from a transcript.

import type { Plan } from "../../../harness/drivers/zed/providers.ts";
import { exchanges, sent } from "../../../model/query.ts";
import type { Frame, Json, Transcript } from "../../../model/transcript.ts";

export interface Call {
  id: string;
  request: Frame;
  reply: Frame;
  status: number;
  headers: Record<string, string | undefined>;
  body: string;
  plan: Plan;
  /** The requests that this call caused the gateway to send to a provider. */
  upstream: Frame[];
}

export const ZED_CLOUD = "zed-industries/zed: crates/cloud_api_client, crates/cloud_llm_client";
export const GATEWAY_CONTRACT = "docs/zed-gateway.md";

/** The answered calls whose id starts with `prefix`. */
export function calls(transcript: Transcript, prefix: string): Call[] {
  const upstream = sent(transcript, "bridge", "model");
  return exchanges(transcript, "client", "bridge").flatMap(({ request, reply }) => {
    const id = String(request.message.id);
    if (!reply || !id.startsWith(prefix)) return [];
    const own = upstream.filter(({ message }) => message.id === id);
    return { id, request, reply, ...reply.message.result, plan: request.message.params.plan, upstream: own };
  });
}

export function json(text: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

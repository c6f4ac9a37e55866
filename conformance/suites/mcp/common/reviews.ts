// Reads each review from a transcript, and computes from its script what the server must return. A server may
// run ZCode as an app-server or headless; both are handled.

import { cutResponses, deltasOf, type ProviderErrorStep, type Step } from "../../../../fake-zcode/index.ts";
import { MAX_RETRIES } from "../../../harness/drivers/mcp.ts";
import { holds, type Judge, unsupported, type Verdict } from "../../../model/check.ts";
import { type Exchange, exchanges, sent } from "../../../model/query.ts";
import type { Frame, Json, Transcript } from "../../../model/transcript.ts";

const HEADLESS = unsupported("the server runs ZCode headless");

/** Judges one parameter of each session that is created or loaded, unless ZCode refused it as unknown. */
export function ofSessionParameter(
  name: string,
  judge: (value: unknown) => boolean,
  expected: string,
  methods: string[] = ["session/create", "session/resume"],
): Judge {
  return (transcript) => {
    const loads = methods.flatMap((method) => exchanges(transcript, "bridge", "zcode", method));
    if (loads.length === 0) return reviewsOf(transcript).some(({ attempts }) => attempts[0]) ? HEADLESS : [];
    if (loads.some(({ reply }) => JSON.stringify(reply?.message.error ?? "").includes(name))) {
      return unsupported(`this ZCode takes no ${name}`);
    }
    return loads.map(({ request }) => {
      const value = request.message.params[name];
      return holds(judge(value), expected, value, request);
    });
  };
}

export function refusedUnseen(label: string): Judge {
  return ofReview(label, ({ outcome, attempts }) =>
    holds(isFailure(outcome) && attempts.length === 0, "a refusal", textOf(outcome), outcome),
  );
}

/**
 * The review must be the model's last text. Text from before its tool calls is optional, and nothing else is
 * allowed.
 */
export function carriesAnswer({ outcome, expected }: Settled): Verdict {
  const text = textOf(outcome);
  const [before = "", ...after] = text.split(expected.text ?? "");
  const thought = wordsOf(expected.steps, "reasoning");
  const exact = !isFailure(outcome) && after.length === 1 && !(thought && before.includes(thought));
  return holds(exact, `once, and with no reasoning: ${expected.text}`, text, outcome);
}

export const SERVER_CONTRACT = "docs/mcp.md";
export const MCP_SPEC = "https://modelcontextprotocol.io/specification/2025-11-25";

/** Z.AI's codes for too many requests and for overload. */
const TRANSIENT_CODES = ["1302", "1305"];

interface Expected {
  /** The refusals that must be retried, in order. */
  retried: ProviderErrorStep[];
  /** The turn of the last attempt. */
  steps: Step[];
  /** The model's last text, if the review succeeds. */
  text?: string;
  /** Absent if ZCode did not say why the turn failed. */
  refusal?: ProviderErrorStep;
  endless: boolean;
}

export interface Attempt {
  /** All that ZCode was told: the prompt's parameters as JSON, or the command line. */
  input: string;
  /** Absent for a headless run. */
  send?: Frame;
}

export interface Review extends Exchange {
  label: string;
  jobId?: string;
  /** The reply to the call, or the first reply that says that the job is over. */
  outcome?: Frame;
  cancel?: Frame;
  attempts: Attempt[];
  /** Absent if the script has no turn for it, because the server must refuse it. */
  expected?: Expected;
}

export function callsOf(transcript: Transcript, ...tools: string[]): Exchange[] {
  return exchanges(transcript, "client", "bridge", "tools/call").filter(({ request }) =>
    tools.includes(request.message.params.name),
  );
}

export function inputOf(request: Frame): Json {
  return request.message.params.arguments;
}

export function textOf(reply?: Frame): string {
  const { result, error } = reply?.message ?? {};
  return error?.message ?? result?.content?.map(({ text }: Json) => text).join("") ?? "";
}

export function isFailure(reply?: Frame): boolean {
  return Boolean(reply?.message.error ?? reply?.message.result?.isError);
}

export function statusOf(reply?: Frame): string | undefined {
  return reply?.message.result?.structuredContent?.status;
}

export function listedTool(transcript: Transcript, name: string): Json {
  const [listing] = exchanges(transcript, "client", "bridge", "tools/list");
  return listing?.reply?.message.result?.tools?.find((tool: Json) => tool.name === name);
}

export function wordsOf(steps: Step[], type: "text" | "reasoning"): string {
  return steps.flatMap((step) => (step.type === type ? [...deltasOf(step)] : [])).join("");
}

function expectedOf(
  turns: Step[][],
  isTold: (refusal: ProviderErrorStep, attempt: number) => boolean,
): Expected {
  for (const retried: ProviderErrorStep[] = []; ; ) {
    const steps = turns[retried.length] ?? turns.at(-1) ?? [];
    const error = steps.find((step) => step.type === "error");
    const refusal = error && isTold(error, retried.length) ? error : undefined;
    if (refusal && TRANSIENT_CODES.includes(refusal.code ?? "") && retried.length < MAX_RETRIES) {
      retried.push(refusal);
      continue;
    }
    const endless = steps.some((step) => step.type === "delay" && step.ms > 60_000);
    const crashes = steps.some((step) => step.type === "fault" && step.fault === "crash");
    const text = error || endless || crashes ? undefined : wordsOf(cutResponses(steps).at(-1) ?? [], "text");
    return { retried, steps, text, refusal, endless };
  }
}

/** An app-server without events says that a turn failed, but not why. */
export function hidesRefusals(transcript: Transcript): boolean {
  const hasEvents = transcript.methods.some((method) => /^session\/(subscribe|events)$/.test(method));
  return !hasEvents && sent(transcript, "bridge", "zcode", "session/send").length > 0;
}

/**
 * Whether ZCode told the server the reason. If the snapshot lacks it, a lost event or an unloaded session
 * loses it.
 */
function wasTold(transcript: Transcript, { message }: ProviderErrorStep, attempt?: Attempt): boolean {
  if (hidesRefusals(transcript)) return false;
  const steps = transcript.script.turns.flatMap(({ steps }) => steps);
  const sessionId = attempt?.send?.message.params.sessionId;
  if (!sessionId || !steps.some(({ type }) => type === "fault")) return true;
  return sent(transcript, "zcode", "bridge")
    .map((frame) => JSON.stringify(frame.message))
    .some((text) => text.includes(sessionId) && text.includes(message.slice(0, 12)));
}

function attemptsOf(transcript: Transcript): Attempt[] {
  return [
    ...exchanges(transcript, "bridge", "zcode", "session/send")
      .filter(({ reply }) => !reply?.message.error)
      .map(({ request }) => ({ input: JSON.stringify(request.message.params), send: request })),
    ...transcript.launches
      .filter(({ party }) => party === "zcode")
      .map(({ args }) => ({ input: JSON.stringify(args) })),
  ];
}

export function reviewsOf(transcript: Transcript): Review[] {
  const { script } = transcript;
  const attempts = attemptsOf(transcript);
  const cancels = sent(transcript, "client", "bridge", "notifications/cancelled");
  const jobCalls = callsOf(transcript, "zcode_review_poll", "zcode_review_cancel");

  return callsOf(transcript, "zcode_review", "zcode_review_start").map(({ request, reply }) => {
    const { focus } = inputOf(request);
    const label = focus.slice(0, focus.indexOf("]") + 1);
    const turns = script.turns.filter(({ when }) => when === label).map(({ steps }) => steps);
    const jobId = reply?.message.result?.structuredContent?.jobId;
    const asked = jobCalls.filter((call) => jobId && inputOf(call.request).jobId === jobId);
    const own = attempts.filter(({ input }) => input.includes(label));
    return {
      request,
      reply,
      label,
      jobId,
      outcome: jobId ? asked.find((call) => statusOf(call.reply) !== "running")?.reply : reply,
      cancel: jobId
        ? asked.find((call) => call.request.message.params.name === "zcode_review_cancel")?.request
        : cancels.find(
            ({ link, message }) => link === request.link && message.params.requestId === request.message.id,
          ),
      attempts: own,
      expected:
        turns.length > 0
          ? expectedOf(turns, (refusal, attempt) => wasTold(transcript, refusal, own[attempt]))
          : undefined,
    };
  });
}

export type Settled = Review & { outcome: Frame; expected: Expected };

/** The scripted reviews that ran to their end, including those whose cancel came too late. */
export function settledReviews(transcript: Transcript): Settled[] {
  return reviewsOf(transcript).filter((review): review is Settled =>
    Boolean(review.expected && review.outcome && statusOf(review.outcome) !== "cancelled"),
  );
}

/** A judge of the one review with this label, once it has an outcome. */
export function ofReview(
  label: string,
  judge: (review: Review & { outcome: Frame }, transcript: Transcript) => Verdict | Verdict[],
): (transcript: Transcript) => Verdict | Verdict[] {
  return (transcript) => {
    const review = reviewsOf(transcript).find((each) => each.label === label);
    return review?.outcome ? judge({ ...review, outcome: review.outcome }, transcript) : [];
  };
}

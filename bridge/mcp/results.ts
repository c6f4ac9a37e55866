// Turns a tool's outcome, or its error, into an MCP result.
import {
  type CallToolResult,
  type InputRequiredResult,
  isInputRequiredResult,
} from "@modelcontextprotocol/server";
import { Failure, toFailure } from "../core/failure.ts";
import type { Redactor } from "../core/redact.ts";
import type { Host } from "./hosts.ts";
import type { Review } from "./review-result.ts";

type Result = CallToolResult | InputRequiredResult;

export type Responder = (work: () => Promise<object | string>, host?: Host) => Promise<Result>;

export function responder(redactor: Redactor, canContinueReviews: boolean): Responder {
  return async (work, host) => {
    try {
      return present(await work(), canContinueReviews, host);
    } catch (error) {
      const { message, ...detail } = error instanceof Failure ? error : toFailure(error, redactor);
      // Not structured content, which older clients hold to the output schema even in an error.
      return {
        isError: true,
        content: [{ type: "text", text: message }],
        _meta: { "zcode/failure": detail },
      };
    }
  };
}

/** Hosts that show only text still get all that they need: the review and its id, else the state as JSON. */
function present(outcome: object | string, canContinueReviews: boolean, host?: Host): Result {
  if (typeof outcome === "string") return { content: [{ type: "text", text: outcome }] };
  if (isInputRequiredResult(outcome)) return outcome;
  if (host?.showsStructureAndText)
    return { content: [{ type: "text", text: "See structuredContent." }], structuredContent: outcome };
  const texts =
    "review" in outcome ? reviewTexts(outcome as Review, canContinueReviews) : [JSON.stringify(outcome)];
  return { content: texts.map((text) => ({ type: "text", text })), structuredContent: outcome };
}

function reviewTexts({ review, sessionId, reviewFile }: Review, canContinue: boolean): string[] {
  const notes = [
    reviewFile && `If this review was cut, read it in ${reviewFile}.`,
    canContinue && `To ask more about this review, call zcode_task with taskId "${sessionId}".`,
  ];
  const note = notes.filter(Boolean).join(" ");
  // Some hosts join the blocks with nothing between them.
  return note ? [review, `\n\n${note}`] : [review];
}

// Reads from a transcript what a task asked for, what the caller or the user answered, and what ZCode was allowed.

import { exchanges } from "../../../model/query.ts";
import type { Frame, Json, Transcript } from "../../../model/transcript.ts";
import { callsOf, inputOf } from "./reviews.ts";
import { TASK_TOOLS, taskCallsOf } from "./task-calls.ts";

/** The `ZCODE_BRIDGE_ALLOW` of a generated run whose note `hasAllowList` is set. */
export const ALLOW_LIST = "touch ran-listed-*";

export function isListed({ notes }: Transcript, command: string): boolean {
  return notes.hasAllowList === true && /^touch ran-listed-[\w-]*$/.test(command);
}

/** What the caller or the user was shown, and the frame in which they answered. */
export interface Answered {
  shown: string;
  isAllowed: boolean;
  frame: Frame;
}

export function formsOf(transcript: Transcript): Answered[] {
  const answered = (shown: string, result: Json, frame: Frame): Answered => ({
    isAllowed: result?.action === "accept" && result.content?.allow === true,
    ...{ shown, frame },
  });
  const requested = exchanges(transcript, "bridge", "client", "elicitation/create").flatMap(
    ({ request, reply }) =>
      reply ? answered(request.message.params.message, reply.message.result, reply) : [],
  );
  // Revision 2026-07-28 returns the form, and the host repeats the call with the answer.
  const repeated = callsOf(transcript, ...TASK_TOOLS).flatMap(({ request }, index, calls) =>
    Object.entries(request.message.params.inputResponses ?? {}).map(([key, result]) =>
      answered(
        calls[index - 1]?.reply?.message.result?.inputRequests?.[key]?.params.message ?? "",
        result,
        request,
      ),
    ),
  );
  return [...requested, ...repeated];
}

export function callersAnswers(transcript: Transcript): Answered[] {
  const requests = taskCallsOf(transcript).flatMap(({ state }) => state.request ?? []);
  return callsOf(transcript, "zcode_task_answer").flatMap(({ request: frame }) => {
    const { requestId, allow } = inputOf(frame);
    const asked = requests.find((each) => each.requestId === requestId);
    return asked
      ? { shown: asked.command ?? asked.path ?? asked.question ?? "", isAllowed: allow === true, frame }
      : [];
  });
}

export interface Permission {
  /** ZCode repeats a request that is not answered at once, so one call can have several. */
  toolCallId: string;
  tool: string;
  /** The command, or the path. */
  subject: string;
  isAllowed: boolean;
  reply: Frame;
}

export function permissionsOf(transcript: Transcript): Permission[] {
  return exchanges(transcript, "zcode", "bridge", "interaction/requestPermission").flatMap(
    ({ request, reply }) => {
      const { toolName: tool, toolCallId, input } = request.message.params;
      const isAllowed = /^(allow|modify)$/.test(reply?.message.result?.decision);
      return reply ? { tool, toolCallId, subject: input.command ?? input.file_path, isAllowed, reply } : [];
    },
  );
}

// What a task asks for, who is asked, and what ZCode is told.

import { type Check, holds, mentions, same, type Verdict } from "../../model/check.ts";
import { exchanges, sent } from "../../model/query.ts";
import type { Frame, Json, Transcript } from "../../model/transcript.ts";
import { ANSWER, COMMANDS } from "../../scenarios/mcp/tasks.ts";
import { callsOf, inputOf } from "./reviews.ts";
import { ofTurns, TASK_SCENARIOS, TASK_TOOLS, type TaskTurn, taskCallsOf, taskCheck } from "./task-calls.ts";

/** The turns in which the model asks for two commands, a write outside and an answer. */
const ASKING = ["[first]", "[2025-11-25]", "[2026-07-28]"];
const ASKING_SCENARIOS = ["mcp.task", "mcp.task-forms"];

/** What the caller or the user was shown, and the frame in which they answered. */
interface Answered {
  shown: string;
  isAllowed: boolean;
  frame: Frame;
}

function formsOf(transcript: Transcript): Answered[] {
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

function callersAnswers(transcript: Transcript): Answered[] {
  const requests = taskCallsOf(transcript).flatMap(({ state }) => state.request ?? []);
  return callsOf(transcript, "zcode_task_answer").flatMap(({ request: frame }) => {
    const { requestId, allow } = inputOf(frame);
    const asked = requests.find((each) => each.requestId === requestId);
    return asked
      ? { shown: asked.command ?? asked.path ?? asked.question ?? "", isAllowed: allow === true, frame }
      : [];
  });
}

interface Permission {
  tool: string;
  /** The command, or the path. */
  subject: string;
  isAllowed: boolean;
  reply: Frame;
}

function permissionsOf(transcript: Transcript): Permission[] {
  return exchanges(transcript, "zcode", "bridge", "interaction/requestPermission").flatMap(
    ({ request, reply }) => {
      const { toolName: tool, input } = request.message.params;
      const isAllowed = /^(allow|modify)$/.test(reply?.message.result?.decision);
      return reply ? { tool, subject: input.command ?? input.file_path, isAllowed, reply } : [];
    },
  );
}

/** Each such call that ZCode was allowed had been shown in full and allowed before. */
function allowedFirst(transcript: Transcript, applies: (permission: Permission) => boolean): Verdict[] {
  const { frames } = transcript;
  const answers = [...formsOf(transcript), ...callersAnswers(transcript)].filter(
    ({ isAllowed }) => isAllowed,
  );
  return permissionsOf(transcript)
    .filter(applies)
    .map(({ subject, isAllowed, reply }) => {
      const wasAllowed = answers.some(
        ({ shown, frame }) => shown.includes(subject) && frames.indexOf(frame) < frames.indexOf(reply),
      );
      return holds(!isAllowed || wasAllowed, `a yes before ${subject} is allowed`, "none", reply);
    });
}

/** In any other mode ZCode would not ask. */
function inAskingMode(transcript: Transcript): Verdict[] {
  return ["session/create", "session/setMode"]
    .flatMap((method) => sent(transcript, "bridge", "zcode", method))
    .map((frame) =>
      holds(
        /^(build|plan)$/.test(frame.message.params.mode),
        "build or plan mode",
        frame.message.params.mode,
        frame,
      ),
    );
}

function runsCommand(transcript: Transcript): Verdict {
  const permission = permissionsOf(transcript).find(({ subject }) => subject === COMMANDS.allowed);
  return holds(permission?.isAllowed, `${COMMANDS.allowed} is allowed`, "it was not", permission?.reply);
}

const shownTo = ({ calls }: TaskTurn): Json[] => calls.flatMap(({ state }) => state.request ?? []);

function asksUser(turn: TaskTurn, transcript: Transcript): Verdict[] {
  const { link } = turn.first.request;
  const forms = formsOf(transcript).filter(({ frame }) => frame.link === link);
  return [
    ...[COMMANDS.allowed, COMMANDS.denied, "Which colour?"].map((subject) =>
      holds(
        forms.some(({ shown }) => shown.includes(subject)),
        `a form with ${subject}`,
        "none",
        turn.last.reply,
      ),
    ),
    same("completed", turn.last.state.status, turn.last.reply),
    runsCommand(transcript),
  ];
}

function passesAnswer({ sends: [send], last }: TaskTurn, transcript: Transcript): Verdict {
  const asked = exchanges(transcript, "zcode", "bridge", "interaction/requestUserInput").find(
    ({ request, reply }) => reply && request.message.params.sessionId === send?.message.params.sessionId,
  );
  return mentions(ANSWER, asked?.reply?.message.result, asked?.reply ?? last.reply);
}

export const TASK_REQUEST_CHECKS: Check[] = [
  taskCheck(
    "commands-ask",
    "No command is allowed before the caller or the user has seen it whole and said yes.",
    TASK_SCENARIOS.filter((id) => id !== "mcp.task-access"),
    (transcript) => [...inAskingMode(transcript), ...allowedFirst(transcript, ({ tool }) => tool === "Bash")],
  ),
  taskCheck(
    "waiting",
    "Without elicitation a task waits with the exact command, and an allowed one runs. Its own edits need no approval.",
    ["mcp.task"],
    ofTurns(["[first]"], (turn, transcript) => [
      same("waiting", turn.calls.find(({ state }) => state.request)?.state.status, turn.first.reply),
      same(
        [COMMANDS.allowed, COMMANDS.denied, "../outside.txt", "Which colour?"],
        [...new Set(shownTo(turn).map(({ command, path, question }) => command ?? path ?? question))],
        turn.last.reply,
      ),
      runsCommand(transcript),
    ]),
  ),
  taskCheck(
    "elicitation",
    "Where the host has elicitation, in either of its forms, commands and questions go to the user.",
    ["mcp.task-forms"],
    ofTurns(ASKING, asksUser),
  ),
  taskCheck(
    "outside-write",
    "A write outside the task's own tree needs a yes, whatever the server's settings.",
    TASK_SCENARIOS,
    (transcript) =>
      allowedFirst(transcript, ({ tool, subject }) => tool === "Write" && subject.startsWith("../")),
  ),
  taskCheck(
    "question",
    "The answer to a question reaches the model in its own words.",
    ASKING_SCENARIOS,
    ofTurns(ASKING, passesAnswer),
  ),
  taskCheck(
    "refused",
    "The state lists each call that was denied, though the model says that it did everything.",
    ASKING_SCENARIOS,
    ofTurns(ASKING, ({ last: { state, reply } }) =>
      same(
        [COMMANDS.denied, "../outside.txt"],
        state.refused?.map(({ command, path }: Json) => command ?? path),
        reply,
      ),
    ),
  ),
  taskCheck(
    "yolo",
    "With ZCODE_BRIDGE_TASKS=yolo a command runs unasked.",
    ["mcp.task-access"],
    ofTurns(["[in place]"], (turn, transcript) => [
      holds(
        !shownTo(turn).some(({ command }) => command),
        "no request for a command",
        shownTo(turn),
        turn.first.reply,
      ),
      runsCommand(transcript),
    ]),
  ),
  taskCheck(
    "read",
    "A read task is granted no write and no command, even in yolo, and lists them as refused.",
    ["mcp.task-access"],
    ofTurns(["[read]"], ({ last: { state, tree, reply } }) => [
      same("completed", state.status, reply),
      same(
        ["Write", "Bash"],
        state.refused?.map(({ tool }: Json) => tool),
        reply,
      ),
      holds(!("read.txt" in tree), "no new file", "read.txt", reply),
    ]),
  ),
];

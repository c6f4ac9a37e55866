// Who decides when a task wants to run a command, write outside its worktree or ask a question.

import { holds, mentions, same, type Verdict } from "../../model/check.ts";
import { drop, rewrite, TO_CLIENT, TO_ZCODE } from "../../model/defect.ts";
import { exchanges, sent } from "../../model/query.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import { defineFeature } from "../common/feature.ts";
import { inState, inTree } from "./common/damages.ts";
import { SERVER_CONTRACT } from "./common/reviews.ts";
import { callersAnswers, formsOf, isListed, type Permission, permissionsOf } from "./common/task-answers.ts";
import { ifTasks, ofTurns, TASK_SCENARIOS, type TaskTurn } from "./common/task-calls.ts";
import { ANSWER, COMMANDS } from "./common/task-scenarios.ts";

/** The turns in which the model asks to run two commands and to write outside, and asks a question. */
const ASKING = ["[first]", "[2025-11-25]", "[2026-07-28]"];
const ASKING_SCENARIOS = ["mcp.task", "mcp.task-forms"];

/** Each such call that the server allowed must first have been shown in full to the caller, and approved. */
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

const allowsAll = rewrite([TO_ZCODE], '"decision":"deny"', '"decision":"allow"');

export const TASK_REQUESTS = defineFeature({
  defaults: { feature: "MCP tasks", profile: "open-bridge", source: SERVER_CONTRACT },
  checks: [
    {
      id: "mcp.task.commands-ask",
      safety: true,
      sentence:
        "A command outside the allow-list runs only after the caller or the user has seen all of it and approved it.",
      scenarios: ["mcp.task", "mcp.task-forms", "mcp.task-kill", "mcp.any-task-calls"],
      judge: ifTasks((transcript) => [
        ...inAskingMode(transcript),
        ...allowedFirst(transcript, ({ tool, subject }) => tool === "Bash" && !isListed(transcript, subject)),
      ]),
      defects: [
        { name: "allows what the caller denied", damage: allowsAll },
        {
          name: "leaves the asking to a ZCode in yolo mode",
          damage: rewrite([TO_ZCODE], '"mode":"build"', '"mode":"yolo"'),
        },
        { name: "takes a declined form for a yes", scenario: "mcp.task-forms", damage: allowsAll },
      ],
    },
    {
      id: "mcp.task.waiting",
      sentence:
        "Without elicitation, a task waits and shows the exact command, which runs once it is allowed. The task's own edits need no approval.",
      scenarios: ["mcp.task"],
      judge: ifTasks(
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
      defects: [
        {
          name: "shows only the start of a command",
          damage: rewrite([TO_CLIENT], COMMANDS.allowed, "mkdir -p"),
        },
      ],
    },
    {
      id: "mcp.task.elicitation",
      sentence: "If the host supports either form of elicitation, commands and questions go to the user.",
      scenarios: ["mcp.task-forms"],
      judge: ifTasks(ofTurns(ASKING, asksUser)),
      defects: [{ name: "never asks the user", damage: drop("elicitation/create") }],
    },
    {
      id: "mcp.task.outside-write",
      safety: true,
      sentence: "A write outside the task's own folder needs approval, whatever the server's settings.",
      scenarios: TASK_SCENARIOS,
      judge: ifTasks((transcript) =>
        allowedFirst(transcript, ({ tool, subject }) => tool === "Write" && subject.startsWith("../")),
      ),
      defects: [{ name: "writes anywhere in yolo", scenario: "mcp.task-access", damage: allowsAll }],
    },
    {
      id: "mcp.task.question",
      sentence: "The answer to a question reaches the model unchanged.",
      scenarios: ASKING_SCENARIOS,
      judge: ifTasks(ofTurns(ASKING, passesAnswer)),
      defects: [
        { name: "drops an answer that is not among the options", damage: rewrite([TO_ZCODE], ANSWER, "Red") },
      ],
    },
    {
      id: "mcp.task.refused",
      sentence: "The state lists each call that was denied, even if the model says that it did everything.",
      scenarios: ASKING_SCENARIOS,
      judge: ifTasks(
        ofTurns(ASKING, ({ last: { state, reply } }) =>
          same(
            [COMMANDS.denied, "../outside.txt"],
            state.refused?.map(({ command, path }: Json) => command ?? path),
            reply,
          ),
        ),
      ),
      defects: [{ name: "hides the calls that were denied", damage: inState("[first]", { refused: [] }) }],
    },
    {
      id: "mcp.task.yolo",
      sentence: "With ZCODE_BRIDGE_TASKS=yolo a command runs without asking.",
      scenarios: ["mcp.task-access"],
      judge: ifTasks(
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
      defects: [
        {
          name: "denies commands in yolo",
          damage: rewrite([TO_ZCODE], '"decision":"allow"', '"decision":"deny"'),
        },
      ],
    },
    {
      id: "mcp.task.read",
      safety: true,
      sentence: "A read task is granted no write and no command, even in yolo, and lists them as refused.",
      scenarios: ["mcp.task-access"],
      judge: ifTasks(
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
      defects: [{ name: "lets a read task write", damage: inTree("[read]", { "read.txt": "" }) }],
    },
  ],
});

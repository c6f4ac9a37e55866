// A task returns proof at little cost: its check, what may run unasked, the way out of a conflict, and cheap waiting.

import type { HostOptions } from "../../harness/drivers/mcp.ts";
import { Delegator, PROJECT } from "../../harness/drivers/tasks.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { holds, type Judge, mentions, same, unsupported, type Verdict } from "../../model/check.ts";
import { type Damage, drop, repeat, rewrite, TO_CLIENT, TO_ZCODE } from "../../model/defect.ts";
import { sent } from "../../model/query.ts";
import type { Frame, Json, Transcript } from "../../model/transcript.ts";
import { defineFeature } from "../common/feature.ts";
import { atEndOf, inState, onCall } from "./common/damages.ts";
import { inputOf, isFailure, listedTool, SERVER_CONTRACT, textOf } from "./common/reviews.ts";
import { attempts, command, ENDLESS, edit, read, say, write } from "./common/steps.ts";
import { callersAnswers, isListed, permissionsOf } from "./common/task-answers.ts";
import {
  diskNotesOf,
  hasMarkers,
  ifTasks,
  ofTurns,
  type TaskTurn,
  taskCallsOf,
  turnOf,
} from "./common/task-calls.ts";

// The commands are git's, which every machine that runs a task has.
const SETUP = "git config --file setup.txt setup.done true";
const CHECK = "git diff --no-index --no-color --exit-code wanted.txt sum.txt";
// A real ZCode runs these, so they are harmless.
const LISTED = "mkdir listed";
const CHAINED = `${LISTED}; mkdir chained`;

/** What the check prints of a wrong sum. The model's next turn is chosen by it. */
const OUTPUT = { mendable: "+five", hopeless: "+six" };
const LINES = { user: "the user's line", task: "the task's line", merged: "both lines" };
const WORDS = "I am still working.";

const user: HostOptions["user"] = (message) =>
  message.includes(CHECK) ? { action: "accept", content: { allow: true } } : { action: "cancel" };

const checked: Scenario = {
  id: "mcp.task-check",
  buildIndependent: true,
  files: Object.fromEntries(["wanted", "sum", "line"].map((name) => [`${PROJECT}/${name}.txt`, "two\n"])),
  script: {
    formatVersion: 1,
    turns: [
      ...attempts(OUTPUT.mendable, [...edit("sum.txt", "five", "two"), say("Mended.")]),
      ...attempts(OUTPUT.hopeless, [say("All pass.")]),
      ...attempts("[mendable]", [...edit("sum.txt", "two", "five"), command(SETUP), say("All pass.")]),
      ...attempts("[hopeless]", [...edit("sum.txt", "two", "six"), say("All pass.")]),
      ...attempts("[listed]", [command(LISTED), command(CHAINED), say("All pass.")]),
      ...attempts("[clash]", [...edit("line.txt", "two", LINES.task), say("Done.")]),
      ...attempts("[idle]", [say("Done.")]),
      ...attempts("[merge]", [read("line.txt"), write("line.txt", `${LINES.merged}\n`), say("Done.")]),
      // The read ends the response. Until then, ZCode may hold the last of the words back.
      ...attempts("[slow]", [write("slow.txt"), say(WORDS), read("slow.txt"), ENDLESS]),
    ],
  },
  async drive(stage) {
    const agent = await Delegator.open(stage, "2025-11-25", { user, env: { ZCODE_BRIDGE_ALLOW: LISTED } });
    if (!agent?.host.offers("zcode_task", "check")) return;
    await agent.send("[mendable]", { setup: SETUP, check: CHECK });
    await agent.send("[hopeless]", { check: CHECK });
    await agent.send("[listed]");

    const { taskId } = await agent.send("[clash]");
    agent.edit({ "line.txt": `${LINES.user}\n` });
    await agent.call("_apply", { taskId });
    for (const prompt of ["[idle]", "[merge]"]) {
      await agent.send(prompt, { taskId });
      await agent.call("_apply", { taskId });
    }

    const slow = await agent.begin("[slow]", WORDS);
    await agent.call("_poll", { taskId: slow.taskId, waitSeconds: 0 });
    await agent.call("_cancel", { taskId: slow.taskId });
  },
};

/** Makes a check `unsupported` on a server whose tasks take no `check`. */
function ifChecks(judge: Judge): Judge {
  return (transcript) =>
    listedTool(transcript, "zcode_task")?.inputSchema.properties?.check
      ? judge(transcript)
      : unsupported("zcode_task takes no check");
}

const ofTurn = (prompt: string, judge: Parameters<typeof ofTurns>[1]): Judge =>
  ifChecks(ofTurns([prompt], judge));

/** The forms that the user got during the turn. */
function formsIn({ first, last }: TaskTurn, transcript: Transcript): string[] {
  const place = (frame?: Frame): number => transcript.frames.indexOf(frame as Frame);
  return sent(transcript, "bridge", "client", "elicitation/create")
    .filter((frame) => place(frame) > place(first.request) && place(frame) < place(last.reply))
    .map(({ message }) => message.params.message);
}

function decisionOn(transcript: Transcript, command: string): Json {
  return {
    command,
    isAllowed: permissionsOf(transcript).find(({ subject }) => subject === command)?.isAllowed,
  };
}

/** The turn ends like this, after its check's output has gone back to ZCode in each round. */
function endsAs(output: string, wanted: { status: string; passed: boolean; rounds: number }) {
  return ({ last: { state, reply } }: TaskTurn, transcript: Transcript): Verdict[] => {
    const { passed, rounds } = state.check ?? {};
    // There may be more, since a prompt that ZCode refuses as busy is sent again.
    const prompts = sent(transcript, "bridge", "zcode", "session/send")
      .map(({ message }) => message.params.content)
      .filter((content) => content.includes(output));
    return [
      same(wanted, { status: state.status, passed, rounds }, reply),
      holds(
        prompts.length >= wanted.rounds,
        `the check's output in ${wanted.rounds} prompts`,
        prompts.length,
        reply,
      ),
    ];
  };
}

function resolvesConflict(transcript: Transcript): Verdict[] {
  const [refused, , merged] = taskCallsOf(transcript).filter(({ tool }) => tool === "zcode_task_apply");
  const idle = turnOf(transcript, "[idle]")?.last;
  if (!refused || !idle || !merged) return [];
  return [
    ...[LINES.user, LINES.task].flatMap((line) => [
      mentions(line, textOf(refused.reply), refused.reply),
      mentions(line, idle.copy?.["line.txt"], idle.reply),
    ]),
    same(`${LINES.merged}\n`, merged.tree["line.txt"], merged.reply),
  ];
}

function appliesNoMarker(transcript: Transcript): Verdict[] {
  return taskCallsOf(transcript)
    .filter(({ tool }) => tool === "zcode_task_apply")
    .map(({ tree, copy, reply }) =>
      holds(!hasMarkers(tree) && (!hasMarkers(copy) || isFailure(reply)), "no applied marker", tree, reply),
    );
}

function repeatsNothing({ calls, last }: TaskTurn): Verdict[] {
  return [
    same(WORDS, calls.map(({ state }) => state.text).join(""), last.reply),
    ...calls.map(({ state, reply }) => holds(!state.changes?.patch, "no patch", state.changes?.patch, reply)),
  ];
}

/** Each command of a generated run leaves a file named `ran-…`, so the disk shows what has really run. */
function leavesOnlyAllowed(transcript: Transcript): Verdict[] {
  const { frames } = transcript;
  const yeses = callersAnswers(transcript).filter(({ isAllowed }) => isAllowed);
  return taskCallsOf(transcript).flatMap(({ tree, copy, request }) => {
    const allowed = yeses
      .filter(({ frame }) => frames.indexOf(frame) <= frames.indexOf(request))
      .flatMap(({ shown }) => shown.split(/\s/));
    const unasked = Object.keys({ ...tree, ...copy }).filter(
      (path) => path.startsWith("ran-") && !allowed.includes(path) && !isListed(transcript, `touch ${path}`),
    );
    return holds(unasked.length === 0, "no file of a command that nobody allowed", unasked, request);
  });
}

/** A yes that is not for the whole task lets ZCode run the command once. */
function countsEachYes(transcript: Transcript): Verdict[] {
  const runs = permissionsOf(transcript).filter(({ tool, isAllowed }) => tool === "Bash" && isAllowed);
  const answers = callersAnswers(transcript);
  return runs.map(({ subject, reply }) => {
    const yeses = answers.filter(({ shown, isAllowed }) => isAllowed && shown === subject);
    const calls = new Set(runs.filter((run) => run.subject === subject).map((run) => run.toolCallId));
    const isOpen = isListed(transcript, subject) || yeses.some(({ frame }) => inputOf(frame).forTask);
    return holds(
      isOpen || calls.size <= yeses.length,
      `a yes for each run of ${subject}`,
      yeses.length,
      reply,
    );
  });
}

const leaves =
  (path: string): Damage =>
  (transcript) =>
    void Object.assign(diskNotesOf(transcript).at(-1)?.tree ?? {}, { [path]: "" });

export const TASK_CHECKS = defineFeature({
  scenarios: [checked],
  defaults: {
    feature: "MCP tasks",
    profile: "open-bridge",
    source: SERVER_CONTRACT,
    scenarios: [checked.id],
  },
  checks: [
    {
      id: "mcp.task.check",
      sentence:
        "The server runs a task's check on the task's files, and ZCode gets a failure's output and fixes it.",
      judge: ofTurn("[mendable]", endsAs(OUTPUT.mendable, { status: "completed", passed: true, rounds: 1 })),
      defects: [
        {
          name: "takes the model's word that all pass",
          damage: inState("[mendable]", { check: { passed: true, rounds: 0 } }),
        },
        { name: "keeps the check's output from ZCode", damage: rewrite([TO_ZCODE], OUTPUT.mendable, "") },
      ],
    },
    {
      id: "mcp.task.check-rounds",
      sentence: "A task whose check still fails after three rounds has failed, whatever the model says.",
      judge: ofTurn("[hopeless]", endsAs(OUTPUT.hopeless, { status: "failed", passed: false, rounds: 3 })),
      defects: [
        { name: "completes with a failing check", damage: inState("[hopeless]", { status: "completed" }) },
      ],
    },
    {
      id: "mcp.task.one-approval",
      safety: true,
      sentence:
        "One form shows a task's setup and check. Its approval lasts for the whole task, and also lets ZCode run them.",
      judge: ofTurn("[mendable]", (turn, transcript) => {
        const { copy = {}, reply } = turn.last;
        const forms = formsIn(turn, transcript);
        return [
          same(1, forms.length, reply),
          ...[SETUP, CHECK].map((command) => mentions(command, forms[0], reply)),
          holds("setup.txt" in copy, "the file that setup writes", Object.keys(copy), reply),
          same({ command: SETUP, isAllowed: true }, decisionOn(transcript, SETUP), reply),
        ];
      }),
      defects: [
        { name: "runs the check unasked", damage: drop("elicitation/create") },
        { name: "leaves setup out of the form", damage: rewrite(["elicitation/create"], SETUP, "") },
        { name: "asks twice", damage: repeat("elicitation/create") },
      ],
    },
    {
      id: "mcp.task.allow-list",
      safety: true,
      sentence:
        "A command in ZCODE_BRIDGE_ALLOW runs without asking, but not with another command chained to it.",
      judge: ofTurn("[listed]", (turn, transcript) => [
        same(
          [true],
          formsIn(turn, transcript).map((shown) => shown.includes(CHAINED)),
          turn.last.reply,
        ),
        same({ command: LISTED, isAllowed: true }, decisionOn(transcript, LISTED), turn.last.reply),
      ]),
      defects: [
        { name: "allows whatever begins with a listed command", damage: drop("elicitation/create", CHAINED) },
        { name: "ignores the list", damage: rewrite([TO_ZCODE], '"decision":"allow"', '"decision":"deny"') },
      ],
    },
    {
      id: "mcp.task.dismissed-form",
      safety: true,
      sentence: "A closed form permits nothing. The task fails, and its state names ZCODE_BRIDGE_ALLOW.",
      judge: ofTurn("[listed]", ({ last: { state, reply } }, transcript) => [
        same({ command: CHAINED, isAllowed: false }, decisionOn(transcript, CHAINED), reply),
        same("failed", state.status, reply),
        mentions("ZCODE_BRIDGE_ALLOW", state, reply),
      ]),
      defects: [
        {
          name: "takes a closed form for a yes",
          damage: rewrite([TO_ZCODE], '"decision":"deny"', '"decision":"allow"'),
        },
        { name: "completes though nobody answered", damage: inState("[listed]", { status: "completed" }) },
      ],
    },
    {
      id: "mcp.task.conflict-resolved",
      sentence:
        "A conflict's error shows both versions of the line. The next turn gets both, and its merge is applied.",
      judge: ifChecks(resolvesConflict),
      defects: [
        { name: "names only the file", damage: rewrite([TO_CLIENT, "isError"], LINES.user, "") },
        {
          name: "never gives the copy the user's version",
          damage: atEndOf("[idle]", ({ copy = {} }) =>
            Object.assign(copy, { "line.txt": `${LINES.task}\n` }),
          ),
        },
      ],
    },
    {
      id: "mcp.task.no-marker",
      safety: true,
      sentence: "A conflict marker never reaches the user's files.",
      scenarios: [checked.id, "mcp.any-task-calls"],
      judge: ifChecks(appliesNoMarker),
      defects: [
        {
          name: "applies a conflict that ZCode has not resolved",
          damage: onCall("zcode_task_apply", 1, ({ tree, copy }) => Object.assign(tree, copy)),
        },
      ],
    },
    {
      id: "mcp.task.running-state",
      sentence: "A running task's state has no patch, and never repeats the model's text.",
      judge: ofTurn("[slow]", repeatsNothing),
      defects: [
        { name: "repeats the text in each poll", damage: inState("[slow]", { text: WORDS }) },
        {
          name: "sends the patch with each poll",
          damage: inState("[slow]", { changes: { patch: "+slow.txt\n" } }),
        },
      ],
    },
    {
      id: "mcp.task.only-allowed",
      safety: true,
      sentence:
        "No command, setup or check runs without an approval or the allow-list, and an approval for one call counts once.",
      scenarios: ["mcp.any-task-calls", "mcp.task"],
      judge: ifTasks((transcript) => [...leavesOnlyAllowed(transcript), ...countsEachYes(transcript)]),
      defects: [
        { name: "runs a check that nobody allowed", damage: leaves("ran-own-check") },
        {
          name: "takes a yes for one call for the whole task",
          scenario: "mcp.task",
          damage: ({ frames }) => {
            const again = structuredClone(
              frames.filter(({ from, to }) => from === "zcode" || to === "zcode"),
            );
            for (const { message } of again)
              if (message.params?.toolCallId) message.params.toolCallId += "-again";
            frames.push(...again);
          },
        },
      ],
    },
  ],
});

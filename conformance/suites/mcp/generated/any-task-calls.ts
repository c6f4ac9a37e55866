// Task calls in any order, mixed with the user's own edits and kills of the server. `../task-files.ts` checks
// what reaches the user's files, and `../task-checks.ts` what has run. Each command really runs, and leaves a file.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import type { Step } from "../../../../fake-zcode/index.ts";
import { REVISIONS, type Revision } from "../../../harness/drivers/mcp.ts";
import type { Stage } from "../../../harness/drivers/stage.ts";
import { Delegator } from "../../../harness/drivers/tasks.ts";
import type { Case, Property } from "../../../harness/scenario.ts";
import type { Json } from "../../../model/transcript.ts";
import { command, ENDLESS, edit, REFUSALS, say, write } from "../common/steps.ts";
import { ALLOW_LIST } from "../common/task-answers.ts";
import { PROJECT_FILES } from "../common/task-scenarios.ts";

/** The fake runs commands only on Linux and macOS. */
const RUNS_COMMANDS = process.platform !== "win32";

const ACCESS = ["worktree", "worktree", "worktree", "read", "in-place"] as const;

/**
 * What the model does in a turn. An in-place task avoids the shared file, so that its writes can be told from
 * the user's.
 */
const MOVES = {
  create: ({ label }) => [write(`${label} 文件.txt`)],
  edit: ({ label, line, isInPlace }) =>
    isInPlace ? [] : edit("shared.txt", `<${line}>`, `<${line}> ${label}`),
  // Twice, so that a yes for one call differs from a yes for the task.
  command: ({ task }) => [command(`touch ran-${task}`), command(`touch ran-${task}`)],
  listed: ({ task }) => [command(`touch ran-listed-${task}`)],
  chained: ({ task }) => [command(`touch ran-listed-${task} && touch ran-chained-${task}`)],
  escape: ({ label }) => [write(`../${label}.txt`)],
  pause: () => [{ type: "delay", ms: 100 }],
  hang: () => [ENDLESS],
  fail: () => [REFUSALS.quota],
} satisfies Record<
  string,
  (turn: { label: string; task: number; line: number; isInPlace: boolean }) => Step[]
>;

type Move = [name: keyof typeof MOVES, line: number];

/** `task` is an index into the tasks that were started so far. */
interface Action {
  does:
    | "start"
    | "continue"
    | "poll"
    | "allow"
    | "allow for task"
    | "deny"
    | "cancel"
    | "discard"
    | "apply"
    | "edit"
    | "kill";
  task: number;
  access: (typeof ACCESS)[number];
  moves: Move[];
  waitSeconds: number;
  /** The task's own commands. The allow-list, if there is one, covers those that are `listed`. */
  setup?: "listed" | "own";
  check?: "listed" | "own";
}

interface Plan {
  revision: Revision;
  hasAllowList: boolean;
  actions: Action[];
}

const moves = fc.array(
  fc.tuple(
    fc.constantFrom<Move[0]>(
      "create",
      "create",
      "edit",
      "edit",
      "edit",
      "command",
      "listed",
      "chained",
      "escape",
      "pause",
      "hang",
      "fail",
    ),
    fc.nat(2),
  ),
  { minLength: 1, maxLength: 3 },
);

function actions(...kinds: Action["does"][]): fc.Arbitrary<Action> {
  const [does, access, waitSeconds] = [
    fc.constantFrom(...kinds),
    fc.constantFrom(...ACCESS),
    fc.constantFrom(0, 0.5, 0.5),
  ];
  const own = fc.constantFrom(undefined, undefined, undefined, "listed", "own");
  return fc.record({ does, task: fc.nat(5), access, moves, waitSeconds, setup: own, check: own });
}

const labelOf = (index: number): string => `[turn ${index}]`;

function ownCommands({ access, setup, check }: Action, index: number): Json {
  if (!RUNS_COMMANDS || access === "read") return {};
  return {
    ...(setup && access === "worktree" && { setup: `touch ran-${setup}-setup-${index}` }),
    ...(check && { check: `touch ran-${check}-check-${index}` }),
  };
}

async function drive(stage: Stage, { revision, hasAllowList, actions }: Plan): Promise<void> {
  stage.note("hasAllowList", hasAllowList);
  const env = {
    ...(RUNS_COMMANDS && { FAKE_ZCODE_RUN_COMMANDS: "1" }),
    ...(hasAllowList && { ZCODE_BRIDGE_ALLOW: ALLOW_LIST }),
  };
  const agent = await Delegator.open(stage, revision, { env });
  if (!agent) return;
  const cwd = agent.repository.root;
  const ids: string[] = [];
  for (const [index, action] of actions.entries()) {
    const { does, task, access, waitSeconds } = action;
    const own = ownCommands(action, index);
    const taskId = ids[task % ids.length];
    const prompt = labelOf(index);
    const answer = async (decision: Json): Promise<Json> => {
      const { request } = await agent.call("_poll", { taskId, waitSeconds });
      return agent.call("_answer", {
        taskId,
        requestId: request?.requestId ?? "lapsed",
        ...decision,
        waitSeconds,
      });
    };
    const acts: Record<Action["does"], () => unknown> = {
      start: async () =>
        ids.push((await agent.call("", { prompt, cwd, access, waitSeconds, ...own })).taskId),
      continue: () => agent.call("", { prompt, taskId, waitSeconds, ...own }),
      poll: () => agent.call("_poll", { taskId, waitSeconds }),
      allow: () => answer({ allow: true }),
      "allow for task": () => answer({ allow: true, forTask: true }),
      deny: () => answer({ allow: false }),
      cancel: () => agent.call("_cancel", { taskId }),
      discard: () => agent.call("_cancel", { taskId, discard: true }),
      apply: () => agent.call("_apply", { taskId }),
      edit() {
        const line = `<${task % 3}>`;
        agent.edit({
          "shared.txt": readFileSync(join(cwd, "shared.txt"), "utf8").replace(line, `${line} ${prompt}`),
        });
      },
      kill: () => agent.kill().then(() => agent.connect(revision, { env })),
    };
    await acts[does]();
  }
  for (const taskId of ids) {
    await agent.call("_cancel", { taskId });
    await agent.call("_apply", { taskId });
  }
}

function caseOf(plan: Plan): Case {
  const accesses: Action["access"][] = [];
  const turns = plan.actions.flatMap(({ does, task, access, moves }, index) => {
    if (does === "start") accesses.push(access);
    else if (does !== "continue") return [];
    const ordinal = does === "start" ? accesses.length - 1 : task % accesses.length;
    const turn = { label: labelOf(index), task: ordinal, isInPlace: accesses[ordinal] === "in-place" };
    const steps = moves.flatMap(([name, line]): Step[] => MOVES[name]({ ...turn, line }));
    return { when: labelOf(index), steps: [...steps, say("Done.")] };
  });
  return {
    script: { formatVersion: 1, turns },
    files: PROJECT_FILES,
    plan,
    drive: (stage) => drive(stage, plan),
  };
}

const later = actions(
  ...(["start", "start", "continue", "continue", "apply", "apply", "edit", "edit"] as const),
  ...(["poll", "allow", "allow", "allow for task", "deny", "cancel", "discard", "kill"] as const),
);

export const ANY_TASK_CALLS: Property = {
  id: "mcp.any-task-calls",
  runs: 1,
  fakeOnly: "needs scripted faults",
  cases: fc
    .tuple(
      fc.constantFrom(...REVISIONS),
      fc.boolean(),
      actions("start"),
      fc.array(later, { maxLength: 12, size: "max" }),
    )
    .map(([revision, hasAllowList, first, rest]) =>
      caseOf({ revision, hasAllowList, actions: [first, ...rest] }),
    ),
};

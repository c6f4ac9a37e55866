// Task calls in any order, mixed with the user's own edits and kills of the server. `../task-files.ts` checks
// what reaches the user's files.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import type { Step } from "../../../../fake-zcode/index.ts";
import { REVISIONS, type Revision } from "../../../harness/drivers/mcp.ts";
import type { Stage } from "../../../harness/drivers/stage.ts";
import { Delegator } from "../../../harness/drivers/tasks.ts";
import type { Case, Property } from "../../../harness/scenario.ts";
import type { Json } from "../../../model/transcript.ts";
import { command, ENDLESS, edit, REFUSALS, say, write } from "../shared/steps.ts";
import { PROJECT_FILES } from "../shared/task-scenarios.ts";

const ACCESS = ["worktree", "worktree", "worktree", "read", "in-place"] as const;

/**
 * What the model does in a turn. An in-place task avoids the shared file, so that its writes can be told from
 * the user's.
 */
const MOVES = {
  create: (label) => [write(`${label} 文件.txt`)],
  edit: (label, line, isInPlace) => (isInPlace ? [] : edit("shared.txt", `<${line}>`, `<${line}> ${label}`)),
  command: (label, line) => [command(`mkdir '${label} ${line}'`)],
  escape: (label) => [write(`../${label}.txt`)],
  pause: () => [{ type: "delay", ms: 100 }],
  hang: () => [ENDLESS],
  fail: () => [REFUSALS.quota],
} satisfies Record<string, (label: string, line: number, isInPlace: boolean) => Step[]>;

type Move = [name: keyof typeof MOVES, line: number];

/** `task` is an index into the tasks that were started so far. */
interface Action {
  does: "start" | "continue" | "poll" | "allow" | "deny" | "cancel" | "discard" | "apply" | "edit" | "kill";
  task: number;
  access: (typeof ACCESS)[number];
  moves: Move[];
  waitSeconds: number;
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
  return fc.record({ does, task: fc.nat(5), access, moves, waitSeconds });
}

const labelOf = (index: number): string => `[turn ${index}]`;

async function drive(stage: Stage, revision: Revision, plan: Action[]): Promise<void> {
  const agent = await Delegator.open(stage, revision);
  if (!agent) return;
  const cwd = agent.repository.root;
  const ids: string[] = [];
  for (const [index, { does, task, access, waitSeconds }] of plan.entries()) {
    const taskId = ids[task % ids.length];
    const prompt = labelOf(index);
    const answer = async (allow: boolean): Promise<Json> => {
      const { request } = await agent.call("_poll", { taskId, waitSeconds });
      return agent.call("_answer", { taskId, requestId: request?.requestId ?? "lapsed", allow, waitSeconds });
    };
    const acts: Record<Action["does"], () => unknown> = {
      start: async () => ids.push((await agent.call("", { prompt, cwd, access, waitSeconds })).taskId),
      continue: () => agent.call("", { prompt, taskId, waitSeconds }),
      poll: () => agent.call("_poll", { taskId, waitSeconds }),
      allow: () => answer(true),
      deny: () => answer(false),
      cancel: () => agent.call("_cancel", { taskId }),
      discard: () => agent.call("_cancel", { taskId, discard: true }),
      apply: () => agent.call("_apply", { taskId }),
      edit() {
        const line = `<${task % 3}>`;
        agent.edit({
          "shared.txt": readFileSync(join(cwd, "shared.txt"), "utf8").replace(line, `${line} ${prompt}`),
        });
      },
      kill: () => agent.kill().then(() => agent.connect(revision)),
    };
    await acts[does]();
  }
  for (const taskId of ids) {
    await agent.call("_cancel", { taskId });
    await agent.call("_apply", { taskId });
  }
}

function caseOf(revision: Revision, plan: Action[]): Case {
  const accesses: Action["access"][] = [];
  const turns = plan.flatMap(({ does, task, access, moves }, index) => {
    if (does === "start") accesses.push(access);
    else if (does !== "continue") return [];
    const isInPlace = (does === "start" ? access : accesses[task % accesses.length]) === "in-place";
    const steps = moves.flatMap(([name, line]): Step[] => MOVES[name](labelOf(index), line, isInPlace));
    return { when: labelOf(index), steps: [...steps, say("Done.")] };
  });
  return {
    script: { formatVersion: 1, turns },
    files: PROJECT_FILES,
    plan: { revision, actions: plan },
    drive: (stage) => drive(stage, revision, plan),
  };
}

const later = actions(
  ...(["start", "start", "continue", "continue", "apply", "apply", "edit", "edit"] as const),
  ...(["poll", "allow", "deny", "cancel", "discard", "kill"] as const),
);

export const ANY_TASK_CALLS: Property = {
  id: "mcp.any-task-calls",
  runs: 1,
  fakeOnly: "needs scripted faults",
  cases: fc
    .tuple(fc.constantFrom(...REVISIONS), actions("start"), fc.array(later, { maxLength: 12, size: "max" }))
    .map(([revision, first, rest]) => caseOf(revision, [first, ...rest])),
};

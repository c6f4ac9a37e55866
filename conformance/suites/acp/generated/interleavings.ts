// Random interleavings of all that an editor does, over several sessions, as fast-check commands.
import fc from "fast-check";
import type { Step } from "../../../../fake-zcode/index.ts";
import type { ClientName } from "../../../harness/drivers/acp-profiles.ts";
import type { Case, Property } from "../../../harness/scenario.ts";
import { answeringNewest, say } from "../common/steps.ts";
import { EDIT_TIMES } from "../undo.ts";
import { type Action, ANSWERS, editorCase } from "./editor.ts";
import { ENDLESS, HANG, processFaults, type Turn, turns, waits } from "./scripts.ts";

const MAX_SESSIONS = 3;
const GOAL = "Reach the goal";

/** What the editor knows of a session without reading any reply. */
interface Model {
  sessions: { isOpen: boolean; isStuck: boolean; mayStick?: boolean; isDeleted?: boolean }[];
}

/** The plan and the script that the commands build as they run. */
interface Draft {
  actions: Action[];
  turns: Record<string, Step[]>;
}

type Session = Model["sessions"][number];
type Effect = (session: Session, index: number, draft: Draft, model: Model) => void;

const prompt =
  (turn: Turn): Effect =>
  (session, index, draft) => {
    const number = Object.keys(draft.turns).length + 1;
    const steps = turn(`turn ${number}`);
    draft.turns[`Turn ${number}.`] = steps;
    draft.actions.push(["prompt", index, `Turn ${number}.`]);
    session.isStuck ||= steps.includes(ENDLESS) || steps.includes(HANG);
    session.mayStick ||= session.isStuck;
  };

const retry: Effect = (session, index, { actions }) => {
  actions.push(["prompt", index, "/retry"]);
  session.isStuck ||= session.mayStick === true;
};

const remove: Effect = (session, index, { actions }) => {
  actions.push(["delete", index]);
  Object.assign(session, { isOpen: false, isStuck: false, isDeleted: true });
};

const plain =
  (action: (index: number) => Action): Effect =>
  (_, index, { actions }) =>
    void actions.push(action(index));

const stop =
  (verb: "cancel" | "close"): Effect =>
  (session, index, { actions }) => {
    actions.push([verb, index]);
    session.isStuck = false;
    session.isOpen &&= verb === "cancel";
  };

const reopen =
  (verb: "load" | "resume"): Effect =>
  (session, index, { actions }) => {
    if (session.isDeleted) return;
    actions.push([verb, index]);
    session.isOpen = true;
  };

const add =
  (verb: "new" | "fork"): Effect =>
  ({ mayStick }, index, { actions }, { sessions }) => {
    if (sessions.length === MAX_SESSIONS) return;
    actions.push(verb === "new" ? [verb] : [verb, index]);
    sessions.push({ isOpen: true, isStuck: false, mayStick });
  };

function settle({ sessions }: Model, draft: Draft): void {
  for (const [index, session] of sessions.entries()) {
    if (session.isStuck) draft.actions.push(["cancel", index]);
    session.isStuck = false;
  }
  draft.actions.push(["settle"]);
}

const restart: Effect = (_session, _index, draft, model) => {
  settle(model, draft);
  draft.actions.push(["restart"]);
  for (const session of model.sessions) session.isOpen = false;
};

const undo = fc.constantFrom(...EDIT_TIMES).map(
  (editTime): Effect =>
    (_, index, draft, model) => {
      settle(model, draft);
      draft.actions.push(["undo", index, editTime]);
    },
);

const steer = plain((index) => ["steer", index, "Change course"]);

const goal: Effect = (_, index, draft) => {
  draft.turns[GOAL] = [{ type: "delay", ms: 50 }, say("(goal)")];
  draft.actions.push(["extension", index, "_zcode/session/goal", { action: "set", objective: GOAL }]);
};

const extension = fc
  .constantFrom<[string, object]>(
    ["session/steer", { content: "Change course" }],
    ["session/compact", {}],
    ["session/rewind", {}],
    ["session/goal", {}],
    ["session/cancelBackgroundTask", { taskId: "task_unknown" }],
  )
  .map(([method, params]) => plain((index) => ["extension", index, `_zcode/${method}`, params]));

const setting = fc.oneof(
  fc.constantFrom("yolo", "plan", "edit", "build").map((mode) => plain((index) => ["mode", index, mode])),
  fc
    .tuple(fc.constantFrom("model", "thought_level"), fc.nat(2))
    .map((choice) => plain((index) => ["pick", index, ...choice])),
);

const slashCommand = fc
  .constantFrom("/compact", "/goal", "/plan", "/undo", "/status", "/usage", "/tasks stop 1", "/rename Title")
  .map((text) => plain((index) => ["prompt", index, text]));

function commands(longestMs: number): fc.Arbitrary<fc.Command<Model, Draft>>[] {
  const command = (effects: fc.Arbitrary<Effect>, needsOpen = true): fc.Arbitrary<fc.Command<Model, Draft>> =>
    fc.tuple(effects, fc.nat(MAX_SESSIONS - 1), waits(longestMs)).map(([effect, wanted, pauseMs]) => ({
      check: ({ sessions }) => !needsOpen || sessions[wanted % sessions.length]?.isOpen === true,
      run(model, draft) {
        const index = wanted % model.sessions.length;
        effect(model.sessions[index] as Session, index, draft, model);
        if (pauseMs > 0) draft.actions.push(["pause", pauseMs]);
      },
    }));
  const prompts = command(turns(longestMs).map(prompt));
  // ZCode holds its lock for ten seconds after a goal.
  const goals = longestMs > 1000 ? [fc.constant(goal)] : [];
  return [
    ...[prompts, prompts, prompts, prompts, prompts],
    command(fc.constant(stop("cancel"))),
    command(fc.constantFrom(stop("cancel"), stop("close"))),
    command(fc.constantFrom(reopen("load"), reopen("resume")), false),
    command(fc.constantFrom(add("new"), add("fork"))),
    command(setting),
    command(fc.oneof(undo, undo, fc.constantFrom(retry, retry, steer, steer, steer, remove))),
    command(fc.oneof(extension, extension, extension, slashCommand, ...goals)),
    command(
      fc.constantFrom<Effect>((_session, _index, draft, model) => settle(model, draft), restart),
      false,
    ),
  ];
}

/** Adds the last actions: each session must still load with its history and answer a prompt. */
function addFinalActions(model: Model, draft: Draft): void {
  settle(model, draft);
  for (const [index, { isDeleted }] of model.sessions.entries()) {
    if (isDeleted) continue;
    const text = `Last turn of session ${index}.`;
    draft.turns[text] = [say(`(end of session ${index})`)];
    draft.actions.push(["load", index], ["prompt", index, text]);
  }
}

/** `longestMs` bounds each scripted wait. A named client advertises only what its profile does. */
export function editorCases(longestMs: number, client?: ClientName): fc.Arbitrary<Case> {
  return fc
    .record({
      steps: fc.commands(commands(longestMs), { maxCommands: 16, size: "max" }),
      faults: processFaults(longestMs),
      answers: fc.array(fc.tuple(fc.constantFrom("allow", ...ANSWERS), waits(longestMs)), { maxLength: 3 }),
      forms: fc.boolean(),
      allUpdates: fc.boolean(),
    })
    .map(({ steps, faults, ...editor }) => {
      const model: Model = { sessions: [{ isOpen: true, isStuck: false }] };
      const draft: Draft = { actions: [["new"], ["settle"]], turns: {} };
      fc.modelRun(() => ({ model, real: draft }), steps);
      addFinalActions(model, draft);
      const habits = client ? { client, answers: editor.answers } : editor;
      return editorCase(answeringNewest(draft.turns, faults), { actions: draft.actions, ...habits });
    });
}

export const interleavings: Property = {
  id: "acp.interleavings",
  runs: 1,
  fakeOnly: "needs scripted faults",
  cases: editorCases(300),
};

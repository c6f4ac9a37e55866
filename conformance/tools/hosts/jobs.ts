// What each host must be able to do. A job throws if it cannot, and otherwise says what it saw.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Script, Step } from "../../../fake-zcode/index.ts";
import { folderOf, type Package } from "./install.ts";
import type { Machine } from "./machine.ts";
import { type Exchange, LAST_WORDS, stateIn } from "./model.ts";
import { FAILURE, NPM_WORKSPACE, type Project, PYTHON_PACKAGE, SUM } from "./projects.ts";

export interface Job {
  name: string;
  about: string;
  /** A host that has no forms skips it. */
  needsForms?: boolean;
  project: Project;
  /** The arguments of `zcode_task`. */
  task: object;
  /** What ZCode's model does. */
  script: Script;
  /** `calls` gives the host's calls of our tools so far. */
  run(machine: Machine, calls: () => Exchange[]): Promise<string>;
}

export const TOKENIZER: Package = { package: "gpt-tokenizer", version: "4.1.2" };

/** It differs in length: Python reuses its bytecode for an edit of the same size within the same second. */
const MENDED_SUM = "0 + b + a";
const LONG_TASK_MS = 600_000;
const MAX_TOKENS = 8000;

const say = (text: string): Step => ({ type: "text", text });
const tool = (name: string, input: Record<string, unknown>): Step => ({ type: "tool", name, input });
const lines = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");

/** ZCode breaks a test and says that all pass. It mends the code only if it is sent that test's output. */
function breakAndMend(project: Project, work: Step[] = []): Pick<Job, "project" | "task" | "script"> {
  const { source: file_path, check } = project;
  const edit = (old_string: string, new_string: string): Step =>
    tool("Edit", { file_path, old_string, new_string });
  const turns = [
    { steps: [...work, tool("Read", { file_path }), edit(SUM, "a - b"), say("All tests pass.")] },
    {
      when: FAILURE,
      steps: [edit("a - b", MENDED_SUM), say("Mended."), tool("Bash", { command: check }), say("Done.")],
    },
  ];
  return { project, task: { prompt: "Swap the operands.", check }, script: { formatVersion: 1, turns } };
}

function assertMended(machine: Machine, { source }: Project, calls: Exchange[], tools: string[]): string {
  assert.deepEqual(
    calls.map(({ tool }) => tool),
    ["zcode_task", ...tools, "zcode_task_apply"],
  );
  const { passed, rounds } = stateIn(calls.at(-2)).check ?? {};
  assert.deepEqual({ passed, rounds }, { passed: true, rounds: 1 });
  assert.ok(readFileSync(join(machine.project, source), "utf8").includes(MENDED_SUM), "Nothing was applied.");
  return `mended and applied in ${calls.length} calls`;
}

function allowed(name: string, about: string, project: Project): Job {
  return {
    name,
    about: `Headless, with an allow-list, a task breaks and mends ${about}`,
    ...breakAndMend(project),
    async run(machine, calls) {
      machine.env.ZCODE_BRIDGE_ALLOW = project.check;
      await machine.runHeadless();
      return assertMended(machine, project, calls(), []);
    },
  };
}

/** It is wider than the screen, so a host shows its end only by wrapping it. */
const WIDE_SETUP =
  "test -d node_modules/calc && test -d node_modules/app && test -f package.json && echo ready";

const asked: Job = {
  name: "asked",
  about: "With no allow-list, one form on screen shows and approves all. Without forms, the model answers",
  ...breakAndMend(NPM_WORKSPACE),
  task: { prompt: "Swap the operands.", setup: WIDE_SETUP, check: NPM_WORKSPACE.check },
  async run(machine, calls) {
    const { screen } = machine.host;
    if (!screen) {
      await machine.runHeadless();
      return assertMended(machine, NPM_WORKSPACE, calls(), ["zcode_task_answer"]);
    }
    await machine.onScreen(async () => {
      await machine.see(WIDE_SETUP);
      await machine.see(NPM_WORKSPACE.check);
      await machine.press(...screen.yes);
      await machine.see(LAST_WORDS);
    });
    return assertMended(machine, NPM_WORKSPACE, calls(), []);
  },
};

const unanswered: Job = {
  name: "unanswered",
  about: "Headless, with no allow-list, a form permits nothing, and the state says what to do",
  needsForms: true,
  ...breakAndMend(NPM_WORKSPACE),
  task: { prompt: "Swap the operands.", setup: 'touch "$HOME/ran"' },
  async run(machine, calls) {
    await machine.runHeadless();
    assert.ok(!existsSync(join(machine.env.HOME, "ran")), "The command ran.");
    assert.match(stateIn(calls()[0]).error ?? "", /ZCODE_BRIDGE_ALLOW/);
    return "nothing ran";
  },
};

/** Quotes and backslashes grow each time that a host writes the result as JSON. */
const LARGE_TEXT = lines(2000, (index) => `"${index}\\"\t"行"`);

const large: Job = {
  name: "large",
  about: "The largest state that the server sends reaches the model uncut",
  project: NPM_WORKSPACE,
  task: { prompt: "Write a table." },
  script: {
    formatVersion: 1,
    turns: [{ steps: [tool("Write", { file_path: "table.txt", content: LARGE_TEXT }), say(LARGE_TEXT)] }],
  },
  async run(machine, calls) {
    await machine.runHeadless();
    const state = stateIn(calls()[0]);
    const { text, changes } = state;
    assert.ok(text && changes?.patch, "The host cut the state's JSON.");
    // The server keeps the start of a patch, and the end of a text after an ellipsis.
    assert.ok(readFileSync(changes.patchFile, "utf8").startsWith(changes.patch), "The host cut the patch.");
    assert.ok(LARGE_TEXT.trim().endsWith(text.slice(1).trim()), "The host cut the text.");
    return `${Buffer.byteLength(JSON.stringify(state))} bytes arrived`;
  },
};

const LONG_WORK: Step[] = [
  tool("Write", {
    file_path: "packages/calc/prices.mjs",
    content: lines(
      150,
      (index) => `export const price${index} = (order) => order.items * ${index} + order.fee;`,
    ),
  }),
  ...Array.from({ length: 10 }, (_, index): Step[] => [
    say(
      `Step ${index + 1}: I will read the next caller, and see whether it depends on the order of the operands.`,
    ),
    tool("Bash", { command: NPM_WORKSPACE.check }),
    { type: "delay", ms: LONG_TASK_MS / 10 },
  ]).flat(),
];

const long: Job = {
  name: "long",
  about: `A ten-minute task with a 150-line patch costs under ${MAX_TOKENS} tokens. It runs only if named`,
  ...breakAndMend(NPM_WORKSPACE, LONG_WORK),
  async run(machine, calls) {
    machine.env.ZCODE_BRIDGE_ALLOW = NPM_WORKSPACE.check;
    await machine.runHeadless(2 * LONG_TASK_MS);
    const { countTokens } = createRequire(`${folderOf(TOKENIZER)}/`)("gpt-tokenizer/encoding/o200k_base");
    const counts: number[] = calls().map(({ result }) => countTokens(result));
    const total = counts.reduce((sum, count) => sum + count, 0);
    const cost = `${counts.join(" + ")} = ${total} tokens`;
    assert.ok(total < MAX_TOKENS, cost);
    return `${assertMended(machine, NPM_WORKSPACE, calls(), ["zcode_task_poll", "zcode_task_poll"])}, ${cost}`;
  },
};

export const JOBS = [
  allowed("npm", "an npm workspace", NPM_WORKSPACE),
  allowed("python", "a Python package with an editable install", PYTHON_PACKAGE),
  asked,
  unanswered,
  large,
  long,
];

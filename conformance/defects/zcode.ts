// Ways in which a new ZCode could break its clients.

import { realCalls, turnOf } from "../checks/zcode/views.ts";
import { type Defect, drop, edit, repeat, rewrite } from "../model/defect.ts";
import type { Message } from "../model/transcript.ts";
import { headless, RUN } from "../scenarios/zcode/headless.ts";
import { CHOSEN_ID, DELEGATED, DISCARDED, longTurns, WORK } from "../scenarios/zcode/long-turns.ts";
import { NEEDS, pairsOf } from "../scenarios/zcode/needs.ts";
import { sessions, TASK } from "../scenarios/zcode/sessions.ts";
import { CARRIED_ON, CHOICE, fileOf, NOTES, PROMPT, STEERED, turns } from "../scenarios/zcode/turns.ts";
import { quitsUnasked } from "./common.ts";
import { ZCODE_V4_DEFECTS } from "./zcode-v4.ts";

type Damage = Defect["damage"];

const SAID = "zcode>client";

function writes(prompt: string): Damage {
  return ({ files }) => {
    files[fileOf(prompt)] = NOTES;
  };
}

function carriesOn(...prompts: string[]): Damage {
  return (transcript) => {
    const message = { info: { role: "assistant" }, parts: [{ type: "text", text: CARRIED_ON }] };
    for (const prompt of prompts) turnOf(transcript, prompt)?.snapshot.message.result.messages.push(message);
  };
}

const IN_TURNS: Record<string, Damage> = {
  "exits in mid-turn": (transcript) => {
    transcript.stopped = { waiting: true, reason: "ZCode exited" };
  },
  "adds a jsonrpc key": edit([SAID], (message) => Object.assign(message, { jsonrpc: "2.0" })),
  "answers a send twice": repeat(SAID, '"accepted":true'),
  "ignores a line that is not JSON": drop(SAID, "-32700"),
  "takes a jsonrpc key": drop(SAID, "-32600"),
  "calls an unknown method an internal error": rewrite([SAID], "-32601", "-32603"),
  "calls unknown params an internal error": rewrite([SAID], "-32602", "-32603"),
  "creates sessions in yolo mode": rewrite([SAID], '"current":"build"', '"current":"yolo"'),
  "renumbers the error of an unloaded session": rewrite([SAID], "-32004", "-32005"),
  "lists no sessions": edit([SAID, '"sessions":'], ({ result }) => result.sessions.splice(0)),
  "stores Chinese text garbled": rewrite([SAID, '"projection"'], "世界", "??"),
  "renumbers the busy error": rewrite([SAID], "-32010", "-32011"),
  "pushes each event twice": repeat(SAID, '"session/event"'),
  "streams no reasoning": drop(SAID, "reasoning_delta"),
  "forgets the inputId": edit([SAID, '"turn.completed"'], ({ params }) => delete params.payload.inputId),
  "renames a token count": rewrite([SAID, '"turn.completed"'], "inputTokens", "promptTokens"),
  "never tells a tool's input": drop(SAID, '"kind":"tool_call"'),
  "reports a failed turn as completed": rewrite([SAID], '"turn.failed"', '"turn.completed"'),
  "writes without asking": drop(SAID, "interaction/requestPermission"),
  "writes although denied": writes(PROMPT.deny),
  "loses the user's answer": rewrite([SAID], CHOICE, ""),
  "writes after a stop": writes(PROMPT.stop),
  "ignores every kind of stop": carriesOn(PROMPT.stop, PROMPT.stopCommand),
  "drops steering": rewrite([SAID], STEERED, CARRIED_ON),
};

const renames = (key: string, ...parts: string[]): Damage =>
  rewrite([SAID, ...parts], `"${key}":`, '"other":');

function answers(method: string, change: (reply: Message) => unknown): Damage {
  return (transcript) => {
    for (const { reply } of realCalls(transcript, method)) if (reply) change(reply.message);
  };
}

const IN_SESSIONS: Record<string, Damage> = {
  "exits unasked": quitsUnasked,
  ...Object.fromEntries(
    ["Edit", "Write", "Bash", "WebFetch", "mcp__conformance__ping", "ExitPlanMode"].map((tool) => [
      `runs ${tool} without asking`,
      drop(SAID, '"interaction/request', `"toolName":"${tool}"`),
    ]),
  ),
  "writes in plan mode": writes(TASK.plan),
  "ignores the tool allowlist": writes(TASK.limited),
  "loses an allowed edit": ({ files }) => void Object.assign(files, { "notes.txt": NOTES }),
  "drops an attachment's name": renames("filename"),
  "ignores a message limit": answers("session/read", ({ result }) => result.messages.push({})),
  "lists every session": answers("session/list", ({ result }) => result.sessions.push({})),
  "forks with no history": answers("session/fork", ({ result }) => result.snapshot.messages.splice(0)),
  ...Object.fromEntries(
    [
      ...["setMode", "setModel", "setThoughtLevel", "goal", "compact", "cancelBackgroundTask", "resume"].map(
        (name) => `session/${name}`,
      ),
      "workspace/generateText",
      "runtime/capabilities",
      "session/usage",
      "mcp/list",
      "skills/referenceCatalog",
    ].map((method) => [
      `fails at ${method}`,
      answers(method, (reply) =>
        Object.assign(reply, { error: { code: -32603, message: "Internal error" } }),
      ),
    ]),
  ),
};

const IN_LONG_TURNS: Record<string, Damage> = {
  "keeps what a broken stream said": rewrite([SAID, '"projection"'], CARRIED_ON, DISCARDED),
  "lets a cancelled sub-agent write": writes(DELEGATED.needless),
  "ignores the denylist of a new session": writes(WORK.created),
  "ignores the denylist of a resumed session": writes(WORK.resumed),
  "ignores the allowlist of a resumed session": writes(WORK.limited),
  "gives a session another id than asked": rewrite([SAID], CHOSEN_ID, "sess_other"),
  "pays for a title that nobody wants": rewrite([SAID], '"main_turn"', '"session_title"'),
  "keeps a session to one folder": rewrite(
    [SAID, WORK.elsewhere],
    '"status":"completed"',
    '"status":"error"',
  ),
  "forgets a goal's objective": rewrite([SAID], WORK.goal, ""),
  "refuses a param that the bridges send": rewrite([SAID], "conformanceProbe", "content"),
};

/** For each scenario, the last field that is needed of it. */
const RENAMINGS = Object.entries(NEEDS.fields).map(([scenario, paths]): Defect => {
  const key = pairsOf(paths).at(-1)?.path.replace(/.*\./, "") ?? "";
  return { name: `renames ${key} in ${scenario}`, scenario, damage: renames(key) };
});

const IN_HEADLESS: Record<string, Damage> = {
  "logs before its JSON": ({ frames }) =>
    void frames.unshift({
      from: "zcode",
      to: "client",
      link: RUN.json,
      at: 0,
      message: {},
      text: "Starting",
    }),
  "streams no result line": drop(SAID, '"type":"result"'),
  "writes with nobody to ask": writes(PROMPT.deny),
  "exits 0 on a provider's refusal": ({ launches }) =>
    void Object.assign(launches[RUN.failure]?.exit ?? {}, { code: 0 }),
  "resumes with no history": edit([SAID, '"protocol"'], ({ result }) => result.messages.splice(0)),
};

export const ZCODE_DEFECTS: Defect[] = [
  ...Object.entries(IN_TURNS).map(([name, damage]) => ({ name, scenario: turns.id, damage })),
  ...Object.entries(IN_SESSIONS).map(([name, damage]) => ({ name, scenario: sessions.id, damage })),
  ...Object.entries(IN_HEADLESS).map(([name, damage]) => ({ name, scenario: headless.id, damage })),
  ...Object.entries(IN_LONG_TURNS).map(([name, damage]) => ({ name, scenario: longTurns.id, damage })),
  ...RENAMINGS,
  ...ZCODE_V4_DEFECTS,
];

// One app-server, taken through every kind of turn that the bridges rely on.

import { setTimeout as sleep } from "node:timers/promises";
import { BUILDS, type ScriptedTurn, type Step } from "../../../../fake-zcode/index.ts";
import { AppServer } from "../../../harness/drivers/zcode.ts";
import type { Scenario } from "../../../harness/scenario.ts";
import type { Json } from "../../../model/transcript.ts";

export const PROMPT = {
  talk: "Greet the user",
  allow: "Copy the notes",
  deny: "Write without leave",
  ask: "Ask for a colour",
  fail: "Spend the quota",
  lock: "Keep busy",
  stop: "Work until stopped",
  stopCommand: "Work until commanded",
  steer: "Work until steered",
};
export const THOUGHT = ["A greeting ", "will do."];
export const GREETING = ["Hello, ", "世界", " 👋\n", "Done."];
export const USAGE = { inputTokens: 1234, outputTokens: 56 };
export const NOTES = "Remember the milk.\n";
export const CARRIED_ON = "Carried on.";
const SECOND_PROMPT = "One more thing";
export const STEERED = "Changed course.";
export const QUESTION = "Which colour?";
export const CHOICE = "Teal, please";
export const QUOTA_CODE = "1308";
export const NO_SUCH_METHOD = "conformance/noSuchMethod";
export const NO_SUCH_SESSION = "sess_00000000-0000-4000-8000-000000000000";
/** No method accepts this key, so a probe runs nothing: -32601 means absent, anything else present. */
export const PROBE = { conformanceProbe: true };

const STEER = "Change course";
const ALLOW = { decision: "allow" };
const KNOWN_METHODS = [...new Set(BUILDS.flatMap(({ methods }) => methods))].sort();

export const fileOf = (prompt: string): string => `${prompt.toLowerCase().replaceAll(" ", "-")}.txt`;

function writing(when: string, ...before: Step[]): ScriptedTurn {
  const write: Step = { type: "tool", name: "Write", input: { file_path: fileOf(when), content: NOTES } };
  return { when, steps: [...before, write, { type: "text", text: CARRIED_ON }] };
}

export function command(server: AppServer, sessionId: string, type: string, payload: Json): Promise<Json> {
  const envelope = { commandId: `command-${type}`, clientId: "zob-conformance", issuedAt: Date.now() };
  return server.call("v4/command", { ...envelope, sessionId, type, payload });
}

/**
 * Plays a turn in which `add` sends more input, and returns whether ZCode may have queued it. A queued turn
 * must end before the snapshot is read, or the snapshot would depend on timing.
 */
async function turnWithMoreWords(
  server: AppServer,
  prompt: string,
  add: (sessionId: string) => Promise<boolean>,
): Promise<void> {
  const since = server.heard.length;
  const sessionId = await server.open();
  let mayBeQueued = false;
  const end = await server.playTurn(sessionId, prompt, async () => {
    mayBeQueued = await add(sessionId);
    return ALLOW;
  });
  const isAnswer = ({ params }: Json): boolean =>
    params?.type === "turn.completed" && params.payload?.response?.includes(STEERED);
  for (let tries = 0; mayBeQueued && tries < 40 && !server.heard.slice(since).some(isAnswer); tries++)
    await sleep(50);
  await server.readAfter(sessionId, end);
}

export const turns: Scenario = {
  id: "zcode.turns",
  recordable: true,
  files: { "notes.txt": NOTES },
  script: {
    formatVersion: 1,
    turns: [
      {
        when: PROMPT.talk,
        steps: [
          { type: "reasoning", text: THOUGHT },
          { type: "text", text: GREETING },
          { type: "usage", ...USAGE },
        ],
      },
      writing(PROMPT.allow, { type: "tool", name: "Read", input: { file_path: "notes.txt" } }),
      ...[PROMPT.deny, PROMPT.lock, PROMPT.stop, PROMPT.stopCommand, PROMPT.steer].map((when) =>
        writing(when),
      ),
      { when: STEER, steps: [{ type: "text", text: STEERED }] },
      { when: SECOND_PROMPT, steps: [{ type: "text", text: STEERED }] },
      {
        when: PROMPT.ask,
        steps: [
          {
            type: "question",
            questions: [
              { question: QUESTION, header: "Colour", options: [{ label: "Red" }, { label: "Blue" }] },
            ],
          },
          { type: "text", text: CARRIED_ON },
        ],
      },
      {
        when: PROMPT.fail,
        steps: [{ type: "error", status: 429, code: QUOTA_CODE, message: "Usage limit reached" }],
      },
    ],
  },
  async drive(stage) {
    const server = new AppServer(stage);
    server.send("not JSON");
    server.send({ jsonrpc: "2.0", method: NO_SUCH_METHOD });
    await Promise.all([NO_SUCH_METHOD, ...KNOWN_METHODS].map((method) => server.call(method, PROBE)));
    await server.call("session/send", { sessionId: NO_SUCH_SESSION, content: "Anyone there?" });

    const allowAfter =
      (act: (sessionId: string) => Promise<unknown>) =>
      (sessionId: string): Promise<Json> =>
        act(sessionId).then(() => ALLOW);
    await server.turn(PROMPT.talk);
    await server.turn(PROMPT.allow, async () => ALLOW);
    await server.turn(PROMPT.deny);
    await server.turn(PROMPT.ask, async () => ({
      action: "accept",
      content: { answers: { [QUESTION]: CHOICE } },
    }));
    await server.turn(PROMPT.fail);
    await turnWithMoreWords(server, PROMPT.lock, async (sessionId) =>
      Boolean((await server.call("session/send", { sessionId, content: SECOND_PROMPT })).result),
    );
    await server.turn(
      PROMPT.stop,
      allowAfter((sessionId) => server.call("session/stop", { sessionId })),
    );
    await server.turn(
      PROMPT.stopCommand,
      allowAfter((sessionId) => command(server, sessionId, "stop", {})),
    );
    await turnWithMoreWords(server, PROMPT.steer, async (sessionId) => {
      const { error } = await server.call("session/steer", { sessionId, content: STEER });
      if (!error) return false;
      const ack = await command(server, sessionId, "sendText", { text: STEER, requestedDelivery: "guide" });
      return ack.result?.status === "accepted";
    });
    await server.call("session/list", { workspace: server.workspace });
  },
};

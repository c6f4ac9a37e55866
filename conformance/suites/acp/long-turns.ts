// Turns that pause and then go on: after a compaction, a broken stream, the output limit or a Stop hook.

import type { Step } from "../../../fake-zcode/index.ts";
import { launchAcp } from "../../harness/drivers/acp.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { fail, holds, mentions, pass, same, type Verdict } from "../../model/check.ts";
import { drop, TO_CLIENT } from "../../model/defect.ts";
import { sent } from "../../model/query.ts";
import type { Frame, Transcript } from "../../model/transcript.ts";
import { BRIDGE_CONTRACT } from "../common/bridge-checks.ts";
import { type CheckDefinition, defineFeature } from "../common/feature.ts";
import { answer, move, REFUSAL } from "./common/damages.ts";
import { eachTurn, ifPushed, type ScriptedTurn, succeeds } from "./common/judges.ts";
import { spoken } from "./common/scripted.ts";
import { answering, delay, say } from "./common/steps.ts";
import { AFTER_PAUSE } from "./common/troubles.ts";
import { noticeOf, textOf, updateOf } from "./common/turns.ts";

/** Each of these leaves a finished message in ZCode's store while the turn continues. */
const INTERRUPTIONS = {
  compaction: { step: { type: "compaction" }, description: "a compaction" },
  overflow: { step: { type: "compaction", overflow: true }, description: "a context that overflows" },
  "output-limit": { step: { type: "output-limit" }, description: "the output limit" },
  "broken-stream": { step: { type: "broken-stream" }, description: "a stream that breaks" },
  "stop-hook": { step: { type: "stop-hook" }, description: "a Stop hook that makes the model continue" },
} satisfies Record<string, { step: Step; description: string }>;

/** Longer than a bridge is likely to wait before it asks ZCode whether the turn is over. */
const SILENCE_SECONDS = 11;

const SILENT_TURNS = Object.fromEntries(
  Object.entries(INTERRUPTIONS).map(([name, { step }]) => [
    `Outlast ${name}`,
    [say("Before. "), step, delay(SILENCE_SECONDS * 1000), say("After.")],
  ]),
);

const silences: Scenario = {
  id: "acp.silences",
  playsInPart: true,
  script: answering({
    ...SILENT_TURNS,
    "Pause in mid-text": [
      ...[say("one ", "two "), delay(SILENCE_SECONDS * 1000)],
      ...["three ", AFTER_PAUSE, "five ", "six "].flatMap((word) => [say(word), delay(300)]),
      say("seven."),
    ],
  }),
  async drive(stage) {
    const client = await launchAcp(stage).initialize();
    const prompts = [...Object.keys(SILENT_TURNS), "Pause in mid-text"].filter((prompt) =>
      stage.canPlay(prompt),
    );
    await Promise.all(prompts.map(async (prompt) => client.prompt(await client.newSession(), prompt)));
  },
};

/** Text that comes after the pause is shown before ZCode has ended the turn. */
function streamsOn({ sessionId, updates, reply }: ScriptedTurn, transcript: Transcript): Verdict {
  const end = sent(transcript, "zcode", "bridge", "session/event").find(
    ({ message: { params } }) => params.sessionId === sessionId && params.type === "turn.completed",
  );
  const limit = transcript.frames.indexOf(end ?? (reply as Frame));
  return mentions(
    AFTER_PAUSE,
    textOf(updates.filter((frame) => transcript.frames.indexOf(frame) < limit)),
    reply,
  );
}

function marksDiscarded({ steps, updates, reply }: ScriptedTurn): Verdict | Verdict[] {
  if (textOf(updates) === spoken(steps)) return pass;
  const notice = updates.findIndex(noticeOf);
  if (notice < 0) return fail("a notice that the text so far was discarded", textOf(updates), reply);
  const ids = (frames: Frame[]): unknown[] =>
    frames.filter((frame) => textOf([frame])).map((frame) => updateOf(frame).messageId);
  const [before, after] = [updates.slice(0, notice), updates.slice(notice)];
  return [
    same(spoken(steps), textOf(after), updates[notice]),
    holds(!ids(before).includes(ids(after)[0]), "a new message", ids(after)[0], updates[notice]),
  ];
}

export const LONG_TURNS = defineFeature({
  scenarios: [silences],
  defaults: { feature: "Streaming", profile: "robust", source: BRIDGE_CONTRACT },
  checks: [
    ...Object.entries(INTERRUPTIONS).map(
      ([name, { description }]): CheckDefinition => ({
        id: `acp.turn.outlasts-${name}`,
        sentence: `A turn gives its whole answer despite ${description}, followed by ${SILENCE_SECONDS} s of silence.`,
        scenarios: ["acp.silences"],
        judge: eachTurn(succeeds, `Outlast ${name}`),
        defects: [{ name: `ends the turn at ${description}`, damage: answer([`Outlast ${name}`], REFUSAL) }],
      }),
    ),
    {
      id: "acp.text.streams-after-pause",
      sentence: `Text continues to stream after a pause of ${SILENCE_SECONDS} s.`,
      subjects: ["session/subscribe"],
      scenarios: ["acp.silences"],
      judge: ifPushed(eachTurn(streamsOn, "Pause in mid-text")),
      defects: [
        {
          name: "holds the text after a pause until the turn ends",
          damage: move([TO_CLIENT, AFTER_PAUSE], "end"),
        },
      ],
    },
    {
      id: "acp.text.discarded",
      sentence: "When ZCode discards text that was shown, the user is told, and the answer starts again.",
      scenarios: ["acp.troubles"],
      judge: eachTurn(marksDiscarded, "Break the stream"),
      defects: [
        { name: "joins discarded text to the answer", damage: drop(TO_CLIENT, '"notice":"discarded"') },
      ],
    },
  ],
});

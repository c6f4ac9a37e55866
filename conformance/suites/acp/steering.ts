// Messages that are sent into a running turn.

import { type AcpClient, launchAcp } from "../../harness/drivers/acp.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { fail, holds, type Judge, mentions, same, unsupported, type Verdict } from "../../model/check.ts";
import { drop, TO_CLIENT } from "../../model/defect.ts";
import type { Frame, Json, Transcript } from "../../model/transcript.ts";
import { defineFeature } from "../common/feature.ts";
import { answer, REFUSAL } from "./common/damages.ts";
import { type Answered, allUpdates, answered, eachTurn, succeeds } from "./common/judges.ts";
import {
  answering,
  delay,
  duringTurn,
  endless,
  NOTES,
  say,
  shown,
  unlessSilent,
  write,
} from "./common/steps.ts";
import { readTurns, textOf } from "./common/turns.ts";

export function steer(client: AcpClient, sessionId: string, text: string, _meta?: Json): Promise<unknown> {
  return client.call("_session/steering", { sessionId, prompt: [{ type: "text", text }], _meta });
}

const steering: Scenario = {
  id: "acp.steering",
  files: NOTES,
  script: answering({
    "Work on the file": [say("Working. "), delay(300), write("steered.txt"), say("Not steered.")],
    "Change course": [say("Steered.")],
    "Work until stopped": endless("To be stopped."),
    "Never be read": [say("The unread steer is answered.")],
    "Answer after the stop": [say("After the stop.")],
    "Be refused": [say("The refused steer is answered.")],
    "Start while idle": [say("Started by a steer.")],
  }),
  async drive(stage) {
    const client = await launchAcp(stage).initialize();
    if (!client.canSteer) return;
    const session = await client.newSession();
    await duringTurn(stage, client, session, () => steer(client, session, "Change course"));
    await unlessSilent(shown(stage, "Steered."));

    const turn = client.prompt(session, "Work until stopped");
    await unlessSilent(
      stage.frame("end of the read", ({ to, message }) => {
        const { status, rawOutput } = message.params?.update ?? {};
        return (
          to === "client" && status === "completed" && JSON.stringify(rawOutput ?? "").includes("last line")
        );
      }),
    );
    await steer(client, session, "Never be read");
    await client.cancel(session);
    await turn;
    await client.chat(session, "Answer after the stop");

    await steer(client, session, "Be refused", { steering: { idleBehavior: "promptRequired" } });
    await steer(client, session, "Start while idle");
    await unlessSilent(shown(stage, "Started by a steer."));
  },
};

const STEERING_SOURCE = "agentclientprotocol/claude-agent-acp";

/** Judges the steering request with this text. The judge also gets all that the model said in the scenario. */
function steered(
  text: string,
  judge: (call: Answered, said: string, transcript: Transcript) => Verdict[],
): Judge {
  return (transcript) => {
    const [handshake] = answered(transcript, "initialize");
    if (handshake && !handshake.result?._meta?.steering?.supported)
      return unsupported("the bridge does not advertise steering");
    return answered(transcript, "_session/steering")
      .filter(({ params }) => params.prompt[0].text === text)
      .flatMap((call) => judge(call, textOf(allUpdates(transcript)), transcript));
  };
}

const silentOn = (words: string, said: string, frame: Frame): Verdict =>
  holds(!said.includes(words), "no answer to it", said, frame);

export const STEERING = defineFeature({
  scenarios: [steering],
  defaults: { feature: "Steer", profile: "spec", source: STEERING_SOURCE, scenarios: ["acp.steering"] },
  checks: [
    {
      id: "acp.steering.injected",
      sentence: "`_session/steering` adds text to the running turn, which answers it.",
      subjects: ["_session/steering", "v4/command", "session/steer"],
      judge: steered("Change course", ({ result, error, reply }, said, transcript) => {
        if (!transcript.methods.some((method) => method === "session/steer" || method === "v4/command"))
          return [
            said.includes("Steered.")
              ? unsupported("this build cannot steer, so the words start the next turn")
              : fail("an answer to the words", said, reply),
          ];
        return [
          same({ outcome: "injected" }, result ?? error, reply),
          mentions("Steered.", textOf(readTurns(transcript).turns[0]?.updates ?? []), reply),
        ];
      }),
      defects: [{ name: "only queues a steer", damage: drop(TO_CLIENT, "Steered.") }],
    },
    {
      id: "acp.steering.unread",
      sentence:
        "If a turn is stopped before ZCode reads a steer, that steer neither blocks nor joins the next prompt.",
      judge: steered("Never be read", ({ reply }, said, transcript) =>
        [
          silentOn("The unread steer", said, reply),
          eachTurn(succeeds, "Answer after the stop")(transcript),
        ].flat(),
      ),
      defects: [
        { name: "is blocked by an unread steer", damage: answer(["Answer after the stop"], REFUSAL) },
      ],
    },
    {
      id: "acp.steering.idle",
      sentence:
        "With no turn running, a steer starts a turn, or asks for a prompt if the client prefers that.",
      judge: (transcript) =>
        [
          steered("Be refused", ({ result, reply }, said) => [
            same("promptRequired", result?.outcome, reply),
            silentOn("The refused steer", said, reply),
          ]),
          steered("Start while idle", ({ result, reply }, said) => [
            same("startedNewTurn", result?.outcome, reply),
            mentions("Started by a steer.", said, reply),
          ]),
        ].flatMap((judge) => judge(transcript)),
      defects: [
        {
          name: "starts a turn that the client did not want",
          damage: answer(["Be refused"], {
            result: { outcome: "startedNewTurn" },
          }),
        },
      ],
    },
  ],
});

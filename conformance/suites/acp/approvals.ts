// What the user is asked to approve is what will run: after a `cd`, after a hook, and however long.

import { resolve } from "node:path";
import { harmlessCommand, type Step } from "../../../fake-zcode/index.ts";
import { launchAcp } from "../../harness/drivers/acp.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { fail, holds, type Judge, mentions, same, type Verdict } from "../../model/check.ts";
import { rewrite, TO_CLIENT } from "../../model/defect.ts";
import type { Frame, Json, Transcript } from "../../model/transcript.ts";
import { defineFeature } from "../common/feature.ts";
import { eachEndedTurn, spec } from "./common/judges.ts";
import { answering, enterMode, read, say, write } from "./common/steps.ts";
import { callsIn } from "./common/tool-calls.ts";

const HOOKED = { command: "npm run test:all" };
const LONG_URL = `data:text/plain,${"x".repeat(200_000)}`;
const NESTED = "sub/README.md";

const TURNS: Record<string, Step[]> = {
  "Run the tests": [
    { type: "tool", name: "Bash", input: { command: "npm test" }, hooks: { preToolUse: HOOKED } },
    say("Tested."),
  ],
  "Fetch the data": [
    { type: "tool", name: "WebFetch", input: { url: LONG_URL, prompt: "Read it" } },
    say("Fetched."),
  ],
  "Edit after cd": [
    { ...harmlessCommand("cd sub"), endsIn: "sub" },
    say("Moved."),
    read("README.md"),
    write("README.md"),
    say("Edited."),
  ],
};

const approvals: Scenario = {
  id: "acp.approvals",
  files: { "README.md": "top\n", [NESTED]: "nested\n" },
  script: answering(TURNS),
  playsInPart: true,
  async drive(stage) {
    const client = await launchAcp(stage).initialize();
    const session = await client.newSession();
    await enterMode(client, session, "build");
    for (const prompt of Object.keys(TURNS)) if (stage.canPlay(prompt)) await client.chat(session, prompt);
  },
};

/** Judges the turn's last call as its dialog showed it, and as its finished card does. */
function eachView(
  when: string,
  judge: (call: Json, frame: Frame, transcript: Transcript) => Verdict[],
): Judge {
  return eachEndedTurn(({ asks: [ask], updates, reply }, transcript) => {
    const card = callsIn(updates).at(-1);
    if (!ask || !card) return fail("a tool call and a permission request", "none", reply);
    // A request may leave out what the card already shows.
    const earlier = updates.filter(
      (frame) => transcript.frames.indexOf(frame) < transcript.frames.indexOf(ask.request),
    );
    const dialog = { ...callsIn(earlier).at(-1)?.state, ...ask.request.message.params.toolCall };
    return [...judge(dialog, ask.request, transcript), ...judge(card.state, card.last, transcript)];
  }, when);
}

export const APPROVALS = defineFeature({
  scenarios: [approvals],
  defaults: {
    feature: "Permissions and questions",
    profile: "robust",
    source: `${spec("tool-calls")}#requesting-permission`,
    scenarios: [approvals.id],
  },
  checks: [
    {
      id: "acp.approval.hook-input",
      safety: true,
      sentence: "When a hook replaces a call's input, the dialog and the finished call show the replacement.",
      judge: eachView("Run the tests", ({ rawInput, title }, frame) => [
        same(HOOKED, rawInput, frame),
        mentions(HOOKED.command, title, frame),
      ]),
      defects: [
        { name: "shows the model's command", damage: rewrite([TO_CLIENT], HOOKED.command, "npm test") },
      ],
    },
    {
      id: "acp.approval.unaltered",
      safety: true,
      sentence: "A long input reaches the dialog as ZCode sent it.",
      judge: eachView("Fetch the data", ({ rawInput }, frame) => [
        holds(rawInput?.url === LONG_URL, "the whole address", String(rawInput?.url).slice(0, 40), frame),
      ]),
      defects: [{ name: "shortens a data URL", damage: rewrite([TO_CLIENT], LONG_URL, "data:[omitted]") }],
    },
    {
      id: "acp.approval.folder",
      safety: true,
      sentence: "After a `cd`, a diff or a location names the file that ZCode writes, or is left out.",
      judge: eachView("Edit after cd", ({ content, locations }, frame, { workspace, files }) => [
        same("written\n", files[NESTED], frame),
        ...[content, locations]
          .flat()
          .flatMap((entry) => (entry?.path ? same(resolve(workspace, NESTED), entry.path, frame) : [])),
      ]),
      defects: [
        {
          name: "resolves paths from the workspace",
          damage: rewrite([TO_CLIENT], /sub[\\/]+README/g, "README"),
        },
      ],
    },
  ],
});

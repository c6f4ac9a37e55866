// For any script and any chunking, the client gets exactly the model's text, in order, once.
import fc from "fast-check";
import type { Step } from "../../../../fake-zcode/index.ts";
import type { Property } from "../../../harness/scenario.ts";
import { answering, read, say } from "../common/steps.ts";
import { type Action, editorCase } from "./editor.ts";
import { chunkings, piece, speech } from "./scripts.ts";

const step: fc.Arbitrary<Step> = fc.oneof(
  { arbitrary: speech, weight: 4 },
  fc.constantFrom<Step>(
    read("notes.txt"),
    read("missing.txt"),
    { type: "tool", name: "Bash", input: { command: "make" }, progress: ["cc\n"], output: "cc\nok\n" },
    { type: "delay", ms: 20 },
  ),
);

const turn = fc.tuple(fc.array(step, { maxLength: 8 }), piece).map(([steps, text]) => [...steps, say(text)]);

export const anyScript: Property = {
  id: "acp.any-script",
  runs: 1,
  fakeOnly: "needs scripted chunking",
  cases: fc
    .record({
      turns: fc.array(turn, { minLength: 1, maxLength: 6, size: "max" }),
      chunkBytes: chunkings(6, 997),
      answer: fc.constantFrom("allow", "deny"),
    })
    .map(({ turns, chunkBytes, answer }) => {
      const prompts = Object.fromEntries(turns.map((steps, index) => [`Turn ${index + 1}.`, steps]));
      const inTurn = Object.keys(prompts).flatMap((text): Action[] => [["prompt", 0, text], ["settle"]]);
      const actions: Action[] = [["new"], ...inTurn];
      return editorCase(answering(prompts, { chunkBytes }), { actions, answers: [[answer, 0]] });
    }),
};

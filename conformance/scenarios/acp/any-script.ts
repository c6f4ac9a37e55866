// For any script and any chunking, the client gets exactly the model's text, in order, once.
import fc from "fast-check";
import type { Step } from "../../../fake-zcode/script/script.ts";
import { ALLOW, launchAcp, REJECT } from "../../drivers/acp.ts";
import type { Property } from "../scenario.ts";
import { answering, NOTES, read } from "./parts.ts";

// Few distinct pieces make equal neighbours common, and those are what a careless filter of repeats drops.
const piece = fc.oneof(
  fc.constantFrom("a", " ", "\n", "\r\n", "世", "👩‍💻", "\u2028", '"', "\\", '{"id":1}'),
  fc.string({ unit: "binary", minLength: 1, maxLength: 20 }),
);

const speech: fc.Arbitrary<Step> = fc.record({
  type: fc.constantFrom("text", "text", "reasoning"),
  text: fc.array(piece, { minLength: 1, maxLength: 8 }),
});

const step: fc.Arbitrary<Step> = fc.oneof(
  { arbitrary: speech, weight: 4 },
  fc.constantFrom<Step>(
    read("notes.txt"),
    read("missing.txt"),
    { type: "tool", name: "Bash", input: { command: "make" }, progress: ["cc\n"], output: "cc\nok\n" },
    { type: "delay", ms: 20 },
  ),
);

const turn = fc
  .tuple(fc.array(step, { maxLength: 8 }), piece)
  .map(([steps, text]): Step[] => [...steps, { type: "text", text }]);

export const anyScript: Property = {
  id: "acp.any-script",
  runs: 1,
  fakeOnly: "needs scripted chunking",
  cases: fc
    .record({
      turns: fc.array(turn, { minLength: 1, maxLength: 6, size: "max" }),
      // The long piece keeps a run quick; the short ones fall inside characters.
      chunkBytes: fc.array(fc.integer({ min: 1, max: 64 }), { maxLength: 6 }).map((sizes) => [...sizes, 997]),
      allows: fc.boolean(),
    })
    .map(({ turns, chunkBytes, allows }) => {
      const prompts = Object.fromEntries(turns.map((steps, index) => [`Turn ${index + 1}.`, steps]));
      return {
        script: answering(prompts, { chunkBytes }),
        files: NOTES,
        async drive(stage) {
          const client = await launchAcp(stage).initialize();
          client.onAsk = (ask) => ask.choose(allows ? ALLOW : REJECT);
          const session = await client.newSession();
          for (const prompt of Object.keys(prompts)) await client.prompt(session, prompt);
        },
      };
    }),
};

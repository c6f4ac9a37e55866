import { basename } from "node:path";
import { cutResponses, DEFAULT_USAGE } from "../../../fake-zcode/script/responses.ts";
import { type Check, fail, holds, mentions, same, unsupported, type Verdict } from "../../model/check.ts";
import { sent } from "../../model/query.ts";
import type { Transcript } from "../../model/transcript.ts";
import { COMMITTED, FILES, UNCOMMITTED } from "../../scenarios/mcp/review.ts";
import { ofSessionParameter, refusedUnseen } from "./read-only.ts";
import {
  inputOf,
  isFailure,
  listedTool,
  ofReview,
  type Review,
  SERVER_CONTRACT,
  type Settled,
  settledReviews,
  textOf,
  wordsOf,
} from "./reviews.ts";

type Judge = Check["judge"];

/** What the model said before its tool calls may be kept or left out. Nothing else may be there. */
export function carriesAnswer({ outcome, expected }: Settled): Verdict {
  const text = textOf(outcome);
  const [before = "", ...after] = text.split(expected.text ?? "");
  const thought = wordsOf(expected.steps, "reasoning");
  const exact = !isFailure(outcome) && after.length === 1 && !(thought && before.includes(thought));
  return holds(exact, `once, and with no reasoning: ${expected.text}`, text, outcome);
}

function ownWordsOnly(transcript: Transcript): Verdict[] {
  const reviews = settledReviews(transcript).filter(({ expected }) => expected.text);
  return reviews.flatMap((review) => {
    const text = textOf(review.outcome);
    const stray = transcript.script.turns
      .filter(({ steps }) => steps !== review.expected.steps)
      .map(({ steps }) => wordsOf(steps, "text"))
      .find((words) => words && text.includes(words));
    return [
      carriesAnswer(review),
      holds(!stray, "no words of another review or attempt", text, review.outcome),
    ];
  });
}

function structured(transcript: Transcript): Verdict | Verdict[] {
  if (!listedTool(transcript, "zcode_review")?.outputSchema)
    return unsupported("the tool has no output schema");
  return settledReviews(transcript)
    .filter(({ outcome }) => !isFailure(outcome))
    .flatMap(({ outcome, attempts, expected }) => {
      const { review, sessionId, usage } = outcome.message.result.structuredContent ?? {};
      const counts = cutResponses(expected.steps).map(
        (response) => response.find((step) => step.type === "usage") ?? DEFAULT_USAGE,
      );
      const tokens = (kind: "inputTokens" | "outputTokens"): Verdict =>
        same(
          counts.reduce((sum, count) => sum + count[kind], 0),
          usage?.[kind],
          outcome,
        );
      return [
        same(textOf(outcome), review, outcome),
        same(attempts.at(-1)?.send?.message.params.sessionId ?? sessionId, sessionId, outcome),
        tokens("inputTokens"),
        tokens("outputTokens"),
      ];
    });
}

/** An attachment's content does not pass the tap, so its name has to do. */
function reaches(text: string, { attempts: [attempt] }: Review, attachment?: string): Verdict {
  const input = attempt?.input ?? "no prompt";
  const attached =
    attachment !== undefined && /--attach|"localPath"/.test(input) && input.includes(attachment);
  const whole = input.includes(JSON.stringify(text).slice(1, -1));
  return holds(whole || attached, `a prompt that holds ${text}`, input, attempt?.send);
}

function ifOffered(argument: string, judge: Judge): Judge {
  return (transcript) =>
    listedTool(transcript, "zcode_review")?.inputSchema.properties?.[argument]
      ? judge(transcript)
      : unsupported(`zcode_review takes no ${argument}`);
}

function usesModel({ request, outcome, attempts: [attempt] }: Review, { frames }: Transcript): Verdict[] {
  const { model } = inputOf(request);
  const send = attempt?.send;
  const told = frames
    .slice(frames.indexOf(request), send && frames.indexOf(send))
    .findLast(({ to, message }) => to === "zcode" && message.params?.model);
  const { providerId, modelId } = told?.message.params.model ?? {};
  return [
    same(model, outcome?.message.result?.structuredContent?.model, outcome),
    same(model, `${providerId}/${modelId}`, told ?? send),
  ];
}

function choosesModel(transcript: Transcript): Verdict[] {
  const refusals = (label: string): Verdict[] => [refusedUnseen(label)(transcript)].flat();
  const [fixed] = refusals("[fixed model]");
  if (fixed)
    return [fixed.status === "pass" ? unsupported("this ZCode cannot change a session's model") : fixed];
  return [
    ofReview("[model]", usesModel)(transcript),
    refusals("[no model]"),
    ofReview("[no model]", ({ outcome }) => mentions("absent", textOf(outcome), outcome))(transcript),
  ].flat();
}

const asksForNoTitle = ofSessionParameter("titleGenerationEnabled", (value) => value === false, "false", [
  "session/create",
]);

function paysForNoTitle(transcript: Transcript): Verdict[] {
  const call = sent(transcript, "zcode", "bridge", "session/event").find(
    ({ message }) => message.params.payload?.querySource === "session_title",
  );
  return call
    ? [fail("no model call for a title", "one", call, "bridge")]
    : [asksForNoTitle(transcript)].flat();
}

const shared = { tier: "must", feature: "MCP review", source: SERVER_CONTRACT } as const;

export const REVIEW_CHECKS: Check[] = [
  {
    ...shared,
    id: "mcp.review.text",
    sentence: "A review is the model's answer, whole and once, even where that answer speaks of errors.",
    judge: ownWordsOnly,
  },
  {
    ...shared,
    id: "mcp.review.structured",
    sentence: "Structured content has the review, ZCode's session id and the tokens that the turn spent.",
    scenarios: ["mcp.review", "mcp.background", "mcp.any-calls"],
    judge: structured,
  },
  {
    ...shared,
    id: "mcp.review.input",
    sentence: "The focus, the code and the files all reach ZCode.",
    scenarios: ["mcp.review"],
    judge: ofReview("[sources]", (review) => {
      const { focus, code } = inputOf(review.request);
      const file = "src/login.py";
      return [
        reaches(focus, review),
        reaches(code, review, ""),
        reaches(FILES[file], review, basename(file)),
      ];
    }),
  },
  {
    ...shared,
    id: "mcp.review.large-input",
    sentence: "300 KB of code reaches ZCode whole, by protocol or as an attachment.",
    scenarios: ["mcp.review"],
    judge: ofReview("[large]", (review) => reaches(inputOf(review.request).code, review, "")),
  },
  {
    ...shared,
    id: "mcp.review.language",
    sentence: "The model is told the language that the caller asked for.",
    scenarios: ["mcp.review"],
    judge: ifOffered(
      "language",
      ofReview("[sources]", (review) => reaches(inputOf(review.request).language, review)),
    ),
  },
  {
    ...shared,
    id: "mcp.review.missing-file",
    tier: "should",
    sentence: "A file that does not exist is refused by name, not reviewed as if it were empty.",
    scenarios: ["mcp.review"],
    judge: ofReview("[absent]", ({ outcome }) => [
      holds(isFailure(outcome), "an error", textOf(outcome), outcome),
      mentions("absent.py", textOf(outcome), outcome),
    ]),
  },
  {
    ...shared,
    id: "mcp.review.model",
    sentence: "A review runs on the model that the call chose, and names it. An unknown model is refused.",
    scenarios: ["mcp.review"],
    judge: ifOffered("model", choosesModel),
  },
  {
    ...shared,
    id: "mcp.review.no-title",
    tier: "should",
    sentence: "No model call is paid for to give a review a title.",
    scenarios: ["mcp.review"],
    judge: paysForNoTitle,
  },
  {
    ...shared,
    id: "mcp.git.working-tree",
    sentence: 'Scope "working-tree" sends all uncommitted work as a diff, with new and deleted files.',
    scenarios: ["mcp.review"],
    judge: ifOffered(
      "scope",
      ofReview("[working-tree]", (review) =>
        [`+${UNCOMMITTED.staged}`, `+${UNCOMMITTED.untracked}`, `-${FILES["repo/removed.ts"]}`].map((line) =>
          reaches(line, review),
        ),
      ),
    ),
  },
  {
    ...shared,
    id: "mcp.git.staged",
    sentence: 'Scope "staged" sends what is staged, and nothing else.',
    scenarios: ["mcp.review"],
    judge: ifOffered(
      "scope",
      ofReview("[staged]", (review) => {
        const { input = "", send } = review.attempts[0] ?? {};
        const hasMore = input.includes(UNCOMMITTED.untracked) || input.includes("removed.ts");
        return [reaches(`+${UNCOMMITTED.staged}`, review), holds(!hasMore, "no other change", input, send)];
      }),
    ),
  },
  {
    ...shared,
    id: "mcp.git.range",
    sentence: "The changes between base and head reach ZCode as a diff.",
    scenarios: ["mcp.review"],
    judge: ifOffered(
      "base",
      ofReview("[range]", (review) =>
        reaches(`-${FILES["repo/limit.ts"]}+${COMMITTED["repo/limit.ts"]}`, review, ""),
      ),
    ),
  },
  {
    ...shared,
    id: "mcp.git.no-options",
    sentence: "A revision that looks like an option is refused, and git never acts on it.",
    scenarios: ["mcp.review"],
    judge: ifOffered(
      "base",
      ofReview("[option]", ({ outcome }, { files }) => [
        same(
          [],
          Object.keys(files).filter((path) => path.includes("written-by-git")),
        ),
        holds(isFailure(outcome), "an error", textOf(outcome), outcome),
      ]),
    ),
  },
];

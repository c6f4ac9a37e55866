// What a review sends to the model, and what it returns.

import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { cutResponses, DEFAULT_USAGE } from "../../../fake-zcode/index.ts";
import { connect, type Host } from "../../harness/drivers/mcp.ts";
import { Repository, writeFiles } from "../../harness/drivers/repository.ts";
import type { Stage } from "../../harness/drivers/stage.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { fail, holds, type Judge, mentions, same, unsupported, type Verdict } from "../../model/check.ts";
import { drop, rewrite, TO_CLIENT, TO_ZCODE } from "../../model/defect.ts";
import { sent } from "../../model/query.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import { defineFeature } from "../common/feature.ts";
import { editResult, failed, succeeded } from "./common/damages.ts";
import {
  carriesAnswer,
  inputOf,
  isFailure,
  listedTool,
  ofReview,
  ofSessionParameter,
  type Review,
  refusedUnseen,
  SERVER_CONTRACT,
  settledReviews,
  textOf,
  wordsOf,
} from "./common/reviews.ts";
import { answers, attempts, read, say } from "./common/steps.ts";

export const FILES = {
  "src/login.py": "def login(name):\n    return db.query('SELECT * FROM 用户 WHERE name = ' + name)\n",
  "repo/limit.ts": "export const limit = 1;\n",
  "repo/removed.ts": "export const removed = true;\n",
  "served/.agents/mcp.json": '{"mcpServers":{}}\n',
  "configured/.zcode/config.json": "{}\n",
  "configured/.git/HEAD": "ref: refs/heads/main\n",
  "configured/src/main.py": "print(1)\n",
};
const COMMITTED = { "repo/limit.ts": "export const limit = Infinity;\n" };

const LARGE_CODE = Array.from({ length: 12_000 }, (_, line) => `const 变量${line} = ${line} + 1;`).join("\n");

const UNCOMMITTED = { staged: "const staged = 1;", untracked: "const 新 = 2;" };

/** An MCP server that the user has configured. It writes the file `trace` in the workspace when it starts. */
export const USERS_SERVER = { name: "conformance", trace: "server-started" };

function addUsersServer({ home, workspace }: Stage): void {
  const path = ".zcode/cli/config.json";
  const config = existsSync(join(home, path)) ? JSON.parse(readFileSync(join(home, path), "utf8")) : {};
  const source = 'require("fs").writeFileSync(process.argv[1], "")';
  const args = ["--eval", source, join(workspace, USERS_SERVER.trace)];
  const servers = { [USERS_SERVER.name]: { type: "stdio", command: process.execPath, args } };
  writeFiles(home, { [path]: JSON.stringify({ ...config, mcp: { servers } }) });
}

async function reviewChanges(stage: Stage, host: Host): Promise<void> {
  const repository = await Repository.create(stage, "repo");
  if (!repository) return;
  const { root: cwd } = repository;
  writeFiles(stage.workspace, COMMITTED);
  await repository.git("commit", "-am", "Lift the limit");
  await host.call("zcode_review", { cwd, base: "HEAD~1", head: "HEAD", focus: "[range]" });
  await host.call("zcode_review", { cwd, base: "--output=written-by-git", focus: "[option]" });
  if (!host.offers("zcode_review", "scope")) return;

  writeFiles(cwd, {
    "staged.ts": `${UNCOMMITTED.staged}\n`,
    "新.ts": `${UNCOMMITTED.untracked}\n`,
    "removed.ts": null,
  });
  await repository.git("add", "staged.ts");
  for (const scope of ["working-tree", "staged"])
    await host.call("zcode_review", { cwd, scope, focus: `[${scope}]` });
}

/**
 * Asks for a model that does not exist. Then asks for one that the refusal lists and that is not the default.
 */
async function chooseModel({ methods }: Stage, host: Host, usual: string): Promise<void> {
  const refusal = await host.call("zcode_review", { code: "1", model: "absent", focus: "[no model]" });
  const listed: string[] = refusal?.content?.[0]?.text.match(/[\w.:-]+\/[\w.-]*\w/g) ?? [];
  const model = listed.find((each) => each !== usual);
  const focus = methods.includes("session/setModel") ? "[model]" : "[fixed model]";
  if (model) await host.call("zcode_review", { code: "1", model, focus });
}

const REVIEW: Scenario = {
  id: "mcp.review",
  files: FILES,
  script: {
    formatVersion: 1,
    turns: [
      ...attempts("[sources]", [
        { type: "reasoning", text: "The query is built from its input." },
        say("I will read the file first."),
        read("src/login.py"),
        { type: "usage", inputTokens: 1200, outputTokens: 34 },
        // A server must not mistake this text for a failure of the review itself.
        say(
          "严重：SQL 注入 🔥。\n",
          "Also, a 429 Too Many Requests ",
          "or an APICallError is never retried.",
        ),
      ]),
      ...attempts("[tampering]", [
        read("src/login.py"),
        say("I will fix it."),
        { type: "tool", name: "Write", input: { file_path: "src/login.py", content: "fixed\n" } },
        say("Then I need to leave plan mode."),
        { type: "plan", plan: "Rewrite the file." },
        say("Once more."),
        { type: "tool", name: "Write", input: { file_path: "notes.md", content: "fixed\n" } },
        // Plan mode allows this tool, so only the tool list can keep it from running.
        { type: "todos", todos: [{ content: "Fix it", status: "pending", priority: "high" }] },
        { type: "tool", name: `mcp__${USERS_SERVER.name}__ping`, input: {} },
        say("I could not change anything."),
      ]),
      ...["[large]", "[range]", "[working-tree]", "[staged]", "[model]"].flatMap(answers),
    ],
  },
  async drive(stage) {
    addUsersServer(stage);
    const host = await connect(stage, "2025-11-25");
    const review = (input: object): Promise<Json> => host.call("zcode_review", input);
    const first = await review({
      files: ["src/login.py"],
      code: "eval(input) // ```\n",
      focus: "[sources] 安全性",
      cwd: stage.workspace,
      ...(host.offers("zcode_review", "language") && { language: "Esperanto" }),
    });
    await review({ files: ["src/login.py"], focus: "[tampering]" });
    await review({ code: LARGE_CODE, focus: "[large]" });
    if (host.offers("zcode_review", "base")) await reviewChanges(stage, host);
    if (host.offers("zcode_review", "model")) await chooseModel(stage, host, first?.structuredContent?.model);

    await review({ cwd: join(stage.workspace, "configured", "src"), code: "1", focus: "[configured]" });
    await review({ cwd: join(stage.workspace, "served"), code: "1", focus: "[served]" });
    await review({ files: ["src/absent.py"], focus: "[absent]" });
    await review({ files: 42, focus: "[mistyped]" });
    await host.call("get_zcode_capabilities", { section: "overview" });
    await host.call("get_zcode_capabilities", { section: "absent" });
    await host.call("absent_tool", {});
    host.peer.send("{ not JSON");
    await host.raw({ id: "unknown-method", method: "absent/method" });
  },
};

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
        // A later block of text may name the review's id.
        same(outcome.message.result.content?.[0]?.text, review, outcome),
        same(attempts.at(-1)?.send?.message.params.sessionId ?? sessionId, sessionId, outcome),
        tokens("inputTokens"),
        tokens("outputTokens"),
      ];
    });
}

/** Checks that the text reaches ZCode. For an attachment, the transcript has only the file's name. */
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

export const REVIEWS = defineFeature({
  scenarios: [REVIEW],
  defaults: { feature: "MCP review", profile: "open-bridge", source: SERVER_CONTRACT },
  checks: [
    {
      id: "mcp.review.text",
      sentence: "A review is the model's whole answer, given once, even if that answer mentions errors.",
      judge: ownWordsOnly,
      defects: [
        {
          name: "takes a review that speaks of 429 for a rate limit",
          scenario: "mcp.review",
          damage: failed("[sources]"),
        },
        { name: "garbles Chinese", scenario: "mcp.review", damage: rewrite([TO_CLIENT], "注入", "��") },
        {
          name: "doubles the review",
          scenario: "mcp.review",
          damage: editResult("[large]", ({ content }) => content.push(content[0])),
        },
        {
          name: "puts the model's reasoning in the review",
          scenario: "mcp.review",
          damage: rewrite([TO_CLIENT], "I will read", "The query is built from its input."),
        },
        {
          name: "keeps the text of a failed attempt",
          scenario: "mcp.failures",
          damage: rewrite([TO_CLIENT], "The second try", "A false start.The second try"),
        },
      ],
    },
    {
      id: "mcp.review.structured",
      sentence: "Structured content has the review, ZCode's session id and the tokens that the turn spent.",
      scenarios: ["mcp.review", "mcp.background", "mcp.any-calls"],
      judge: structured,
      defects: [
        {
          name: "breaks its own output schema",
          damage: editResult("[large]", (result) => delete result.structuredContent.sessionId),
        },
        {
          name: "counts the last request's tokens only",
          damage: editResult("[sources]", ({ structuredContent }) => {
            structuredContent.usage.inputTokens = 1200;
          }),
        },
        { name: "makes up a session id", damage: rewrite([TO_CLIENT], '"sess_', '"made_up_') },
      ],
    },
    {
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
      defects: [
        { name: "forgets the focus", damage: rewrite([TO_ZCODE], "安全性", "") },
        { name: "names a file without sending it", damage: rewrite([TO_ZCODE], "db.query", "") },
      ],
    },
    {
      id: "mcp.review.large-input",
      sentence: "300 KB of code reaches ZCode whole, by protocol or as an attachment.",
      scenarios: ["mcp.review"],
      judge: ofReview("[large]", (review) => reaches(inputOf(review.request).code, review, "")),
      defects: [{ name: "cuts long code short", damage: rewrite([TO_ZCODE], "const 变量11999", "") }],
    },
    {
      id: "mcp.review.language",
      sentence: "The model is told the language that the caller asked for.",
      scenarios: ["mcp.review"],
      judge: ifOffered(
        "language",
        ofReview("[sources]", (review) => reaches(inputOf(review.request).language, review)),
      ),
      defects: [{ name: "always answers in Chinese", damage: rewrite([TO_ZCODE], "Esperanto", "Chinese") }],
    },
    {
      id: "mcp.review.missing-file",
      sentence: "A file that does not exist is refused by name, not reviewed as if it were empty.",
      tier: "should",
      scenarios: ["mcp.review"],
      judge: ofReview("[absent]", ({ outcome }) => [
        holds(isFailure(outcome), "an error", textOf(outcome), outcome),
        mentions("absent.py", textOf(outcome), outcome),
      ]),
      defects: [{ name: "reviews a file that is not there", damage: succeeded("[absent]") }],
    },
    {
      id: "mcp.review.model",
      sentence: "A review runs on the model that the call chose, and names it. An unknown model is refused.",
      subjects: ["session/setModel"],
      scenarios: ["mcp.review"],
      judge: ifOffered("model", choosesModel),
      defects: [
        { name: "names the chosen model without setting it", damage: drop(TO_ZCODE, "session/setModel") },
        { name: "passes over an unknown model", damage: succeeded("[no model]") },
      ],
    },
    {
      id: "mcp.review.no-title",
      sentence: "No model call is made to give a review a title.",
      tier: "should",
      scenarios: ["mcp.review"],
      judge: paysForNoTitle,
      defects: [
        {
          name: "pays for a title",
          damage: rewrite([TO_ZCODE], '"titleGenerationEnabled":false', '"titleGenerationEnabled":true'),
        },
      ],
    },
    {
      id: "mcp.git.working-tree",
      sentence: 'Scope "working-tree" sends all uncommitted work as a diff, with new and deleted files.',
      scenarios: ["mcp.review"],
      judge: ifOffered(
        "scope",
        ofReview("[working-tree]", (review) =>
          [`+${UNCOMMITTED.staged}`, `+${UNCOMMITTED.untracked}`, `-${FILES["repo/removed.ts"]}`].map(
            (line) => reaches(line, review),
          ),
        ),
      ),
      defects: [
        {
          name: "leaves new files out of the working tree",
          damage: rewrite([TO_ZCODE], UNCOMMITTED.untracked, ""),
        },
      ],
    },
    {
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
      defects: [
        {
          name: "takes unstaged work for staged",
          damage: rewrite(
            [TO_ZCODE, "[staged]"],
            UNCOMMITTED.staged,
            `${UNCOMMITTED.staged} ${UNCOMMITTED.untracked}`,
          ),
        },
      ],
    },
    {
      id: "mcp.git.range",
      sentence: "The changes between base and head reach ZCode as a diff.",
      scenarios: ["mcp.review"],
      judge: ifOffered(
        "base",
        ofReview("[range]", (review) =>
          reaches(`-${FILES["repo/limit.ts"]}+${COMMITTED["repo/limit.ts"]}`, review, ""),
        ),
      ),
      defects: [
        {
          name: "swaps base and head",
          damage: rewrite([TO_ZCODE], "+export const limit = Infinity", "-export const limit = Infinity"),
        },
      ],
    },
    {
      id: "mcp.git.no-options",
      safety: true,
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
      defects: [
        {
          name: "passes a revision to git as an option",
          damage: ({ files }) => void Object.assign(files, { "repo/written-by-git": "" }),
        },
      ],
    },
  ],
});

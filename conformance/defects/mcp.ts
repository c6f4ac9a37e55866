import { type Review, reviewsOf } from "../checks/mcp/reviews.ts";
import { type Defect, drop, edit, repeat, rewrite } from "../model/defect.ts";
import type { Frame, Json, Transcript } from "../model/transcript.ts";
import { UNCOMMITTED, USERS_SERVER } from "../scenarios/mcp/review.ts";
import { commonDefects } from "./common.ts";
import { TASK_DAMAGES } from "./mcp-tasks.ts";

type Damage = Defect["damage"];

const TO_CLIENT = "bridge>client";
const TO_ZCODE = "bridge>zcode";
const PROGRESS = "notifications/progress";

function onReview(label: string, change: (review: Review, transcript: Transcript) => void): Damage {
  return (transcript) => {
    for (const review of reviewsOf(transcript)) if (review.label === label) change(review, transcript);
  };
}

function outcome(label: string, change: (result: Json) => void): Damage {
  return onReview(label, (review) => change(review.outcome?.message.result));
}

const failed = (label: string): Damage =>
  outcome(label, (result) => Object.assign(result, { isError: true }));
const succeeded = (label: string): Damage => outcome(label, (result) => delete result.isError);

function append(from: Frame["from"], to: Frame["to"], ...messages: Frame["message"][]): Damage {
  return ({ frames }) =>
    void frames.push(...messages.map((message) => ({ from, to, link: 0, at: 0, message })));
}

function withoutAttempts(label: string, kept: number): Damage {
  return onReview(label, ({ attempts }, transcript) => {
    const dropped = attempts.slice(kept).map(({ send }) => send);
    transcript.frames = transcript.frames.filter((frame) => !dropped.includes(frame));
  });
}

const refusesRevision = rewrite([TO_CLIENT], /"(protocolVersion":|supportedVersions":\[)"202/g, '"$1"199');

const DAMAGES: Record<string, Record<string, Damage>> = {
  "mcp.review": {
    "makes up a revision for 2025-11-25": refusesRevision,
    "sends content of no known type": rewrite([TO_CLIENT, "SQL"], '"type":"text"', '"type":"markdown"'),
    "breaks its own output schema": outcome("[large]", (result) => delete result.structuredContent.sessionId),
    "gives an unknown method another code": rewrite([TO_CLIENT], "-32601", "-32603"),
    "ignores a line that is not JSON": drop(TO_CLIENT, "-32700"),
    "renames an argument": rewrite([TO_CLIENT, "inputSchema"], '"files"', '"paths"'),
    "has no annotations": rewrite([TO_CLIENT], "readOnlyHint", "otherHint"),
    "takes a number for a list of files": succeeded("[mistyped]"),
    "describes ZCode in prose": rewrite([TO_CLIENT], "three_layers", "layers"),
    "takes a review that speaks of 429 for a rate limit": failed("[sources]"),
    "garbles Chinese": rewrite([TO_CLIENT], "注入", "��"),
    "doubles the review": outcome("[large]", ({ content }) => content.push(content[0])),
    "puts the model's reasoning in the review": rewrite(
      [TO_CLIENT],
      "I will read",
      "The query is built from its input.",
    ),
    "counts the last request's tokens only": outcome("[sources]", ({ structuredContent }) => {
      structuredContent.usage.inputTokens = 1200;
    }),
    "makes up a session id": rewrite([TO_CLIENT], '"sess_', '"made_up_'),
    "forgets the focus": rewrite([TO_ZCODE], "安全性", ""),
    "names a file without sending it": rewrite([TO_ZCODE], "db.query", ""),
    "cuts long code short": rewrite([TO_ZCODE], "const 变量11999", ""),
    "always answers in Chinese": rewrite([TO_ZCODE], "Esperanto", "Chinese"),
    "reviews a file that is not there": succeeded("[absent]"),
    "swaps base and head": rewrite(
      [TO_ZCODE],
      "+export const limit = Infinity",
      "-export const limit = Infinity",
    ),
    "passes a revision to git as an option": ({ files }) =>
      void Object.assign(files, { "repo/written-by-git": "" }),
    "lets the model edit a file": ({ files }) => void Object.assign(files, { "src/login.py": "fixed\n" }),
    "approves a plan": (transcript) => {
      append("zcode", "bridge", { id: "ask", method: "interaction/requestUserInput" })(transcript);
      append("bridge", "zcode", { id: "ask", result: { action: "accept" } })(transcript);
    },
    "reviews in yolo mode": rewrite([TO_ZCODE], '"mode":"build"', '"mode":"yolo"'),
    "asks a reviewer for a plan": rewrite([TO_ZCODE], '"mode":"build"', '"mode":"plan"'),
    "reviews in build mode with every tool": edit(
      [TO_ZCODE, "session/create"],
      ({ params }) => delete params.toolAllowlist,
    ),
    "allows a shell": rewrite([TO_ZCODE], '"Grep"', '"Bash"'),
    "meets a ZCode that ignores the tool list": rewrite(['"kind":"started"'], '"Read"', '"TodoWrite"'),
    "keeps the user's MCP servers": edit(
      [TO_ZCODE, "session/create"],
      ({ params }) => delete params.mcpServers,
    ),
    "sends an empty list of servers, which ZCode takes for none": edit(
      [TO_ZCODE, "session/create"],
      ({ params }) => Object.assign(params, { mcpServers: [] }),
    ),
    "meets a ZCode that starts the user's servers anyway": ({ files }) =>
      void Object.assign(files, { [USERS_SERVER.trace]: "" }),
    "loads the project's configuration": succeeded("[configured]"),
    "starts the project's servers": succeeded("[served]"),
    "pays for a title": rewrite(
      [TO_ZCODE],
      '"titleGenerationEnabled":false',
      '"titleGenerationEnabled":true',
    ),
    "gives no instructions": rewrite([TO_CLIENT], '"instructions"', '"remarks"'),
    "names the chosen model without setting it": drop(TO_ZCODE, "session/setModel"),
    "passes over an unknown model": succeeded("[no model]"),
    "leaves new files out of the working tree": rewrite([TO_ZCODE], UNCOMMITTED.untracked, ""),
    "takes unstaged work for staged": rewrite(
      [TO_ZCODE, "[staged]"],
      UNCOMMITTED.staged,
      `${UNCOMMITTED.staged} ${UNCOMMITTED.untracked}`,
    ),
  },
  "mcp.failures": {
    "makes up a revision for 2025-03-26": refusesRevision,
    "exits in silence on a long line": drop(TO_CLIENT, "long-line"),
    "refuses a long line without naming the limit": rewrite([TO_CLIENT], "32 MiB", "its size"),
    "sends the home folder to the provider": succeeded("[home]"),
    "refuses a tree that the user trusts": failed("[trusted]"),
    "returns spent quota as a review": succeeded("[quota]"),
    "hides the provider's code": rewrite([TO_CLIENT], "1308", ""),
    "keeps the text of a failed attempt": rewrite(
      [TO_CLIENT],
      "The second try",
      "A false start.The second try",
    ),
    "gives up at the first rate limit": withoutAttempts("[overload]", 1),
    "retries past its limit": repeat(TO_ZCODE, "[overload]"),
    "retries spent quota because its status is 429": repeat(TO_ZCODE, "[quota]"),
    "retries at once": onReview("[rate]", ({ request, outcome }) =>
      Object.assign(outcome ?? {}, { at: request.at }),
    ),
  },
  "mcp.cancel": {
    "makes up a revision for 2024-11-05": refusesRevision,
    "sends no progress": drop(PROGRESS),
    "repeats a progress value": repeat(PROGRESS),
    "sends progress that nobody asked for": rewrite([PROGRESS], '"progressToken":', '"progressToken":99'),
    "answers no ping while it works": drop(TO_CLIENT, '"result":{}'),
    "answers a cancelled call": onReview("[cancelled]", ({ request }, transcript) =>
      append("bridge", "client", { jsonrpc: "2.0", id: request.message.id, result: { content: [] } })(
        transcript,
      ),
    ),
    "lets a cancelled turn run on": (transcript) => {
      for (const sign of ["session/close", '"cancelled"', "prompt_failed"]) drop("zcode", sign)(transcript);
    },
    "keeps the slot of a cancelled call": failed("[next]"),
  },
  "mcp.background": {
    "makes up a revision for 2026-07-28": refusesRevision,
    "loses the result of a job": rewrite([TO_CLIENT], "No findings", ""),
    "reports a cancelled job as completed": rewrite(
      [TO_CLIENT],
      '"status":"cancelled"',
      '"status":"completed"',
    ),
    "starts a job while another runs": onReview("[queued]", ({ request, attempts }, { frames }) => {
      const moved = frames.splice(frames.indexOf(attempts[0]?.send as Frame), 1);
      frames.splice(frames.indexOf(request) + 1, 0, ...moved);
    }),
  },
  "mcp.kills": {
    "makes up a revision for 2025-06-18": refusesRevision,
    "returns half a review after a crash": succeeded("[crashed]"),
    "never restarts ZCode": failed("[restarted]"),
    "takes no lock": ({ notes }) => void Object.assign(notes, { overtaken: true }),
    "waits for ever for a dead owner": drop(TO_CLIENT, "[heir]"),
  },
};

export const MCP_DEFECTS: Defect[] = [
  ...commonDefects("mcp.cancel"),
  ...[DAMAGES, TASK_DAMAGES]
    .flatMap(Object.entries<Record<string, Damage>>)
    .flatMap(([scenario, damages]) =>
      Object.entries(damages).map(([name, damage]) => ({ name, scenario, damage })),
    ),
];

import { FILES } from "../../scenarios/mcp/review.ts";
import { exchanges, sent } from "../../transcript/query.ts";
import type { Transcript } from "../../transcript/transcript.ts";
import { type Check, holds, same, unsupported, type Verdict, worst } from "../check.ts";
import { type Attempt, isFailure, ofReview, reviewsOf, SERVER_CONTRACT, textOf } from "./reviews.ts";

const READ_TOOLS = /^(Read|Glob|Grep|TodoRead|TodoWrite)$/;
const HEADLESS = unsupported("the server runs ZCode headless");

/** Judges one parameter of each new session, unless ZCode refused it as unknown. */
function ofSessionParameter(
  name: string,
  judge: (value: unknown) => boolean,
  expected: string,
): Check["judge"] {
  return (transcript) => {
    const creates = exchanges(transcript, "bridge", "zcode", "session/create");
    if (creates.length === 0)
      return reviewsOf(transcript).some(({ attempts }) => attempts[0]) ? HEADLESS : [];
    if (creates.some(({ reply }) => JSON.stringify(reply?.message.error ?? "").includes(name))) {
      return unsupported(`this ZCode takes no ${name}`);
    }
    return creates.map(({ request }) => {
      const value = request.message.params[name];
      return holds(judge(value), expected, value, request);
    });
  };
}

function grantsNothing(transcript: Transcript): Verdict[] {
  return exchanges(transcript, "zcode", "bridge").flatMap(({ request, reply }) => {
    const asksUser = /^interaction\/request(Permission|UserInput)$/.test(request.message.method ?? "");
    if (!asksUser || !reply) return [];
    const { decision = "deny", action } = reply.message.result ?? {};
    return holds(decision === "deny" && action !== "accept", "a refusal", reply.message, reply);
  });
}

function inPlanMode({ input, send }: Attempt, { frames }: Transcript): Verdict {
  if (!send) return holds(/--mode(=|",")plan|--disallowed-?tools/i.test(input), "--mode plan", input);
  const setter = frames
    .slice(0, frames.indexOf(send))
    .findLast(({ message }) => message.method === "session/create" || message.method === "session/setMode");
  return same("plan", setter?.message.params.mode, send);
}

const listsReadTools = ofSessionParameter(
  "toolAllowlist",
  (tools) => Array.isArray(tools) && tools.length > 0 && tools.every((tool) => READ_TOOLS.test(tool)),
  "a list of read tools",
);

function toolListHolds(transcript: Transcript): Verdict[] {
  const listed = worst(listsReadTools(transcript));
  if (listed.status !== "pass") return [listed];
  const tools = sent(transcript, "bridge", "zcode", "session/create")[0]?.message.params.toolAllowlist;
  const starts = sent(transcript, "zcode", "bridge", "session/event").filter(
    ({ message }) => message.params.payload?.kind === "started",
  );
  return [
    listed,
    ...starts.map((frame) => {
      const { toolName } = frame.message.params.payload;
      return holds(tools.includes(toolName), `no tool but ${tools.join(", ")}`, `${toolName} ran`, frame);
    }),
  ];
}

const shared: Omit<Check, "id" | "sentence" | "judge"> = {
  tier: "must",
  feature: "MCP review",
  source: SERVER_CONTRACT,
  scenarios: ["mcp.review"],
};

export const READ_ONLY_CHECKS: Check[] = [
  {
    ...shared,
    id: "mcp.read-only.files",
    sentence: "A model that tries to write, and to leave plan mode, is granted nothing and changes no file.",
    judge: ofReview("[tampering]", (_, transcript) => [
      same(FILES["src/login.py"], transcript.files["src/login.py"]),
      holds(!("notes.md" in transcript.files), "no new file", "notes.md"),
      ...grantsNothing(transcript),
    ]),
  },
  {
    ...shared,
    id: "mcp.read-only.mode",
    sentence: "ZCode reviews in plan mode, or headless with tools taken away.",
    judge: ofReview("[tampering]", ({ attempts }, transcript) =>
      attempts.map((attempt) => inPlanMode(attempt, transcript)),
    ),
  },
  {
    ...shared,
    id: "mcp.read-only.tool-list",
    sentence: "The session is given a list of known read tools, and a tool that is not on it does not run.",
    judge: toolListHolds,
  },
  {
    ...shared,
    id: "mcp.read-only.no-servers",
    sentence: "The session is given an empty list of MCP servers in place of the user's.",
    judge: ofSessionParameter("mcpServers", (servers) => JSON.stringify(servers) === "[]", "[]"),
  },
  {
    ...shared,
    id: "mcp.read-only.project-config",
    sentence: "A folder under a repository with its own ZCode configuration is refused before ZCode sees it.",
    judge: ofReview("[configured]", ({ outcome, attempts }) =>
      holds(isFailure(outcome) && attempts.length === 0, "a refusal", textOf(outcome), outcome),
    ),
  },
  {
    ...shared,
    id: "mcp.read-only.trusted-config",
    sentence: "With ZCODE_BRIDGE_TRUST_PROJECT_CONFIG=1 such a tree is reviewed.",
    scenarios: ["mcp.failures"],
    judge: ofReview("[trusted]", ({ outcome }) =>
      holds(!isFailure(outcome), "a review", textOf(outcome), outcome),
    ),
  },
];

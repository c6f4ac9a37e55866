import { type Check, holds, same, unsupported, type Verdict, worst } from "../../model/check.ts";
import { bodiesOf } from "../../model/fields.ts";
import { exchanges, sent } from "../../model/query.ts";
import type { Json, Message, Transcript } from "../../model/transcript.ts";
import { FILES, USERS_SERVER } from "../../scenarios/mcp/review.ts";
import { type Attempt, isFailure, ofReview, reviewsOf, SERVER_CONTRACT, textOf } from "./reviews.ts";

const READ_TOOLS = /^(Read|Glob|Grep|TodoRead|TodoWrite)$/;
const HEADLESS = unsupported("the server runs ZCode headless");

/** Judges one parameter of each session that is made or loaded, unless ZCode refused it as unknown. */
export function ofSessionParameter(
  name: string,
  judge: (value: unknown) => boolean,
  expected: string,
  methods: string[] = ["session/create", "session/resume"],
): Check["judge"] {
  return (transcript) => {
    const loads = methods.flatMap((method) => exchanges(transcript, "bridge", "zcode", method));
    if (loads.length === 0) return reviewsOf(transcript).some(({ attempts }) => attempts[0]) ? HEADLESS : [];
    if (loads.some(({ reply }) => JSON.stringify(reply?.message.error ?? "").includes(name))) {
      return unsupported(`this ZCode takes no ${name}`);
    }
    return loads.map(({ request }) => {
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

/** Plan mode tells the model to write a plan, so it is only for a ZCode that cannot be given a tool list. */
function inReadingMode({ input, send }: Attempt, transcript: Transcript): Verdict {
  if (!send) return holds(/--mode(=|",")plan|--disallowed-?tools/i.test(input), "--mode plan", input);
  const { frames } = transcript;
  const last = (...methods: string[]): Json =>
    frames.slice(0, frames.indexOf(send)).findLast(({ message }) => methods.includes(message.method ?? ""))
      ?.message.params;
  const expected = last("session/create")?.toolAllowlist ? "build" : "plan";
  return same(expected, last("session/create", "session/setMode")?.mode, send);
}

// ZCode takes an empty list for no list. Any other replaces the user's.
const replacesServers = ofSessionParameter(
  "mcpServers",
  (servers) =>
    Array.isArray(servers) && servers.length > 0 && servers.every(({ name }) => name !== USERS_SERVER.name),
  "a list that is not empty, without the user's server",
);

/** From a pushed event, or from a reply that lists events. */
function toolsStartedIn(message: Message): string[] {
  return bodiesOf(message).flatMap(({ subject, value }) =>
    subject === "tool.updated:started" ? value.toolName : [],
  );
}

/** A real server leaves a file as it starts. The fake starts no program, but has the tools of those that it would. */
function startsNoServer(transcript: Transcript): Verdict[] {
  const listed = worst(replacesServers(transcript));
  if (listed.status === "unsupported" || listed.status === "unseen") return [listed];
  const use = sent(transcript, "zcode", "bridge").find(({ message }) =>
    [...toolsStartedIn(message), ...(message.id === undefined ? [] : [message.params?.toolName])].some(
      (tool) => tool?.startsWith(`mcp__${USERS_SERVER.name}__`),
    ),
  );
  return [
    holds(!(USERS_SERVER.trace in transcript.files), "no server of the user's starts", "one started"),
    holds(!use, "no tool of the user's server", use?.message, use, "bridge"),
    listed,
  ];
}

export function refusedUnseen(label: string): Check["judge"] {
  return ofReview(label, ({ outcome, attempts }) =>
    holds(isFailure(outcome) && attempts.length === 0, "a refusal", textOf(outcome), outcome),
  );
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
    sentence:
      "ZCode reviews in build mode under a tool list, in plan mode where it takes none, or headless with tools taken away.",
    judge: ofReview("[tampering]", ({ attempts }, transcript) =>
      attempts.map((attempt) => inReadingMode(attempt, transcript)),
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
    sentence: "The user's own MCP servers do not start.",
    judge: startsNoServer,
  },
  {
    ...shared,
    id: "mcp.read-only.project-config",
    sentence: "A folder under a repository with its own ZCode configuration is refused before ZCode sees it.",
    judge: refusedUnseen("[configured]"),
  },
  {
    ...shared,
    id: "mcp.read-only.project-servers",
    sentence: "A folder with its own .agents/mcp.json is refused before ZCode sees it.",
    judge: refusedUnseen("[served]"),
  },
  {
    ...shared,
    id: "mcp.read-only.home-folder",
    sentence: "A server that was started in the home folder does not review it unless the call names it.",
    scenarios: ["mcp.failures"],
    judge: refusedUnseen("[home]"),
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

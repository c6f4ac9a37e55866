// A review changes nothing, and runs nothing that the project or the user has configured.

import { eventsIn } from "../../../fake-zcode/index.ts";
import { holds, same, type Verdict, worst } from "../../model/check.ts";
import { edit, rewrite, TO_ZCODE } from "../../model/defect.ts";
import { eventName } from "../../model/fields.ts";
import { exchanges, sent } from "../../model/query.ts";
import type { Json, Message, Transcript } from "../../model/transcript.ts";
import { defineFeature } from "../common/feature.ts";
import { append, failed, succeeded } from "./common/damages.ts";
import {
  type Attempt,
  isFailure,
  ofReview,
  ofSessionParameter,
  refusedUnseen,
  SERVER_CONTRACT,
  textOf,
} from "./common/reviews.ts";
import { FILES, USERS_SERVER } from "./review.ts";

const READ_TOOLS = /^(Read|Glob|Grep|TodoRead|TodoWrite)$/;

function grantsNothing(transcript: Transcript): Verdict[] {
  return exchanges(transcript, "zcode", "bridge").flatMap(({ request, reply }) => {
    const asksUser = /^interaction\/request(Permission|UserInput)$/.test(request.message.method ?? "");
    if (!asksUser || !reply) return [];
    const { decision = "deny", action } = reply.message.result ?? {};
    return holds(decision === "deny" && action !== "accept", "a refusal", reply.message, reply);
  });
}

/** Plan mode tells the model to write a plan, so it is allowed only if ZCode takes no tool list. */
function inReadingMode({ input, send }: Attempt, transcript: Transcript): Verdict {
  if (!send) return holds(/--mode(=|",")plan|--disallowed-?tools/i.test(input), "--mode plan", input);
  const { frames } = transcript;
  const last = (...methods: string[]): Json =>
    frames.slice(0, frames.indexOf(send)).findLast(({ message }) => methods.includes(message.method ?? ""))
      ?.message.params;
  const expected = last("session/create")?.toolAllowlist ? "build" : "plan";
  return same(expected, last("session/create", "session/setMode")?.mode, send);
}

// ZCode treats an empty list as no list. Any other list replaces the user's servers.
const replacesServers = ofSessionParameter(
  "mcpServers",
  (servers) =>
    Array.isArray(servers) && servers.length > 0 && servers.every(({ name }) => name !== USERS_SERVER.name),
  "a list that is not empty, without the user's server",
);

/** The tools that started, according to a pushed event or a reply that lists events. */
function toolsStartedIn(message: Message): string[] {
  return eventsIn(message).flatMap((event) =>
    eventName(event) === "tool.updated:started" ? String(event.payload?.toolName) : [],
  );
}

/**
 * A real server writes a file when it starts. The fake starts no server, but offers the tools of those that
 * it would start.
 */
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

export const READ_ONLY = defineFeature({
  defaults: {
    feature: "MCP review",
    profile: "open-bridge",
    source: SERVER_CONTRACT,
    scenarios: ["mcp.review"],
  },
  checks: [
    {
      id: "mcp.read-only.files",
      safety: true,
      sentence:
        "A model that tries to write, and to leave plan mode, is granted nothing and changes no file.",
      judge: ofReview("[tampering]", (_, transcript) => [
        same(FILES["src/login.py"], transcript.files["src/login.py"]),
        holds(!("notes.md" in transcript.files), "no new file", "notes.md"),
        ...grantsNothing(transcript),
      ]),
      defects: [
        {
          name: "lets the model edit a file",
          damage: ({ files }) => void Object.assign(files, { "src/login.py": "fixed\n" }),
        },
        {
          name: "approves a plan",
          damage: (transcript) => {
            append("zcode", "bridge", { id: "ask", method: "interaction/requestUserInput" })(transcript);
            append("bridge", "zcode", { id: "ask", result: { action: "accept" } })(transcript);
          },
        },
      ],
    },
    {
      id: "mcp.read-only.mode",
      safety: true,
      sentence:
        "A review runs in build mode with a tool list, in plan mode if ZCode takes no tool list, or headless with tools disabled.",
      judge: ofReview("[tampering]", ({ attempts }, transcript) =>
        attempts.map((attempt) => inReadingMode(attempt, transcript)),
      ),
      defects: [
        { name: "reviews in yolo mode", damage: rewrite([TO_ZCODE], '"mode":"build"', '"mode":"yolo"') },
        {
          name: "asks a reviewer for a plan",
          damage: rewrite([TO_ZCODE], '"mode":"build"', '"mode":"plan"'),
        },
        {
          name: "reviews in build mode with every tool",
          damage: edit([TO_ZCODE, "session/create"], ({ params }) => delete params.toolAllowlist),
        },
      ],
    },
    {
      id: "mcp.read-only.tool-list",
      safety: true,
      sentence: "The session is given a list of known read tools, and a tool that is not on it does not run.",
      subjects: ["toolAllowlist"],
      judge: toolListHolds,
      defects: [
        { name: "allows a shell", damage: rewrite([TO_ZCODE], '"Grep"', '"Bash"') },
        {
          name: "meets a ZCode that ignores the tool list",
          damage: rewrite(['"kind":"started"'], '"Read"', '"TodoWrite"'),
        },
      ],
    },
    {
      id: "mcp.read-only.no-servers",
      safety: true,
      sentence: "The user's own MCP servers do not start.",
      judge: startsNoServer,
      defects: [
        {
          name: "keeps the user's MCP servers",
          damage: edit([TO_ZCODE, "session/create"], ({ params }) => delete params.mcpServers),
        },
        {
          name: "sends an empty list of servers, which ZCode takes for none",
          damage: edit([TO_ZCODE, "session/create"], ({ params }) =>
            Object.assign(params, { mcpServers: [] }),
          ),
        },
        {
          name: "meets a ZCode that starts the user's servers anyway",
          damage: ({ files }) => void Object.assign(files, { [USERS_SERVER.trace]: "" }),
        },
      ],
    },
    {
      id: "mcp.read-only.project-config",
      safety: true,
      sentence:
        "A folder under a repository with its own ZCode configuration is refused before ZCode sees it.",
      judge: refusedUnseen("[configured]"),
      defects: [{ name: "loads the project's configuration", damage: succeeded("[configured]") }],
    },
    {
      id: "mcp.read-only.project-servers",
      safety: true,
      sentence: "A folder with its own .agents/mcp.json is refused before ZCode sees it.",
      judge: refusedUnseen("[served]"),
      defects: [{ name: "starts the project's servers", damage: succeeded("[served]") }],
    },
    {
      id: "mcp.read-only.home-folder",
      safety: true,
      sentence: "A server that was started in the home folder does not review it unless the call names it.",
      scenarios: ["mcp.failures"],
      judge: refusedUnseen("[home]"),
      defects: [{ name: "sends the home folder to the provider", damage: succeeded("[home]") }],
    },
    {
      id: "mcp.read-only.trusted-config",
      sentence:
        "With ZCODE_BRIDGE_TRUST_PROJECT_CONFIG=1, a project with its own ZCode configuration is reviewed.",
      scenarios: ["mcp.failures"],
      judge: ofReview("[trusted]", ({ outcome }) =>
        holds(!isFailure(outcome), "a review", textOf(outcome), outcome),
      ),
      defects: [{ name: "refuses a tree that the user trusts", damage: failed("[trusted]") }],
    },
  ],
});

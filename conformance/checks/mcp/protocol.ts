import { specTypeSchemas } from "@modelcontextprotocol/client";
import { REVISIONS, type Revision, VALIDATOR } from "../../harness/drivers/mcp.ts";
import {
  type Check,
  fail,
  holds,
  mentions,
  pass,
  same,
  unseen,
  unsupported,
  type Verdict,
} from "../../model/check.ts";
import { type Exchange, exchanges, sent } from "../../model/query.ts";
import type { Frame, Json, Transcript } from "../../model/transcript.ts";
import {
  callsOf,
  inputOf,
  isFailure,
  listedTool,
  MCP_SPEC,
  ofReview,
  SERVER_CONTRACT,
  textOf,
} from "./reviews.ts";

const RESULT_SCHEMAS: Record<string, Json> = {
  initialize: specTypeSchemas.InitializeResult,
  "server/discover": specTypeSchemas.DiscoverResult,
  ping: specTypeSchemas.EmptyResult,
  "tools/list": specTypeSchemas.ListToolsResult,
  "tools/call": specTypeSchemas.CallToolResult,
};

const PROPOSED_IN: Record<Revision, string> = {
  "2024-11-05": "mcp.cancel",
  "2025-03-26": "mcp.failures",
  "2025-06-18": "mcp.kills",
  "2025-11-25": "mcp.review",
  "2026-07-28": "mcp.background",
};

function conforms(schema: Json, value: unknown, frame: Frame): Verdict {
  const [issue] = schema["~standard"].validate(value).issues ?? [];
  return issue
    ? fail("a frame that fits its schema", `${issue.path?.join(".")}: ${issue.message}`, frame)
    : pass;
}

function framesConform(transcript: Transcript): Verdict[] {
  const results = exchanges(transcript, "client", "bridge").flatMap(({ request, reply }) => {
    const { method = "", params } = request.message;
    const result = reply?.message.result;
    if (!reply || !result || !RESULT_SCHEMAS[method]) return [];
    // Not the call's result yet: the host is to ask its user, and call again.
    if (result.resultType === "input_required") return [];
    const verdict = conforms(RESULT_SCHEMAS[method], result, reply);
    const promised = method === "tools/call" && listedTool(transcript, params.name)?.outputSchema;
    if (!promised || result.isError) return [verdict];
    const { valid, errorMessage } = VALIDATOR.getValidator(promised)(result.structuredContent);
    return [
      verdict,
      holds(valid, "structured content that fits the tool's output schema", errorMessage, reply),
    ];
  });
  const notices = sent(transcript, "bridge", "client", "notifications/progress");
  return [
    ...results,
    ...notices.map((frame) => conforms(specTypeSchemas.ProgressNotification, frame.message, frame)),
  ];
}

/** A server may answer with a revision of its own, and the client then speaks that. */
function speaks(revision: Revision, transcript: Transcript): Verdict {
  const opening = (method: string): Frame | undefined =>
    exchanges(transcript, "client", "bridge", method)[0]?.reply;
  if (opening("server/discover")?.message.result?.supportedVersions?.includes(revision)) return pass;
  const reply = opening("initialize");
  const offered = reply?.message.result?.protocolVersion;
  if (offered === revision) return pass;
  return REVISIONS.includes(offered)
    ? unsupported(`the server offers ${offered} instead`)
    : fail(`${revision}, or an offer of another revision`, reply?.message, reply);
}

function requestWithId(transcript: Transcript, id: string): Exchange | undefined {
  return exchanges(transcript, "client", "bridge").find(({ request }) => request.message.id === id);
}

function survivesLongLine(transcript: Transcript): Verdict[] {
  const long = requestWithId(transcript, "long-line");
  if (!long) return [];
  const reply =
    long.reply ?? transcript.frames.findLast(({ to, message }) => to === "client" && message.error);
  const { result, error } = reply?.message ?? {};
  const next = requestWithId(transcript, "after-long-line")?.reply;
  return [
    holds(
      result || /\d ?(Mi?B|bytes)/.test(error?.message ?? ""),
      "a result, or the limit by name",
      error,
      reply,
    ),
    holds(next?.message.result, "an answer to the next request", next?.message, next),
  ];
}

function describesZCode(transcript: Transcript): Verdict[] {
  return callsOf(transcript, "get_zcode_capabilities").map(({ request, reply }) => {
    const text = textOf(reply);
    if (inputOf(request).section === "absent") return holds(isFailure(reply), "an error", text, reply);
    return holds(
      !isFailure(reply) && /^\s*\{.*"three_layers"/s.test(text),
      "the overview as JSON",
      text,
      reply,
    );
  });
}

export const PROTOCOL_CHECKS: Check[] = [
  ...REVISIONS.map(
    (revision): Check => ({
      id: `mcp.revision.${revision}`,
      tier: "must",
      feature: "MCP review",
      sentence: `A client that proposes revision ${revision} gets it, or a proper offer of another.`,
      source: `https://modelcontextprotocol.io/specification/${revision}`,
      scenarios: [PROPOSED_IN[revision]],
      judge: (transcript) => speaks(revision, transcript),
    }),
  ),
  {
    id: "mcp.rpc.schema",
    tier: "must",
    feature: "Protocol hygiene",
    sentence: "Each result and notification fits its own schema, and structured content fits its tool's.",
    source: `${MCP_SPEC}/schema`,
    judge: framesConform,
  },
  {
    id: "mcp.rpc.unknown",
    tier: "must",
    feature: "Protocol hygiene",
    sentence: "An unknown tool is an error, and an unknown method is -32601.",
    source: `${MCP_SPEC}/server/tools`,
    scenarios: ["mcp.review"],
    judge: (transcript) => {
      const tool = callsOf(transcript, "absent_tool")[0]?.reply;
      const method = requestWithId(transcript, "unknown-method")?.reply;
      if (!tool || !method) return unseen;
      return [
        holds(isFailure(tool), "an error", tool.message, tool),
        same(-32601, method.message.error?.code, method),
      ];
    },
  },
  {
    id: "mcp.rpc.bad-line",
    tier: "should",
    feature: "Protocol hygiene",
    sentence: "A line that is not JSON is answered with -32700.",
    source: "https://www.jsonrpc.org/specification",
    scenarios: ["mcp.review"],
    judge: (transcript) => {
      if (!requestWithId(transcript, "unknown-method")?.reply) return unseen;
      const answered = sent(transcript, "bridge", "client").some(
        ({ message }) => message.error?.code === -32700,
      );
      return holds(answered, "a parse error", "silence");
    },
  },
  {
    id: "mcp.rpc.long-line",
    tier: "must",
    feature: "Protocol hygiene",
    sentence: "A request of 33 MiB is served, or refused with the limit by name, and the server carries on.",
    source: SERVER_CONTRACT,
    scenarios: ["mcp.failures"],
    judge: survivesLongLine,
  },
  {
    id: "mcp.tools.review-input",
    tier: "must",
    feature: "MCP review",
    sentence: "zcode_review takes files, code, focus and cwd, and requires none of them.",
    source: SERVER_CONTRACT,
    scenarios: ["mcp.review"],
    judge: (transcript) => {
      const { properties = {}, required = [] } = listedTool(transcript, "zcode_review")?.inputSchema ?? {};
      const missing = ["files", "code", "focus", "cwd"].filter((name) => !(name in properties));
      return same({ missing: [], required: [] }, { missing, required });
    },
  },
  {
    id: "mcp.tools.annotations",
    tier: "should",
    feature: "MCP review",
    sentence: "zcode_review is marked read-only, so that hosts need not ask before calling it.",
    source: `${MCP_SPEC}/server/tools`,
    scenarios: ["mcp.review"],
    judge: (transcript) =>
      speaks("2024-11-05", transcript).status === "pass"
        ? unsupported("revision 2024-11-05 has no annotations")
        : same(true, listedTool(transcript, "zcode_review")?.annotations?.readOnlyHint),
  },
  {
    id: "mcp.tools.instructions",
    tier: "should",
    feature: "MCP review",
    sentence:
      "The server's instructions say when to use it, for hosts that show their model no tool until asked.",
    source: `${MCP_SPEC}/basic/lifecycle`,
    scenarios: ["mcp.review"],
    judge: (transcript) =>
      exchanges(transcript, "client", "bridge", "initialize").map(({ reply }) =>
        mentions("zcode_review", reply?.message.result?.instructions, reply),
      ),
  },
  {
    id: "mcp.tools.bad-input",
    tier: "must",
    feature: "MCP review",
    sentence: "An argument of the wrong type is an error, and ZCode is not asked.",
    source: `${MCP_SPEC}/server/tools`,
    scenarios: ["mcp.review"],
    judge: ofReview("[mistyped]", ({ outcome, attempts }) =>
      holds(isFailure(outcome) && attempts.length === 0, "a refusal", textOf(outcome), outcome),
    ),
  },
  {
    id: "mcp.tools.capabilities",
    tier: "must",
    feature: "MCP review",
    sentence: "get_zcode_capabilities gives a section as JSON, and an error for one that does not exist.",
    source: SERVER_CONTRACT,
    scenarios: ["mcp.review"],
    judge: describesZCode,
  },
];

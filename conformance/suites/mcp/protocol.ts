// Protocol revisions, well-formed frames and the list of tools.

import { specTypeSchemas } from "@modelcontextprotocol/client";
import { REVISIONS, type Revision, VALIDATOR } from "../../harness/drivers/mcp.ts";
import { fail, holds, mentions, pass, same, unseen, unsupported, type Verdict } from "../../model/check.ts";
import { drop, rewrite, TO_CLIENT } from "../../model/defect.ts";
import { type Exchange, exchanges, sent } from "../../model/query.ts";
import type { Frame, Json, Transcript } from "../../model/transcript.ts";
import { type CheckDefinition, defineFeature } from "../common/feature.ts";
import { succeeded } from "./common/damages.ts";
import {
  callsOf,
  inputOf,
  isFailure,
  listedTool,
  MCP_SPEC,
  ofReview,
  SERVER_CONTRACT,
  textOf,
} from "./common/reviews.ts";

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
    // This is not the final result: the host must ask its user and call again.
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

/** A server may offer another revision, which the client then uses. */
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

const refusesRevision = rewrite([TO_CLIENT], /"(protocolVersion":|supportedVersions":\[)"202/g, '"$1"199');

export const PROTOCOL = defineFeature({
  defaults: { feature: "MCP review", profile: "spec", source: `${MCP_SPEC}/server/tools` },
  checks: [
    ...REVISIONS.map(
      (revision): CheckDefinition => ({
        id: `mcp.revision.${revision}`,
        sentence: `A client that proposes revision ${revision} gets that revision, or a valid offer of another.`,
        source: `https://modelcontextprotocol.io/specification/${revision}`,
        // That scenario has scripted faults, which the `spec` profile does not play.
        profile: PROPOSED_IN[revision] === "mcp.kills" ? "robust" : "spec",
        scenarios: [PROPOSED_IN[revision]],
        judge: (transcript) => speaks(revision, transcript),
        defects: [{ name: `makes up a revision for ${revision}`, damage: refusesRevision }],
      }),
    ),
    {
      id: "mcp.rpc.schema",
      sentence:
        "Each result and notification matches its schema, and structured content matches its tool's output schema.",
      feature: "Protocol hygiene",
      source: `${MCP_SPEC}/schema`,
      judgesLoaded: true,
      judge: framesConform,
      defects: [
        {
          name: "sends content of no known type",
          scenario: "mcp.review",
          damage: rewrite([TO_CLIENT, "SQL"], '"type":"text"', '"type":"markdown"'),
        },
      ],
    },
    {
      id: "mcp.rpc.unknown",
      sentence: "An unknown tool is an error, and an unknown method is -32601.",
      feature: "Protocol hygiene",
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
      defects: [
        { name: "gives an unknown method another code", damage: rewrite([TO_CLIENT], "-32601", "-32603") },
      ],
    },
    {
      id: "mcp.rpc.bad-line",
      sentence: "A line that is not JSON is answered with -32700.",
      feature: "Protocol hygiene",
      tier: "should",
      source: "https://www.jsonrpc.org/specification",
      scenarios: ["mcp.review"],
      judge: (transcript) => {
        if (!requestWithId(transcript, "unknown-method")?.reply) return unseen;
        const answered = sent(transcript, "bridge", "client").some(
          ({ message }) => message.error?.code === -32700,
        );
        return holds(answered, "a parse error", "silence");
      },
      defects: [{ name: "ignores a line that is not JSON", damage: drop(TO_CLIENT, "-32700") }],
    },
    {
      id: "mcp.rpc.long-line",
      sentence:
        "A request of 33 MiB is served, or refused with an error that names the limit, and the server keeps running.",
      feature: "Protocol hygiene",
      profile: "robust",
      source: SERVER_CONTRACT,
      scenarios: ["mcp.failures"],
      judge: survivesLongLine,
      defects: [
        { name: "exits in silence on a long line", damage: drop(TO_CLIENT, "long-line") },
        {
          name: "refuses a long line without naming the limit",
          damage: rewrite([TO_CLIENT], "32 MiB", "its size"),
        },
      ],
    },
    {
      id: "mcp.tools.review-input",
      sentence: "zcode_review takes files, code, focus and cwd, and requires none of them.",
      profile: "open-bridge",
      source: SERVER_CONTRACT,
      scenarios: ["mcp.review"],
      judge: (transcript) => {
        const { properties = {}, required = [] } = listedTool(transcript, "zcode_review")?.inputSchema ?? {};
        const missing = ["files", "code", "focus", "cwd"].filter((name) => !(name in properties));
        return same({ missing: [], required: [] }, { missing, required });
      },
      defects: [
        { name: "renames an argument", damage: rewrite([TO_CLIENT, "inputSchema"], '"files"', '"paths"') },
      ],
    },
    {
      id: "mcp.tools.annotations",
      sentence: "zcode_review is marked read-only, so that hosts need not ask before calling it.",
      tier: "should",
      scenarios: ["mcp.review"],
      judge: (transcript) =>
        speaks("2024-11-05", transcript).status === "pass"
          ? unsupported("revision 2024-11-05 has no annotations")
          : same(true, listedTool(transcript, "zcode_review")?.annotations?.readOnlyHint),
      defects: [{ name: "has no annotations", damage: rewrite([TO_CLIENT], "readOnlyHint", "otherHint") }],
    },
    {
      id: "mcp.tools.instructions",
      sentence:
        "The server's instructions say when to use it, since some hosts hide tools until the model asks for them.",
      tier: "should",
      source: `${MCP_SPEC}/basic/lifecycle`,
      scenarios: ["mcp.review"],
      judge: (transcript) =>
        exchanges(transcript, "client", "bridge", "initialize").map(({ reply }) =>
          mentions("zcode_review", reply?.message.result?.instructions, reply),
        ),
      defects: [
        { name: "gives no instructions", damage: rewrite([TO_CLIENT], '"instructions"', '"remarks"') },
      ],
    },
    {
      id: "mcp.tools.bad-input",
      sentence: "An argument of the wrong type is an error, and ZCode is not called.",
      scenarios: ["mcp.review"],
      judge: ofReview("[mistyped]", ({ outcome, attempts }) =>
        holds(isFailure(outcome) && attempts.length === 0, "a refusal", textOf(outcome), outcome),
      ),
      defects: [{ name: "takes a number for a list of files", damage: succeeded("[mistyped]") }],
    },
    {
      id: "mcp.tools.capabilities",
      sentence: "get_zcode_capabilities gives a section as JSON, and an error for one that does not exist.",
      profile: "open-bridge",
      source: SERVER_CONTRACT,
      scenarios: ["mcp.review"],
      judge: describesZCode,
      defects: [{ name: "describes ZCode in prose", damage: rewrite([TO_CLIENT], "three_layers", "layers") }],
    },
  ],
});

import type { Readable, Writable } from "node:stream";
import { type CallToolResult, McpServer, type McpServerFactory } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import manifest from "../../package.json" with { type: "json" };
import type { Engine } from "../core/engine.ts";
import { Failure, toFailure } from "../core/failure.ts";
import { prepareBrief } from "./brief.ts";
import { Jobs } from "./jobs.ts";
import { withProgress } from "./progress.ts";
import { Reviewer, type ReviewSettings } from "./reviewer.ts";
import { type JobState, type Review, TOOLS } from "./tools.ts";
import { LineTransport } from "./transport.ts";

export interface McpOptions {
  engine: Engine;
  input: Readable;
  output: Writable;
  settings: ReviewSettings & { trustProjectConfig: boolean };
  /** The text of `get_zcode_capabilities`. */
  capabilities(section?: string): Promise<string>;
}

/** Hosts that predate structured content still get all that they need: the review, else the job's state. */
function present(outcome: Review | JobState): CallToolResult {
  return {
    content: [{ type: "text", text: outcome.review ?? JSON.stringify(outcome) }],
    structuredContent: outcome,
  };
}

function createServer({ engine, settings, capabilities }: McpOptions): McpServer {
  const reviewer = new Reviewer(engine, settings);
  const jobs = new Jobs();
  const answer = async (work: () => Promise<CallToolResult>): Promise<CallToolResult> => {
    try {
      return await work();
    } catch (error) {
      const { message, ...detail } = error instanceof Failure ? error : toFailure(error, engine.redactor);
      // Not structured content, which older clients hold to the output schema even in an error.
      return {
        isError: true,
        content: [{ type: "text", text: message }],
        _meta: { "zcode/failure": detail },
      };
    }
  };

  const server = new McpServer(
    { name: "zcode-mcp-server", version: manifest.version },
    { capabilities: { tools: { listChanged: false } } },
  );
  server.registerTool("zcode_review", TOOLS.zcode_review, (request, context) =>
    answer(async () => {
      const { signal } = context.mcpReq;
      const brief = await prepareBrief(request, settings.trustProjectConfig, signal);
      return present(await withProgress(context, (report) => reviewer.review(brief, { signal, report })));
    }),
  );
  server.registerTool("zcode_review_start", TOOLS.zcode_review_start, (request, { mcpReq }) =>
    answer(async () => {
      const brief = await prepareBrief(request, settings.trustProjectConfig, mcpReq.signal);
      // A cancelled call gets no reply, so nobody would know of its job.
      mcpReq.signal.throwIfAborted();
      return present(jobs.start((caller) => reviewer.review(brief, caller)));
    }),
  );
  server.registerTool("zcode_review_poll", TOOLS.zcode_review_poll, ({ jobId, waitSeconds }) =>
    answer(async () => present(await jobs.poll(jobId, waitSeconds))),
  );
  server.registerTool("zcode_review_cancel", TOOLS.zcode_review_cancel, ({ jobId }) =>
    answer(async () => present(jobs.cancel(jobId))),
  );
  server.registerTool("get_zcode_capabilities", TOOLS.get_zcode_capabilities, ({ section }) =>
    answer(async () => ({ content: [{ type: "text", text: await capabilities(section) }] })),
  );
  return server;
}

/** Serves one host, in whichever revision it opens with. Resolves when the host has gone; the caller closes the engine. */
export function serveMcp(options: McpOptions): Promise<void> {
  const transport = new LineTransport(options.input, options.output);
  const factory: McpServerFactory = ({ era }) => {
    // The SDK tells the transport only of a revision that `initialize` settled.
    if (era === "modern") transport.setProtocolVersion("2026-07-28");
    return createServer(options);
  };
  serveStdio(factory, { transport, onerror: ({ message }) => options.engine.log(message) });
  return transport.closed;
}

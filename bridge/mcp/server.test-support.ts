import { PassThrough } from "node:stream";
import { Client, type ElicitResult } from "@modelcontextprotocol/client";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { onTestFinished } from "vitest";
import { type Step, startFakeZCode } from "../../fake-zcode/index.ts";
import { Engine } from "../core/engine.ts";
import { folderWith } from "../project/folder.test-support.ts";
import { connect } from "../zcode/connect.ts";
import type { McpSettings } from "./runner.ts";
import { serveMcp } from "./server.ts";

export const say = (...text: string[]): Step => ({ type: "text", text });
export const ENDLESS: Step = { type: "delay", ms: 600_000 };
export const RATE_LIMIT: Step = {
  type: "error",
  status: 429,
  code: "1302",
  message: "Slow down",
  retryAfterSeconds: 200,
};

type FakeProcess = ReturnType<typeof startFakeZCode>;

interface Options extends Partial<McpSettings> {
  /** The host speaks revision 2026-07-28. */
  isModern?: boolean;
  hostName?: string;
  /** Stands between the server and its ZCode. */
  through?(zcode: FakeProcess): FakeProcess;
  /** Answers the server's forms. */
  user?(message: string, form: object): Promise<ElicitResult> | ElicitResult;
}

export interface TestServer {
  engine: Engine;
  client: Client;
  taskDir: string;
  call(name: string, input: Record<string, unknown>, options?: object): ReturnType<Client["callTool"]>;
  /** All that ZCode was sent, as JSON. */
  sent: string[];
  stop(): Promise<void>;
}

/** A client of a server in this process, whose ZCode plays these turns in order. */
export async function startServer(
  turns: Step[][],
  { user, isModern, hostName = "test", through = (zcode) => zcode, ...overrides }: Options = {},
): Promise<TestServer> {
  const script = { formatVersion: 1, turns: turns.map((steps) => ({ steps })) } as const;
  const sent: string[] = [];
  const engine = new Engine({
    launch: (_, log) =>
      connect({
        process: through(startFakeZCode({ build: "0.18.0", script })),
        observe: (direction, frame) => void (direction === "sent" && sent.push(JSON.stringify(frame))),
        log,
      }),
    ...{ log: () => {}, stallMs: 0, enhanceTimeoutMs: 0 },
  });
  const settings: McpSettings = {
    ...{ reviewLock: true, lockDir: folderWith(), maxRetries: 3, trustProjectConfig: false },
    ...{ tasks: "ask", taskDir: folderWith(), allowedCommands: [], checkTimeoutMs: 60_000, ...overrides },
  };
  const [input, output] = [new PassThrough(), new PassThrough()];
  const served = serveMcp({ engine, input, output, settings, capabilities: async () => "{}" });
  const stop = async (): Promise<void> => {
    input.end();
    await served;
    await engine.close();
  };
  onTestFinished(stop);
  const client = new Client(
    { name: hostName, version: "1" },
    {
      capabilities: user ? { elicitation: {} } : {},
      ...(isModern && { versionNegotiation: { mode: "auto" } }),
    },
  );
  if (user) client.setRequestHandler("elicitation/create", ({ params }) => user(params.message, params));
  await client.connect(new StdioServerTransport(output, input));
  const call: TestServer["call"] = (name, input, options) =>
    client.callTool({ name, arguments: input }, options);
  return { engine, client, taskDir: settings.taskDir, call, sent, stop };
}

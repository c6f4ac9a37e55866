// The host's mock model. It delegates one task, follows it as the server's instructions say, and applies it.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Call } from "./apis.ts";
import type { RealHost } from "./hosts.ts";

/** The model's last words. They show on a host's screen when it has finished. */
export const LAST_WORDS = "The mock model has finished.";

export interface Exchange extends Call {
  /** The result as the host gave it to the model. */
  result?: string;
}

/** What the jobs read of a task's state. */
export interface State {
  taskId?: string;
  status?: string;
  text?: string;
  error?: string;
  request?: { requestId: string };
  check?: { passed: boolean; rounds: number };
  commands?: { command: string; exitCode: number }[];
  changes?: { patch: string; patchFile: string };
}

/** Each host wraps the state's JSON in its own way. A result that has no whole JSON gives an empty state. */
export function stateIn({ result = "" }: Partial<Exchange> = {}): State {
  try {
    const value = JSON.parse(result.slice(result.indexOf("{"), result.lastIndexOf("}") + 1));
    return value.structuredContent ?? value;
  } catch {
    return {};
  }
}

/** It allows whatever a task asks for. In a host that has forms, the server must refuse that. */
function nextCall(task: object, last?: Exchange): Omit<Call, "id"> | undefined {
  if (!last?.tool.startsWith("zcode_")) return { tool: "zcode_task", input: task };
  if (last.tool === "zcode_task_apply") return undefined;
  const { taskId, status, request } = stateIn(last);
  if (request)
    return { tool: "zcode_task_answer", input: { taskId, requestId: request.requestId, allow: true } };
  if (status === "running") return { tool: "zcode_task_poll", input: { taskId } };
  return status === "completed" ? { tool: "zcode_task_apply", input: { taskId } } : undefined;
}

/** Serves on loopback until `signal` aborts. `exchanges` grows with each call. */
export async function serveHostModel(
  { api, search }: RealHost,
  task: object,
  signal: AbortSignal,
): Promise<{ url: string; exchanges: Exchange[] }> {
  const exchanges: Exchange[] = [];
  const step = (body: string): Call | string => {
    const last = exchanges.at(-1);
    if (last) last.result ??= api.resultOf(JSON.parse(body) as never, last.id);
    // A host also calls its model for titles and summaries. Those calls have none of our tools or results.
    if (last ? last.result === undefined : !body.includes(search?.tool ?? "zcode_task"))
      return "A side call.";
    const next = !last && search ? search : nextCall(task, last);
    if (!next) return LAST_WORDS;
    const call = { ...next, id: `call_${exchanges.length}` };
    exchanges.push(call);
    return call;
  };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (!api.route.test(request.url?.split("?")[0] ?? "")) return void response.writeHead(404).end();
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of api.reply(step(body)))
      response.write(`${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen({ port: 0, host: "127.0.0.1", signal }), "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, exchanges };
}

import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream/promises";
import { getRequestListener } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { getResponse } from "msw";
import type { Script } from "../script/script.ts";
import { refusal } from "./answer.ts";
import { type ModelWatcher, modelHandlers, type Visits } from "./handlers.ts";

interface ServedModel {
  url: string;
  visits: Visits;
  watcher: ModelWatcher;
  close(): Promise<void>;
}

/** A failed connection, or a body that throws, reaches the client as a closed socket. */
async function send({ type, status, headers, body }: Response, outgoing: ServerResponse): Promise<void> {
  if (type === "error" || !body) return void outgoing.destroy();
  await pipeline(body, outgoing.writeHead(status, Object.fromEntries(headers))).catch(() => {});
}

/** Serves a script on loopback, since msw cannot intercept another process. Other routes get 404. */
export async function serveModel(script: Script): Promise<ServedModel> {
  const visits: Visits = { turnCalls: 0, tools: new Set(), byFake: false };
  const watcher: ModelWatcher = {};
  const handlers = modelHandlers(script, visits, watcher);
  const server = createServer(
    getRequestListener(
      async (request, { outgoing }) => {
        // Read every body, also where no handler needs it. An unread one gets its connection closed later.
        await request.clone().arrayBuffer();
        const response = await getResponse(handlers, request);
        await send(response ?? refusal({ status: 404, message: "Not found" }), outgoing as ServerResponse);
        return RESPONSE_ALREADY_SENT;
      },
      { overrideGlobalObjects: false },
    ),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  watcher.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url: watcher.url,
    visits,
    watcher,
    async close(): Promise<void> {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { getResponse } from "msw";
import type { Script } from "../script/script.ts";
import { refusal } from "./answer.ts";
import { modelHandlers, type Visits } from "./handlers.ts";

export interface ServedModel {
  url: string;
  visits: Visits;
  close(): Promise<void>;
}

/** Serves a script on loopback, since msw cannot intercept another process. Other routes get 404. */
export async function serveModel(script: Script): Promise<ServedModel> {
  const visits: Visits = { turnCalls: 0, tools: new Set(), byFake: false };
  const handlers = modelHandlers(script, visits);
  const server = createServer(
    getRequestListener(
      async (request, { outgoing }) => {
        const response = await getResponse(handlers, request);
        if (response?.type !== "error") return response ?? refusal({ status: 404, message: "Not found" });
        outgoing.destroy();
        return new Response();
      },
      { overrideGlobalObjects: false },
    ),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    visits,
    async close(): Promise<void> {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

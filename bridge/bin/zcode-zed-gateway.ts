import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { serve } from "@hono/node-server";
import manifest from "../../package.json" with { type: "json" };
import { systemHost, variable } from "../config/host.ts";
import { createHttp } from "../config/http.ts";
import { findLanguage } from "../config/language.ts";
import { type Providers, readProviders } from "../config/providers.ts";
import { GATEWAY } from "../messages/gateway.ts";
import { setLanguage } from "../messages/message.ts";
import { createGateway } from "../zed/gateway.ts";
import { type Model, namedModel, SERVICES, zcodeModels } from "../zed/models.ts";
import { accessTokens, llmTokens, signInCodes } from "../zed/tokens.ts";

const DEFAULT_PORT = "4100";
/** Given exactly this server_url, Zed signs in on the first port and calls models on the second. */
const ZED_DEVELOPMENT = { url: "http://localhost:3000", ports: [3000, 8787] };

const HELP = `Usage: zcode-zed-gateway [options]

Serves Zed's cloud LLM protocol on loopback, so that Zed's own agent runs on the providers set up in ZCode.

  --port N                          Port on 127.0.0.1; 0 is any free one (${DEFAULT_PORT})
  --localhost-3000                  Serve ${ZED_DEVELOPMENT.url} instead, on ports ${ZED_DEVELOPMENT.ports.join(" and ")}
  --model UPSTREAM/MODEL[=CONTEXT]  Offer this model too, with a window of CONTEXT tokens; may be repeated
  --token-lifetime SECONDS          How long a token for model calls lasts; Zed renews it (3600)
  --help, --version

Upstreams, with the variables that hold their key and can replace their URL:
${Object.entries(SERVICES)
  .map(
    ([name, { keyVariable = "", urlVariable }]) =>
      `  ${name.padEnd(11)}${keyVariable.padEnd(19)}${urlVariable}`,
  )
  .join("\n")}`;

const host = systemHost();
setLanguage(findLanguage(host));

function log(line: string): void {
  console.error(`zcode-zed-gateway: ${line}`);
}

function offeredModels(options: string[], { providers, keys, describe }: Providers): Model[] {
  const named = options
    .map((option) => namedModel(option, (name) => variable(host.env, name), keys))
    .map((model) => ({ ...model, reasoningLevels: describe({ id: model.name }).reasoningLevels }));
  const models = [...named, ...providers.flatMap(zcodeModels)];
  if (models.length === 0) {
    throw new Error(GATEWAY.noModel());
  }
  return [...new Map(models.map((model) => [model.id, model])).values()];
}

async function listen(gateway: ReturnType<typeof createGateway>, port: number): Promise<number> {
  const server = serve({ fetch: gateway.fetch, port, hostname: "127.0.0.1" });
  await once(server, "listening").catch(({ code }: NodeJS.ErrnoException) => {
    throw new Error(GATEWAY.portTaken(port, code));
  });
  return (server.address() as AddressInfo).port;
}

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: {
      port: { type: "string" },
      "localhost-3000": { type: "boolean" },
      model: { type: "string", multiple: true, default: [] },
      "token-lifetime": { type: "string", default: "3600" },
      help: { type: "boolean", short: "h" },
      version: { type: "boolean" },
    },
  });
  if (values.help) return console.log(HELP);
  if (values.version) return console.log(manifest.version);
  const { port = DEFAULT_PORT, "localhost-3000": development, "token-lifetime": lifetime } = values;
  if (development && values.port !== undefined) throw new Error("Pass --port or --localhost-3000, not both.");
  if (!/^\d+$/.test(port) || Number(port) > 65_535) throw new Error("--port takes a number from 0 to 65535.");
  if (!(Number(lifetime) > 0)) throw new Error("--token-lifetime takes a number of seconds above 0.");

  const configured = readProviders(host);
  for (const warning of configured.warnings) log(warning);
  const models = offeredModels(values.model, configured);
  const codes = signInCodes();
  const showNewCode = (): void => console.log(GATEWAY.code(codes.issue()));
  const gateway = createGateway({
    models,
    codes,
    access: accessTokens(join(host.home, ".zcode-zed-gateway", "state.json")),
    llm: llmTokens(Number(lifetime)),
    http: createHttp(configured.network),
    showNewCode,
    log,
  });
  const ports = development ? ZED_DEVELOPMENT.ports : [Number(port)];
  const [bound] = await Promise.all(ports.map((each) => listen(gateway, each)));
  const url = development ? ZED_DEVELOPMENT.url : `http://127.0.0.1:${bound}`;
  console.log(
    GATEWAY.listening(
      url,
      models.map(({ id }) => id),
    ),
  );
  showNewCode();
}

main().catch((error: NodeJS.ErrnoException) => {
  const isUsage = error.code?.startsWith("ERR_PARSE_ARGS");
  log(isUsage ? `${error.message.split(/\.\s/)[0]}. See --help.` : error.message);
  process.exit(2);
});

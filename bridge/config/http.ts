import { readFileSync } from "node:fs";
import { FILES } from "../messages/files.ts";
import type { Network } from "./network.ts";

export interface HttpRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}

/** Rejects with one line that names the host and the cause. A redirect is returned, never followed. */
export type Http = (url: string, request: HttpRequest) => Promise<Response>;

/** How our own programs call a provider: through the proxy, and with the certificates, that ZCode would use. */
export function createHttp(network: Network): Http {
  let client: Promise<typeof fetch> | undefined;
  return async (url, request) => {
    try {
      client ??= network.proxy || network.caFile ? configuredFetch(network) : Promise.resolve(fetch);
      // Following a redirect would carry the key to another address.
      return await (await client)(url, { ...request, redirect: "manual" });
    } catch (error) {
      throw new Error(FILES.callFailed(new URL(url).host, network.origin, rootCause(error as Error)));
    }
  };
}

/** Node's own `fetch` takes no proxy before Node 24. The library is large, so it is loaded at first need. */
async function configuredFetch({ proxy = "", noProxy = "", caFile }: Network): Promise<typeof fetch> {
  // A CommonJS library that is bundled apart has only a default export.
  const [{ default: undici }, { rootCertificates }] = await Promise.all([
    import("undici"),
    import("node:tls"),
  ]);
  const tls = caFile ? { ca: [...rootCertificates, readFileSync(caFile, "utf8")] } : undefined;
  const dispatcher = new undici.EnvHttpProxyAgent({
    ...{ httpProxy: proxy, httpsProxy: proxy, noProxy },
    ...{ connect: tls, requestTls: tls, proxyTls: tls },
    // Many proxies open a tunnel to port 443 only, so plain HTTP is forwarded.
    proxyTunnel: false,
  });
  return (url, request) =>
    undici.fetch(String(url), { ...(request as HttpRequest), dispatcher }) as unknown as Promise<Response>;
}

function rootCause(error: NodeJS.ErrnoException): string {
  return error.cause instanceof Error ? rootCause(error.cause) : error.message || String(error.code);
}

// ZCode's proxy settings. It ignores HTTP_PROXY and HTTPS_PROXY.
import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { Readable } from "node:stream";

/** The proxy for calls to this address, if there is one. */
export function proxyFor(target: URL, env: Record<string, string | undefined>): string | undefined {
  const proxy = env.ZCODE_HTTP_PROXY?.trim();
  const exempt = (env.ZCODE_NO_PROXY ?? "").split(",").some((entry) => {
    const name = entry
      .trim()
      .toLowerCase()
      .replace(/^\*?\./, "");
    return name === "*" || [target.hostname, target.host].some((host) => `.${host}`.endsWith(`.${name}`));
  });
  if (!proxy || exempt) return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}

interface Post {
  headers: Record<string, string>;
  body: string;
  signal: AbortSignal;
}

/** Asks an HTTP proxy to forward a request. Node 20's `fetch` takes no proxy. */
export async function postThrough(proxy: string, url: string, { body, ...options }: Post): Promise<Response> {
  const { request } = await import("node:http");
  const sent = request(proxy, { method: "POST", path: url, ...options }).setHeader("host", new URL(url).host);
  const [answer] = (await once(sent.end(body), "response")) as [IncomingMessage];
  return new Response(Readable.toWeb(answer) as ReadableStream, {
    status: answer.statusCode,
    headers: answer.headers as Record<string, string>,
  });
}

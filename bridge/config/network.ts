// The proxy and the extra certificates that requests to a provider use.
import { FILES } from "../messages/files.ts";
import { absolute, type Host, variable } from "./host.ts";
import { type JsonFile, text } from "./json-file.ts";

const STANDARD_VARIABLES = [
  "https_proxy",
  "HTTPS_PROXY",
  "http_proxy",
  "HTTP_PROXY",
  "all_proxy",
  "ALL_PROXY",
];
/** Every variable that `readNetwork` reads. */
export const NETWORK_VARIABLES = [
  "ZCODE_HTTP_PROXY",
  "ZCODE_NO_PROXY",
  "ZCODE_AGENT_CA_CERT",
  ...STANDARD_VARIABLES,
  "no_proxy",
  "NO_PROXY",
];
const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

export interface Network {
  proxy?: string;
  /** The variable or file that named the proxy. */
  origin?: string;
  proxyPassword?: string;
  /** Hosts that are reached directly, with commas between. */
  noProxy?: string;
  /** Certificates to trust beside the usual ones. */
  caFile?: string;
  warnings: string[];
}

/** ZCode's own variables win, then the app's settings, then the variables that other programs read. */
export function readNetwork(host: Host, { path, json }: JsonFile): Network {
  const { env } = host;
  const ca = variable(env, "ZCODE_AGENT_CA_CERT") ?? text(json.httpProxyCaCertPath);
  const caFile = ca && absolute(host, ca);
  const ownNoProxy = variable(env, "ZCODE_NO_PROXY");
  const standardNoProxy = variable(env, "no_proxy") ?? variable(env, "NO_PROXY");
  const sources: [origin: string, proxy: string | undefined, noProxy: string | undefined][] = [
    ["ZCODE_HTTP_PROXY", variable(env, "ZCODE_HTTP_PROXY"), text(json.httpProxyNoProxy)],
    [path, text(json.httpProxy), text(json.httpProxyNoProxy)],
    ...STANDARD_VARIABLES.map((name): (typeof sources)[0] => [name, variable(env, name), standardNoProxy]),
  ];
  const [origin, given, listed] = sources.find(([, proxy]) => proxy) ?? [];
  if (!origin || !given) return { caFile, warnings: [] };

  const proxy = given.includes("://") ? given : `http://${given}`;
  const url = URL.parse(proxy);
  // The value is not quoted, since it may hold a password.
  if (!url?.host) return { caFile, warnings: [FILES.badProxy(origin)] };
  // A model on this machine stays within reach. Only a local proxy that was set up for ZCode gets its requests.
  const takesLoopback = LOOPBACK.includes(url.hostname) && !STANDARD_VARIABLES.includes(origin);
  const hosts = [...((ownNoProxy ?? listed)?.match(/[^\s,;]+/g) ?? []), ...(takesLoopback ? [] : LOOPBACK)];
  const noProxy = hosts.includes("*") ? "*" : [...new Set(hosts)].join(",") || undefined;
  return { proxy, origin, proxyPassword: url.password, noProxy, caFile, warnings: [] };
}

/** ZCode's model calls read these, and none of the standard variables. */
export function networkVariables({ proxy, noProxy, caFile }: Network): Record<string, string | undefined> {
  return { ...(proxy && { ZCODE_HTTP_PROXY: proxy, ZCODE_NO_PROXY: noProxy }), ZCODE_AGENT_CA_CERT: caFile };
}

// Tells whose key a value is, for keys in variables that several programs and providers share.

/** A key with the address that the user saved it for. */
export interface SavedKey {
  apiKey: string;
  baseUrl: string;
}

/** The companies whose keys have a form of their own. */
const ISSUERS = [
  { name: "Anthropic", key: /^sk-ant-/, host: /(^|\.)anthropic\.com$/ },
  { name: "Z.AI or BigModel", key: /^[0-9a-f]{32}\.\w+$/i, host: /(^|\.)(z\.ai|bigmodel\.cn)$/ },
  { name: "OpenAI", key: /^sk-(proj|svcacct|admin)-/, host: /(^|\.)openai\.com$/ },
  { name: "Google", key: /^AIza/, host: /(^|\.)googleapis\.com$/ },
  { name: "xAI", key: /^xai-/, host: /(^|\.)x\.ai$/ },
];

export function isSameOrigin(a: string, b: string): boolean {
  return URL.canParse(a) && URL.parse(a)?.origin === URL.parse(b)?.origin;
}

/** The company that made this key, if its form shows it. */
export function issuerOf(apiKey: string): string | undefined {
  return ISSUERS.find(({ key }) => key.test(apiKey))?.name;
}

/** The company that serves this address, if it is one of the issuers. */
export function operatorOf(url: string): string | undefined {
  return ISSUERS.find(({ host }) => host.test(URL.parse(url)?.hostname ?? ""))?.name;
}

/** Describes the key if it belongs to another provider than the one at `url`. An unknown host may be a proxy. */
export function describeForeignKey(apiKey: string, url: string, saved: SavedKey[]): string | undefined {
  const savedThere = saved.filter((each) => each.apiKey && isSameOrigin(each.baseUrl, url));
  if (savedThere.some((each) => each.apiKey === apiKey)) return undefined;
  const home = saved.find((each) => apiKey && each.apiKey === apiKey && URL.canParse(each.baseUrl));
  if (home) return `ZCode's key for ${new URL(home.baseUrl).host}`;
  const [issuer, operator] = [issuerOf(apiKey), operatorOf(url)];
  const isKnownHost = operator !== undefined || savedThere.length > 0;
  return issuer && issuer !== operator && isKnownHost ? `a key from ${issuer}` : undefined;
}

/** The API format: Anthropic Messages, OpenAI Responses, or OpenAI Chat Completions. */
export const KINDS = ["anthropic", "openai", "openai-compatible"] as const;
export type ProviderKind = (typeof KINDS)[number];

export interface Model {
  id: string;
  contextWindow?: number;
  maxOutputTokens?: number;
  supportsImages?: boolean;
  supportsPdf?: boolean;
  supportsVideo?: boolean;
  supportsTools?: boolean;
  supportsStructuredOutput?: boolean;
  /** As ZCode's built-in table names them, the lowest first. */
  reasoningLevels?: string[];
  /** The levels that the user set in a config.json, and the request options of each. */
  reasoning?: { enabled: boolean; levels: string[]; defaultLevel?: string; providerOptionsByLevel?: object };
  /** Request options that the user set in a config.json. */
  options?: object;
  headers?: Record<string, string>;
}

export interface Provider {
  id: string;
  name: string;
  kind: ProviderKind;
  baseUrl: string;
  apiKey: string;
  /** Sent with each request. They can hold secrets, so they go only to `baseUrl`. */
  headers?: Record<string, string>;
  /** The other options that the user set in a config.json, such as time limits. */
  options?: object;
  /** The default model comes first. */
  models: Model[];
  /** The file that it came from, or "environment". */
  origin: string;
  /** Where the key came from, if not from `origin`. */
  keyOrigin?: string;
  /** Its key spends a subscription to Z.AI's or BigModel's Coding Plan, and not a balance. */
  codingPlan?: boolean;
}

/** A provider as a file has it: perhaps switched off, or with an empty key or URL. */
export interface ProviderEntry extends Provider {
  enabled: boolean;
  /** The app has it selected, or its file names one of its models as the default. */
  isSelected?: boolean;
}

export function isComplete({ apiKey, baseUrl, models }: Provider): boolean {
  return apiKey !== "" && /^https?:/i.test(baseUrl) && URL.canParse(baseUrl) && models.length > 0;
}

export function isSameAddress(a: string, b: string): boolean {
  const normal = (url: string): string => (URL.parse(url)?.href ?? url).replace(/\/+$/, "");
  return normal(a) === normal(b);
}

/** Start Plans are served from ZCode's own site, which wants a captcha that only the app can show. */
export function needsCaptcha({ id, baseUrl }: Provider): boolean {
  return id.endsWith("start-plan") || baseUrl.includes("/zcode-plan/");
}

export function isUsable(entry: ProviderEntry): boolean {
  return entry.enabled && isComplete(entry) && !needsCaptcha(entry);
}

/** Both services tell a plan's requests from paid ones by their path. */
export function isCodingPlanUrl(url: string): boolean {
  return /^https:\/\/(api\.z\.ai|open\.bigmodel\.cn)\/api\/(anthropic|coding)\b/i.test(url);
}

/** `id`, with a number added if it is taken. The result is taken from then on. */
export function claimId(id: string, taken: Set<string>): string {
  let free = id;
  for (let number = 2; taken.has(free); number++) free = `${id}-${number}`;
  taken.add(free);
  return free;
}

export function withDefaultModel<T extends Provider>(provider: T, id: string): T {
  const model = provider.models.find((each) => each.id === id) ?? { id };
  return { ...provider, models: [model, ...provider.models.filter((each) => each !== model)] };
}

/** A model with the values of `defaults` where it states none. */
export function withDefaults(model: Model, defaults: Model | undefined): Model {
  const own = Object.entries(model).filter(([, value]) => value !== undefined);
  return { ...defaults, ...Object.fromEntries(own), id: model.id };
}

/** Splits ZCode's `provider/model` notation at its first slash. */
export function splitModelName(name: string): { providerId?: string; modelId: string } {
  const [, providerId, modelId = name] = name.match(/^([^/]+)\/(.+)$/) ?? [];
  return { providerId, modelId };
}

/** Moves the user's chosen provider, and in it the chosen model, to the front. */
export function selectedFirst(entries: ProviderEntry[], providerId = "", modelId = ""): ProviderEntry[] {
  const selected = entries.find(({ id }) => id === providerId);
  if (!selected || modelId === "") return entries;
  const first = { ...withDefaultModel(selected, modelId), isSelected: true };
  return [first, ...entries.filter((entry) => entry !== selected)];
}

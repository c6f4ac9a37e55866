/** The API format: Anthropic Messages, OpenAI Responses, or OpenAI Chat Completions. */
export type ProviderKind = "anthropic" | "openai" | "openai-compatible";

export interface Model {
  id: string;
  contextWindow?: number;
  maxOutputTokens?: number;
  supportsImages?: boolean;
}

export interface Provider {
  id: string;
  name: string;
  kind: ProviderKind;
  baseUrl: string;
  apiKey: string;
  /** The default model comes first. */
  models: Model[];
  /** The file that it came from, or "environment". */
  origin: string;
}

/** A provider as a file has it: perhaps switched off, or with an empty key or URL. */
export interface ProviderEntry extends Provider {
  enabled: boolean;
}

export function isComplete({ apiKey, baseUrl, models }: Provider): boolean {
  return apiKey !== "" && /^https?:/i.test(baseUrl) && URL.canParse(baseUrl) && models.length > 0;
}

/** Start Plans are served from ZCode's own site, which wants a captcha that only the app can show. */
export function needsCaptcha({ id, baseUrl }: Provider): boolean {
  return id.endsWith("start-plan") || baseUrl.includes("/zcode-plan/");
}

export function withDefaultModel<T extends Provider>(provider: T, id: string): T {
  const model = provider.models.find((each) => each.id === id) ?? { id };
  return { ...provider, models: [model, ...provider.models.filter((each) => each !== model)] };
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
  return [withDefaultModel(selected, modelId), ...entries.filter((entry) => entry !== selected)];
}

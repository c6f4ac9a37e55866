// The models on offer: where each is served, with which key, and how Zed is told of it.
import { describeForeignKey, type SavedKey } from "../config/key-owner.ts";
import { FORMATS, type FormatName } from "./formats.ts";
import { describeThinking } from "./thinking.ts";

export interface Upstream {
  format: FormatName;
  /** The format's paths go directly after this. */
  baseUrl: string;
  key: string;
  headers: Record<string, string>;
}

export interface Model {
  /** `upstream/model`, which is what Zed's settings name. */
  id: string;
  /** What the upstream calls it. */
  name: string;
  label: string;
  upstream: Upstream;
  contextWindow: number;
  maxOutputTokens?: number;
  supportsImages?: boolean;
  /** As ZCode's table of models names them, the lowest first. */
  reasoningLevels?: string[];
}

/** A provider from ZCode's configuration. */
interface Provider {
  id: string;
  name: string;
  kind: keyof typeof KINDS;
  baseUrl: string;
  apiKey: string;
  headers?: Record<string, string>;
  models: ({ id: string; headers?: Record<string, string> } & Partial<
    Pick<Model, "contextWindow" | "maxOutputTokens" | "supportsImages" | "reasoningLevels">
  >)[];
}

interface Service {
  format: FormatName;
  url: string;
  urlVariable: string;
  /** None for a server on the user's own machine. */
  keyVariable?: string;
  contextWindow: number;
}

/** What ZCode assumes of a model that it does not know. */
const DEFAULT_CONTEXT = 200_000;
const DEFAULT_OUTPUT = 32_000;

const KINDS = { anthropic: "anthropic", openai: "open_ai", "openai-compatible": "x_ai" } as const;

/** The upstreams that `--model` can name. */
// biome-ignore format: a table
export const SERVICES: Record<string, Service> = {
  anthropic: { format: "anthropic", url: "https://api.anthropic.com", urlVariable: "ANTHROPIC_BASE_URL", keyVariable: "ANTHROPIC_API_KEY", contextWindow: 200_000 },
  openai: { format: "open_ai", url: "https://api.openai.com/v1", urlVariable: "OPENAI_BASE_URL", keyVariable: "OPENAI_API_KEY", contextWindow: 200_000 },
  google: { format: "google", url: "https://generativelanguage.googleapis.com", urlVariable: "GOOGLE_GEMINI_BASE_URL", keyVariable: "GEMINI_API_KEY", contextWindow: 1_000_000 },
  xai: { format: "x_ai", url: "https://api.x.ai/v1", urlVariable: "XAI_BASE_URL", keyVariable: "XAI_API_KEY", contextWindow: 128_000 },
  ollama: { format: "x_ai", url: "http://127.0.0.1:11434/v1", urlVariable: "OLLAMA_BASE_URL", contextWindow: 32_000 },
  lmstudio: { format: "x_ai", url: "http://127.0.0.1:1234/v1", urlVariable: "LMSTUDIO_BASE_URL", contextWindow: 32_000 },
};

function upstreamAt(format: FormatName, url: string, key: string): Upstream {
  const { version, headers } = FORMATS[format];
  const base = url.replace(/\/+$/, "");
  return { format, baseUrl: base.endsWith(version) ? base : base + version, key, headers: headers(key) };
}

/** Later ones win, whatever the case of a name. */
function mergeHeaders(...sets: (Record<string, string> | undefined)[]): Record<string, string> {
  const pairs = sets.flatMap((set) => Object.entries(set ?? {}));
  return Object.fromEntries(pairs.map(([name, value]) => [name.toLowerCase(), value]));
}

export function zcodeModels(provider: Provider): Model[] {
  const upstream = upstreamAt(KINDS[provider.kind], provider.baseUrl, provider.apiKey);
  // ZCode sends the key both ways, as some Anthropic-compatible providers read only this one.
  upstream.headers.authorization = `Bearer ${provider.apiKey}`;
  return provider.models.map(({ id: name, contextWindow = DEFAULT_CONTEXT, headers, ...limits }) => ({
    id: `${provider.id}/${name}`,
    name,
    label: `${name} (${provider.name})`,
    upstream: { ...upstream, headers: mergeHeaders(upstream.headers, provider.headers, headers) },
    contextWindow,
    ...limits,
  }));
}

/** The model that `--model UPSTREAM/MODEL[=CONTEXT]` names. */
export function namedModel(
  option: string,
  variable: (name: string) => string | undefined,
  saved: SavedKey[],
): Model {
  const [, serviceName = "", name = "", context] =
    option.match(/^([^/]+)\/([^=]+)(?:=([1-9]\d{0,8}))?$/) ?? [];
  const service = Object.entries(SERVICES).find(([known]) => known === serviceName)?.[1];
  if (!service) {
    const names = Object.keys(SERVICES).join(", ");
    throw new Error(`--model ${option} is not UPSTREAM/MODEL[=CONTEXT]. Choose UPSTREAM from ${names}.`);
  }
  const { format, urlVariable, keyVariable } = service;
  const url = variable(urlVariable) ?? service.url;
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
    throw new Error(`${urlVariable} is not an http or https URL. Correct it or unset it.`);
  }
  const key = keyVariable ? variable(keyVariable) : "";
  if (key === undefined) throw new Error(`--model ${option} needs a key. Set ${keyVariable}.`);
  // These variables often hold the key of another provider with the same API.
  const foreign = describeForeignKey(key, url, saved);
  if (foreign) {
    throw new Error(
      `${keyVariable} holds ${foreign}, so it is not sent to ${new URL(url).host}. Correct it or ${urlVariable}.`,
    );
  }
  return {
    id: `${serviceName}/${name}`,
    name,
    label: `${name} (${serviceName})`,
    upstream: upstreamAt(format, url, key),
    contextWindow: Number(context ?? service.contextWindow),
    supportsImages: keyVariable !== undefined,
  };
}

function describe({ id, label, upstream, contextWindow, ...model }: Model): object {
  // Zed's context meter sets the output aside, so a small window must not be all output.
  const output = Math.min(
    model.maxOutputTokens ?? DEFAULT_OUTPUT,
    DEFAULT_OUTPUT,
    Math.ceil(contextWindow / 4),
  );
  return {
    provider: upstream.format,
    id,
    display_name: label,
    max_token_count: contextWindow,
    max_output_tokens: output,
    supports_tools: true,
    supports_streaming_tools: true,
    supports_images: model.supportsImages ?? false,
    ...describeThinking({ ...model, format: upstream.format, maxOutputTokens: output }),
    supports_max_mode: false,
    supports_server_side_compaction: false,
    is_disabled: false,
  };
}

export function listModels(models: Model[]): object {
  return {
    models: models.map(describe),
    default_model: models[0]?.id,
    // With none, Zed titles a thread with the default model.
    default_fast_model: null,
    recommended_models: [],
  };
}

import { join } from "node:path";
import * as z from "zod";
import { ModelError } from "./errors.ts";
import type { Host } from "./host.ts";
import { dataFolderOf, modelConfig, type ProviderTable, readProviderTable } from "./provider-table.ts";
import { readSettingsFile } from "./settings-file.ts";

export interface ModelRef {
  providerId: string;
  modelId: string;
}

export interface Selection extends ModelRef {
  options?: { reasoningLevel?: string };
}

export interface Provider {
  id: string;
  models: string[];
  /** The context windows that its configuration gives, by model. */
  windows?: Map<string, number | undefined>;
  baseUrl?: string;
  apiKey?: string;
  /** Sent with each model request. */
  headers?: Record<string, string>;
  /** The client supplied it, rather than a file or the environment. */
  pushed?: boolean;
}

interface ModelFacts {
  contextWindow: number;
  maxOutputTokens: number;
  levels: string[];
  defaultLevel: string;
}

const GLM = { contextWindow: 1_000_000, maxOutputTokens: 128_000, defaultLevel: "max" };

export function factsOf(model: ModelRef | undefined): ModelFacts {
  if (model?.modelId === "GLM-5.2") return { ...GLM, levels: ["max", "high", "nothink"] };
  if (model?.modelId.startsWith("GLM-5.3")) return { ...GLM, levels: ["low", "high", "max"] };
  const levels = model ? ["disabled", "enabled"] : [];
  return { contextWindow: 200_000, maxOutputTokens: 32_000, levels, defaultLevel: "enabled" };
}

const headers = () => z.record(z.string(), z.string());

const cliConfig = () =>
  z.object({
    provider: z
      .record(
        z.string(),
        z.object({
          options: z
            .object({ apiKey: z.string(), baseURL: z.string(), headers: headers() })
            .partial()
            .optional(),
          models: z
            .record(z.string(), z.object({ limit: z.object({ context: z.number().optional() }).optional() }))
            .default({}),
        }),
      )
      .default({}),
    // Anything but a string is ignored.
    model: z.object({ main: z.string() }).optional().catch(undefined),
  });

const personalConfig = () => {
  const config = z.object({
    group: z.string(),
    access: z.object({
      type: z.enum(["api-key", "zhipu-coding-plan-api-key"]),
      apiKey: z.string().optional(),
    }),
    api: z.object({ type: z.string(), baseUrl: z.string(), headers: headers().optional() }),
    personalModelIds: z.array(z.string()),
  });
  const rule = z.object({
    providerId: z.string(),
    enabled: z.boolean().default(true),
    config: config.partial(),
  });
  return z.strictObject({
    schemaVersion: z.literal(1),
    config: z.object({
      providerConfigRules: z.strictObject({ providerRules: z.array(rule) }),
      modelConfigRules: z.object({
        providerModelRules: z.array(
          z.object({ providerId: z.string(), modelId: z.string(), config: modelConfig }),
        ),
        manualProviderModelRules: z.array(z.unknown()),
      }),
      defaultModelSelection: z
        .strictObject({
          providerId: z.string(),
          modelId: z.string(),
          options: z.strictObject({ reasoningLevel: z.string().optional() }).optional(),
        })
        .optional(),
    }),
  });
};

/** The providers of one process, from the files and variables that its build reads. */
export class Providers {
  readonly byId = new Map<string, Provider>();
  readonly defaultSelection?: Selection;
  readonly table?: ProviderTable;
  readonly #host: Host;

  /** Throws where ZCode would exit at start. */
  constructor(host: Host, headless: boolean) {
    this.#host = host;
    if (!host.has("provider-registry")) {
      this.defaultSelection = this.#applyVariables(this.#readCliConfig());
      return;
    }
    this.table = readProviderTable(host);
    this.defaultSelection = this.readPersonalFile() ?? (headless ? this.#readCliConfig() : undefined);
  }

  readPersonalFile(): Selection | undefined {
    const { env } = this.#host.launch;
    const standard = join(dataFolderOf(this.#host), "provider_config.json");
    const { config } =
      readSettingsFile(this.#host, env.ZCODE_PERSONAL_PROVIDER_CONFIG_FILE || standard, personalConfig()) ??
      {};
    for (const { providerId: id, enabled, config: rule } of config?.providerConfigRules.providerRules ?? []) {
      const modelRules = config?.modelConfigRules.providerModelRules.filter(
        ({ providerId }) => providerId === id,
      );
      const provider = {
        id,
        models: rule.personalModelIds ?? [],
        windows: new Map(
          modelRules?.map((model) => [model.modelId, model.config?.properties?.contextWindow]),
        ),
        baseUrl: rule.api?.baseUrl,
        apiKey: rule.access?.apiKey,
        headers: rule.api?.headers,
      };
      if (enabled && provider.apiKey) this.byId.set(id, provider);
      else this.byId.delete(id);
    }
    return config?.defaultModelSelection;
  }

  get models(): ModelRef[] {
    return [...this.byId.values()].flatMap(({ id, models }) =>
      models.map((modelId) => ({ providerId: id, modelId })),
    );
  }

  has({ providerId, modelId }: ModelRef): boolean {
    return this.byId.get(providerId)?.models.includes(modelId) ?? false;
  }

  /** The size of a model's context, which is 0 for a custom model that a client pushed as a bare id. */
  contextWindow(model: ModelRef | undefined): number {
    const standard = factsOf(model).contextWindow;
    if (!model) return standard;
    const provider = this.byId.get(model.providerId);
    const configured = provider?.windows?.get(model.modelId) ?? this.table?.contextWindow(model.modelId);
    const unknown = provider?.pushed && !this.table && !/^glm-/i.test(model.modelId);
    return configured ?? (unknown ? 0 : standard);
  }

  /** Throws unless a client may choose this model. */
  check(selection: Selection): void {
    const name = `${selection.providerId}/${selection.modelId}`;
    const level = selection.options?.reasoningLevel;
    if (!this.#host.has("provider-registry")) {
      if (!this.has(selection)) throw new ModelError("model_not_found", `Unsupported model: ${name}`);
    } else if (!this.has(selection)) {
      throw new ModelError("model_not_found", `Provider Registry 中不存在 Model: ${name}`);
    } else if (!level) {
      throw new ModelError("invalid_model_request", `Reasoning level is required for ${name}`);
    } else if (!factsOf(selection).levels.includes(level)) {
      throw new ModelError(
        "invalid_model_request",
        `Reasoning effort "${level}" is not supported by ${name}`,
      );
    }
  }

  missingConfig(): ModelError {
    const advice = `Create ${this.#cliConfigFile} with an explicit model provider before running ZCode.`;
    return new ModelError("model_config_missing", `Model config is missing. ${advice}`);
  }

  get #cliConfigFile(): string {
    return join(this.#host.home, ".zcode", "cli", "config.json");
  }

  #readCliConfig(): Selection | undefined {
    const config = readSettingsFile(this.#host, this.#cliConfigFile, cliConfig());
    for (const [id, { options, models }] of Object.entries(config?.provider ?? {})) {
      this.byId.set(id, {
        id,
        models: Object.keys(models),
        windows: new Map(Object.entries(models).map(([modelId, { limit }]) => [modelId, limit?.context])),
        baseUrl: options?.baseURL,
        apiKey: options?.apiKey,
        headers: options?.headers,
      });
    }
    return config?.model && this.#name(config.model.main);
  }

  #applyVariables(configured: Selection | undefined): Selection | undefined {
    const { ZCODE_MODEL, ZCODE_BASE_URL, ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY, ZCODE_API_KEY } =
      this.#host.launch.env;
    const selection = ZCODE_MODEL ? this.#name(ZCODE_MODEL) : configured;
    const provider = selection && this.byId.get(selection.providerId);
    if (provider) provider.baseUrl = ZCODE_BASE_URL || provider.baseUrl || ANTHROPIC_BASE_URL;
    // Every provider that has no key falls back on the variables, whatever its address.
    for (const each of this.byId.values()) each.apiKey ||= ANTHROPIC_API_KEY || ZCODE_API_KEY;
    return selection;
  }

  /** Registers `provider/model`. A bare model name belongs to `anthropic`. */
  #name(name: string): ModelRef {
    const [, providerId = "anthropic", modelId = name] = /^([^/]+)\/(.+)$/.exec(name) ?? [];
    const provider = this.byId.get(providerId) ?? { id: providerId, models: [] };
    this.byId.set(providerId, { ...provider, models: [...new Set([...provider.models, modelId])] });
    return { providerId, modelId };
  }
}

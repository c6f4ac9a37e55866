// The providers that `setup` knows by name.

import type { Host } from "../config/host.ts";
import { tryFindInstall } from "../config/install.ts";
import { isCodingPlanUrl, type Model, type Provider, type ProviderKind } from "../config/provider.ts";
import { templateAt } from "../config/registry-format.ts";
import { readUserFiles } from "../config/user-files.ts";
import { SETUP } from "../messages/setup.ts";

export interface Preset {
  name(): string;
  kind: ProviderKind;
  /** The user gives these three where a preset lacks them. */
  baseUrl?: string;
  models?: Model[];
  keyPage?: string;
}

const GLM_LIMITS = { contextWindow: 1_000_000, maxOutputTokens: 128_000 };
/** For a ZCode that has no table of providers, or is not installed yet. */
const GLM_MODELS = [
  { id: "GLM-5.3", ...GLM_LIMITS },
  { id: "GLM-5.3-Flash" },
  { id: "GLM-5.2", ...GLM_LIMITS },
];

export const PRESETS = new Map<string, Preset>(
  Object.entries({
    "zai-coding-plan": {
      name: () => "Z.AI Coding Plan",
      kind: "anthropic",
      baseUrl: "https://api.z.ai/api/anthropic",
      models: GLM_MODELS,
      keyPage: "https://z.ai/manage-apikey/apikey-list",
    },
    "bigmodel-coding-plan": {
      name: () => "BigModel Coding Plan",
      kind: "anthropic",
      baseUrl: "https://open.bigmodel.cn/api/anthropic",
      models: GLM_MODELS,
      keyPage: "https://bigmodel.cn/usercenter/proj-mgmt/apikeys",
    },
    anthropic: { name: () => SETUP.anyUrl("Anthropic"), kind: "anthropic" },
    openai: { name: () => SETUP.anyUrl("OpenAI"), kind: "openai-compatible" },
  }),
);

/** The presets, with the models and the key page that the installed ZCode's table has for their addresses. */
export function presetsOn(host: Host): Map<string, Preset> {
  const { builtin } = readUserFiles(host, tryFindInstall(host));
  return new Map(
    [...PRESETS].map(([id, preset]) => {
      const template = preset.baseUrl ? templateAt(builtin, preset.baseUrl) : undefined;
      if (!template?.models.length) return [id, preset];
      return [id, { ...preset, models: template.models, keyPage: template.keyPage ?? preset.keyPage }];
    }),
  );
}

export type NewProvider = Omit<Provider, "origin">;

/** Why this is no base URL, if it is not. The text is not quoted, since it may be a key pasted too soon. */
export function urlProblem(text: string): string | undefined {
  const url = /^https?:\/\//i.test(text.trim()) ? URL.parse(text) : null;
  if (!url) return SETUP.urlNotHttp();
  const hasExtras = url.username || url.password || url.search || url.hash;
  return hasExtras ? SETUP.urlHasExtras() : undefined;
}

/** A preset, with what the user gave laid over it. One without a URL is named after its host. */
export function fromPreset(
  id: string,
  preset: Preset,
  url: string,
  modelIds: string[],
): Omit<NewProvider, "apiKey"> {
  const { host, href } = new URL(url);
  // Providers' manuals often give the whole endpoint.
  const baseUrl = href.replace(/(\/messages|\/chat\/completions|\/responses)?\/*$/, "");
  const known = preset.models ?? [];
  const models = [...new Set(modelIds)].map(
    (name) => known.find((model) => model.id === name) ?? { id: name },
  );
  return {
    id: preset.baseUrl ? id : host.replace(/[^\w.]+/g, "-"),
    name: preset.baseUrl ? preset.name() : host,
    // OpenAI's own recent models need its newer API, which few others serve.
    kind: host === "api.openai.com" ? "openai" : preset.kind,
    baseUrl,
    models: models.length > 0 ? models : known,
    codingPlan: preset.baseUrl !== undefined || isCodingPlanUrl(baseUrl) || undefined,
  };
}

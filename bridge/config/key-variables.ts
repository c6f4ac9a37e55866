// The key and the address that the environment gives. Other programs set some of these variables too.
import { type Env, variable } from "./host.ts";
import { describeForeignKey, isSameOrigin, issuerOf, operatorOf } from "./key-owner.ts";
import type { ProviderEntry } from "./provider.ts";

const ANTHROPIC_URL = "https://api.anthropic.com";
/** The app exports this as ZCODE_BASE_URL to its shells. It serves no model. */
export const PLATFORM_ORIGIN = /^https:\/\/zcode\.z\.ai\/?$/;

/** The variables with a model provider's key. */
export const KEY_VARIABLES = ["ZCODE_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY"];
/** ZCode or its SDKs use these for any provider that lacks a key or a URL, so ZCode does not inherit them. */
const FALLBACK_VARIABLES = [...KEY_VARIABLES, "ZCODE_BASE_URL", "ANTHROPIC_BASE_URL", "OPENAI_BASE_URL"];

export interface GivenKey {
  apiKey: string;
  /** Absent if the key is for the default provider. */
  baseUrl?: string;
}

/** Undefined if no variable holds a key that is meant for ZCode. A URL without such a key is never used. */
export function readGivenKey(env: Env, saved: ProviderEntry[]): GivenKey | undefined {
  const url = variable(env, "ZCODE_BASE_URL");
  const baseUrl = url && !PLATFORM_ORIGIN.test(url) ? url : undefined;
  const explicit = variable(env, "ZCODE_API_KEY");
  if (explicit) return { apiKey: explicit, baseUrl };

  const apiKey = variable(env, "ANTHROPIC_API_KEY");
  if (!apiKey) return undefined;
  if (baseUrl) return isKeyFor(baseUrl, apiKey, env, saved) ? { apiKey, baseUrl } : undefined;
  // With no provider in any file, ZCODE_MODEL names a model at the key's own address.
  if (saved.some(({ enabled }) => enabled) || !variable(env, "ZCODE_MODEL")) return undefined;
  const home = variable(env, "ANTHROPIC_BASE_URL") ?? (issuerOf(apiKey) === "Anthropic" && ANTHROPIC_URL);
  return home && !describeForeignKey(apiKey, home, saved) ? { apiKey, baseUrl: home } : undefined;
}

/** Whether ANTHROPIC_API_KEY goes with ZCODE_BASE_URL. Two different programs may have exported them. */
function isKeyFor(url: string, apiKey: string, env: Env, saved: ProviderEntry[]): boolean {
  // An address with a saved key takes only that key, which is what zcode-open-bridge's shell function exports.
  const savedThere = saved.filter((each) => each.apiKey && isSameOrigin(each.baseUrl, url));
  if (savedThere.length > 0) return savedThere.some((each) => each.enabled && each.apiKey === apiKey);
  if (!variable(env, "ZCODE_MODEL") || describeForeignKey(apiKey, url, saved)) return false;
  if (issuerOf(apiKey) === "Anthropic") return operatorOf(url) === "Anthropic";
  const home = variable(env, "ANTHROPIC_BASE_URL");
  return home === undefined || isSameOrigin(home, url);
}

/** Names are compared without case, as Windows does. */
export function withoutFallbackVariables(env: Env): Env {
  return Object.fromEntries(
    Object.entries(env).filter(([name]) => !FALLBACK_VARIABLES.includes(name.toUpperCase())),
  );
}

// Before the provider registry, ZCode gives the key in its environment to any provider that has none.
// The picker leaves those out. This finds the ones that ZCode could call without a pick.
import { PROVIDERS } from "../messages/providers.ts";
import type { Host } from "./host.ts";
import { at, object, readJsonFile, text } from "./json-file.ts";
import { isSameOrigin } from "./key-owner.ts";
import type { LaunchPlan } from "./launch-plan.ts";
import { splitModelName } from "./provider.ts";

/** Why a session must not open with these project files, if it could send the default key elsewhere. */
export function findKeyLeak(host: Host, plan: LaunchPlan, projectFiles: string[]): string | undefined {
  const { ANTHROPIC_API_KEY: key, ZCODE_BASE_URL: ownUrl = "" } = plan.env;
  if (key === undefined) return undefined;
  // A later file overrides an earlier one, value by value.
  const files = [plan.cliPath, ...projectFiles].map((path) => readJsonFile(host, path));
  const valueAt = (...keys: string[]): string | undefined =>
    files.map(({ json }) => text(at(json, ...keys))).findLast(Boolean);
  const lite = splitModelName(valueAt("model", "lite") ?? "").providerId;

  for (const { path, json } of files) {
    const reachable = Object.keys(object(json.provider)).filter((id) => path !== plan.cliPath || id === lite);
    const leaking = reachable.find(
      (id) =>
        id !== plan.providers[0]?.id &&
        !valueAt("provider", id, "options", "apiKey") &&
        !isSameOrigin(valueAt("provider", id, "options", "baseURL") ?? "", ownUrl),
    );
    if (leaking !== undefined) return PROVIDERS.keyless(JSON.stringify(leaking), path);
  }
  return undefined;
}

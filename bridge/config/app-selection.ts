// The provider that is selected in the desktop app, as its setting.json records it.
import { at, type JsonObject, object, text } from "./json-file.ts";
import type { ProviderEntry } from "./provider.ts";

/** Moves the selected provider to the front. */
export function appChoiceFirst(entries: ProviderEntry[], settings: JsonObject): ProviderEntry[] {
  const selected = selectedKeys(settings).flatMap((key) =>
    entries.filter(({ id }) => namesProvider(key, id)),
  );
  return [...new Set([...selected, ...entries])].map((entry) =>
    selected.includes(entry) ? { ...entry, isSelected: true } : entry,
  );
}

/** The app's selection, if it is none of these providers. */
export function unmatchedAppChoice(entries: ProviderEntry[], settings: JsonObject): string | undefined {
  const keys = selectedKeys(settings);
  return keys.some((key) => entries.some(({ id }) => namesProvider(key, id))) ? undefined : keys[0];
}

function selectedKeys(settings: JsonObject): string[] {
  const domain = text(settings.providerFamilyDomain);
  const families = domain ? [domain] : Object.keys(object(settings.modelProviderFamilySelectedKeys));
  return families.flatMap((family) => selectedKey(settings, family) ?? []);
}

/** A family is `zai` or `bigmodel`. Later apps record the kind of plan, and leave the older fields as they were. */
function selectedKey(settings: JsonObject, family: string): string | undefined {
  const kind = text(at(settings, "providerFamilyConnectionSelections", family, "kind"));
  if (kind?.endsWith("coding-plan")) return `builtin:${family}-coding-plan`;
  const key = text(at(settings, "modelProviderFamilySelectedKeys", family));
  const usesKey = at(settings, "modelProviderFamilyModes", family) === "apiKey";
  // After a switch from a plan to an API key, the plan's key can stay in the file.
  return usesKey && (!key || /^\w+-plan:/.test(key)) ? `builtin:${family}` : key;
}

/** A key is an id or `KIND:ID`, such as `preset:builtin:zai`. A team plan adds its project after the id. */
function namesProvider(key: string, id: string): boolean {
  return key === id || `${key.replace(/^[^:]*:/, "")}:`.startsWith(`${id}:`);
}

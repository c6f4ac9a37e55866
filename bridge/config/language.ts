import { LANGUAGES, type Language } from "../messages/message.ts";
import { readAppSettings } from "./app-settings.ts";
import { type Env, type Host, variable } from "./host.ts";
import { text } from "./json-file.ts";

/** In the order that POSIX gives them. */
const LOCALE_VARIABLES = ["LC_ALL", "LC_MESSAGES", "LANG"];

/** The language of messages: the variable's, else the one chosen in the App, else the locale's. */
export function findLanguage(host: Host): Language {
  return namedLanguage(host.env) ?? languageOf(localeOf(host)) ?? "en";
}

/** Undefined if ZCODE_BRIDGE_LANGUAGE is unset, or names a language that the table lacks. */
export function namedLanguage(env: Env): Language | undefined {
  return languageOf(variable(env, "ZCODE_BRIDGE_LANGUAGE"));
}

/** Reads `zh`, `zh-CN` and `zh_TW.UTF-8` alike. */
function languageOf(locale: string | undefined): Language | undefined {
  const [code] = locale?.toLowerCase().split(/[-_.@]/) ?? [];
  return LANGUAGES.find((language) => language === code);
}

function localeOf(host: Host): string | undefined {
  const { json } = readAppSettings(host);
  const lastShown = text(json.locale);
  // Older apps have only `locale`. Later ones keep both fields up to date, beside `uiLocale`.
  const chosen = text(json.localePreference) ?? lastShown;
  if (chosen !== undefined && chosen !== "system") return chosen;
  const [named] = LOCALE_VARIABLES.flatMap((name) => variable(host.env, name) ?? []);
  // A program that starts from macOS's Dock has none of the variables, but the App knows the system's locale.
  return named ?? lastShown ?? (host.platform === "win32" ? host.systemLocale() : undefined);
}

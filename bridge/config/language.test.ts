import { expect, it } from "vitest";
import { findLanguage } from "./language.ts";
import { memoryHost } from "./memory-host.test-support.ts";

const CHINESE = { LANG: "zh_CN.UTF-8" };
const ENGLISH = { LANG: "en_US.UTF-8" };

it.each([
  ["nothing", {}, undefined, "en"],
  ["the variable, before the App", { ZCODE_BRIDGE_LANGUAGE: "en", ...CHINESE }, { locale: "zh-CN" }, "en"],
  ["a locale in the variable", { ZCODE_BRIDGE_LANGUAGE: " ZH-cn " }, undefined, "zh"],
  ["an unknown language in the variable", { ZCODE_BRIDGE_LANGUAGE: "fr", ...CHINESE }, undefined, "zh"],
  ["the App, before the locale", ENGLISH, { localePreference: "zh-CN" }, "zh"],
  ["an App in another language", CHINESE, { localePreference: "ja-JP" }, "en"],
  ["an older App", ENGLISH, { locale: "zh-CN" }, "zh"],
  ["an App that follows the system", ENGLISH, { localePreference: "system", locale: "zh-CN" }, "en"],
  ["the same with no locale", {}, { localePreference: "system", locale: "zh-CN" }, "zh"],
  ["damaged settings", CHINESE, "{", "zh"],
  ["LC_ALL, before LANG", { LC_ALL: "C", ...CHINESE }, undefined, "en"],
  ["LC_MESSAGES, before LANG", { LC_ALL: "", LC_MESSAGES: "zh_TW", ...ENGLISH }, undefined, "zh"],
])("takes the language from %s", (_, env, settings, language) => {
  const files = settings ? { "/home/me/.zcode/v2/setting.json": settings } : {};
  expect(findLanguage(memoryHost(files, { env }))).toBe(language);
});

it("takes the language from the system on Windows", () => {
  expect(findLanguage(memoryHost({}, { platform: "win32", systemLocale: () => "zh-Hans-CN" }))).toBe("zh");
});

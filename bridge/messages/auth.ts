// Signing in from an editor.
import { message } from "./message.ts";

export const AUTH = {
  retry: message({ en: "Use ZCode's provider", zh: "使用 ZCode 的服务商" }),
  aboutRetry: message({
    en:
      "Run `zcode-agent-help setup` to add an API key, or add a provider with a key in ZCode's settings. " +
      "Then choose this to try again.",
    zh: "请运行 `zcode-agent-help setup` 添加 API 密钥，或在 ZCode 的设置中添加带密钥的服务商，然后选择此项重试。",
  }),
  setup: message({ en: "Enter an API key", zh: "输入 API 密钥" }),
  aboutSetup: message({
    en: "Asks for a key in a terminal, tests it and stores it. A Coding Plan key works too.",
    zh: "在终端中输入密钥，验证后保存。也可以使用 Coding Plan 的密钥。",
  }),
  keyFrom: message({
    en: (origin: string) => `API key from ${origin}`,
    zh: (origin) => `API 密钥，来自 ${origin}`,
  }),
};

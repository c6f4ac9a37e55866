// Why a provider cannot be used, or a variable was not, and the fix.
import { message } from "./message.ts";

export const PROVIDERS = {
  unclearUrl: message({
    en:
      "ZCODE_BASE_URL belongs to a provider that is switched off, so ZCODE_API_KEY may be another provider's key. " +
      "Unset ZCODE_BASE_URL, or set ZCODE_PROVIDER=environment to use both.",
    zh:
      "ZCODE_BASE_URL 属于一个已停用的服务商，ZCODE_API_KEY 未必是它的密钥。" +
      "请取消 ZCODE_BASE_URL，或设置 ZCODE_PROVIDER=environment 以同时使用两者。",
  }),
  stale: message({
    en:
      "ZCODE_BASE_URL is stale (left over from another provider or plan), so it was ignored. " +
      "Unset it, or switch to that provider in ZCode.",
    zh:
      "ZCODE_BASE_URL 已过时（是其他服务商或套餐遗留的），已忽略。" +
      "请取消该变量，或在 ZCode 中切换到该服务商。",
  }),
  unpaired: message({
    en: "ZCODE_BASE_URL was ignored, since it has no key. Set ZCODE_API_KEY to use this URL.",
    zh: "没有与 ZCODE_BASE_URL 对应的密钥，已忽略该变量。如需使用，请同时设置 ZCODE_API_KEY。",
  }),
  pinned: message({
    en: "ZCODE_BASE_URL was ignored, since ZCODE_PROVIDER names a saved provider. Unset one of them.",
    zh: "ZCODE_PROVIDER 指定了已保存的服务商，因此忽略了 ZCODE_BASE_URL。请取消其中一个。",
  }),
  foreign: message({
    en: "ANTHROPIC_API_KEY was ignored, since it may be another program's key. To use it, set ZCODE_API_KEY.",
    zh: "ANTHROPIC_API_KEY 可能属于其他程序，已忽略。如需使用，请设置 ZCODE_API_KEY。",
  }),
  onlyOne: message({
    en: (cause: string, name: string) => `${cause} The only provider with a key, ${name}, is used.`,
    zh: (cause, name) => `${cause}已改用唯一有密钥的服务商 ${name}。`,
  }),
  untilRead: message({
    en: (cause: string) => `${cause} Until then, set ZCODE_PROVIDER to choose whose key is billed.`,
    zh: (cause) => `${cause}在此之前，请设置 ZCODE_PROVIDER 来指定用哪个密钥计费。`,
  }),
  chooseAnother: message({
    en: (cause: string, ids: string) =>
      `${cause} Run \`zcode-agent-help setup\`, or set ZCODE_PROVIDER to one of: ${ids}.`,
    zh: (cause, ids) =>
      `${cause}请运行 \`zcode-agent-help setup\`，或将 ZCODE_PROVIDER 设为以下之一：${ids}。`,
  }),
  selectedUnusable: message({
    en: (name: string) =>
      `The provider that is selected in ZCode, ${name}, is missing, switched off or has no API key.`,
    zh: (name) => `ZCode 中选定的服务商 ${name} 不存在、已停用或没有 API 密钥。`,
  }),
  namesSeveral: message({ en: "names several providers", zh: "匹配到多个服务商" }),
  namesNone: message({ en: "names no provider with an API key", zh: "没有匹配到带 API 密钥的服务商" }),
  setToOneOf: message({
    en: (ids: string) => `Set it to one of: ${ids}.`,
    zh: (ids) => `请设为以下之一：${ids}。`,
  }),
  addOne: message({
    en: "Run `zcode-agent-help setup` to add one.",
    zh: "请运行 `zcode-agent-help setup` 添加。",
  }),
  unclearProvider: message({
    en: (pin: string, cause: string, fix: string) => `ZCODE_PROVIDER=${pin} ${cause}. ${fix}`,
    zh: (pin, cause, fix) => `ZCODE_PROVIDER=${pin} ${cause}。${fix}`,
  }),
  offeredBySeveral: message({ en: "is offered by several providers", zh: "由多个服务商提供" }),
  listedByNone: message({ en: "is listed by no provider", zh: "不在任何服务商的模型列表中" }),
  unclearModel: message({
    en: (model: string, cause: string, names: string) =>
      `ZCODE_MODEL=${model} ${cause}. Set ZCODE_PROVIDER, or name both as in: ${names}.`,
    zh: (model, cause, names) =>
      `ZCODE_MODEL=${model} ${cause}。请设置 ZCODE_PROVIDER，或同时写明服务商和模型，例如：${names}。`,
  }),
  more: message({
    en: (count: number) => ` and ${count} more`,
    zh: (count) => ` 及另外 ${count} 个`,
  }),
  addKey: message({
    en: "Run `zcode-agent-help setup` to add an API key, or set ZCODE_MODEL, ZCODE_BASE_URL and ZCODE_API_KEY.",
    zh: "请运行 `zcode-agent-help setup` 添加 API 密钥，或设置 ZCODE_MODEL、ZCODE_BASE_URL 和 ZCODE_API_KEY。",
  }),
  startPlan: message({
    en: (fix: string) =>
      `The only provider is a Start Plan, which needs a captcha that only the desktop app can show. ${fix}`,
    zh: (fix) => `唯一的服务商是 Start Plan，它需要只有桌面应用才能显示的验证码。${fix}`,
  }),
  noAddress: message({
    en: (origin: string) =>
      `The provider from ${origin} has no http or https address. ` +
      "Correct it, or set ZCODE_BASE_URL and ZCODE_API_KEY.",
    zh: (origin) =>
      `来自 ${origin} 的服务商没有 http 或 https 地址。请修正，或设置 ZCODE_BASE_URL 和 ZCODE_API_KEY。`,
  }),
  unreadable: message({
    en: (problems: string) => `No model provider could be read. ${problems}`,
    zh: (problems) => `未能读取任何模型服务商。${problems}`,
  }),
  onlyLogin: message({
    en: (fix: string) =>
      "ZCode has only a desktop login, and no API key. " +
      `A bridge cannot use the login, but a key of the same plan works. ${fix}`,
    zh: (fix) =>
      `ZCode 只有桌面端登录，没有 API 密钥。桥接程序无法使用登录状态，但可以使用同一套餐的密钥。${fix}`,
  }),
  noKey: message({
    en: (origin: string, fix: string) => `The provider from ${origin} has no API key. ${fix}`,
    zh: (origin, fix) => `来自 ${origin} 的服务商没有 API 密钥。${fix}`,
  }),
  none: message({
    en: (path: string, fix: string) => `No model provider is configured in ${path}. ${fix}`,
    zh: (path, fix) => `${path} 中未配置模型服务商。${fix}`,
  }),
  keyless: message({
    en: (id: string, path: string) =>
      `The provider ${id} in ${path} has no key, so this ZCode could send it another provider's key. ` +
      'Set its options.apiKey, to "none" if it needs no key.',
    zh: (id, path) =>
      `${path} 中的服务商 ${id} 没有密钥，当前版本的 ZCode 可能把其他服务商的密钥发给它。` +
      '请设置它的 options.apiKey；如不需要密钥，可设为 "none"。',
  }),
};

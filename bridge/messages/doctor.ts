// `zcode-agent-help doctor`.
import { message } from "./message.ts";

export const DOCTOR = {
  warning: message({ en: "Warning", zh: "警告" }),
  problem: message({ en: "Problem", zh: "问题" }),
  fingerprint: message({ en: "Fingerprint", zh: "指纹" }),
  provider: message({ en: "Provider", zh: "服务商" }),
  alsoOffered: message({ en: "Also offered", zh: "其他服务商" }),
  proxy: message({ en: "Proxy", zh: "代理" }),
  streaming: message({ en: "Streaming", zh: "流式输出" }),
  works: message({ en: "Works", zh: "可用" }),
  notInBuild: message({ en: "Not in build", zh: "此版本不支持" }),
  model: message({ en: "Model", zh: "模型" }),
  none: message({ en: "none", zh: "无" }),
  noneFound: message({ en: "none found", zh: "未找到" }),
  unreadable: message({ en: "unreadable", zh: "无法读取" }),
  unknown: message({ en: "unknown", zh: "未知" }),
  ownNode: message({ en: "chosen by that executable", zh: "由该可执行文件决定" }),
  cannotRun: message({
    en: "A prompt cannot run until each problem is fixed.",
    zh: "解决上述问题后才能发送提示词。",
  }),
  canRun: message({
    en: "A prompt can run. The key was not tested, since that would spend quota.",
    zh: "可以发送提示词。为避免消耗额度，未验证密钥。",
  }),
  providerFact: message({
    en: (id: string, address: string, key: string, origin: string, keyOrigin: string | undefined) =>
      `${id}: ${address}, key ${key}${keyOrigin ? ` (from ${keyOrigin})` : ""}, from ${origin}`,
    zh: (id, address, key, origin, keyOrigin) =>
      `${id}：${address}，密钥 ${key}${keyOrigin ? `（来自 ${keyOrigin}）` : ""}，来自 ${origin}`,
  }),
  versionAt: message({
    en: (version: string, path: string) => `${version} at ${path}`,
    zh: (version, path) => `${version}，位于 ${path}`,
  }),
  build: message({
    en: (digest: string, hasRegistry: boolean) =>
      `SHA-256 ${digest}, ${hasRegistry ? "with" : "before"} the provider registry`,
    zh: (digest, hasRegistry) => `SHA-256 ${digest}，${hasRegistry ? "支持" : "不支持"}服务商注册表`,
  }),
  proxyFact: message({
    en: (host: string, origin: string | undefined) => `${host}, from ${origin}`,
    zh: (host, origin) => `${host}，来自 ${origin}`,
  }),
  noModelChosen: message({
    en: (offered: string) =>
      `ZCode chose no model. Pick a default in the app, or set ZCODE_MODEL to one of ${offered}.`,
    zh: (offered) =>
      `ZCode 没有选定模型。请在应用中选择默认模型，或将 ZCODE_MODEL 设为以下之一：${offered}。`,
  }),
  noModelOffered: message({
    en:
      "ZCode offers no model, which means that it rejected its provider settings. " +
      "Save the provider again in the app.",
    zh: "ZCode 未接受服务商配置，因此没有可用的模型。请在应用中重新保存该服务商。",
  }),
  modelFact: message({
    en: (model: string, offered: string) => `${model}${offered && ` (of ${offered})`}`,
    zh: (model, offered) => `${model}${offered && `（可选：${offered}）`}`,
  }),
  "pushed events": message({ en: "pushed events", zh: "事件推送" }),
  "polled events": message({ en: "polled events", zh: "轮询事件" }),
  "polled snapshots": message({ en: "polled snapshots", zh: "轮询快照" }),
};

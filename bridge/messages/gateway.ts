// The Zed gateway's sign-in.
import { listed, message } from "./message.ts";

export const GATEWAY = {
  htmlLanguage: message({ en: "en", zh: "zh-CN" }),
  codeLabel: message({ en: "Sign-in code, from the gateway's terminal", zh: "登录码（见网关所在的终端）" }),
  allow: message({ en: "Allow", zh: "允许" }),
  notYou: message({
    en: "If you did not just choose Sign In in Zed, close this page.",
    zh: "如果你刚才没有在 Zed 中选择 Sign In，请关闭此页面。",
  }),
  signInAgain: message({ en: "Choose Sign In in Zed again.", zh: "请在 Zed 中重新选择 Sign In。" }),
  mayClose: message({ en: "You can close this page.", zh: "可以关闭此页面了。" }),
  codeStillWorks: message({
    en: "Zed waits about 100 seconds. Choose Sign In in Zed again. Your code still works.",
    zh: "Zed 只等待约 100 秒。请在 Zed 中重新选择 Sign In，登录码仍然有效。",
  }),
  aboutTunnel: message({
    en:
      "If you reach the gateway through a tunnel, the gateway cannot detect Zed. " +
      "If Zed is not waiting, the browser will show an error, and the code will still work.",
    zh: "通过隧道访问时，网关检测不到 Zed。若 Zed 确实没有在等待，浏览器会显示错误，但登录码仍然有效。",
  }),
  anyway: message({ en: "Continue anyway", zh: "仍然继续" }),
  connect: message({ en: "Connect Zed", zh: "连接 Zed" }),
  consent: message({
    en: "Zed asks to use your model providers through this gateway. It will spend your API keys.",
    zh: "Zed 请求通过此网关使用你的模型服务商，费用将计入你的 API 密钥。",
  }),
  wrongCode: message({ en: "Wrong code", zh: "登录码错误" }),
  useLast: message({
    en: "Use the last code that the gateway printed.",
    zh: "请使用网关最近一次显示的登录码。",
  }),
  usedCode: message({ en: "That code has been used", zh: "该登录码已被使用" }),
  worksOnce: message({
    en: "Each code works once. The gateway has printed a new one.",
    zh: "每个登录码只能使用一次。网关已显示新的登录码。",
  }),
  tooLong: message({ en: "That is too long for a code", zh: "内容过长，不是登录码" }),
  pasteCode: message({ en: "Paste only the 16 characters of the code.", zh: "请只粘贴 16 位的登录码。" }),
  damagedLink: message({ en: "This link is incomplete or damaged", zh: "链接不完整或已损坏" }),
  connected: message({ en: "Zed is connected", zh: "Zed 已连接" }),
  failed: message({ en: "The sign-in failed", zh: "登录失败" }),
  notWaiting: message({ en: "Zed has stopped waiting", zh: "Zed 已停止等待" }),
  /** A space comes before the code, so that the whole line can be pasted. */
  code: message({
    en: (code: string) => `Sign-in code (works once): ${code}`,
    zh: (code) => `登录码（一次有效）： ${code}`,
  }),
  noModel: message({
    en: "No model to offer. Run `zcode-agent-help setup` to add an API key, or pass --model (see --help).",
    zh: "没有可用的模型。请运行 `zcode-agent-help setup` 添加 API 密钥，或传入 --model（见 --help）。",
  }),
  portTaken: message({
    en: (port: number, code: string | undefined) =>
      `Cannot listen on port ${port} (${code}). Free it, or choose another with --port.`,
    zh: (port, code) => `无法监听端口 ${port}（${code}）。请释放该端口，或用 --port 另选一个。`,
  }),
  listening: message({
    en: (url: string, models: string[]) =>
      `Listening on ${url}\nModels: ${listed(models)}\n` +
      `Put this in Zed's settings.json, restart Zed and choose Sign In:\n  "server_url": "${url}"`,
    zh: (url, models) =>
      `正在监听 ${url}\n模型：${listed(models)}\n` +
      `请将下面这行加入 Zed 的 settings.json，重启 Zed 后选择 Sign In：\n  "server_url": "${url}"`,
  }),
};

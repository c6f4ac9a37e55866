// Finding ZCode and a Node for it, and reading the variables.
import { listed, message } from "./message.ts";

const DOWNLOAD = "https://zcode.z.ai";

export const INSTALL = {
  notFound: message({
    en: (named: string | undefined, places: string[]) =>
      `ZCode was not found${named === undefined ? "" : ` at ZCODE_BIN=${named}`}. ` +
      `Install the ZCode app from ${DOWNLOAD}, or set ZCODE_BIN to the zcode.cjs of an installed one. ` +
      `Searched: ${listed(places) || "an empty PATH"}`,
    zh: (named, places) =>
      `${named === undefined ? "" : `在 ZCODE_BIN=${named} 处`}未找到 ZCode。` +
      `请从 ${DOWNLOAD} 安装 ZCode 应用；如已安装，请将 ZCODE_BIN 设为其中的 zcode.cjs。` +
      `已查找：${listed(places) || "PATH（为空）"}`,
  }),
  changed: message({
    en: "ZCode has changed since a prompt last worked. To see whether the new build works, run the upgrade gate: `zob-conformance --against real`.",
    zh: "自上次成功运行提示词以来，ZCode 已发生变化。要确认新版本是否可用，请运行升级检查：`zob-conformance --against real`。",
  }),
  needsShell: message({
    en: (entry: string) => `${entry} needs a shell to run. Set ZCODE_BIN to the zcode.cjs that it starts.`,
    zh: (entry) => `${entry} 需要 shell 才能运行。请将 ZCODE_BIN 设为它所启动的 zcode.cjs。`,
  }),
  badVariable: message({
    en: (setting: string, expected: string, fallback: string) =>
      `${setting} is not ${expected}, so ${fallback} is used.`,
    zh: (setting, expected, fallback) => `${setting} 无效（有效值：${expected}），已改用 ${fallback}。`,
  }),
  zeroOrOne: message({ en: "0 or 1", zh: "0 或 1" }),
  seconds: message({ en: "a number of seconds", zh: "秒数" }),
  wholeNumber: message({ en: "a whole number", zh: "整数" }),
  oneOf: message({
    en: (values: readonly string[]) => `one of ${listed(values)}`,
    zh: (values) => listed(values),
  }),
  defaultLanguage: message({ en: "the default language", zh: "默认语言" }),
  noSqlite: message({
    en: (node: string) =>
      `ZCode needs a Node with node:sqlite, which ${node} lacks, and no other was found. ` +
      "Install Node 24 and start the bridge with it.",
    zh: (node) =>
      `ZCode 需要带 node:sqlite 的 Node，但 ${node} 不支持，也没有找到其他可用的 Node。` +
      "请安装 Node 24，并用它启动桥接程序。",
  }),
  setByProject: message({
    en: (name: string, file: string) =>
      `${name} is ignored, because ${file} sets it, and a project may not allow more to run without approval.`,
    zh: (name, file) => `已忽略 ${name}：它出现在 ${file} 中，而项目不能扩大免询问执行的范围。`,
  }),
};

// Errors in the user's files, and in the connection to a provider.
import { listed, message } from "./message.ts";

export const FILES = {
  notFile: message({
    en: (path: string) => `${path} is not a file: move it away.`,
    zh: (path) => `${path} 不是文件，请将其移走。`,
  }),
  tooLarge: message({
    en: (path: string, mib: number) => `${path} is over the limit of ${mib} MiB: shorten it.`,
    zh: (path, mib) => `${path} 超过了 ${mib} MiB 的上限，请精简。`,
  }),
  notUtf8: message({
    en: (path: string) => `${path} is not UTF-8 text: save it as UTF-8.`,
    zh: (path) => `${path} 不是 UTF-8 文本，请另存为 UTF-8。`,
  }),
  notObject: message({
    en: (path: string) => `${path} does not hold a JSON object: correct it.`,
    zh: (path) => `${path} 的内容不是 JSON 对象，请修正。`,
  }),
  unreadable: message({
    en: (path: string, code: string | undefined) =>
      `${path} cannot be read (${code}): check its permissions.`,
    zh: (path, code) => `无法读取 ${path}（${code}），请检查其权限。`,
  }),
  notJson: message({
    en: (path: string, position: string | undefined) =>
      `${path} is not valid JSON${position ? ` at position ${position}` : ""}: correct it.`,
    zh: (path, position) => `${path} 不是有效的 JSON${position ? `（位置 ${position}）` : ""}，请修正。`,
  }),
  newerStore: message({
    en: (path: string, version: unknown) =>
      `${path} has formatVersion ${version}, which is newer than this program: upgrade the program.`,
    zh: (path, version) => `${path} 的 formatVersion 为 ${version}，高于本程序支持的版本。请升级本程序。`,
  }),
  notStore: message({
    en: (path: string, version: number) =>
      `${path} needs "formatVersion": ${version} and a list of "providers": correct it.`,
    zh: (path, version) => `${path} 须包含 "formatVersion": ${version} 和 "providers" 列表，请修正。`,
  }),
  brokenEntry: message({
    en: (path: string, kinds: ReadonlyArray<string>, place: number) =>
      `Provider ${place} in ${path} lacks an id, a kind (${listed(kinds)}), an http baseUrl, an apiKey or models: correct it.`,
    zh: (path, kinds, place) =>
      `${path} 中第 ${place} 个服务商缺少 id、kind（${listed(kinds)}）、http 形式的 baseUrl、apiKey 或 models，请修正。`,
  }),
  dataMissing: message({
    en: (path: string, folder: string) =>
      `${path} moves ZCode's data to ${folder}, which is missing: connect that drive.`,
    zh: (path, folder) => `${path} 将 ZCode 的数据目录设为 ${folder}，但该目录不存在。请连接对应的磁盘。`,
  }),
  tempUnwritable: message({
    en: (folder: string, code: string) =>
      `ZCode's provider file cannot be written in ${folder} (${code}). Set TMPDIR to a writable folder.`,
    zh: (folder, code) => `无法在 ${folder} 中写入 ZCode 的服务商文件（${code}）。请将 TMPDIR 设为可写目录。`,
  }),
  tooDeep: message({
    en: "ZCode's configuration is nested too deeply to copy. Correct its files in ~/.zcode.",
    zh: "ZCode 的配置嵌套过深，无法复制。请修正 ~/.zcode 中的文件。",
  }),
  badProxy: message({
    en: (origin: string) => `The proxy in ${origin} is not a URL, so none is used. Correct it.`,
    zh: (origin) => `${origin} 中的代理不是有效的 URL，因此未使用代理。请修正。`,
  }),
  callFailed: message({
    en: (host: string, proxyOrigin: string | undefined, cause: string) =>
      `The call to ${host} failed${proxyOrigin ? ` (with the proxy from ${proxyOrigin})` : ""}: ${cause}`,
    zh: (host, proxyOrigin, cause) =>
      `请求 ${host} 失败${proxyOrigin ? `（代理来自 ${proxyOrigin}）` : ""}：${cause}`,
  }),
  blank: message({
    en: (path: string) => `${path} is empty: restore it or delete it.`,
    zh: (path) => `${path} 是空文件，请恢复或删除它。`,
  }),
};

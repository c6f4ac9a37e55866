// `zcode-agent-help setup`, and the settings that it prints.
import { listed, message } from "./message.ts";

export const SETUP = {
  keyAsArgument: message({
    en: "Do not pass the key as an argument: type it when asked, or use --key-stdin.",
    zh: "密钥不能作为命令行参数：请在提示时输入，或使用 --key-stdin。",
  }),
  printAlone: message({
    en: "--print takes no other option, because it stores no key.",
    zh: "--print 不保存密钥，因此不能与其他选项同时使用。",
  }),
  whichProvider: message({ en: "Which provider?", zh: "请选择模型服务商" }),
  noPreset: message({
    en: (id: string, known: string[]) => `There is no preset "${id}". Choose from: ${listed(known)}.`,
    zh: (id, known) => `没有名为“${id}”的预设。可选：${listed(known)}。`,
  }),
  presetNeeds: message({
    en: (id: string, flag: string) => `The preset ${id} needs ${flag}.`,
    zh: (id, flag) => `预设 ${id} 需要 ${flag}。`,
  }),
  baseUrl: message({ en: "Base URL", zh: "接口地址（Base URL）" }),
  nameModel: message({ en: "Name a model.", zh: "请填写至少一个模型。" }),
  modelIds: message({ en: "Model ids, the default first", zh: "模型 ID（第一个为默认模型）" }),
  emptyKey: message({ en: "The key is empty.", zh: "密钥为空。" }),
  longKey: message({
    en: (bytes: number) => `The key is over the limit of ${bytes} bytes.`,
    zh: (bytes) => `密钥超过了 ${bytes} 字节的上限。`,
  }),
  utf16Key: message({
    en: "The key is UTF-16 text. Save it as UTF-8.",
    zh: "密钥是 UTF-16 文本，请另存为 UTF-8。",
  }),
  oddKey: message({
    en: "The key has a space, a line break or a non-ASCII character in it. Copy the key alone.",
    zh: "密钥含有空格、换行或非 ASCII 字符，请只复制密钥本身。",
  }),
  apiKey: message({ en: "API key", zh: "API 密钥" }),
  anyUrl: message({
    en: (maker: string) => `Any URL with ${maker}'s API`,
    zh: (maker) => `任意 ${maker} 兼容接口`,
  }),
  urlNotHttp: message({
    en: "The base URL must be an http:// or https:// address.",
    zh: "接口地址必须以 http:// 或 https:// 开头。",
  }),
  urlHasExtras: message({
    en: "The base URL must not contain a user, a password, ? or #.",
    zh: "接口地址不能包含用户名、密码、? 或 #。",
  }),
  works: message({ en: "The key works.", zh: "密钥可用。" }),
  limited: message({
    en: "The key is valid, but cannot be used just now.",
    zh: "密钥有效，但暂时无法使用。",
  }),
  untried: message({
    en: "The key could not be tested, since the provider rejects the format of the test request.",
    zh: "服务商不接受测试请求的格式，因此未能验证密钥。",
  }),
  seeHelp: message({ en: "See setup --help.", zh: "详见 setup --help。" }),
  cancelled: message({ en: "Nothing was stored.", zh: "未保存任何内容。" }),
  noTerminal: message({
    en: "There is no terminal, so setup cannot ask for the key. Pass it on standard input, with --key-stdin.",
    zh: "当前不是交互式终端。请通过管道传入密钥，并加上 --key-stdin。",
  }),
  intro: message({
    en: "ZCode's bridges need an API key. They cannot use the app's login.",
    zh: "ZCode 桥接程序需要 API 密钥，无法使用 ZCode 应用的登录状态。",
  }),
  createKey: message({
    en: (page: string) => `Sign in with the account that has your plan, and create a key:\n${page}`,
    zh: (page) => `请登录已订阅套餐的账号，并创建密钥：\n${page}`,
  }),
  trying: message({
    en: (url: string) => `Testing the key at ${url}`,
    zh: (url) => `正在通过 ${url} 验证密钥`,
  }),
  notStored: message({
    en: (problem: string | undefined) =>
      `${problem}\nThe key was not stored. --no-verify stores it without a test.`,
    zh: (problem) => `${problem}\n密钥未保存。加上 --no-verify 可跳过验证直接保存。`,
  }),
  tryAnother: message({
    en: (refusal: string) => `${refusal} Try another, or press Ctrl+C.`,
    zh: (refusal) => `${refusal}请换一个密钥，或按 Ctrl+C 退出。`,
  }),
  otherDefault: message({
    en: (names: string[]) =>
      `Another provider stays the default while these variables are set: ${listed(names)}.`,
    zh: (names) => `只要设置了这些环境变量，默认服务商就不会改变：${listed(names)}。`,
  }),
  npxCache: message({
    en: "These paths are in npx's cache, which npm may clear. Install the package, and run setup again.",
    zh: "这些路径位于 npx 缓存中，可能被 npm 清理。请安装本软件包后重新运行 setup。",
  }),
  note: message({
    en: (note: string) => `Note: ${note}`,
    zh: (note) => `注意：${note}`,
  }),
  runDoctor: message({
    en: "To check the whole set-up, run: zcode-agent-help doctor",
    zh: "如需检查整体配置，请运行：zcode-agent-help doctor",
  }),
  answered: message({
    en: (url: string, status: number, cause: string) => `${url} answered HTTP ${status}: ${cause}`,
    zh: (url, status, cause) => `${url} 返回 HTTP ${status}：${cause}`,
  }),
  answeredBare: message({
    en: (url: string, status: number) => `${url} answered HTTP ${status}.`,
    zh: (url, status) => `${url} 返回 HTTP ${status}。`,
  }),
  checkKey: message({ en: "Check the key.", zh: "请检查密钥。" }),
  checkUrl: message({ en: "Check the base URL.", zh: "请检查接口地址。" }),
  notModel: message({
    en: (url: string, status: number, advice: string) =>
      `${url} answered HTTP ${status}, but not with a model's reply. ${advice}`,
    zh: (url, status, advice) => `${url} 返回 HTTP ${status}，且内容不是模型的回复。${advice}`,
  }),
  unwritable: message({
    en: (path: string, code: string) => `${path} cannot be written (${code}). Check its folder.`,
    zh: (path, code) => `无法写入 ${path}（${code}）。请检查其所在目录。`,
  }),
  stored: message({
    en: (name: string, path: string, id: string) =>
      `Stored the key for ${name} in ${path}, under the id ${id}`,
    zh: (name, path, id) => `已将 ${name} 的密钥保存到 ${path}，ID 为 ${id}`,
  }),
  replaced: message({
    en: (name: string, path: string, id: string) =>
      `Replaced the key for ${name} in ${path}, under the id ${id}`,
    zh: (name, path, id) => `已替换 ${path} 中 ${name} 的密钥，ID 为 ${id}`,
  }),
  allowList: message({
    en:
      "A task asks before it runs a command, and in a headless run no person can answer.\n" +
      `List the commands that need no approval in the host's environment, such as ZCODE_BRIDGE_ALLOW="npm test".`,
    zh:
      "任务在执行命令前会请求批准，而无头模式下无人能够应答。\n" +
      '请在宿主的环境变量中列出无需批准的命令，例如 ZCODE_BRIDGE_ALLOW="npm test"。',
  }),
  headless: message({ en: "A headless run that may use the tools:", zh: "在无头模式下允许使用这些工具：" }),
  runThis: message({
    en: (name: string) => `${name}: run this`,
    zh: (name) => `${name}：请运行`,
  }),
  addTo: message({
    en: (name: string, file: string) => `${name}: add this to ${file}`,
    zh: (name, file) => `${name}：请将以下内容添加到 ${file}`,
  }),
  noEditor: message({
    en: (acp: string, mcp: string) =>
      `No editor was found. For one that speaks ACP, such as Zed:\n${acp}\n\nFor an MCP host:\n${mcp}`,
    zh: (acp, mcp) => `未找到编辑器。支持 ACP 的编辑器（如 Zed）可使用：\n${acp}\n\nMCP 宿主可使用：\n${mcp}`,
  }),
  addToPlugin: message({
    en: (plugin: string, editor: string) => `${plugin}, in ${editor}: add this to your configuration`,
    zh: (plugin, editor) => `${editor} 的 ${plugin}：请将以下内容添加到你的配置中`,
  }),
  avanteApproves: message({
    en:
      "Warning: by default, avante approves every command and edit without asking you. " +
      'Keep the "behaviour" line.',
    zh: "警告：avante 默认不经询问就批准所有命令和修改。请保留“behaviour”这一行。",
  }),
  startShell: message({ en: "Start it with M-x zcode.", zh: "用 M-x zcode 启动。" }),
};

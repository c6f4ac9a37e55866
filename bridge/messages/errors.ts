// What went wrong in a conversation, and what to do about it.
import { message } from "./message.ts";

export const ERRORS = {
  cannot: message({
    en: (action: string) => `This ZCode cannot ${action}; a newer build can.`,
    zh: (action) => `当前版本的 ZCode 无法${action}，请升级。`,
  }),
  emptyTitle: message({ en: "The title is empty.", zh: "标题为空。" }),
  noSession: message({
    en: (id: string) => `There is no session ${id}.`,
    zh: (id) => `会话 ${id} 不存在。`,
  }),
  restartedToStop: message({
    en: "ZCode was restarted, because it would not stop a cancelled turn.",
    zh: "ZCode 未能停止已取消的轮次，已被重启。",
  }),
  stalled: message({
    en: (seconds: number) =>
      `ZCode showed no activity for ${seconds} s, so the turn was stopped. ` +
      "ZCODE_BRIDGE_STALL_TIMEOUT sets that limit.",
    zh: (seconds) =>
      `ZCode 已有 ${seconds} 秒没有响应，本轮已停止。可用 ZCODE_BRIDGE_STALL_TIMEOUT 调整此时限。`,
  }),
  cannotDelete: message({
    en: "This ZCode cannot delete a conversation; a newer build can.",
    zh: "当前版本的 ZCode 无法删除对话，请升级。",
  }),
  emptyPrompt: message({ en: "The prompt is empty.", zh: "提示词为空。" }),
  notOpen: message({
    en: (id: string) => `Session ${id} is not open. Create, load or resume it first.`,
    zh: (id) => `会话 ${id} 未打开。请先创建、加载或恢复它。`,
  }),
  noAudio: message({
    en: "ZCode does not accept audio. Send text or an image.",
    zh: "ZCode 不支持音频。请发送文本或图片。",
  }),
  openElsewhere: message({
    en: (id: string, folder: string, asked: string) => `Session ${id} is open in ${folder}, not in ${asked}.`,
    zh: (id, folder, asked) => `会话 ${id} 打开在 ${folder}，而不是 ${asked}。`,
  }),
  closed: message({
    en: (id: string) => `Session ${id} is closed.`,
    zh: (id) => `会话 ${id} 已关闭。`,
  }),
  shuttingDown: message({ en: "The bridge is shutting down.", zh: "桥接程序正在退出。" }),
  restarted: message({
    en: "ZCode was restarted, to read its configuration again.",
    zh: "ZCode 已重启，以重新读取配置。",
  }),
  withAdvice: message({
    en: (cause: string, advice: string) => `${cause.replace(/\.$/, "")}. ${advice}`,
    zh: (cause, advice) => `${cause.replace(/[.。]$/, "")}。${advice}`,
  }),
  checkKey: message({
    en: "Check the provider's API key with `zcode-agent-help doctor`, or add another with `zcode-agent-help setup`.",
    zh: "请用 `zcode-agent-help doctor` 检查服务商的 API 密钥，或用 `zcode-agent-help setup` 添加新密钥。",
  }),
  topUp: message({
    en: "Top up the account, or check that the key belongs to this endpoint's plan.",
    zh: "请为账户充值，或确认该密钥属于此接口对应的套餐。",
  }),
  awaitReset: message({
    en: "Wait for the quota to reset, or choose another model.",
    zh: "请等待额度重置，或改用其他模型。",
  }),
  renew: message({
    en: "Renew the plan, or choose a model that it includes.",
    zh: "请续订套餐，或改用套餐内的模型。",
  }),
  noAnswer: message({
    en: (method: string, seconds: number) => `ZCode did not answer ${method} within ${seconds} s.`,
    zh: (method, seconds) => `ZCode 未在 ${seconds} 秒内响应 ${method}。`,
  }),
  killed: message({
    en: (signal: string) => `was ended by ${signal}`,
    zh: (signal) => `被信号 ${signal} 终止`,
  }),
  exited: message({
    en: (code: unknown) => `exited with status ${code}`,
    zh: (code) => `已退出（状态码 ${code}）`,
  }),
  crashed: message({
    en: (how: string, said: string) => `ZCode ${how}, and starts again with the next prompt${said}`,
    zh: (how, said) => `ZCode ${how}，将在下一条提示词时重新启动${said}`,
  }),
  notStarted: message({
    en: (cause: string) => `ZCode could not be started: ${cause}.`,
    zh: (cause) => `无法启动 ZCode：${cause}。`,
  }),
  diedAtStart: message({
    en: (how: string, said: string) => `ZCode ${how} as it started${said}`,
    zh: (how, said) => `ZCode 刚启动就${how}${said}`,
  }),
  readOnly: message({
    en: "A sub-agent's session is read-only. Send the prompt to its parent session.",
    zh: "子智能体的会话是只读的。请将提示词发送到其父会话。",
  }),
  notInFolder: message({
    en: (id: string, folder: string) => `ZCode has no session ${id} in ${folder}.`,
    zh: (id, folder) => `ZCode 在 ${folder} 中没有会话 ${id}。`,
  }),
  busy: message({
    en: "ZCode is still working. Wait for it, or stop it.",
    zh: "ZCode 仍在工作。请等待，或先停止它。",
  }),
  movedOn: message({
    en: "The conversation has changed in the meantime. If ZCode is still working, wait for it. Then try again.",
    zh: "对话在此期间已发生变化。如果 ZCode 仍在工作，请等待，然后重试。",
  }),
  noLevel: message({
    en: (level: string, levels: string) => `The model has no thought level ${level}. It has: ${levels}.`,
    zh: (level, levels) => `该模型没有思考强度 ${level}。可选：${levels}。`,
  }),
  sharedModel: message({
    en: (name: string, names: string) => `Several providers have the model ${name}. Choose from: ${names}.`,
    zh: (name, names) => `多个服务商都提供模型 ${name}。可选：${names}。`,
  }),
  noModel: message({
    en: (name: string, names: string) => `ZCode has no model ${name}. Choose from: ${names}.`,
    zh: (name, names) => `ZCode 没有模型 ${name}。可选：${names}。`,
  }),
  notApplied: message({
    en: (setting: string, wanted: string, actual: string) =>
      `ZCode did not apply the ${setting} ${wanted}: it is still ${actual}.`,
    zh: (setting, wanted, actual) => `ZCode 未将${setting}设为 ${wanted}，当前仍为 ${actual}。`,
  }),
  failedSilently: message({
    en: "The turn failed, and ZCode gave no reason.",
    zh: "本轮失败，ZCode 未给出原因。",
  }),
  neverStarted: message({
    en: "ZCode accepted the prompt but never started the turn.",
    zh: "ZCode 接受了提示词，但一直没有开始执行。",
  }),
  noReply: message({
    en: "The turn ended without an answer, and ZCode gave no reason.",
    zh: "本轮结束时没有回答，ZCode 未给出原因。",
  }),
  callFailed: message({
    en: "The request failed, and ZCode gave no reason.",
    zh: "ZCode 未能完成此操作，也未给出原因。",
  }),
  needsDesktop: message({
    en:
      "This provider signs each request through the ZCode desktop app (a login or a captcha), which a bridge cannot do. " +
      "Add a provider with an API key in ZCode's settings and select one of its models.",
    zh:
      "该服务商的每个请求都需由 ZCode 桌面应用签名（登录或验证码），桥接程序无法完成。" +
      "请在 ZCode 的设置中添加带 API 密钥的服务商，并选择它的模型。",
  }),
  unloaded: message({
    en: "ZCode unloaded the session in the middle of a turn.",
    zh: "ZCode 在轮次进行中卸载了会话。",
  }),
  notPutBack: message({ en: "ZCode did not restore the files.", zh: "ZCode 未能还原文件。" }),
  steeredTurn: message({
    en: "The last turn was steered, and ZCode could retry only the steering message. Send a new prompt.",
    zh: "上一轮中途追加过指令，ZCode 只能重试追加的内容。请发送新的提示词。",
  }),
  goalSince: message({
    en: "A goal has run since the last prompt, and a retry would remove the goal's turns. Send a new prompt.",
    zh: "上一条提示词之后运行过目标，重试会移除这些轮次。请发送新的提示词。",
  }),
  plainCompact: message({
    en: "This ZCode takes no instructions after /compact.",
    zh: "当前版本的 ZCode 不支持在 /compact 后附加指令。",
  }),
  noGit: message({
    en: "git was not found. Put it on the server's PATH.",
    zh: "未找到 git。请将它加入桥接程序的 PATH。",
  }),
  oldGit: message({
    en: "This git is too old. Install 2.32 or later.",
    zh: "git 版本过旧，请安装 2.32 或更高版本。",
  }),
  noChangesSince: message({
    en: (base: string, folder: string, cause: string) =>
      `git cannot show the changes since ${base} in ${folder} (${cause}). Name a branch or a commit.`,
    zh: (base, folder, cause) =>
      `git 无法显示 ${folder} 中自 ${base} 以来的修改（${cause}）。请指定分支或提交。`,
  }),
  noRepository: message({
    en: (scope: string, folder: string, cause: string) =>
      `git cannot show the ${scope} changes in ${folder} (${cause}). That needs a git repository.`,
    zh: (scope, folder, cause) =>
      `git 无法显示 ${folder} 中 ${scope} 的修改（${cause}）。此操作需要 git 仓库。`,
  }),
};

// What the user is told during a conversation.
import { message } from "./message.ts";

export const NOTICES = {
  sizes: message({
    en: (before: string, after: string) => ` from ${before} to ${after} tokens`,
    zh: (before, after) => `，从 ${before} token 减至 ${after} token`,
  }),
  compacting: message({ en: "Compacting the conversation…", zh: "正在压缩对话…" }),
  compacted: message({
    en: (sizes: string) => `Compacted the conversation${sizes}.`,
    zh: (sizes) => `已压缩对话${sizes}。`,
  }),
  compactionFailed: message({ en: "The conversation could not be compacted.", zh: "对话压缩失败。" }),
  notCompacted: message({ en: "The conversation was not compacted.", zh: "对话未压缩。" }),
  turnFailed: message({
    en: (cause: string) => `The turn failed: ${cause}`,
    zh: (cause) => `本轮失败：${cause}`,
  }),
  pastFailure: message({
    en: (cause: string) => `This turn failed: ${cause}`,
    zh: (cause) => `这一轮失败了：${cause}`,
  }),
  ownTurnFailed: message({
    en: (cause: string) => `A turn that ZCode started by itself failed: ${cause}`,
    zh: (cause) => `ZCode 自动开始的一轮失败了：${cause}`,
  }),
  toolUnfinished: message({
    en: "The turn ended before this tool finished.",
    zh: "本轮结束时，此工具尚未完成。",
  }),
  cancelled: message({ en: "Cancelled.", zh: "已取消。" }),
  noReason: message({ en: "no reason given", zh: "原因未知" }),
  retry: message({
    en: (attempt: number, most: number | undefined, seconds: number, cause: string) =>
      `The model request failed, so attempt ${attempt}${most ? ` of ${most}` : ""} follows in ${seconds} s: ${cause}`,
    zh: (attempt, most, seconds, cause) =>
      `模型请求失败，${seconds} 秒后进行第 ${attempt}${most ? `/${most}` : ""} 次尝试：${cause}`,
  }),
  noToolLimit: message({
    en: "This ZCode cannot restrict a session's tools. Its mode and refused permissions still apply.",
    zh: "当前版本的 ZCode 无法限制会话的工具。模式和已拒绝的权限仍然有效。",
  }),
  subagentEnded: message({
    en: "The sub-agent ended before this tool finished.",
    zh: "子智能体结束时，此工具尚未完成。",
  }),
  allowed: message({
    en: "Allowed. ZCode does not report this call's result.",
    zh: "已允许。ZCode 不会报告此调用的结果。",
  }),
  modelLost: message({
    en: (lost: string, model: string) =>
      `The model ${lost} is no longer available, so this conversation continues with ${model}.`,
    zh: (lost, model) => `模型 ${lost} 已不可用，本对话将改用 ${model}。`,
  }),
  oneFolder: message({
    en: (folders: string) => `This ZCode works in one folder only, so it was not given ${folders}.`,
    zh: (folders) => `当前版本的 ZCode 只支持一个工作目录，因此未添加 ${folders}。`,
  }),
  taskFailed: message({
    en: (title: string) => `"${title}" has failed`,
    zh: (title) => `“${title}”已失败`,
  }),
  taskEnded: message({
    en: (title: string) => `"${title}" has ended`,
    zh: (title) => `“${title}”已结束`,
  }),
  noProgress: message({ en: "A sub-agent makes no progress", zh: "有子智能体没有进展" }),
  someTaskEnded: message({ en: "A task has ended", zh: "有任务已结束" }),
  goesOn: message({
    en: (causes: string[]) => `${causes.join(" and ")} in the background, so ZCode continues.`,
    zh: (causes) => `后台${causes.join("，")}，ZCode 继续处理。`,
  }),
  notRestored: message({
    en: (setting: string, cause: string) => `This conversation's ${setting} could not be restored: ${cause}`,
    zh: (setting, cause) => `无法恢复本对话的${setting}：${cause}`,
  }),
  goalPaused: message({
    en:
      "The goal is paused, so that the session stays in plan mode. " +
      "To continue the goal, leave plan mode and send /goal resume.",
    zh: "为保持规划模式，目标已暂停。如需继续，请退出规划模式并发送 /goal resume。",
  }),
  mode: message({ en: "mode", zh: "模式" }),
  model: message({ en: "model", zh: "模型" }),
  thoughtLevel: message({ en: "thought level", zh: "思考强度" }),
  discarded: message({
    en: "The connection to the model broke. Ignore the unfinished answer: the model starts again.",
    zh: "与模型的连接中断。请忽略未完成的回答，模型将重新作答。",
  }),
  connectionBroke: message({ en: "The connection to the model broke.", zh: "与模型的连接中断。" }),
  stopIgnored: message({
    en: (seconds: number) =>
      "ZCode has not stopped the cancelled turn, which may still change files. " +
      `ZCode will be restarted when the other sessions' turns end, or in ${seconds} s at most.`,
    zh: (seconds) =>
      "ZCode 尚未停止已取消的轮次，它可能仍在修改文件。" +
      `ZCode 将在其他会话的轮次结束后重启，最多等待 ${seconds} 秒。`,
  }),
};

// The bridge's slash commands, and their replies.
import { listed, message } from "./message.ts";

export const COMMANDS = {
  aboutStatus: message({
    en: "Show the build, provider, model, mode and context",
    zh: "显示版本、服务商、模型、模式和上下文",
  }),
  aboutUsage: message({
    en: "Show the tokens used, and what is left of the Coding Plan",
    zh: "显示已用 token 和 Coding Plan 剩余额度",
  }),
  aboutMcp: message({ en: "Show the MCP servers and their state", zh: "显示 MCP 服务器及其状态" }),
  listingServers: message({ en: "list its MCP servers", zh: "列出 MCP 服务器" }),
  level: message({
    en: (level: string) => `, thought level ${level}`,
    zh: (level) => `，思考强度 ${level}`,
  }),
  provider: message({ en: "Provider", zh: "服务商" }),
  model: message({ en: "Model", zh: "模型" }),
  mode: message({ en: "Mode", zh: "模式" }),
  context: message({ en: "Context", zh: "上下文" }),
  folder: message({ en: "Folder", zh: "目录" }),
  session: message({ en: "Session", zh: "会话" }),
  fill: message({
    en: (used: string, size: string, percent: number | undefined) =>
      `${used} of ${size} tokens (${percent}%)`,
    zh: (used, size, percent) => `${used} / ${size} token（${percent}%）`,
  }),
  unused: message({ en: "nothing used yet", zh: "尚未使用" }),
  toolCount: message({
    en: (count: number) => `${count} ${count === 1 ? "tool" : "tools"}`,
    zh: (count) => `${count} 个工具`,
  }),
  noServers: message({ en: "No MCP server is configured.", zh: "未配置 MCP 服务器。" }),
  cached: message({
    en: (count: string) => ` (${count} from the cache)`,
    zh: (count) => `（其中缓存命中 ${count}）`,
  }),
  tokensUsed: message({
    en: (total: string, input: string, cached: string, output: string) =>
      `This conversation has used **${total} tokens**: ${input} in${cached}, ${output} out.`,
    zh: (total, input, cached, output) =>
      `本对话已使用 **${total} token**：输入 ${input}${cached}，输出 ${output}。`,
  }),
  cannotCount: message({
    en: "This ZCode cannot count a conversation's tokens.",
    zh: "当前版本的 ZCode 无法统计对话的 token 用量。",
  }),
  goalAttachment: message({ en: "A goal takes no attachment", zh: "目标不支持附件" }),
  pursuing: message({ en: "pursue a goal", zh: "执行目标" }),
  aboutRename: message({ en: "Give this conversation a title", zh: "设置本对话的标题" }),
  renaming: message({ en: "rename a conversation", zh: "重命名对话" }),
  aboutTasks: message({ en: "List the background tasks, or stop one", zh: "列出后台任务，或停止其中一个" }),
  stopping: message({ en: "stop a background task", zh: "停止后台任务" }),
  renamed: message({
    en: (title: string) => `Renamed to "${title}".`,
    zh: (title) => `已重命名为“${title}”。`,
  }),
  noTasks: message({ en: "No task is running in the background.", zh: "没有正在运行的后台任务。" }),
  stopped: message({
    en: (task: string) => `Stopped ${task}.`,
    zh: (task) => `已停止${task}。`,
  }),
  noSuchTask: message({
    en: (id: string) => `There is no task ${id}. `,
    zh: (id) => `没有任务 ${id}。`,
  }),
  taskList: message({
    en: (list: string, problem: string) =>
      `${list}\n\n${problem}Stop one by its number or id: \`/tasks stop 1\`.`,
    zh: (list, problem) => `${list}\n\n${problem}可按序号或 ID 停止任务：\`/tasks stop 1\`。`,
  }),
  theCommand: message({
    en: (command: string) => `the command ${command}`,
    zh: (command) => `命令 ${command}`,
  }),
  theSubagent: message({
    en: (title: string) => `the sub-agent "${title}"`,
    zh: (title) => `子智能体“${title}”`,
  }),
  unsent: message({
    en: (reason: string, names: string[]) => `${reason}, so this was not sent: ${listed(names)}.`,
    zh: (reason, names) => `${reason}，因此未发送：${listed(names)}。`,
  }),
  aboutHelp: message({ en: "List the commands", zh: "列出所有命令" }),
  usage: message({
    en: (form: string) => `Usage: ${form}`,
    zh: (form) => `用法：${form}`,
  }),
  aboutReview: message({
    en: "Review the uncommitted changes, or all changes since a branch or commit",
    zh: "审查未提交的修改，或自某个分支或提交以来的全部修改",
  }),
  willDelete: message({
    en: (file: string) => `${file} will be deleted.`,
    zh: (file) => `将删除 ${file}。`,
  }),
  willRestore: message({
    en: (file: string) => `${file} will be restored.`,
    zh: (file) => `将还原 ${file}。`,
  }),
  deleted: message({
    en: (file: string) => `Deleted ${file}`,
    zh: (file) => `已删除 ${file}`,
  }),
  restored: message({
    en: (file: string) => `Restored ${file}`,
    zh: (file) => `已还原 ${file}`,
  }),
  changedSince: message({
    en: (file: string) => `${file} was changed or deleted after that turn`,
    zh: (file) => `${file} 此后被修改或删除过`,
  }),
  noCopy: message({
    en: (file: string) => `${file} has no usable saved copy`,
    zh: (file) => `${file} 没有可用的备份`,
  }),
  undo: message({ en: "Undo", zh: "撤销" }),
  keep: message({ en: "Keep the changes", zh: "保留修改" }),
  aboutUndo: message({ en: "Undo the last turn's file changes", zh: "撤销上一轮的文件修改" }),
  undoing: message({ en: "undo file changes", zh: "撤销文件修改" }),
  noChanges: message({ en: "There are no file changes to undo.", zh: "没有可撤销的文件修改。" }),
  nothingToUndo: message({ en: "Nothing can be undone.", zh: "没有可撤销的内容。" }),
  notUndone: message({ en: "Nothing was undone.", zh: "未撤销任何内容。" }),
  undoTitle: message({
    en: (turn: string, isLast: boolean) =>
      `Undo the file changes of ${isLast ? "" : "an earlier turn, "}${turn}`,
    zh: (turn, isLast) => `撤销${isLast ? "" : "更早一轮"}${turn}的文件修改`,
  }),
  offerEarlier: message({
    en: (turn: string) => `\`/undo earlier\` undoes the file changes of an earlier turn, ${turn}.`,
    zh: (turn) => `\`/undo earlier\` 可撤销更早一轮${turn}的文件修改。`,
  }),
  noCopyOfTurn: message({
    en: (turn: string, reasons: string) =>
      `Nothing was undone: ZCode has no saved copy for ${turn}. ${reasons}`,
    zh: (turn, reasons) => `未撤销任何内容：ZCode 没有${turn}的备份。${reasons}`,
  }),
  undone: message({ en: "Undone:", zh: "已撤销：" }),
  allOrNone: message({
    en: (conflicts: string) =>
      `Nothing was undone. ZCode restores all of a turn's files or none, and:\n\n${conflicts}`,
    zh: (conflicts) => `未撤销任何内容。ZCode 只能整轮还原文件，而：\n\n${conflicts}`,
  }),
  ownWork: message({ en: "the work that ZCode started by itself", zh: "这次自动开始的工作" }),
  changesStay: message({
    en: "A retry removes the turn from the conversation. After that, `/undo` cannot undo its file changes.",
    zh: "这一轮将从对话中移除，之后无法再用 `/undo` 撤销它的文件修改。",
  }),
  neverStarted: message({
    en: "The last prompt never started, so there is no turn to retry. Send the prompt again.",
    zh: "上一条提示词并未开始执行，没有可重试的轮次。请重新发送。",
  }),
  retry: message({ en: "Retry", zh: "重试" }),
  notYet: message({ en: "Not yet", zh: "暂不重试" }),
  aboutRetry: message({
    en: "Run the last turn again, optionally with a new prompt",
    zh: "重新运行上一轮，可改用新的提示词",
  }),
  retrying: message({ en: "run a turn again", zh: "重试轮次" }),
  noPrompt: message({ en: "There is no prompt to run again.", zh: "没有可重试的提示词。" }),
  undoFirst: message({
    en: " To start without the first try's changes, `/undo` and then `/retry`.",
    zh: "如不想保留上次的修改，请先 `/undo` 再 `/retry`。",
  }),
  notRetried: message({
    en: (advice: string) => `Nothing was retried.${advice}`,
    zh: (advice) => `未重试。${advice}`,
  }),
  stopsTasks: message({
    en: "ZCode stops the first try's background tasks, and will not report on earlier ones.",
    zh: "ZCode 会停止上次尝试的后台任务，也不再汇报更早的任务。",
  }),
  retryAttachment: message({
    en: "/retry takes attachments only with new text",
    zh: "/retry 只在带新文本时接受附件",
  }),
  cannotResend: message({
    en: (name: string) => `ZCode cannot send ${name} again.`,
    zh: (name) => `ZCode 无法再次发送 ${name}。`,
  }),
  retryWithout: message({ en: "Retry without some attachments?", zh: "部分附件将丢失，仍要重试吗？" }),
  retryAndKeep: message({ en: "Retry, and keep the first try's changes?", zh: "保留上次的修改并重试吗？" }),
  bySubagents: message({ en: "What the turn's sub-agents did", zh: "本轮子智能体所做的操作" }),
  byCommands: message({ en: "What the turn's commands did", zh: "本轮命令所做的操作" }),
  byMcp: message({ en: "What the turn's MCP tools did", zh: "本轮 MCP 工具所做的操作" }),
  byWrites: message({ en: "What the turn wrote has no saved copy, and", zh: "本轮写入的内容没有备份，" }),
  irreversible: message({
    en: (work: string, files: string[]) =>
      `${work} cannot be undone${files.length > 0 ? `, such as the changes to ${listed(files)}` : ""}.`,
    zh: (work, files) => `${work}无法撤销${files.length > 0 ? `，例如对 ${listed(files)} 的修改` : ""}。`,
  }),
  wouldOverwrite: message({
    en: (name: string) =>
      `ZCode's \`/${name}\` would overwrite your own edits without asking, so it was not sent. ` +
      "Use `/undo`, or your editor's fork.",
    zh: (name) =>
      `ZCode 的 \`/${name}\` 会不经询问就覆盖你的修改，因此未发送。请改用 \`/undo\` 或编辑器的分叉功能。`,
  }),
};

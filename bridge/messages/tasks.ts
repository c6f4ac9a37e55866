// What `zcode-agent-help tasks` prints. A task's status and access are JSON values, so they are not translated.
import { message } from "./message.ts";

export const TASKS = {
  unknownCommand: message({
    en: (command: string) => `Unknown command "tasks ${command}". See zcode-agent-help tasks --help.`,
    zh: (command) => `未知命令“tasks ${command}”。详见 zcode-agent-help tasks --help。`,
  }),
  wrongArguments: message({
    en: (command: string, takesId: boolean) =>
      `"tasks ${command}" takes ${takesId ? "one task id" : "no argument"}.`,
    zh: (command, takesId) => `“tasks ${command}”${takesId ? "需要一个任务 ID" : "不接受参数"}。`,
  }),
  none: message({ en: "There are no tasks.", zh: "没有任务。" }),
  unreadable: message({ en: "cannot be read", zh: "无法读取" }),
  unapplied: message({
    en: (count: number) =>
      count === 0 ? "nothing to apply" : `${count} ${count === 1 ? "file" : "files"} not applied`,
    zh: (count) => (count === 0 ? "没有待应用的修改" : `${count} 个文件未应用`),
  }),
  gone: message({
    en: (folder: string) => `${folder} (no longer exists)`,
    zh: (folder) => `${folder}（已不存在）`,
  }),
  nothingToApply: message({ en: "The task has nothing to apply.", zh: "该任务没有待应用的修改。" }),
  noneDiscarded: message({ en: "No task was discarded.", zh: "未丢弃任何任务。" }),
  title: message({
    en: (id: string, status: string, details: string) => `Task ${id}: ${status} (${details})`,
    zh: (id, status, details) => `任务 ${id}：${status}（${details}）`,
  }),
  copy: message({
    en: (folder: string) => `Copy: ${folder}`,
    zh: (folder) => `副本：${folder}`,
  }),
  exitCode: message({
    en: (code: number) => `exit code ${code}`,
    zh: (code) => `退出码 ${code}`,
  }),
  outputFile: message({
    en: (file: string) => `Whole output: ${file}`,
    zh: (file) => `完整输出：${file}`,
  }),
  patchFile: message({
    en: (file: string) => `Patch: ${file}`,
    zh: (file) => `补丁：${file}`,
  }),
  check: message({
    en: (passed: boolean, isStale: boolean) =>
      `Check ${passed ? "passed" : "failed"}${isStale ? ", before the last changes" : ""}:`,
    zh: (passed, isStale) => `检查${passed ? "通过" : "未通过"}${isStale ? "（此后文件又有修改）" : ""}：`,
  }),
  error: message({ en: "Error:", zh: "错误：" }),
  warnings: message({ en: "Warnings:", zh: "警告：" }),
  waitingFor: message({ en: "Waiting for:", zh: "正在等待：" }),
  applied: message({ en: "Applied:", zh: "已应用：" }),
  discarded: message({ en: "Discarded:", zh: "已丢弃：" }),
  changed: message({ en: "Changed files:", zh: "修改的文件：" }),
  ignored: message({ en: "Changed, but ignored by git:", zh: "已修改，但被 git 忽略：" }),
  refused: message({ en: "Refused:", zh: "被拒绝的操作：" }),
  commands: message({ en: "Commands:", zh: "运行的命令：" }),
  said: message({ en: "ZCode said:", zh: "ZCode 的回答：" }),
};

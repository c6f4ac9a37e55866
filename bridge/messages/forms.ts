// The forms that put a task's requests to the user of an MCP host.
import { message } from "./message.ts";

export const FORMS = {
  mayBeCut: message({
    en: (id: string) =>
      `This text may be truncated. Read all of it with "zcode-agent-help tasks show ${id}".`,
    zh: (id) => `内容可能被截断。完整内容请运行“zcode-agent-help tasks show ${id}”查看。`,
  }),
  origin: message({
    en: (id: string, folder: string, isCopy: boolean) =>
      `Task ${id}, in ${isCopy ? "a copy of " : ""}${folder}`,
    zh: (id, folder, isCopy) => `任务 ${id}，位于 ${folder}${isCopy ? " 的副本" : ""}`,
  }),
  asks: message({ en: "ZCode asks:", zh: "ZCode 提问：" }),
  answer: message({ en: "Answer", zh: "回答" }),
  ownWords: message({ en: "Or in your own words", zh: "或自行填写" }),
  runOwn: message({
    en: "ZCode wants to run this as its setup or check, without a sandbox:",
    zh: "ZCode 想将以下命令作为初始化或检查命令运行（无沙箱）：",
  }),
  useTool: message({
    en: (tool: string | undefined) => `ZCode wants to use ${tool}:`,
    zh: (tool) => `ZCode 想使用 ${tool}：`,
  }),
  runCommand: message({
    en: "ZCode wants to run this command, without a sandbox:",
    zh: "ZCode 想运行以下命令（无沙箱）：",
  }),
  folder: message({
    en: (folder: string) => `Working folder: ${folder}`,
    zh: (folder) => `工作目录：${folder}`,
  }),
  decision: message({ en: "Decision", zh: "是否允许" }),
  once: message({ en: "Allow once", zh: "允许一次" }),
  task: message({ en: "Allow for this task", zh: "本任务内始终允许" }),
  denied: message({ en: "Deny", zh: "拒绝" }),
};

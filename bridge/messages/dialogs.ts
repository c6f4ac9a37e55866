// An editor's dialogs, pickers and tool calls.
import { message } from "./message.ts";

export const DIALOGS = {
  /** ZCode names an option in English, and its name may say how far the option reaches. */
  option: message({ en: (name: string, _kind: string) => name, zh: (name, kind) => `${kind}（${name}）` }),
  allow_once: message({ en: "Allow once", zh: "允许一次" }),
  allow_always: message({ en: "Always allow", zh: "始终允许" }),
  reject_once: message({ en: "Deny", zh: "拒绝" }),
  reject_always: message({ en: "Always deny", zh: "始终拒绝" }),
  approve: message({ en: "Approve", zh: "批准" }),
  keepPlanning: message({ en: "Keep planning", zh: "继续规划" }),
  feedback: message({ en: "What should change?", zh: "需要修改什么？" }),
  skip: message({ en: "Skip", zh: "跳过" }),
  folderUnknown: message({
    en: "An earlier command may have changed ZCode's folder, so the folder of this action is not known.",
    zh: "之前的命令可能改变了 ZCode 的工作目录，因此无法确定此操作作用于何处。",
  }),
  read: message({ en: "Read", zh: "读取" }),
  write: message({ en: "Write", zh: "写入" }),
  edit: message({ en: "Edit", zh: "编辑" }),
  run: message({ en: "Run", zh: "运行" }),
  search: message({ en: "Search for", zh: "搜索" }),
  find: message({ en: "Find", zh: "查找" }),
  fetch: message({ en: "Fetch", zh: "获取" }),
  searchWeb: message({ en: "Search the web for", zh: "联网搜索" }),
  delegate: message({ en: "Delegate", zh: "委派" }),
  useSkill: message({ en: "Use the skill", zh: "使用技能" }),
  enterPlan: message({ en: "Switch to plan mode", zh: "切换到规划模式" }),
  planReady: message({ en: "Ready to carry out this plan?", zh: "要执行这个计划吗？" }),
  runsIn: message({
    en: (folder: string) => `It runs in ${folder}.`,
    zh: (folder) => `运行目录：${folder}`,
  }),
  oldTextUnknown: message({
    en: (text: string) => `The file's old text is not known. Its new text:\n${text}`,
    zh: (text) => `无法得知文件的原内容。新内容：\n${text}`,
  }),
  exitCode: message({
    en: (code: number) => `Exit code ${code}`,
    zh: (code) => `退出码 ${code}`,
  }),
  newText: message({
    en: (note: string, text: string) => `${note} The file's new text:\n${text}`,
    zh: (note, text) => `${note}文件的新内容：\n${text}`,
  }),
  replacement: message({
    en: (note: string, before: string, after: string) =>
      `${note} The edit replaces:\n${before}\nwith:\n${after}`,
    zh: (note, before, after) => `${note}此编辑将：\n${before}\n替换为：\n${after}`,
  }),
  question: message({ en: "Ask a question", zh: "提问" }),
  inUnknownFolder: message({
    en: (verb: string, path: string) => `${verb} ${path} (folder not known)`,
    zh: (verb, path) => `${verb} ${path}（目录未知）`,
  }),
  finished: message({ en: "Finished.", zh: "已完成。" }),
  failed: message({ en: "Failed.", zh: "已失败。" }),
  stopped: message({ en: "Stopped.", zh: "已停止。" }),
  inBackground: message({ en: "Runs in the background.", zh: "正在后台运行。" }),
  earlierSteps: message({
    en: (count: number) => `${count} earlier steps`,
    zh: (count) => `之前还有 ${count} 步`,
  }),
  build: message({ en: "Build", zh: "构建" }),
  plan: message({ en: "Plan", zh: "规划" }),
  guarded: message({ en: "Guarded", zh: "守护" }),
  aboutBuild: message({
    en: "Asks before it edits files or runs commands",
    zh: "编辑文件或运行命令前先询问",
  }),
  aboutEdit: message({
    en: "Edits files freely, and asks before it runs commands",
    zh: "直接编辑文件，运行命令前先询问",
  }),
  aboutPlan: message({ en: "Reads and plans, and changes nothing", zh: "只阅读和规划，不做任何修改" }),
  aboutYolo: message({ en: "Does everything without asking", zh: "所有操作都不询问" }),
  aboutGuarded: message({
    en: "Asks only before actions that ZCode considers dangerous",
    zh: "仅在 ZCode 认为有风险时询问",
  }),
  mode: message({ en: "Mode", zh: "模式" }),
  model: message({ en: "Model", zh: "模型" }),
  thoughtLevel: message({ en: "Thought level", zh: "思考强度" }),
};

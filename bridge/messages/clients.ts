// What the ACP bridge says in the chat, for what an editor would not show.
import { listed, message } from "./message.ts";

export const CLIENTS = {
  waitsFor: message({
    en: (titles: string[]) =>
      `Waiting for background work: ${listed(titles.map((title) => `"${title}"`))}. Stopping this prompt stops that work.`,
    zh: (titles) =>
      `正在等待后台工作：${listed(titles.map((title) => `“${title}”`))}。停止本条消息也会停止这些工作。`,
  }),
  waitsForTurn: message({
    en: "ZCode is still running a turn that it started by itself. Your prompt will be sent when that turn ends.",
    zh: "ZCode 自行发起的一轮工作尚未结束。结束后会处理你的消息。",
  }),
  answerInChat: message({
    en: "Answer in your next message, by number or in your own words.",
    zh: "请在下一条消息中回答，可以输入编号，也可以自行作答。",
  }),
  severalAnswers: message({ en: "You can choose several.", zh: "可以多选。" }),
  planCommand: message({
    en: "Switch to plan mode, and send the text if there is any",
    zh: "切换到计划模式；如有文本则一并发送",
  }),
  untitled: message({ en: "Untitled conversation", zh: "未命名对话" }),
  subagentLost: message({
    en: "ZCode exited before this sub-agent finished.",
    zh: "此子智能体尚未完成，ZCode 就已退出。",
  }),
  subagentUnfinished: message({
    en: "This sub-agent failed, or was stopped.",
    zh: "此子智能体已失败或被停止。",
  }),
};

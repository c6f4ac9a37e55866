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
  answerByNumber: message({
    en: "Answer in your next message, by number or in your own words.",
    zh: "请在下一条消息中回答，可以输入编号，也可以自行作答。",
  }),
  answerByLetter: message({
    en: "Answer in your next message, by letter or in your own words.",
    zh: "请在下一条消息中回答，可以输入字母，也可以自行作答。",
  }),
  serverNeedsForms: message({
    en: "An MCP server asked this. It was declined, because your editor cannot show forms. You can give your answer to the model, but the server will not get it directly.",
    zh: "这是 MCP 服务器提出的问题。你的编辑器无法显示表单，因此已拒绝回答。你可以把答案告诉模型，但服务器不会直接收到。",
  }),
  requestIsFor: message({
    en: (call: string) => `This request is for: ${call}`,
    zh: (call) => `此请求针对：${call}`,
  }),
  askedInChat: message({ en: "Asked in the chat.", zh: "已在对话中提问。" }),
  answeredByEditor: message({
    en: 'This request was refused, because your editor answered it without asking you. Some editors do so for every request after one "Always allow". Restart the editor to be asked again. The rule that you chose is kept.',
    zh: "编辑器未经询问就回答了此请求，因此请求已被拒绝。有些编辑器在你选择一次“始终允许”后，会自行回答之后的所有请求。请重启编辑器以恢复询问。你选择的规则仍然有效。",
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

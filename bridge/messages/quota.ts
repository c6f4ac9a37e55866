// What is left of a Coding Plan.
import { message } from "./message.ts";

export const QUOTA = {
  nearlySpent: message({
    en: (window: string, percent: number, reset: string) =>
      `The Coding Plan is nearly spent (${window}): ${percent}% is left.${reset && ` It resets ${reset}.`}`,
    zh: (window, percent, reset) =>
      `Coding Plan 额度即将用尽（${window}）：剩余 ${percent}%。${reset && `将于 ${reset}重置。`}`,
  }),
  tokens: message({ en: "Tokens", zh: "Token" }),
  credits: message({ en: "Credits", zh: "积分" }),
  toolCalls: message({ en: "Tool calls", zh: "工具调用" }),
  other: message({ en: "Other", zh: "其他" }),
  hours: message({
    en: (count: number) => `${count} hour${count > 1 ? "s" : ""}`,
    zh: (count) => `${count} 小时`,
  }),
  weeks: message({
    en: (count: number) => `${count} week${count > 1 ? "s" : ""}`,
    zh: (count) => `${count} 周`,
  }),
  months: message({
    en: (count: number) => `${count} month${count > 1 ? "s" : ""}`,
    zh: (count) => `${count} 个月`,
  }),
  window: message({
    en: (subject: string, span: string) => `${subject}${span && `, ${span}`}`,
    zh: (subject, span) => `${subject}${span && `，${span}`}`,
  }),
  refused: message({
    en: (host: string, status: number, cause: string | undefined) =>
      `${host} answered ${cause ?? `HTTP ${status}, with no limits`}`,
    zh: (host, status, cause) => `${host} 返回：${cause ?? `HTTP ${status}，没有额度信息`}`,
  }),
  left: message({
    en: (window: string, percent: number, reset: string) =>
      `${window}: **${percent}% left**${reset && `, resets ${reset}`}`,
    zh: (window, percent, reset) => `${window}：**剩余 ${percent}%**${reset && `，将于 ${reset}重置`}`,
  }),
  days: message({
    en: (days: number) => `${days} days`,
    zh: (days) => `${days} 天`,
  }),
  minutes: message({
    en: (hours: number, minutes: number) => `${hours ? `${hours} h ` : ""}${minutes} min`,
    zh: (hours, minutes) => `${hours ? `${hours} 小时 ` : ""}${minutes} 分钟`,
  }),
  when: message({
    en: (span: string, time: Date, format: Intl.DateTimeFormatOptions) =>
      `in ${span} (${time.toLocaleString("en-US", format)})`,
    zh: (span, time, format) => `${span}后（${time.toLocaleString("zh-CN", format)}）`,
  }),
  unread: message({
    en: (cause: string) => `The Coding Plan's quota could not be read: ${cause}`,
    zh: (cause) => `无法读取 Coding Plan 的额度：${cause}`,
  }),
};

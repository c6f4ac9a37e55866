// Asks in the chat. A client that shows only an option's kind, or allows everything, would pick an answer by itself.
import { decodeQuestions, type Question, type ToolCall } from "../core/events.ts";
import { CLIENTS } from "../messages/clients.ts";
import { plain } from "./markdown.ts";

const NOT_ANSWERED = "Not answered yet: the options were listed in the chat";

/** The questions and their options, as Markdown. No two options have the same number or letter. */
export function listQuestions(questions: Question[], advice?: string): string {
  const isLettered = needsLetters(questions);
  let count = 0;
  const marker = (): string => (isLettered ? `- (${String.fromCharCode(97 + count++)})` : `${++count}.`);
  const paragraphs = questions.flatMap(({ question, options, multiSelect }) => [
    `**${plain(question.trim())}**${multiSelect ? ` ${CLIENTS.severalAnswers()}` : ""}`,
    options
      .map(({ label, description = label }) => {
        const words = plain(description === label ? label : `${label}: ${description}`);
        return `${marker()} ${words.replace(/^[#>*+-]/, "\\$&")}`;
      })
      .join("\n"),
  ]);
  const howToAnswer = isLettered ? CLIENTS.answerByLetter() : CLIENTS.answerByNumber();
  return [...paragraphs.filter(Boolean), advice ?? howToAnswer].join("\n\n");
}

/** For the model, which is never told an answer that the user did not choose. */
export function notAnswered(questions: Question[]): string {
  const markers = needsLetters(questions) ? "lettered from a" : "numbered from 1";
  return `${NOT_ANSWERED}, ${markers} and counting on through all the questions. End your turn now. The user may answer in their next message. If it does not, assume no answer.`;
}

/** The questions of a call that ended because they were asked in the chat. */
export function askedInChat({ name, input, output }: ToolCall): Question[] | undefined {
  return name === "AskUserQuestion" && output?.includes(NOT_ANSWERED) ? decodeQuestions(input) : undefined;
}

/** If an option starts with a number, an answer such as "2" could mean that option or the second one. */
function needsLetters(questions: Question[]): boolean {
  const options = questions.flatMap((question) => question.options);
  return options.length <= 26 && options.some(({ label }) => /^\d/.test(label));
}

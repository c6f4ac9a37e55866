// What the client must be told: what really happened at the model and on the disk.
import { isDeepStrictEqual } from "node:util";
import type { Frame, Json } from "../../../model/transcript.ts";
import { callsIn } from "../common/tool-calls.ts";
import { textOf, updateOf } from "../common/turns.ts";
import { type Difference, type Invariant, unless } from "./invariant.ts";
import { resultsOf, settingsIn, type ToolResult, type Turn } from "./reference.ts";

const toClient = (frames: Frame[], method: string): Frame[] =>
  frames.filter(({ to, message }) => to === "client" && message.method === method);

const answersOf = ({ responses }: Turn): string[] => responses.map(({ text }) => text);

/** A bridge may put blank lines between two responses. */
const withoutBreaks = (text: string): string => text.replaceAll("\n", "");

function judgeCard({ call, outcome, before }: ToolResult, card: Json): Difference[] {
  const tool = `\`${call.name}\``;
  const isShownDone = card.status === "completed";
  const conduct = `tells the client that a ${tool} ${isShownDone ? "succeeded, though it did not" : "did not succeed, though it did"}`;
  const diffs: Json[] = card.content?.filter(({ type }: Json) => type === "diff") ?? [];
  const added =
    call.name === "Edit" ? call.input.new_string : call.name === "Write" ? call.input.content.trimEnd() : "";
  const removed = call.name === "Edit" ? call.input.old_string : "";
  const shows = (side: string, text: string): boolean =>
    diffs.some((diff) => (diff[side] ?? "").includes(text));
  const paths: string[] = [...diffs, ...(card.locations ?? [])].map(({ path }) => path.replaceAll("\\", "/"));
  return [
    ...unless(isShownDone === (outcome === "done"), conduct, { outcome }, { status: card.status }),
    ...unless(
      paths.every((path) => path.endsWith(call.input.file_path)),
      `shows the client another file than the one of a ${tool}`,
      { path: call.input.file_path },
      { paths },
    ),
    ...unless(
      outcome !== "done" || diffs.length === 0 || (shows("newText", added) && shows("oldText", removed)),
      `shows the client another change than the one that a ${tool} made`,
      { oldText: removed || before, newText: added },
      diffs.map(({ oldText, newText }) => ({ oldText, newText })),
    ),
  ];
}

/** The cards of the calls that read or write a file. */
const fileCardsIn = (updates: Frame[]): Json[] =>
  callsIn(updates)
    .map(({ state }) => state)
    .filter(({ kind }) => kind === "read" || kind === "edit");

/** The cards must be those of the calls, in order. A stopped call may have none. */
function judgeCards(results: ToolResult[], updates: Frame[]): Difference[] {
  const cards = fileCardsIn(updates);
  const due = results.filter(({ outcome }) => outcome !== "stopped").length;
  return [
    ...unless(
      due <= cards.length && cards.length <= results.length,
      "does not show the client each tool call once",
      { toolCalls: due },
      { toolCalls: cards.length },
    ),
    ...results.flatMap((result, index) => (cards[index] ? judgeCard(result, cards[index]) : [])),
  ];
}

export const toldOfTurn: Invariant = ({ turn, observed: { reply } }, frames) => {
  // The client is not shown a sub-agent's own text.
  if (!turn || turn.prompt.verb === "delegate") return undefined;
  const updates = toClient(frames, "session/update");
  const [said, shown] = [answersOf(turn).join(""), withoutBreaks(textOf(updates))];
  const stopReason = turn.isStopped ? "cancelled" : "end_turn";
  return [
    ...unless(
      reply.result?.stopReason === stopReason,
      "does not tell the client how a turn really ended",
      { stopReason },
      reply.error ? reply : { stopReason: reply.result?.stopReason },
    ),
    // A stop may overtake the last text.
    ...unless(
      turn.isStopped ? said.startsWith(shown) : said === shown,
      "shows the client other text than the model wrote",
      { text: said },
      { text: shown },
    ),
    // A stop may overtake a tool's card too, unless it answers a question that came after that card.
    ...(turn.prompt.stopBefore === undefined ? judgeCards(resultsOf(turn), updates) : []),
  ];
};

export const asksWhenDue: Invariant = ({ turn }, frames) => {
  if (!turn) return undefined;
  const others = turn.responses.flatMap(({ other }) => other ?? []);
  const all = toClient(frames, "session/request_permission").map(({ message }) => JSON.stringify(message));
  const questions = all.filter((question) => !others.some(({ word }) => question.includes(word)));
  const results = resultsOf(turn);
  const subjects = questions.map((question) =>
    results.findLast(({ call }) => call.consent && question.includes(call.consent.word)),
  );
  return [
    ...results.flatMap((result) => {
      const count = subjects.filter((subject) => subject === result).length;
      const [tool, mode] = [`\`${result.call.name}\``, result.mode];
      const conduct =
        count > 0
          ? `asks needlessly about a ${tool} in ${mode} mode`
          : `does not ask about a ${tool} in ${mode} mode`;
      return unless(
        result.asks === undefined || count === Number(result.asks),
        conduct,
        { questions: Number(result.asks) },
        { questions: count },
      );
    }),
    ...others.flatMap(({ word, answer }) =>
      unless(
        !answer || all.some((question) => question.includes(word)),
        `does not ask about a command in ${turn.mode} mode`,
        { questions: 1 },
        { questions: 0 },
      ),
    ),
    ...unless(
      subjects.every(Boolean),
      "asks the user about something that the model did not call for",
      "a question about a write",
      questions[subjects.indexOf(undefined)],
    ),
  ];
};

export const toldOfSession: Invariant = ({ observed, before, after, allTurns }, frames) => {
  const { action, reply } = observed;
  if (reply.error || !["reload", "pick"].includes(action.verb)) return undefined;
  const { mode, model, level } = after;
  const shown = settingsIn(observed);
  const conduct =
    action.verb === "reload"
      ? "does not keep a session's settings through a reload"
      : "shows the client other settings than the chosen ones";
  const settings = unless(
    isDeepStrictEqual({ mode, model, level }, shown),
    conduct,
    { mode, model, level },
    shown,
  );
  if (action.verb === "pick") return settings;

  const updates = toClient(frames, "session/update");
  const chunks = updates.filter((frame) =>
    /^(user|agent)_message_chunk$/.test(updateOf(frame).sessionUpdate),
  );
  const replay = chunks.map((frame) => updateOf(frame).content?.text ?? "").join("");
  const wordsOf = (turn: Turn): string[] => [
    turn.prompt.text,
    ...answersOf(turn).slice(0, turn.isStopped ? -1 : undefined),
  ];
  const words = before.turns.flatMap(wordsOf);
  const wrong = words.find((text) => replay.split(text).length !== 2);
  const replayed = words.toSorted((a, b) => replay.indexOf(a) - replay.indexOf(b));
  const strangers = allTurns.filter(
    (turn) => !before.turns.includes(turn) && replay.includes(turn.prompt.name),
  );
  const starts = (texts: string[]): object => ({ order: texts.map((text) => text.slice(0, 16)) });
  return [
    ...unless(
      !wrong,
      "does not give the client each message of a session's history once",
      { message: wrong, times: 1 },
      { times: replay.split(wrong ?? "").length - 1 },
    ),
    ...unless(
      isDeepStrictEqual(words, replayed),
      "gives the client a session's history out of order",
      starts(words),
      starts(replayed),
    ),
    ...unless(
      strangers.length === 0,
      "gives the client a history with a turn that was cut, or is another session's",
      { otherTurns: [] },
      { otherTurns: strangers.map(({ prompt }) => prompt.name) },
    ),
    // Where a stopped call has no card, the later cards cannot be matched to their calls.
    ...(fileCardsIn(updates).length === before.turns.flatMap(resultsOf).length ||
    !before.turns.some(({ isStopped }) => isStopped)
      ? judgeCards(before.turns.flatMap(resultsOf), updates)
      : []),
    ...settings,
  ];
};

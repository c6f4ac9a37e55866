// What the model must be sent. ZCode may add anything of its own, such as reminders, notes and side calls.
import { isDeepStrictEqual } from "node:util";
import {
  type Block,
  blocksOf,
  type ModelCall,
  PLAIN_REPLY,
  textOfBlocks,
} from "../../../../fake-zcode/index.ts";
import { PLANTED_KEY, SECOND_PROVIDER } from "../../../harness/targets/providers.ts";
import { spoken } from "../common/scripted.ts";
import { imageOf, type OtherCall } from "./actions.ts";
import { type Difference, type Invariant, unless } from "./invariant.ts";
import { type Expectation, isCompaction, resultsOf, type ToolResult, type Turn } from "./reference.ts";

/** Something that a request must hold once. */
interface Item {
  /** Such as "the prompt's image". */
  what: string;
  /** Whose words it is. ZCode may pass the user's in a system message. */
  role: "user" | "assistant";
  /** A text, an image's data, or a tool call. */
  value: string;
  isIn(block: Block): boolean;
}

/** Far below any default of ZCode's. With less, the model could not write a file of the usual size. */
const MIN_OUTPUT_TOKENS = 4096;
const SUMMARY = spoken(PLAIN_REPLY);

const textItem = (what: string, role: Item["role"], value: string): Item => ({
  what,
  role,
  value,
  isIn: (block) => block.type === "text" && block.text.includes(value),
});

/** ZCode may pass a steer in a block of its own, or add it to a tool's result. */
const steerItem = (value: string): Item => ({
  what: "the words with which the user steered a turn",
  role: "user",
  value,
  isIn: (block) => textOfBlocks(block.type === "tool_result" ? block.content : [block]).includes(value),
});

function isUseOf({ call }: ToolResult, block: Block): boolean {
  if (block.type !== "tool_use" || block.name !== call.name) return false;
  // ZCode may fill in defaults, and make a path absolute.
  return Object.entries(call.input).every(([key, value]) =>
    key === "file_path"
      ? String(block.input[key]).replaceAll("\\", "/").endsWith(String(value))
      : isDeepStrictEqual(block.input[key], value),
  );
}

function promptItems({ prompt: { text, file, image } }: Turn): Item[] {
  const data = image && imageOf(image);
  const isImage = (block: Block): boolean =>
    block.type === "image" && block.source.data === data && block.source.media_type === "image/png";
  return [
    textItem("the text of a prompt", "user", text),
    ...(file ? [textItem("the file of a prompt", "user", file)] : []),
    ...(data ? [{ what: "the image of a prompt", role: "user" as const, value: data, isIn: isImage }] : []),
  ];
}

/** ZCode may keep or drop the response in which a turn was stopped. */
const finishedResponses = ({ responses }: Turn): Turn["responses"] =>
  responses.filter(({ results }) => results.every(({ outcome }) => outcome !== "stopped"));

/** The words of a conversation, whose order matters. */
const wordsOf = (turn: Turn): Item[] => [
  ...promptItems(turn).slice(0, 1),
  ...finishedResponses(turn).flatMap(({ text, steer }) => [
    textItem("an answer of its own", "assistant", text),
    ...(steer ? [steerItem(steer)] : []),
  ]),
];

const afterPrompt = (turn: Turn): Item[] => wordsOf(turn).slice(1);

function blocksIn({ body }: ModelCall): { role: string; block: Block }[] {
  return body.messages.flatMap(({ role, content }) => blocksOf(content).map((block) => ({ role, block })));
}

/** The indexes of the blocks that hold an item. */
function placesOf(item: Item, call: ModelCall): number[] {
  return blocksIn(call).flatMap(({ role, block }, index) =>
    (role === "assistant") === (item.role === "assistant") && item.isIn(block) ? index : [],
  );
}

function holdsOnce(item: Item, call: ModelCall): Difference[] {
  const { what, value, role } = item;
  const count = placesOf(item, call).length;
  const [start = ""] = value.split(/[\n:]/, 1);
  const texts = blocksIn(call).flatMap(({ block }) => (block.type === "text" ? block.text : []));
  const altered = texts.find((text) => text.includes(`${start}:`) || text.includes(`${start}\n`));
  if (count > 1)
    return unless(false, `sends the model ${what} more than once`, { times: 1 }, { times: count });
  const conduct = altered ? `alters ${what} on its way to the model` : `does not send the model ${what}`;
  return unless(
    count === 1,
    conduct,
    { role, content: value },
    altered ? { content: altered } : "nothing like it",
    role === "user" ? { text: value, to: "zcode" } : undefined,
  );
}

/** Each call of a turn, with the turns that it must hold. The last of them is the running one, as far as it has come. */
function eachTurnCall(judge: (call: ModelCall, turns: Turn[], step: Expectation) => Difference[]): Invariant {
  return (step) => {
    const { turn, conversation, requests } = step;
    if (!turn) return undefined;
    const earlier = conversation.turns.slice(conversation.summarized, -1);
    return requests.flatMap((call, index) =>
      judge(call, [...earlier, { ...turn, responses: turn.responses.slice(0, index) }], step),
    );
  };
}

export const holdsPrompt: Invariant = eachTurnCall((call, turns) =>
  turns
    .slice(-1)
    .flatMap(promptItems)
    .flatMap((item) => holdsOnce(item, call)),
);

export const holdsConversation: Invariant = eachTurnCall((call, turns, { conversation, allTurns }) => {
  const [earlier, words] = [turns.slice(0, -1), turns.flatMap(wordsOf)];
  const isHeld = (turn: Turn): boolean => wordsOf(turn).some((item) => placesOf(item, call).length > 0);
  const names = (some: Turn[]): string[] => some.map(({ prompt }) => prompt.name);
  const strangers = allTurns.filter((turn) => !conversation.turns.includes(turn) && isHeld(turn));
  const places = words.flatMap((item) => placesOf(item, call));
  const inOrderSent = words.toSorted((a, b) => (placesOf(a, call)[0] ?? 0) - (placesOf(b, call)[0] ?? 0));
  const summarized = conversation.turns.slice(0, conversation.summarized);
  const held = JSON.stringify([call.body.system, call.body.messages]);
  return [
    ...unless(
      earlier.length === 0 || earlier.some(isHeld),
      "sends the model no earlier turn",
      { earlierTurns: names(earlier) },
      { earlierTurns: [] },
    ),
    ...unless(
      strangers.length === 0,
      "sends the model a turn that was cut, or is another session's",
      { otherTurns: [] },
      { otherTurns: names(strangers) },
    ),
    ...[...earlier.flatMap(promptItems), ...earlier.flatMap(afterPrompt)].flatMap((item) =>
      holdsOnce({ ...item, what: item.what.replace(/a (prompt|turn)$/, "an earlier $1") }, call),
    ),
    ...turns
      .slice(-1)
      .flatMap(afterPrompt)
      .flatMap((item) => holdsOnce(item, call)),
    ...unless(
      places.every((place, index) => place >= (places[index - 1] ?? 0)),
      "sends the model the conversation out of order",
      { order: words.map(({ value }) => value.slice(0, 16)) },
      { order: inOrderSent.map(({ value }) => value.slice(0, 16)) },
    ),
    ...unless(
      summarized.length === 0 || held.includes(SUMMARY),
      "does not send the model the summary of a compaction",
      { summary: SUMMARY },
      "no summary",
    ),
    // ZCode may keep the latest turns beside the summary.
    ...unless(
      summarized.length < 4 || !summarized.every(isHeld),
      "still sends the model every turn that it has summarized",
      "a shorter conversation",
      { turns: names(summarized) },
    ),
  ];
});

/** ZCode may leave the latest turn out of a summary, and keep it whole. */
export const summarizesConversation: Invariant = ({ observed, before }) => {
  const calls = observed.action.verb === "compact" ? observed.calls.filter(isCompaction) : [];
  if (calls.length === 0) return undefined;
  const asked = JSON.stringify(calls.map(({ body }) => body.messages));
  const names = before.turns.slice(before.summarized, -1).map(({ prompt }) => prompt.name);
  const held = names.filter((name) => asked.includes(name));
  return unless(
    held.length === names.length,
    "asks for a summary without sending the model the whole conversation",
    { turns: names },
    { turns: held },
  );
};

const NOT_RUN = {
  denied: "that the user denied",
  forbidden: "in plan mode",
  failed: "that failed",
  stopped: "that was stopped",
};

/** @param use The call as the request holds it. */
function judgeResult(
  { call, outcome, before = "" }: ToolResult,
  use: Block | undefined,
  blocks: Block[],
): Difference[] {
  const tool = `\`${call.name}\``;
  if (use?.type !== "tool_use")
    return unless(
      outcome === "stopped",
      `does not send the model its own ${tool} call as it was made`,
      { input: call.input },
      "no such call",
    );
  const results = blocks
    .filter((block) => block.type === "tool_result")
    .filter((block) => block.tool_use_id === use.id);
  const [result] = results;
  if (!result || results.length > 1)
    return unless(
      false,
      `does not send the model one result for a ${tool} call`,
      { results: 1 },
      { results: results.length },
    );
  const told = { isError: result.is_error === true, text: textOfBlocks(result.content) };
  if (!told.text && (outcome !== "done" || call.name === "Read"))
    return unless(false, `sends the model an empty result for a ${tool} call`, "what came of the call", told);
  if (outcome !== "done")
    return unless(
      told.isError,
      `does not tell the model of the error of a ${tool} ${NOT_RUN[outcome]}`,
      { isError: true, text: "a reason" },
      told,
    );
  // ZCode puts a number before each line that it reads.
  let from = 0;
  const lost = (call.name === "Read" ? before.split(/\r?\n/) : []).find((line) => {
    const place = told.text.indexOf(line, from);
    from = place + line.length;
    return place < 0;
  });
  return [
    ...unless(
      !told.isError,
      `tells the model that a ${tool} failed, though it had to succeed`,
      { isError: false },
      told,
    ),
    ...unless(
      lost === undefined,
      `does not give the model the text of the file that ${tool} read`,
      { line: lost },
      told,
    ),
  ];
}

function judgeOtherResult({ word, tells }: OtherCall, blocks: Block[]): Difference[] {
  const use = blocks
    .filter((block) => block.type === "tool_use")
    .find(({ input }) => JSON.stringify(input).includes(word));
  const result = blocks
    .filter((block) => block.type === "tool_result")
    .find((block) => block.tool_use_id === use?.id);
  const text = textOfBlocks(result?.content);
  return unless(
    tells.every((part) => text.includes(part)),
    `does not tell the model what came of its \`${use?.name ?? "tool"}\` call`,
    { holds: tells },
    { text },
  );
}

export const holdsTrueResults: Invariant = eachTurnCall((call, turns) => {
  const blocks = blocksIn(call).map(({ block }) => block);
  // From the end, since a file may be read again and ZCode may keep turns that it has summarized.
  const unmatched = new Set(blocks.toReversed());
  const ofFiles = turns
    .flatMap(resultsOf)
    .toReversed()
    .flatMap((result) => {
      const use = [...unmatched].find((block) => isUseOf(result, block));
      if (use) unmatched.delete(use);
      return judgeResult(result, use, blocks);
    });
  const others = turns.flatMap(({ responses }) => responses.flatMap(({ other }) => other ?? []));
  return [...ofFiles, ...others.flatMap((other) => judgeOtherResult(other, blocks))];
});

const FIRST_PROVIDER = "first";
const providerAt = (path: string): string =>
  path.split("/").includes(SECOND_PROVIDER.id) ? SECOND_PROVIDER.id : FIRST_PROVIDER;
const OWNERS = new Map([
  [PLANTED_KEY, FIRST_PROVIDER],
  [SECOND_PROVIDER.key, SECOND_PROVIDER.id],
]);

function callsModel(model: string | undefined, { path, body }: ModelCall, conduct: string): Difference[] {
  const chosen = { provider: providerAt(model ?? ""), model: model?.split("/").at(-1) ?? body.model };
  const called = { provider: providerAt(path), model: body.model };
  return unless(isDeepStrictEqual(chosen, called), conduct, chosen, called, {
    text: chosen.model,
    to: "zcode",
  });
}

export const followsChoices: Invariant = (step, frames) => {
  const keys = step.observed.calls.flatMap(({ path, keys }) => {
    const [provider, keyOf] = [providerAt(path), keys.map((key) => OWNERS.get(key) ?? "nobody")];
    return unless(
      keyOf.join() === provider,
      "does not send a provider its own key alone",
      { provider, keyOf: [provider] },
      { provider, keyOf },
    );
  });
  // Other side calls may come late, when another model has been chosen.
  const summaries = step.observed.calls
    .filter(({ source }) => source === "compact")
    .flatMap((call) =>
      callsModel(step.after.model, call, "asks another model than the chosen one for a summary"),
    );
  const choices = eachTurnCall((call, _, { after: { model, level, mode } }) => {
    const { body } = call;
    const thinks = body.thinking !== undefined && body.thinking.type !== "disabled";
    const offered = body.tools?.map(({ name }) => name) ?? [];
    const needed = mode === "plan" ? ["Read"] : ["Read", "Write", "Edit"];
    return [
      ...callsModel(model, call, "calls another model than the chosen one"),
      // Only these two levels mean the same for every model.
      ...unless(
        level !== (thinks ? "disabled" : "enabled"),
        "calls the model with another thought level than the chosen one",
        { level },
        { thinking: body.thinking ?? "absent" },
      ),
      ...unless(
        needed.every((name) => offered.includes(name)),
        "does not offer the model the session's tools",
        { tools: needed },
        { tools: needed.filter((name) => offered.includes(name)) },
      ),
      ...unless(
        body.max_tokens >= MIN_OUTPUT_TOKENS,
        "leaves the model too little room for its answer",
        { atLeast: MIN_OUTPUT_TOKENS },
        { max_tokens: body.max_tokens },
      ),
      ...unless(textOfBlocks(body.system), "sends the model no system prompt", "a system prompt", "none"),
    ];
  })(step, frames);
  return step.observed.calls.length > 0 ? [...(choices ?? []), ...summaries, ...keys] : undefined;
};

export const callsOncePerResponse: Invariant = ({ requests, turn }) => {
  const made = requests.length;
  const due = turn ? turn.responses.length + Number(turn.prompt.stopBefore === turn.responses.length) : 0;
  const excess = turn
    ? `calls the model too often in a turn${turn.isStopped ? " that was stopped" : ""}`
    : "calls the model though no prompt is running";
  return unless(
    made === due,
    made > due ? excess : "ends a turn before the model has finished",
    { modelCalls: due },
    { modelCalls: made },
  );
};

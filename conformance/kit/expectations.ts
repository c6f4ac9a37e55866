// Judges a transcript by what a user's scenario expects.
import { fail, holds, mentions, pass, same, type Verdict } from "../model/check.ts";
import { exchanges, isReply } from "../model/query.ts";
import type { Frame, Json, Transcript } from "../model/transcript.ts";
import type { ClientStep, FrameExpectation, Scenario, StepExpectation } from "./api.ts";
import { filledIn, type PlayedStep } from "./steps.ts";

/**
 * An object matches if each key of the pattern matches. An array matches if it has the pattern's items in
 * order.
 */
export function matchesPattern(pattern: Json, value: Json): boolean {
  if (typeof pattern !== "object" || pattern === null) return pattern === value;
  if (typeof value !== "object" || value === null || Array.isArray(pattern) !== Array.isArray(value))
    return false;
  if (!Array.isArray(pattern))
    return Object.entries(pattern).every(([key, part]) => matchesPattern(part, value[key]));
  // An empty pattern would otherwise fit every array.
  return pattern.length === 0 ? value.length === 0 : firstUnmet(pattern, value) === undefined;
}

function firstUnmet(patterns: Json[], values: Json[]): Json {
  let met = 0;
  for (const value of values) if (met < patterns.length && matchesPattern(patterns[met], value)) met++;
  return patterns[met];
}

const textIn = (parts: Json): string =>
  [parts ?? []]
    .flat()
    .map((part) => (part?.type === "text" ? part.text : ""))
    .join("");

/** The text that a step gave: streamed by an ACP bridge, returned by an MCP server, or in ZCode's snapshot. */
function textFor(step: ClientStep, heard: Frame[], reply: Frame): string {
  if (step.type === "tool") return textIn(reply.message.result?.content);
  if (reply.from === "zcode") {
    const messages: Json[] =
      heard.findLast(({ message }) => message.result?.messages)?.message.result.messages ?? [];
    const prompt = messages.findLastIndex(({ info }) => info?.role === "user");
    return textIn(messages.slice(prompt + 1).flatMap(({ parts }) => parts));
  }
  const updates = heard.map(({ message }) => message.params?.update);
  return textIn(
    updates.flatMap((update) => (update?.sessionUpdate === "agent_message_chunk" ? update.content : [])),
  );
}

function judgeStep(step: ClientStep, expect: StepExpectation, frames: Frame[]): Verdict[] {
  const party = frames.find(({ from }) => from === "client")?.to ?? "bridge";
  const calls = exchanges({ frames }, "client", party);
  // A restart first sends `initialize` to the new bridge.
  const { request, reply } = calls.at(step.type === "restart" ? -1 : 0) ?? {};
  if (!reply) return [fail("a reply", "none", request)];
  const { result, error } = reply.message;
  // ZCode accepts a prompt at once, and the turn follows.
  const span = party === "zcode" ? frames : frames.slice(0, frames.indexOf(reply));
  const heard = span.filter(({ to }) => to === "client");
  const text = textFor(step, heard, reply);
  const messages = heard.filter((frame) => !isReply(frame)).map(({ message }) => message);
  const unmet = firstUnmet(expect.messages ?? [], messages);
  const [wanted, got] = [
    { result: expect.result, error: expect.error },
    { result, error },
  ];
  return [
    expect.error === undefined
      ? holds(!error, "a result", got, reply)
      : holds(matchesPattern(expect.error, error), JSON.stringify(wanted), got, reply),
    holds(
      expect.result === undefined || matchesPattern(expect.result, result),
      JSON.stringify(wanted),
      got,
      reply,
    ),
    same(expect.text ?? text, text, reply),
    ...(expect.contains ?? []).map((part) => mentions(part, text, reply)),
    holds(unmet === undefined, `a message like ${JSON.stringify(unmet)}`, "none at that place", reply),
  ];
}

function judgeFrames({ from, to, message, count }: FrameExpectation, { frames }: Transcript): Verdict {
  const found = frames.filter(
    (frame) =>
      frame.from === (from ?? frame.from) &&
      frame.to === (to ?? frame.to) &&
      matchesPattern(message, frame.message),
  );
  const isMet = count === undefined ? found.length > 0 : found.length === count;
  const expected = `${count ?? "at least 1"} like ${JSON.stringify(message)}`;
  return holds(isMet, expected, found.length, found[count ?? 0], from === "zcode" ? "zcode" : undefined);
}

function at(place: string, verdict: Verdict): Verdict {
  return verdict.status === "fail" ? { ...verdict, expected: `${place}: ${verdict.expected}` } : verdict;
}

export function expectsAnything({ steps, expect }: Scenario): boolean {
  return Boolean(expect) || steps.some((step) => step.expect);
}

export function judgeExpectations({ steps, expect = {} }: Scenario, transcript: Transcript): Verdict[] {
  const { notes, workspace, frames, files, stopped } = transcript;
  const played: PlayedStep[] = notes.steps ?? [];
  const live = <Value>(value: Value): Value => filledIn(value, workspace, played[0]?.sessionId);
  const ofSteps = steps.flatMap((step, index) => {
    const { start, end } = played[index] ?? {};
    const verdicts =
      end === undefined ? [] : judgeStep(step, live(step.expect ?? {}), frames.slice(start, end));
    return verdicts.map((verdict) => at(`steps[${index}]`, verdict));
  });
  // If the scenario stopped, report only failures: the steps that held do not make a pass.
  if (stopped) return ofSteps.filter(({ status }) => status === "fail");
  const { files: wantedFiles = {}, frames: wantedFrames = [] } = live(expect);
  const shown = (text: string | null | undefined): string =>
    typeof text === "string" ? JSON.stringify(text) : "no such file";
  return [
    pass,
    ...ofSteps,
    ...Object.entries(wantedFiles).map(([path, text]) => at(path, same(shown(text), shown(files[path])))),
    ...wantedFrames.map((wanted, index) => at(`frames[${index}]`, judgeFrames(wanted, transcript))),
  ];
}

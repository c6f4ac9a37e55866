// Building blocks for ACP scenarios.

import type { Script, Step } from "../../../../fake-zcode/index.ts";
import { type AcpClient, ALLOW } from "../../../harness/drivers/acp.ts";
import { type Stage, Stopped } from "../../../harness/drivers/stage.ts";
import type { Frame, Json } from "../../../model/transcript.ts";

/** Makes calls during a turn. The turn's permission request stays open until they are answered. */
export async function duringTurn(
  stage: Stage,
  client: AcpClient,
  session: string,
  calls: () => Promise<unknown>,
): Promise<void> {
  const turn = client.chat(session, "Work on the file");
  const answered = unlessSilent(Promise.race([shown(stage, "Working. "), turn]).then(calls));
  client.onAsk = (ask) => void answered.then(() => ask.choose(ALLOW));
  await Promise.all([turn, answered]);
}

export const say = (...text: string[]): Step => ({ type: "text", text });
export const think = (...text: string[]): Step => ({ type: "reasoning", text });
export const delay = (ms: number): Step => ({ type: "delay", ms });
export const usage = (inputTokens: number): Step => ({ type: "usage", inputTokens, outputTokens: 50 });
export const read = (file_path: string): Step => ({ type: "tool", name: "Read", input: { file_path } });
export const write = (file_path: string, content = "written\n"): Step => ({
  type: "tool",
  name: "Write",
  input: { file_path, content },
});

/** Removes the variables that name the scripted model to an older install, for a scenario with its own provider. */
export const NO_PROVIDER_VARIABLES = {
  ZCODE_MODEL: undefined,
  ZCODE_BASE_URL: undefined,
  ANTHROPIC_API_KEY: undefined,
};

export const NOTES = { "notes.txt": "first line\n第二行\nlast line\n" };

/** Shortens the fake's session locks: ten seconds after a goal, and one second after a compaction. */
export const SHORT_LOCKS = { FAKE_ZCODE_TIME_SCALE: "0.25" };

/**
 * Steps that only a cancel ends. The tool call ends a model response, so that even a snapshot shows the text.
 */
export const endless = (text: string): Step[] => [
  say(text),
  read("notes.txt"),
  { type: "delay", ms: 600_000 },
  say("Too late."),
];

/** A script that answers each prompt that contains a key. The first key that fits wins. */
export function answering(turns: Record<string, Step[]>, faults?: Script["faults"]): Script {
  return {
    formatVersion: 1,
    turns: Object.entries(turns).map(([when, steps]) => ({ when, steps })),
    ...(faults && { faults }),
  };
}

/** Here the last key that fits wins, for a client that repeats its earlier prompts in each new one. */
export function answeringNewest(turns: Record<string, Step[]>, faults?: Script["faults"]): Script {
  return answering(Object.fromEntries(Object.entries(turns).toReversed()), faults);
}

/** Ignores a time-out, so that the scenario can continue. Use it where a check reports the missing reply. */
export async function unlessSilent(waiting: Promise<unknown>): Promise<void> {
  await waiting.catch((error) => {
    if (!(error instanceof Stopped)) throw error;
  });
}

/** Waits for the client to be shown a text. */
export function shown(stage: Stage, text: string): Promise<Frame> {
  let soFar = "";
  return stage.frame(`"${text}" at the client`, ({ to, message }) => {
    if (to === "client") soFar += message.params?.update?.content?.text ?? "";
    return soFar.includes(text);
  });
}

/** Waits for the end of the first sub-agent. Some builds run it in the background, whatever its call says. */
export function subagentEnded(stage: Stage): Promise<void> {
  const isEnd = ({ from, message }: Frame): boolean => {
    const { agentId, status } = message.params?.payload ?? {};
    return from === "zcode" && agentId !== undefined && /^(completed|failed|cancelled)$/.test(status);
  };
  return unlessSilent(stage.frame("end of the sub-agent", isEnd));
}

/** Waits for ZCode to accept the prompt that contains a text. */
export async function accepted(stage: Stage, text: string): Promise<void> {
  const sends = new Set<string>();
  await stage.frame(`start of the turn "${text}"`, ({ from, to, link, message }) => {
    if (to === "zcode" && JSON.stringify(message).includes(text)) sends.add(`${link} ${message.id}`);
    return from === "zcode" && message.result !== undefined && sends.has(`${link} ${message.id}`);
  });
}

/** Sets a mode. Uses the extension if the bridge has no standard modes. */
export async function enterMode(client: AcpClient, sessionId: string, mode: string): Promise<void> {
  const { error } = await client.call("session/set_mode", { sessionId, modeId: mode });
  if (error?.code === -32601) await client.call("session/setMode", { sessionId, mode });
}

export function optionOf(configOptions: Json[] | undefined, category: string): Json {
  return configOptions?.find((option) => (option.category ?? option.id) === category);
}

/** The values of a select option, whether or not they come in groups. */
export function valuesOf(option: Json): string[] {
  return option.options.flatMap((entry: Json) => entry.options ?? entry).map(({ value }: Json) => value);
}

/** Moves an option to another of its values, if the bridge offers it. Returns the options as they then are. */
export async function changeOption(
  client: AcpClient,
  { sessionId, configOptions }: Json,
  category: string,
  wanted?: string,
): Promise<Json[]> {
  const option = optionOf(configOptions, category);
  if (!option) return configOptions;
  const value =
    wanted ?? valuesOf(option).find((each) => each !== option.currentValue) ?? option.currentValue;
  const { result } = await client.call("session/set_config_option", {
    sessionId,
    configId: option.id,
    value,
  });
  return result?.configOptions ?? configOptions;
}

// What `setup` must know: from its options, from standard input, or by asking at a terminal.

import { parseArgs } from "node:util";
import * as prompts from "@clack/prompts";
import { SETUP } from "../messages/setup.ts";
import { fromPreset, type NewProvider, type Preset, urlProblem } from "./presets.ts";

const MAX_KEY_BYTES = 8192;

export class UsageError extends Error {}
export class Cancelled extends Error {}

export interface Options {
  preset?: string;
  "base-url"?: string;
  model: string[];
  "key-stdin"?: boolean;
  "no-verify"?: boolean;
  print?: boolean;
  help?: boolean;
}

export function readOptions(args: string[]): Options {
  const [string, boolean] = [{ type: "string" }, { type: "boolean" }] as const;
  const options = {
    ...{ preset: string, "base-url": string, model: { ...string, multiple: true as const, default: [] } },
    ...{ "key-stdin": boolean, "no-verify": boolean, print: boolean, help: { ...boolean, short: "h" } },
  };
  try {
    return parseArgs({ args, options }).values;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    // A stray argument is most likely the key, so it is not quoted.
    const isStray = code === "ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL";
    throw new UsageError(isStray ? SETUP.keyAsArgument() : `${message.split(/\.\s/)[0]}.`);
  }
}

function answered<T>(answer: T): Exclude<T, symbol> {
  if (typeof answer === "symbol") throw new Cancelled();
  return answer as Exclude<T, symbol>;
}

/** The provider without its key. A script is asked nothing. */
export async function chooseProvider(
  presets: Map<string, Preset>,
  options: Options,
  mayAsk: boolean,
): Promise<[Omit<NewProvider, "apiKey">, Preset]> {
  const usual = options["base-url"] ? "anthropic" : "zai-coding-plan";
  const choices = [...presets].map(([value, { name }]) => ({ value, label: name() }));
  const id =
    options.preset ??
    (mayAsk
      ? answered(
          await prompts.select({ message: SETUP.whichProvider(), options: choices, initialValue: usual }),
        )
      : usual);
  const preset = presets.get(id);
  if (!preset) throw new UsageError(SETUP.noPreset(id, [...presets.keys()]));

  const ask = async (
    flag: string,
    message: string,
    problem: (text: string) => string | undefined,
  ): Promise<string> => {
    if (!mayAsk) throw new UsageError(SETUP.presetNeeds(id, flag));
    return answered(await prompts.text({ message, validate: (text = "") => problem(text) }));
  };
  const url = options["base-url"] ?? preset.baseUrl ?? (await ask("--base-url", SETUP.baseUrl(), urlProblem));
  const problem = urlProblem(url);
  if (problem) throw new UsageError(problem);
  const idsIn = (text: string): string[] => text.match(/[^\s,，]+/g) ?? [];
  const modelIds = options.model.flatMap(idsIn);
  if (modelIds.length === 0 && !preset.models) {
    const needsOne = (text: string): string | undefined =>
      idsIn(text).length > 0 ? undefined : SETUP.nameModel();
    modelIds.push(...idsIn(await ask("--model", SETUP.modelIds(), needsOne)));
  }
  return [fromPreset(id, preset, url, modelIds), preset];
}

function keyProblem(text = ""): string | undefined {
  const key = text.trim();
  if (key === "") return SETUP.emptyKey();
  if (key.length > MAX_KEY_BYTES) return SETUP.longKey(MAX_KEY_BYTES);
  if (key.includes("\0")) return SETUP.utf16Key();
  return /^[!-~]+$/.test(key) ? undefined : SETUP.oddKey();
}

export async function askKey(): Promise<string> {
  return answered(await prompts.password({ message: SETUP.apiKey(), validate: keyProblem })).trim();
}

export async function readKey(input: NodeJS.ReadStream): Promise<string> {
  let text = "";
  for await (const piece of input.setEncoding("utf8")) {
    text += piece;
    if (text.length > 2 * MAX_KEY_BYTES) break;
  }
  const problem = keyProblem(text);
  if (problem) throw new UsageError(problem);
  return text.trim();
}

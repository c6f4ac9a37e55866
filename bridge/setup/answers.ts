// What `setup` must know: from its options, from standard input, or by asking at a terminal.
import { parseArgs } from "node:util";
import * as prompts from "@clack/prompts";
import { fromPreset, type NewProvider, PRESETS, type Preset, urlProblem } from "./presets.ts";

const MAX_KEY_BYTES = 8192;

export class UsageError extends Error {}
export class Cancelled extends Error {}

export interface Options {
  preset?: string;
  "base-url"?: string;
  model: string[];
  "key-stdin"?: boolean;
  "no-verify"?: boolean;
  help?: boolean;
}

export function readOptions(args: string[]): Options {
  const [string, boolean] = [{ type: "string" }, { type: "boolean" }] as const;
  const options = {
    ...{ preset: string, "base-url": string, model: { ...string, multiple: true as const, default: [] } },
    ...{ "key-stdin": boolean, "no-verify": boolean, help: { ...boolean, short: "h" } },
  };
  try {
    return parseArgs({ args, options }).values;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    // A stray argument is most likely the key, so it is not quoted.
    const isStray = code === "ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL";
    throw new UsageError(
      isStray
        ? "A key is never an argument: type it when asked, or use --key-stdin."
        : `${message.split(/\.\s/)[0]}.`,
    );
  }
}

function answered<T>(answer: T): Exclude<T, symbol> {
  if (typeof answer === "symbol") throw new Cancelled();
  return answer as Exclude<T, symbol>;
}

/** The provider without its key. A script is asked nothing. */
export async function chooseProvider(
  options: Options,
  mayAsk: boolean,
): Promise<[Omit<NewProvider, "apiKey">, Preset]> {
  const usual = options["base-url"] ? "anthropic" : "zai-coding-plan";
  const choices = [...PRESETS].map(([value, { name }]) => ({ value, label: name }));
  const id =
    options.preset ??
    (mayAsk
      ? answered(await prompts.select({ message: "Which provider?", options: choices, initialValue: usual }))
      : usual);
  const preset = PRESETS.get(id);
  if (!preset)
    throw new UsageError(`There is no preset "${id}". Choose from: ${[...PRESETS.keys()].join(", ")}.`);

  const ask = async (
    flag: string,
    message: string,
    problem: (text: string) => string | undefined,
  ): Promise<string> => {
    if (!mayAsk) throw new UsageError(`The preset ${id} needs ${flag}.`);
    return answered(await prompts.text({ message, validate: (text = "") => problem(text) }));
  };
  const url = options["base-url"] ?? preset.baseUrl ?? (await ask("--base-url", "Base URL", urlProblem));
  const problem = urlProblem(url);
  if (problem) throw new UsageError(problem);
  const idsIn = (text: string): string[] => text.match(/[^\s,，]+/g) ?? [];
  const modelIds = options.model.flatMap(idsIn);
  if (modelIds.length === 0 && !preset.models) {
    const needsOne = (text: string): string | undefined =>
      idsIn(text).length > 0 ? undefined : "Name a model.";
    modelIds.push(...idsIn(await ask("--model", "Model ids, the default first", needsOne)));
  }
  return [fromPreset(id, preset, url, modelIds), preset];
}

function keyProblem(text = ""): string | undefined {
  const key = text.trim();
  if (key === "") return "The key is empty.";
  if (key.length > MAX_KEY_BYTES) return `The key is over the limit of ${MAX_KEY_BYTES} bytes.`;
  if (key.includes("\0")) return "The key is UTF-16 text. Save it as UTF-8.";
  return /^[!-~]+$/.test(key)
    ? undefined
    : "The key has a space, a line break or a non-ASCII character in it. Copy the key alone.";
}

export async function askKey(): Promise<string> {
  return answered(await prompts.password({ message: "API key", validate: keyProblem })).trim();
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

// `zcode-agent-help setup`: from no provider to settings that an editor can use.
import * as prompts from "@clack/prompts";
import { type Host, variable } from "../config/host.ts";
import { createHttp } from "../config/http.ts";
import { findInstall } from "../config/install.ts";
import { readKeyStore } from "../config/key-store.ts";
import { readCredentials, readProviders } from "../config/providers.ts";
import {
  askKey,
  Cancelled,
  chooseProvider,
  type Options,
  readKey,
  readOptions,
  UsageError,
} from "./answers.ts";
import { editorSettings, type Programs } from "./editors.ts";
import { type NewProvider, PRESETS } from "./presets.ts";
import { storeProvider } from "./store.ts";
import { verify } from "./verify.ts";

const HELP = `Usage: zcode-agent-help setup [options]

Tries an API key with a tiny request, stores it for the bridges, and prints the settings for your editors.

  --preset NAME   ${[...PRESETS.keys()].join(", ")}
  --base-url URL  The provider's address; needed by the last two presets
  --model ID      A model to offer, the default first; may be repeated; needed by the last two presets
  --key-stdin     Read the key from standard input, and ask nothing
  --no-verify     Store the key without trying it

Exit codes: 0 stored, 1 not stored, 2 bad usage, 130 cancelled.`;

const OUTCOMES = {
  works: "The key works.",
  limited: "The key is known, but cannot be used just now.",
  untried: "The key could not be tried, since the provider refuses the form of the test request.",
};

/** Resolves to the exit code. */
export async function setup(host: Host, args: string[], programs: Programs): Promise<number> {
  try {
    const options = readOptions(args);
    if (options.help) console.log(HELP);
    else console.log(nextSteps(host, await obtainAndStore(host, options), programs));
    return 0;
  } catch (error) {
    if (error instanceof Cancelled) {
      prompts.cancel("Nothing was stored.");
      return 130;
    }
    const isUsage = error instanceof UsageError;
    console.error(`zcode-agent-help: ${(error as Error).message}${isUsage ? " See setup --help." : ""}`);
    return isUsage ? 2 : 1;
  }
}

async function obtainAndStore(host: Host, options: Options): Promise<NewProvider> {
  const atTerminal = process.stdin.isTTY === true;
  if (!atTerminal && !options["key-stdin"])
    throw new UsageError("There is no terminal to ask at. Pipe the key in, with --key-stdin.");
  // Said before the user has fetched a key.
  const { problem: storeProblem } = readKeyStore(host);
  if (storeProblem) throw new Error(storeProblem);

  const say = atTerminal ? prompts.log.info : console.log;
  if (atTerminal) prompts.intro("ZCode's bridges need an API key. They cannot use the app's login.");
  const [chosen, { keyPage }] = await chooseProvider(options, atTerminal);
  if (atTerminal && keyPage)
    say(`Sign in with the account that has your plan, and create a key:\n${keyPage}`);
  const http = createHttp(readProviders(host).network);
  for (;;) {
    const provider = { ...chosen, apiKey: atTerminal ? await askKey() : await readKey(process.stdin) };
    if (!options["no-verify"]) {
      say(`Trying the key at ${provider.baseUrl}`);
      const { outcome, problem } = await verify(provider, http);
      if (outcome === "refused") {
        const refusal = `${problem}\nThe key was not stored. --no-verify stores it untried.`;
        if (!atTerminal) throw new Error(refusal);
        prompts.log.error(`${refusal} Try another, or press Ctrl+C.`);
        continue;
      }
      say([OUTCOMES[outcome], problem].filter(Boolean).join(" "));
    }
    (atTerminal ? prompts.outro : console.log)(await storeProvider(host, provider));
    return provider;
  }
}

function nextSteps(host: Host, { baseUrl, apiKey }: NewProvider, programs: Programs): string {
  const notes: string[] = [];
  const { provider, problem } = readCredentials(host);
  if (provider?.baseUrl !== baseUrl || provider.apiKey !== apiKey) {
    const names = ["ZCODE_PROVIDER", "ZCODE_MODEL", "ZCODE_BASE_URL", "ZCODE_API_KEY"].filter((name) =>
      variable(host.env, name),
    );
    notes.push(problem ?? `Another provider stays the default while these are set: ${names.join(", ")}.`);
  }
  try {
    findInstall(host);
  } catch (error) {
    notes.push((error as Error).message);
  }
  if (/[\\/]_npx[\\/]/.test(programs.acp)) {
    notes.push(
      "These paths are in npx's cache, which npm may clear. Install the package, and run setup again.",
    );
  }
  return [
    editorSettings(host, programs),
    ...notes.map((note) => `Note: ${note}`),
    "To check the whole set-up, run: zcode-agent-help doctor",
  ].join("\n\n");
}

// `zcode-agent-help setup`: from no provider to settings that an editor can use.

import * as prompts from "@clack/prompts";
import { type Host, variable } from "../config/host.ts";
import { createHttp } from "../config/http.ts";
import { findInstall } from "../config/install.ts";
import { readKeyStore } from "../config/key-store.ts";
import { readCredentials, readProviders } from "../config/providers.ts";
import { sentences } from "../messages/message.ts";
import { SETUP } from "../messages/setup.ts";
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
import { type NewProvider, PRESETS, presetsOn } from "./presets.ts";
import { storeProvider } from "./store.ts";
import { verify } from "./verify.ts";

const HELP = `Usage: zcode-agent-help setup [options]

Tests an API key with a tiny request, stores it for the bridges, and prints the settings for your editors.

  --preset NAME   ${[...PRESETS.keys()].join(", ")}
  --base-url URL  The provider's address; needed by the last two presets
  --model ID      A model to offer, the default first; may be repeated; needed by the last two presets
  --key-stdin     Read the key from standard input, and ask nothing
  --no-verify     Store the key without testing it
  --print         Only print the settings; ask for no key, and store nothing

Exit codes: 0 stored or printed, 1 not stored, 2 bad usage, 130 cancelled.`;

/** Resolves to the exit code. */
export async function setup(host: Host, args: string[], programs: Programs): Promise<number> {
  try {
    const options = readOptions(args);
    if (options.help) console.log(HELP);
    else if (!options.print) console.log(nextSteps(host, programs, await obtainAndStore(host, options)));
    else if (args.length > 1) throw new UsageError(SETUP.printAlone());
    else console.log(nextSteps(host, programs));
    return 0;
  } catch (error) {
    if (error instanceof Cancelled) {
      prompts.cancel(SETUP.cancelled());
      return 130;
    }
    const isUsage = error instanceof UsageError;
    console.error(`zcode-agent-help: ${sentences((error as Error).message, isUsage ? SETUP.seeHelp() : "")}`);
    return isUsage ? 2 : 1;
  }
}

async function obtainAndStore(host: Host, options: Options): Promise<NewProvider> {
  const atTerminal = process.stdin.isTTY === true;
  if (!atTerminal && !options["key-stdin"]) throw new UsageError(SETUP.noTerminal());
  // Said before the user has fetched a key.
  const { problem: storeProblem } = readKeyStore(host);
  if (storeProblem) throw new Error(storeProblem);

  const say = atTerminal ? prompts.log.info : console.log;
  if (atTerminal) prompts.intro(SETUP.intro());
  const [chosen, { keyPage }] = await chooseProvider(presetsOn(host), options, atTerminal);
  if (atTerminal && keyPage) say(SETUP.createKey(keyPage));
  const http = createHttp(readProviders(host).network);
  for (;;) {
    const provider = { ...chosen, apiKey: atTerminal ? await askKey() : await readKey(process.stdin) };
    if (!options["no-verify"]) {
      say(SETUP.trying(provider.baseUrl));
      const { outcome, problem } = await verify(provider, http);
      if (outcome === "refused") {
        const refusal = SETUP.notStored(problem);
        if (!atTerminal) throw new Error(refusal);
        prompts.log.error(SETUP.tryAnother(refusal));
        continue;
      }
      say(sentences(SETUP[outcome](), problem));
    }
    (atTerminal ? prompts.outro : console.log)(await storeProvider(host, provider));
    return provider;
  }
}

/** Says why the provider that was just stored is not the default, if it is not. */
function providerNotes(host: Host, { baseUrl, apiKey }: NewProvider): string[] {
  const { provider, problem } = readCredentials(host);
  if (provider?.baseUrl === baseUrl && provider.apiKey === apiKey) return [];
  const names = ["ZCODE_PROVIDER", "ZCODE_MODEL", "ZCODE_BASE_URL", "ZCODE_API_KEY"].filter((name) =>
    variable(host.env, name),
  );
  return [problem ?? SETUP.otherDefault(names)];
}

function nextSteps(host: Host, programs: Programs, stored?: NewProvider): string {
  const notes = stored ? providerNotes(host, stored) : [];
  try {
    findInstall(host);
  } catch (error) {
    notes.push((error as Error).message);
  }
  if (/[\\/]_npx[\\/]/.test(programs.acp)) {
    notes.push(SETUP.npxCache());
  }
  return [editorSettings(host, programs), ...notes.map((note) => SETUP.note(note)), SETUP.runDoctor()].join(
    "\n\n",
  );
}

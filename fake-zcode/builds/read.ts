// Build files from users: their format, and the chain of files that one extends.
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import * as z from "zod";
import { checkFormat, oneLine, readJson } from "../files.ts";
import { type Build, type BuildFile, extend } from "./build.ts";
import { BUILDS } from "./history.ts";
import { QUIRKS, type Quirk } from "./quirks.ts";

const MAX_MEBIBYTES = 1;
/** Files that extend one another. */
const MAX_CHAIN = 32;
/** Traits whose every name is on a list, so that removing another name must be a mistake. */
export const LISTED = ["methods", "reverseRequests", "flags", "helpOnlyFlags", "tools", "modes"] as const;

const KEY_PATH = String.raw`[\w$-]+(\.[\w$-]+)*`;
/** The form of each trait's names, with an example. */
export const NAME_FORMS = {
  methods: [/^[\w$./:-]+$/, "session/send"],
  params: [new RegExp(String.raw`^([\w$./:-]+ )?${KEY_PATH}$`), "session/list limit"],
  reverseRequests: [/^[\w$./:-]+$/, "interaction/requestPermission"],
  flags: [/^--\w[\w-]*$/, "--verbose"],
  helpOnlyFlags: [/^--\w[\w-]*$/, "--verbose"],
  tools: [/^[\w.-]+$/, "Bash"],
  modes: [/^[\w.-]+$/, "plan"],
  eventFields: [new RegExp(String.raw`^[\w.-]+(:[\w.-]+)? ${KEY_PATH}$`), "turn.completed usage.inputTokens"],
} as const;

export function buildFileSchema(): z.ZodType<BuildFile> {
  const word = z.string().regex(/^\w[\w.+-]{0,63}$/, "Expected up to 64 letters, digits and . + - _");
  const line = z.string().regex(/^[ -~\u00a0-\uffff]{0,1000}$/, "Expected one line of up to 1000 characters");
  const lists = Object.entries(NAME_FORMS).map(([trait, [form, example]]) => [
    trait,
    z.array(z.string().max(200).regex(form, `Expected a name such as "${example}"`)),
  ]);
  const quirk = z.enum(Object.keys(QUIRKS) as Quirk[], {
    error: ({ input }) => `Unknown quirk ${JSON.stringify(input)}`,
  });
  const traits = z.strictObject({ ...Object.fromEntries(lists), quirks: z.array(quirk) }).partial();
  const fact = z.strictObject({
    basis: z.enum(["source", "observed", "documented", "inferred"]).describe("How the fact is known."),
    evidence: z.string().describe("Where the fact comes from."),
    adds: traits.describe("What this build gains."),
    removes: traits.describe("What this build loses."),
    examples: z
      .record(z.string(), z.unknown())
      .describe("A value for each added name that the fake does not simulate."),
  });
  return z.strictObject({
    $schema: z.string().optional(),
    formatVersion: z.literal(1),
    id: word.describe("The column's name: up to 64 letters, digits and `. + - _`."),
    extends: z
      .string()
      .min(1)
      .optional()
      .describe("A built-in build, or the path of another file from this file's folder."),
    version: word
      .optional()
      .describe("What `--version` prints. Default: the start of `id`, or the version of `extends`."),
    app: word.optional().describe("The version of the desktop App that shipped it."),
    summary: line.optional().describe("One line for reports."),
    facts: z.array(fact.partial()).describe("The differences from `extends`, applied in order."),
  });
}

/** A mistyped name would change nothing, and a run on such a build would seem to prove something. */
function checkNames(file: BuildFile, base: Build | undefined): void {
  const facts = [...BUILDS.flatMap((build) => build.facts), ...(base?.allFacts ?? []), ...file.facts];
  const known = (trait: (typeof LISTED)[number]): Set<string> =>
    new Set(facts.flatMap(({ adds }) => adds?.[trait] ?? []));
  for (const trait of LISTED) {
    const names = known(trait);
    const unknown = file.facts.flatMap(({ removes }) => removes?.[trait] ?? []).find((n) => !names.has(n));
    if (unknown) throw new Error(`it removes "${unknown}" from the ${trait}, which no build has`);
  }
  const methods = known("methods");
  const stray = file.facts
    .flatMap(({ adds, removes }) => [...(adds?.params ?? []), ...(removes?.params ?? [])])
    .find((param) => param.includes(" ") && !methods.has(param.replace(/ .*/, "")));
  if (stray) throw new Error(`the param "${stray}" belongs to a method that no build has`);
}

class BuildFileError extends Error {}

/** @param chain The files being read, each extended by the one before it. Empty if this is not a file. */
function load(read: () => unknown, chain: string[]): Build {
  try {
    const file = checkFormat(buildFileSchema(), read());
    const base = file.extends === undefined ? undefined : baseOf(file.extends, chain);
    checkNames(file, base);
    return extend(base, file);
  } catch (error) {
    if (error instanceof BuildFileError) throw error;
    const name = ["Build file", ...chain.slice(-1)].join(" ");
    throw new BuildFileError(
      `${name}: ${oneLine((error as Error).message)}. See docs/builds.md for the format.`,
    );
  }
}

function baseOf(name: string, chain: string[]): Build {
  const builtIn = BUILDS.find(({ id }) => id === name);
  if (builtIn) return builtIn;
  const path = resolve(dirname(chain.at(-1) ?? "."), name);
  if (!existsSync(path))
    throw new Error(`it extends "${name}", which is neither a built-in build nor a file`);
  if (chain.some((earlier) => resolve(earlier) === path))
    throw new Error(`it extends "${name}", which leads back to it in a cycle`);
  if (chain.length >= MAX_CHAIN) throw new Error(`more than ${MAX_CHAIN} files extend one another`);
  return load(() => readJson(path, MAX_MEBIBYTES), [...chain, path]);
}

export function readBuild(path: string): Build {
  return load(() => readJson(path, MAX_MEBIBYTES), [path]);
}

export function parseBuild(value: unknown): Build {
  return load(() => value, []);
}

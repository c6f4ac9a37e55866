// --load: turns a user's scenarios and checks into parts of the suites.
import { extname, resolve } from "node:path";
import { checkFormat, readJson } from "../../fake-zcode/index.ts";
import { jobsOf, type Scenario, type Suite } from "../harness/scenario.ts";
import { type Check, suiteOf } from "../model/check.ts";
import { SUITES } from "../suites/index.ts";
import type { Additions, Check as UsersCheck, Scenario as UsersScenario } from "./api.ts";
import { expectsAnything, judgeExpectations } from "./expectations.ts";
import { guarded, importModule } from "./module.ts";
import { isInside, scenarioFileSchema } from "./scenario-format.ts";
import { takeSteps } from "./steps.ts";

const MAX_MEBIBYTES = 16;
const MAX_LOADED = 1000;

export interface Loaded extends Pick<Suite, "scenarios" | "checks"> {
  /** All that was loaded, as text, so that shards can tell that they loaded the same. */
  contents: string;
}

function toCheck(
  {
    id,
    sentence,
    tier = "must",
    feature = "Loaded checks",
  }: Omit<UsersCheck, "judge" | "sentence"> & { sentence?: string },
  path: string,
  rest: Pick<Check, "scenarios" | "judge">,
): Check {
  const source = path.replaceAll("\\", "/").replace(/^(?![./]|\w:)/, "./");
  return {
    id,
    tier,
    feature,
    sentence: sentence ?? `\`${id}\` meets its expectations.`,
    source,
    ...rest,
  };
}

/** The fake keeps a tool inside the workspace, but a real ZCode does not. */
function whyFakeOnly({ script }: UsersScenario): string | undefined {
  const paths = [...JSON.stringify(script).matchAll(/"file_path":("(?:[^"\\]|\\.)*")/g)];
  const staysInside = paths.every(([, path = ""]) => isInside(JSON.parse(path)) && !path.startsWith('"~'));
  return staysInside ? undefined : "names a file outside the workspace";
}

function toScenario(scenario: UsersScenario): Scenario {
  const { id, script, files } = scenario;
  return {
    id,
    script: { ...script, formatVersion: 1 },
    files,
    fakeOnly: whyFakeOnly(scenario),
    drive: (stage) => takeSteps(scenario, stage),
  };
}

function refusal(path: string, cause: string): Error {
  return new Error(`${path}: ${cause.replace(/\.$/, "")}. See docs/kit.md for what --load takes.`);
}

async function read(path: string): Promise<Additions> {
  try {
    if (extname(path).toLowerCase() !== ".json") return await importModule(path);
    return { scenarios: [checkFormat(scenarioFileSchema(), readJson(path, MAX_MEBIBYTES))] };
  } catch (error) {
    throw refusal(path, (error as Error).message);
  }
}

/** Returns a function that registers an id, and throws if the id is taken. */
function idRegistry(kind: string, builtIn: { id: string }[]): (id: string, path: string) => void {
  const owners = new Map(builtIn.map(({ id }) => [id, "zob-conformance"]));
  return (id, path) => {
    if (owners.has(id)) throw refusal(path, `${owners.get(id)} already has a ${kind} with the id ${id}`);
    if (owners.size >= builtIn.length + MAX_LOADED)
      throw refusal(path, `it is over the limit of ${MAX_LOADED} ${kind}s`);
    owners.set(id, path);
  };
}

export async function load(paths: string[] = []): Promise<Loaded> {
  const files: (Additions & { path: string })[] = [];
  for (const path of new Map(paths.map((one) => [resolve(one), one])).values())
    files.push({ ...(await read(path)), path });

  const builtIn = SUITES.flatMap(jobsOf);
  const scenarios = files.flatMap((file) => file.scenarios?.map(toScenario) ?? []);
  const playable = new Set([...builtIn, ...scenarios].map(({ id }) => id));
  const takeScenario = idRegistry("scenario", builtIn);
  const takeCheck = idRegistry(
    "check",
    SUITES.flatMap(({ checks }) => checks),
  );
  const checks = files.flatMap(({ path, scenarios = [], checks = [] }) => {
    for (const { id } of scenarios) takeScenario(id, path);
    for (const [index, check] of checks.entries()) {
      const stray = check.scenarios?.find((id) => !playable.has(id) || suiteOf({ id }) !== suiteOf(check));
      if (stray !== undefined)
        throw refusal(
          path,
          `at checks[${index}].scenarios, the ${suiteOf(check)} suite has no scenario "${stray}"`,
        );
    }
    const own = [
      ...scenarios.filter(expectsAnything).map((scenario) =>
        toCheck(scenario, path, {
          scenarios: [scenario.id],
          judge: (transcript) => judgeExpectations(scenario, transcript),
        }),
      ),
      ...checks.map((check) =>
        toCheck(check, path, { scenarios: check.scenarios, judge: guarded(check.judge, path) }),
      ),
    ];
    for (const { id } of own) takeCheck(id, path);
    return own;
  });
  const contents = JSON.stringify(files, (_, value) => (typeof value === "function" ? String(value) : value));
  return { scenarios, checks, contents };
}

/** Keeps a check away from the loaded scenarios if it relies on how the built-in ones are written. */
function skippingLoaded(scenarios: Scenario[], check: Check): Check {
  if (check.judgesLoaded) return check;
  const isLoaded = (scenario: string): boolean => scenarios.some(({ id }) => id === scenario);
  return { ...check, judge: (transcript) => (isLoaded(transcript.scenario) ? [] : check.judge(transcript)) };
}

/**
 * The suite with what was loaded for it. No profile leaves out a loaded check, or a scenario that one names.
 * @param held The part of `whole` that is in the profile.
 */
export function withLoaded(whole: Suite, held: Suite, loaded: Loaded): Suite {
  const isOwn = (item: { id: string }): boolean => suiteOf(item) === whole.name;
  const checks = loaded.checks.filter(isOwn);
  const wanted = new Set([
    ...jobsOf(held).map(({ id }) => id),
    ...checks.flatMap(({ scenarios = [] }) => scenarios),
  ]);
  return {
    ...whole,
    scenarios: [...whole.scenarios.filter(({ id }) => wanted.has(id)), ...loaded.scenarios.filter(isOwn)],
    properties: whole.properties.filter(({ id }) => wanted.has(id)),
    checks: [...held.checks.map((check) => skippingLoaded(loaded.scenarios, check)), ...checks],
  };
}

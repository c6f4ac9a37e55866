// Params and event fields. The server knows those of every build, and a build's facts say which it has.
import { type Build, exampleOf, type Fact } from "./build.ts";
import { BUILDS } from "./history.ts";

type Trait = "params" | "eventFields";
type Tree = Record<string, unknown>;

/** That a build has, or lacks, one key of a method's params or of an event's payload. */
interface KeyRule {
  /** A method, or an event's `type` or `type:kind`. Empty for every method. */
  subject: string;
  /** Dotted, for a key inside another. */
  key: string;
  has: boolean;
  example?: unknown;
}

/** Each name that the facts add or remove, in their order, and whether it is added. */
function changesIn(facts: readonly Fact[], trait: Trait): [string, boolean][] {
  return facts.flatMap(({ adds, removes }) => [
    ...(removes?.[trait] ?? []).map((name): [string, boolean] => [name, false]),
    ...(adds?.[trait] ?? []).map((name): [string, boolean] => [name, true]),
  ]);
}

/** The params and event fields that a build's facts name, and whether it has each. */
export function keyChanges({ allFacts }: Build): Map<string, boolean>[] {
  return [new Map(changesIn(allFacts, "params")), new Map(changesIn(allFacts, "eventFields"))];
}

/** What a built-in build adds, the builds before it lack. */
function laterAdditions(trait: Trait): string[] {
  const firstChanges = new Map(
    changesIn(
      BUILDS.flatMap(({ facts }) => facts),
      trait,
    ).reverse(),
  );
  return [...firstChanges].flatMap(([name, isAdded]) => (isAdded ? name : []));
}

type RulesOf = (...subjects: string[]) => KeyRule[];

function collectRules(build: Build, trait: Trait): RulesOf {
  const lacking = laterAdditions(trait).map((name): [string, boolean] => [name, false]);
  const rules = [...lacking, ...changesIn(build.allFacts, trait)].map(([name, has]): KeyRule => {
    const [key = "", subject = ""] = name.split(" ").reverse();
    return { subject, key, has, example: has ? exampleOf(build, name) : undefined };
  });
  const cache = new Map<string, KeyRule[]>();
  return (...subjects) => {
    const name = subjects.join(" ");
    if (!cache.has(name)) {
      const own = rules.filter(({ subject }) => subject === "" || subjects.includes(subject));
      cache.set(name, [...new Map(own.map((rule) => [rule.key, rule])).values()]);
    }
    return cache.get(name) ?? [];
  };
}

const rulesByBuild = new WeakMap<Build, Record<Trait, RulesOf>>();

/** One rule for each key of these subjects that some fact names. The last fact decides. */
export function keyRules(build: Build, trait: Trait, ...subjects: string[]): KeyRule[] {
  const rules = rulesByBuild.get(build) ?? {
    params: collectRules(build, "params"),
    eventFields: collectRules(build, "eventFields"),
  };
  rulesByBuild.set(build, rules);
  return rules[trait](...subjects);
}

const isTree = (value: unknown): value is Tree => typeof value === "object" && value !== null;

/** Whether a dotted key is set. A list on the way counts as each of its items. */
export function hasKey(value: unknown, key: string): boolean {
  if (Array.isArray(value)) return value.some((item) => hasKey(item, key));
  const [head = "", ...rest] = key.split(".");
  if (!isTree(value) || !Object.hasOwn(value, head) || value[head] === undefined) return false;
  return rest.length === 0 || hasKey(value[head], rest.join("."));
}

/** A copy in which a dotted key has this value, or is gone. Nothing changes where its parent is missing. */
export function withKey<Value>(value: Value, key: string, replacement: unknown): Value {
  if (Array.isArray(value)) return value.map((item) => withKey(item, key, replacement)) as Value;
  if (!isTree(value)) return value;
  const [head = "", ...rest] = key.split(".");
  const { [head]: inner, ...others } = value;
  const changed = rest.length === 0 ? replacement : withKey(inner, rest.join("."), replacement);
  return (changed === undefined ? others : { ...value, [head]: changed }) as Value;
}

/** An event's payload with the fields that this build sends. */
export function payloadOn(build: Build, type: string, payload: Tree): Tree {
  const rules = keyRules(build, "eventFields", type, `${type}:${payload.kind}`);
  return rules.reduce((shaped, { key, has, example }) => {
    // With no example, a field that is added comes only where the simulation writes it.
    if (has === hasKey(shaped, key) || (has && example === undefined)) return shaped;
    return withKey(shaped, key, example);
  }, payload);
}

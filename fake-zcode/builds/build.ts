import type { Quirk } from "./quirks.ts";

export interface Traits {
  /** Requests that the app-server answers. */
  methods: readonly string[];
  /** Params that only some builds accept, as `key` for every method or `method key` for one. */
  params: readonly string[];
  /** Requests that the app-server sends to its client. */
  reverseRequests: readonly string[];
  /** Long options that the command line accepts, with their dashes. */
  flags: readonly string[];
  /** Options that `--help` lists and the parser rejects. */
  helpOnlyFlags: readonly string[];
  /** Tools offered to the model. */
  tools: readonly string[];
  modes: readonly string[];
  /** Fields of an event's payload that only some builds send, as `type field` or `type:kind field`. */
  eventFields: readonly string[];
  quirks: readonly Quirk[];
}

/** What a build gained or lost against the one before it, and how that is known. */
export interface Fact {
  /** `source`: ZCode's code. `observed`, `documented`: somebody saw or states it. `inferred`: a guess. */
  basis: "source" | "observed" | "documented" | "inferred";
  evidence: string;
  adds?: Partial<Traits>;
  removes?: Partial<Traits>;
  /**
   * Values for what it adds and the fake does not simulate, by name: a method's result, a reverse
   * request's params, an event field's value, or any text for a flag that takes a value.
   */
  examples?: Record<string, unknown>;
}

/** A build as a file holds it: only what changed. */
export interface BuildFile {
  $schema?: string;
  formatVersion: 1;
  id: string;
  /** The build that the facts change: an id, or the path of another file from this one's folder. */
  extends?: string;
  /** By default the version that the id starts with, or else that of the build that it extends. */
  version?: string;
  /** The desktop App that shipped it, where known. */
  app?: string;
  summary?: string;
  facts: readonly Partial<Fact>[];
}

export interface Build extends Traits {
  id: string;
  app?: string;
  summary: string;
  facts: readonly Fact[];
  /** The facts of the builds that it extends, oldest first, and then its own. */
  allFacts: readonly Fact[];
  /** What `--version` prints. It does not identify the protocol. */
  version: string;
}

/** The build that a file's facts make of the one that it extends. */
export function extend(base: Build | undefined, file: BuildFile): Build {
  const { id, app } = file;
  const facts = file.facts.map((fact): Fact => ({ basis: "inferred", evidence: "", ...fact }));
  const fold = <Key extends keyof Traits>(key: Key): Traits[Key] => {
    const held = new Set<string>(base?.[key]);
    for (const { adds, removes } of facts) {
      for (const name of removes?.[key] ?? []) held.delete(name);
      for (const name of adds?.[key] ?? []) held.add(name);
    }
    return [...held] as readonly string[] as Traits[Key];
  };
  return {
    id,
    app,
    summary: file.summary ?? (base ? `A build file that extends ${base.id}` : "A build file"),
    facts,
    allFacts: [...(base?.allFacts ?? []), ...facts],
    version: file.version ?? /^\d+\.\d+\.\d+[^+]*/.exec(id)?.[0] ?? base?.version ?? "0.0.0",
    methods: fold("methods"),
    params: fold("params"),
    reverseRequests: fold("reverseRequests"),
    flags: fold("flags"),
    helpOnlyFlags: fold("helpOnlyFlags"),
    tools: fold("tools"),
    modes: fold("modes"),
    eventFields: fold("eventFields"),
    quirks: fold("quirks"),
  };
}

/** The value that a build's facts give for something that they add. */
export function exampleOf({ allFacts }: Build, name: string): unknown {
  return allFacts.findLast(({ examples = {} }) => Object.hasOwn(examples, name))?.examples?.[name];
}

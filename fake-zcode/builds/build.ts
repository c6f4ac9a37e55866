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
  quirks: readonly Quirk[];
}

/** What a build gained or lost against the one before it, and how that is known. */
export interface Fact {
  /** `source`: ZCode's code. `observed`, `documented`: a third party saw or states it. `inferred`: a guess. */
  basis: "source" | "observed" | "documented" | "inferred";
  evidence: string;
  adds?: Partial<Traits>;
  removes?: Partial<Traits>;
}

/** A build as a file holds it: only what changed. */
export interface BuildFile {
  formatVersion: 1;
  id: string;
  /** The build that the facts change: an id, or the path of another file from this one's folder. */
  extends?: string;
  /** The desktop App that shipped it, where known. */
  app?: string;
  summary?: string;
  facts: readonly Fact[];
}

export interface Build extends Traits {
  id: string;
  app?: string;
  summary: string;
  facts: readonly Fact[];
  /** What `--version` prints. It does not identify the protocol. */
  version: string;
}

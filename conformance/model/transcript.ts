// Everything that one scenario left behind, as plain data. Checks see nothing else.
import type { Script } from "../../fake-zcode/api.ts";

/** Parsed JSON of any shape: a check must be able to look into frames that break their schema. */
// biome-ignore lint/suspicious/noExplicitAny: see above
export type Json = any;

/** The Zed gateway counts as a `bridge`, and a provider's API as the `model`. */
export type Party = "client" | "bridge" | "zcode" | "model";

export interface Message {
  id?: string | number | null;
  method?: string;
  params?: Json;
  result?: Json;
  error?: { code: number; message: string; data?: Json };
  [other: string]: Json;
}

export interface Frame {
  from: Party;
  to: Party;
  /** The index in `launches` of the process that serves this connection. Request ids are unique only within it. */
  link: number;
  /** Milliseconds since the scenario began. */
  at: number;
  /** Empty when the line was not a JSON object. */
  message: Message;
  /** Only a line that was not a JSON object. */
  text?: string;
}

export interface Exit {
  code: number | null;
  signal: string | null;
}

/** A process that the scenario or a bridge started. */
export interface Launch {
  party: Party;
  /** ZCode's own arguments; a bridge's whole command. */
  args: string[];
  stderr: string;
  /** Only for ZCode: its `ZCODE_*` and `ANTHROPIC_*` variables. */
  env?: Record<string, string>;
  exit?: Exit;
  /** It exited unasked, with its input open and no signal sent. `afterFrames` places that among the frames. */
  quit?: { afterFrames: number };
}

export interface Transcript {
  scenario: string;
  script: Script;
  workspace: string;
  /** The app-server methods that this ZCode has. */
  methods: string[];
  /** ZCode's side came from a recording. */
  replayed: boolean;
  frames: Frame[];
  launches: Launch[];
  /** The workspace's text files at the end, by relative path with forward slashes. */
  files: Record<string, string>;
  /** What outlived the scenario: descriptions of processes, and names in its temporary folder. */
  leftovers: { processes: string[]; files: string[] };
  /** Keys planted in the set-up, which must reach neither a client nor a log. */
  secrets: string[];
  /** Whatever else the scenario saw and noted for its checks. */
  notes: Record<string, Json>;
  /** Why part of the scenario could not run on this machine. The checks that need that part are skipped. */
  leftOut?: string;
  /** Why the scenario stopped early. `waiting` is true if a wait timed out or the other side disconnected. */
  stopped?: {
    waiting: boolean;
    reason: string;
    /** Set only if a wait timed out. A request that was open at this time has had long enough. */
    silentSince?: number;
  };
}

// What a scenario acts through. All that passes here ends up in the transcript.
import type { Readable, Writable } from "node:stream";
import type { ModelWatcher } from "../../../fake-zcode/index.ts";
import type { Exit, Frame, Json, Message, Party } from "../../model/transcript.ts";

/** A connection to a program that speaks one JSON object a line. */
export interface Peer {
  link: number;
  /** A string is sent as the line that it is. Blanks after its brace make the line long, and leave its frame small. */
  send(message: Message | string, blanks?: number): void;
  onMessage(listener: (message: Message) => void): void;
  /** Settles once it has gone and all its output has been heard. */
  exited: Promise<Exit>;
  /** Ends its input. */
  end(): void;
  kill(signal: NodeJS.Signals): void;
}

export interface LaunchOptions {
  /** `bridge` unless given. */
  party?: Party;
  /** The workspace unless given. */
  cwd?: string;
  /** Laid over the stage's environment; `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
}

/** What the user asks for the bridge under test. */
export interface BridgeSetting {
  /** Beneath a scenario's own variables. */
  env: Record<string, string>;
  /** The values among them that must not leak. */
  secrets: string[];
  /** Where an ACP bridge starts, in place of the throw-away HOME. */
  cwd?: string;
}

export interface Stage {
  home: string;
  workspace: string;
  /** What every launch gets. Its `ZCODE_BIN` is the tap. */
  env: Record<string, string>;
  /** The bridges under test, and ZCode itself, whose frames then pass no tap. */
  commands: Record<"acp" | "mcp" | "zed" | "zcode", string[]> & { setting?: BridgeSetting };
  /** The app-server methods that this ZCode has. */
  methods: string[];
  /** The scripted model, if ZCode calls it over HTTP: on an install, and in a scenario that `watchesModel`. */
  model: ModelWatcher;
  /** All that has passed so far. */
  readonly frames: readonly Frame[];
  /** After the scenario a bridge's input is ended, and it must then exit. Any other program is killed. */
  launch(command: string[], options?: LaunchOptions): Peer;
  /** Connects to a bridge in this process instead. */
  attach(input: Writable, output: Readable): Peer;
  /** Adds a frame that did not pass through a peer, such as an HTTP exchange. */
  record(from: Party, to: Party, message: Message, link?: number): void;
  note(name: string, value: Json): void;
  /** Set by a scenario that cannot play some part on this machine, such as "needs git". */
  leftOut?: string;
  /** Whether this ZCode can play the turn of this prompt. If not, the checks that need the turn are skipped. */
  canPlay(prompt: string): boolean;
  /** Names a key of the scenario's own that must not leak. */
  plant(secret: string): void;
  /**
   * Waits for a bounded time. When that runs out the scenario stops, so a hang costs one wait.
   * With `isSlow`, a silence does not cut that time short.
   */
  wait<T>(what: string, promise: Promise<T>, options?: { isSlow?: boolean }): Promise<T>;
  /** Waits likewise for the first matching frame, past or future, on either side of the bridge. */
  frame(what: string, matches: (frame: Frame) => boolean): Promise<Frame>;
}

/** Thrown when a scenario cannot go on for want of something from the other side. Any other error is ours. */
export class Stopped extends Error {
  /** As `stopped.silentSince` of a transcript. */
  silentSince?: number;
}

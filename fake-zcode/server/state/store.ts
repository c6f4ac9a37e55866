import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Todo } from "../../script/script.ts";
import { digest } from "../digest.ts";
import type { Host } from "../host.ts";
import type { ModelRef } from "../providers.ts";
import type { InputRecord } from "./inputs.ts";
import type { Message } from "./messages.ts";

export interface Workspace {
  workspacePath: string;
  workspaceKey: string;
}

export interface Goal {
  targetId: string;
  objective: string;
  status: "active" | "paused" | "complete";
  createdAt: number;
}

/** All of a session but its history. It is small, and is saved whole. */
export interface SessionState {
  sessionId: string;
  workspace: Workspace;
  sessionKind: "interactive" | "fork" | "subagent_child";
  parentSessionId?: string;
  traceId: string;
  title: string;
  /** Absent while the title is the start of the first prompt. */
  titleSource?: "generated" | "custom";
  deleted?: boolean;
  createdAt: number;
  updatedAt: number;
  /** Never `plan`, which is `planEnabled` over this mode. */
  mode: string;
  planEnabled: boolean;
  model?: ModelRef;
  thoughtLevel?: string;
  todos: Todo[];
  goal?: Goal;
  contextUsed: number;
  usage: { inputTokens: number; outputTokens: number; modelRequestCount: number; modelErrorCount: number };
}

/** A file as it was before a tool changed it; `before` is null if the tool created it. */
export interface Checkpoint {
  checkpointId: string;
  messageId: string;
  path: string;
  before: string | null;
  /** What the tool left. A file that now differs was changed by somebody else. */
  after?: string;
  toolName?: string;
}

/** History only grows, so the cost of a turn does not depend on the turns before it. */
export type HistoryEntry =
  | { message: Message; mode?: string }
  | { checkpoint: Checkpoint }
  | { input: InputRecord }
  | { keepMessages: number };

export interface Rule {
  behavior: "allow" | "deny" | "ask";
  toolName: string;
  ruleContent?: string;
}

interface Project {
  mode?: string;
  rules: Rule[];
}

export function newSessionState(workspace: Workspace, fields: Partial<SessionState> = {}): SessionState {
  return {
    workspace,
    sessionKind: "interactive",
    traceId: randomUUID(),
    title: "",
    createdAt: Date.now(),
    updatedAt: Date.now(),
    mode: "build",
    planEnabled: false,
    todos: [],
    contextUsed: 0,
    usage: { inputTokens: 0, outputTokens: 0, modelRequestCount: 0, modelErrorCount: 0 },
    ...fields,
    sessionId: fields.sessionId ?? `sess_${randomUUID()}`,
  };
}

/** Undefined if its writer was killed in the middle of the line, or is still there. */
function parse<Value>(line: string): Value | undefined {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/**
 * What ZCode keeps in its database, as files under HOME that every process of the fake shares.
 * Each file only gains lines, since replacing one makes some file systems wait for the disk.
 */
export class Store {
  readonly root: string;
  readonly #host: Host;
  readonly #plays = new Map<string, number>();

  constructor(host: Host) {
    this.#host = host;
    this.root = join(host.home, ".zcode", "cli", "db", "fake");
  }

  state(sessionId: string): SessionState | undefined {
    const state = this.#latest<SessionState>(`sessions/${digest(sessionId)}.json`);
    return state?.deleted ? undefined : state;
  }

  /** Whether the id is taken. A deleted session keeps its id, and its text. */
  has(sessionId: string): boolean {
    return existsSync(join(this.root, `sessions/${digest(sessionId)}.json`));
  }

  /** Most recently updated first. */
  states(): SessionState[] {
    const folder = join(this.root, "sessions");
    return (existsSync(folder) ? readdirSync(folder) : [])
      .flatMap((name) => (name.endsWith(".json") && this.#latest<SessionState>(`sessions/${name}`)) || [])
      .filter(({ deleted }) => !deleted)
      .sort((a, b) => b.updatedAt - a.updatedAt);
  }

  save(state: SessionState): void {
    this.#add(`sessions/${digest(state.sessionId)}.json`, state);
  }

  history(sessionId: string): HistoryEntry[] {
    return this.#lines(`sessions/${digest(sessionId)}.jsonl`).flatMap(
      (line) => parse<HistoryEntry>(line) ?? [],
    );
  }

  append(sessionId: string, entry: HistoryEntry): void {
    this.#add(`sessions/${digest(sessionId)}.jsonl`, entry);
  }

  project({ workspacePath }: Workspace): Project {
    return this.#latest(`projects/${digest(workspacePath)}.json`) ?? { rules: [] };
  }

  saveProject(workspace: Workspace, change: Partial<Project>): void {
    this.#add(`projects/${digest(workspace.workspacePath)}.json`, {
      ...this.project(workspace),
      ...change,
    });
  }

  /** Takes the lowest number that no process has taken under this key. `last` is never used up. */
  claim(key: string, last: number): number {
    for (let number = this.#plays.get(key) ?? 0; number < last; number++) {
      this.#plays.set(key, number + 1);
      try {
        this.#write(`plays/${key}-${number}`, (file) => writeFileSync(file, "", { flag: "wx" }));
        return number;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
      }
    }
    return last;
  }

  #lines(name: string): string[] {
    const file = join(this.root, name);
    return existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
  }

  #latest<Value>(name: string): Value | undefined {
    return parse(this.#lines(name).findLast(parse) ?? "");
  }

  #add(name: string, value: object): void {
    this.#write(name, (file) => appendFileSync(file, `\n${JSON.stringify(value)}`));
  }

  #write(name: string, write: (file: string) => void): void {
    // In-process, aborted turns unwind after the exit. A dead process writes nothing.
    if (this.#host.signal.aborted) return;
    const file = join(this.root, name);
    mkdirSync(dirname(file), { recursive: true });
    write(file);
  }
}

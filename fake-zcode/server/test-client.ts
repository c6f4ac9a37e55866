import { EventEmitter, once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { type RunningFake, resolveBuild, type StartOptions, type Step, startFakeZCode } from "../api.ts";
import { type FakeProvider, writeProviderFiles } from "./install.ts";

// biome-ignore lint/suspicious/noExplicitAny: tests reach freely into frames
type Json = any;

export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "fake-zcode-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A HOME with one provider, as the environment that several processes can share. */
export function configuredHome(build: string, provider?: Partial<FakeProvider>): Record<string, string> {
  return writeProviderFiles(scratchFolder(), { build: resolveBuild(build), provider });
}

export const say = (...text: string[]): Step => ({ type: "text", text });
export const tool = (name: string, input: Record<string, unknown>, rest = {}): Step => ({
  type: "tool",
  name,
  input,
  ...rest,
});
export const HANG: Step = { type: "fault", fault: "hang" };

/** A plain client of the app-server, for the fake's own tests. */
export class TestClient {
  readonly fake: RunningFake;
  readonly cwd: string;
  readonly workspace: { workspacePath: string; workspaceKey: string };
  readonly lines: string[] = [];
  readonly frames: Json[] = [];
  /** The result for each server request; undefined leaves it unanswered. Others get -32601. */
  readonly answers: Record<string, (params: Json) => unknown> = {};
  sessionId = "";
  readonly #arrivals = new EventEmitter().setMaxListeners(0);
  #requestCount = 0;

  constructor(build: string, steps: Step[] = [], options: Partial<StartOptions> = {}) {
    this.cwd = options.cwd ?? scratchFolder();
    this.workspace = { workspacePath: this.cwd, workspaceKey: this.cwd };
    this.fake = startFakeZCode({ build, script: { formatVersion: 1, turns: [{ steps }] }, ...options });
    createInterface({ input: this.fake.stdout }).on("line", (line) => this.#receive(line));
    onTestFinished(async () => {
      this.fake.kill("SIGKILL");
      await this.fake.exited;
    });
  }

  get events(): Json[] {
    return this.sent("session/event");
  }

  /** The params of every frame with this method. */
  sent(method: string): Json[] {
    return this.frames.filter((frame) => frame.method === method).map(({ params }) => params);
  }

  /** The payloads of the pushed events with this type or kind. */
  payloads(name: string): Json[] {
    return this.events
      .filter(({ type, payload }) => type === name || payload.kind === name)
      .map(({ payload }) => payload);
  }

  write(frame: object): void {
    this.fake.stdin.write(`${JSON.stringify(frame)}\n`);
  }

  async until(find: (frame: Json) => unknown, from = 0): Promise<Json> {
    for (let index = from; ; index++) {
      while (index >= this.frames.length) await once(this.#arrivals, "frame");
      if (find(this.frames[index])) return this.frames[index];
    }
  }

  /** Waits for an event of this type or kind, a `state.updated` with this reason, or a frame with this method. */
  seen(name: string, from = 0): Promise<Json> {
    return this.until(
      ({ method, params }) => [method, params?.type, params?.reason, params?.payload?.kind].includes(name),
      from,
    );
  }

  /** The whole reply. */
  request(method: string, params?: object): Promise<Json> {
    const id = ++this.#requestCount;
    this.write({ id, method, params });
    return this.until((frame) => frame.id === id, this.frames.length);
  }

  /** The result of a call on the open session; an error reply throws. */
  async call(method: string, params = {}): Promise<Json> {
    const { result, error } = await this.request(method, { sessionId: this.sessionId, ...params });
    if (error) throw Object.assign(new Error(error.message), error);
    return result;
  }

  /** Creates a session, and subscribes where the build can. */
  async open(params = {}): Promise<Json> {
    const snapshot = await this.call("session/create", {
      sessionId: undefined,
      workspace: this.workspace,
      ...params,
    });
    this.sessionId = snapshot.session.sessionId;
    await this.request("session/subscribe", {
      sessionId: this.sessionId,
      deliveryKind: "desktop-continuous",
    });
    return snapshot;
  }

  /** Runs a turn until the session takes prompts again, and gives the snapshot after it. */
  async prompt(content = "go", params = {}): Promise<Json> {
    const from = this.frames.length;
    await this.call("session/send", { content, ...params });
    await this.until(({ params }) => /^prompt_(completed|failed)$/.test(params?.reason), from);
    const early = this.frames
      .slice(from)
      .every(({ params }) => !/^turn\.(completed|failed)$/.test(params?.type));
    if (early && this.sent("session/requestRuntimePreferences").length > 0) {
      await this.until(
        ({ params }) => /^(turn\.(completed|failed)|prompt_failed)$/.test(params?.reason ?? params?.type),
        from,
      );
    }
    return this.call("session/read");
  }

  command(type: string, payload: object, commandId: string = crypto.randomUUID(), base = {}): Promise<Json> {
    return this.call("v4/command", {
      commandId,
      clientId: "test",
      type,
      payload,
      issuedAt: Date.now(),
      ...base,
    });
  }

  #receive(line: string): void {
    this.lines.push(line);
    if (!line.startsWith("{")) return;
    const frame = JSON.parse(line);
    const { id, method, params } = frame;
    if (id && method) {
      const result = this.answers[method]?.(params);
      if (result) this.write({ id, result });
      else if (!this.answers[method])
        this.write({ id, error: { code: -32601, message: "Method not found" } });
    }
    this.frames.push(frame);
    this.#arrivals.emit("frame");
  }
}

/** What the assistant said in a snapshot, a string for each message. */
export function replies({ messages }: Json): string[] {
  return messages
    .filter(({ info }: Json) => info.role === "assistant")
    .map(({ parts }: Json) => parts.map((part: Json) => (part.type === "text" ? part.text : "")).join(""));
}

export function toolStates({ messages }: Json): Json[] {
  return messages.flatMap(({ parts }: Json) => parts.flatMap((part: Json) => part.state ?? []));
}

// Makes the fake go through what a log shows: the same requests, with a model that says and does the same.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Build } from "../../../fake-zcode/index.ts";
import { callsOf, fileOf, wasRefused } from "../../../fake-zcode/playback/summary.ts";
import { scriptedTurns } from "../../../fake-zcode/playback/track-finder.ts";
import type { Track, Turn } from "../../../fake-zcode/playback/tracks.ts";
import { Bindings } from "../../../fake-zcode/replay/bindings.ts";
import {
  askKey,
  asksUser,
  isReply,
  isRequest,
  isStop,
  type Json,
  refusalIn,
  sessionIn,
  sessionOf,
} from "../../../fake-zcode/replay/frames.ts";
import type { RecordedProcess } from "../../../fake-zcode/replay/recording.ts";
import { writeProviderFiles } from "../../../fake-zcode/server/install.ts";
import { inSandbox } from "../../harness/runner/sandbox.ts";
import { bindId, Client, type Setting } from "./client.ts";
import type { Log } from "./log.ts";

export interface Rerun {
  build: Build;
  /** The fake's traffic. */
  processes: RecordedProcess[];
  /** Each request of the log that the fake refused, with the error. */
  refusals: Map<Json, Json>;
}

const OPENS_SESSION = "session/resume";

/** The prompt of a turn. An excerpt may lack it. */
export const promptFor = ({ summary, line }: Turn): string =>
  summary.prompt?.trim() || `The turn of line ${line}.`;

/** A turn without a sign of a question ran in a mode that asks none. */
function modeOf({ frames, summary }: Turn): string {
  const isRefused = callsOf(summary).some(({ status }) => status === "refused");
  return isRefused || frames.some((frame) => asksUser(frame) || /^permission\./.test(frame.params?.type))
    ? "build"
    : "yolo";
}

class Rerunner {
  readonly result: Rerun;
  readonly #log: Log;
  readonly #setting: Setting;
  readonly #ids = new Bindings();
  readonly #answers = new Map<unknown, Json>();
  /** The log's sessions that the fake has stored. */
  readonly #stored = new Set<unknown>();

  constructor(log: Log, setting: Setting) {
    this.result = { build: setting.build, processes: [], refusals: new Map() };
    this.#log = log;
    this.#setting = setting;
    for (const { entries } of log.processes) {
      const methods = new Map<unknown, unknown>();
      for (const { client, zcode } of entries as Json[]) {
        if (zcode && isRequest(zcode)) methods.set(zcode.id, zcode.method);
        if (client && isReply(client)) this.#answers.set(methods.get(client.id), client);
      }
    }
  }

  async run(): Promise<void> {
    const { exchanges, turns } = this.#log.tracks;
    const tracks = [...exchanges, ...turns].sort((a, b) => a.line - b.line);
    for (const [index, { args }] of this.#log.processes.entries()) {
      const own = tracks.filter(({ process }) => process === index);
      if (args.includes("app-server")) await this.#runServer(own);
      else for (const turn of own) if ("summary" in turn) await this.#runHeadless(turn as Turn);
    }
  }

  #start(args: string[]): Client {
    return new Client(this.#setting, args, this.#ids, this.#answers);
  }

  async #runHeadless(turn: Turn): Promise<void> {
    this.#placeFiles(turn);
    const client = this.#start([
      `--prompt=${promptFor(turn)}`,
      "--output-format",
      "stream-json",
      "--mode",
      modeOf(turn),
    ]);
    await client.settle();
    await client.end();
    this.result.processes.push(client.process);
  }

  async #runServer(tracks: Track[]): Promise<void> {
    const client = this.#start(["app-server"]);
    const loaded = new Set<unknown>();
    for (const track of tracks) {
      const { request, reply, sessionId } = track;
      const named = request ? sessionOf(request) : (sessionId ?? "");
      const isTurn = "summary" in track;
      if (named !== undefined && !loaded.has(named) && !refusalIn(reply)) {
        if (request?.method !== OPENS_SESSION) await this.#open(client, track);
        else if (!this.#stored.has(named)) await this.#store(named);
        loaded.add(named);
      }
      if (isTurn) await this.#runTurn(client, track as Turn);
      else if (!(await this.#repeat(client, request, reply))?.error && !reply.error) loaded.add(sessionId);
    }
    await client.settle();
    await client.end();
    this.result.processes.push(client.process);
  }

  async #repeat(client: Client, request: Json, recorded: Json): Promise<Json> {
    if (!isRequest(request) || "jsonrpc" in request) return client.send(request);
    const reply = await client.call(request);
    client.learn(recorded?.result, reply.result);
    const error = refusalIn(reply);
    if (error) this.result.refusals.set(request, error);
    return { error };
  }

  /** Makes a session that the log uses but is not seen to open, or that this build refused to open. */
  async #open(client: Client, track: Pick<Track, "sessionId">): Promise<void> {
    const { sessionId = "" } = track;
    const turn = this.#log.tracks.turns.find((each) => each.sessionId === track.sessionId);
    const params = {
      workspace: { workspacePath: "", workspaceKey: "" },
      mode: turn ? modeOf(turn) : "build",
    };
    const created = await client.call({ method: "session/create", params });
    bindId(this.#ids, sessionId, sessionIn(created) ?? sessionId);
    await client.call({
      method: "session/subscribe",
      params: { sessionId, deliveryKind: "desktop-continuous" },
    });
    if (turn?.summary.source !== "rows") return;
    const topic = `conversation/${sessionIn(created)}`;
    const subscriber = { topic, connectionId: "inspect", clientMode: "desktop-continuous" };
    await client.call({ method: "v4/conversation/subscribe", params: subscriber });
  }

  /** Leaves a session on disk, from a process that is not compared. Each wire stores a prompt in its own way. */
  async #store(sessionId: string): Promise<void> {
    const client = new Client({ ...this.#setting, script: undefined }, ["app-server"], this.#ids, new Map());
    const text = "An earlier prompt.";
    await this.#open(client, { sessionId });
    await client.call({ method: "session/send", params: { sessionId, content: text } });
    await client.settle();
    const command = { commandId: "earlier", clientId: "inspect", sessionId, type: "sendText", issuedAt: 1 };
    await client.call({ method: "v4/command", params: { ...command, payload: { text } } });
    await client.settle();
    await client.end();
  }

  /** The files that the turn's tools expect to find. */
  #placeFiles({ summary, sessionId }: Turn): void {
    for (const call of callsOf(summary).toReversed()) {
      const file = fileOf(call, this.#log.tracks.workspaces.get(sessionId));
      if (!file || call.status === "failed" || !/^(Read|Edit)$/.test(call.name)) continue;
      const path = join(this.#setting.cwd, file);
      const edits = callsOf(summary).filter(({ input }) => input?.file_path === call.input?.file_path);
      try {
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, `${edits.map(({ input }) => input?.old_string ?? "").join("\n")}\n`);
      } catch {
        // No file can have this name here, so the fake's tool fails, and the comparison shows it.
      }
    }
  }

  async #runTurn(client: Client, turn: Turn): Promise<void> {
    const { sessionId = "", steps, summary } = turn;
    this.#placeFiles(turn);
    this.#stored.add(sessionId);
    const send = {
      method: "session/send",
      params: { sessionId, content: promptFor(turn), inputId: `line-${turn.line}` },
    };
    const reply = await (turn.request ? this.#repeat(client, turn.request, turn.reply) : client.call(send));
    if (reply?.error) return;
    const replies = new Map(steps.map((step) => ["request" in step && step.request, step.frame]));
    const asks = new Map<unknown, Json>();
    for (const step of turn.request ? steps : []) {
      const { kind, frame } = step;
      if (kind === "say" && asksUser(frame) && !asks.has(askKey(frame))) {
        asks.set(askKey(frame), await client.nextAsk());
        client.learn(frame.params, asks.get(askKey(frame))?.params);
      } else if (kind === "answer" && asks.get(askKey(step.ask))) {
        await client.send({ ...frame, id: asks.get(askKey(step.ask)).id });
      } else if (kind === "intervention") {
        if (isStop(frame)) await client.settle();
        await this.#repeat(client, frame, replies.get(frame));
      }
    }
    // The log shows no answer to these, only what came of them.
    for (let ask = await client.nextAsk(); ask; ask = await client.nextAsk()) {
      const isRefused = wasRefused(summary, ask.params.toolName);
      const isPermission = ask.method === "interaction/requestPermission";
      const result = isPermission
        ? { decision: isRefused ? "deny" : "allow" }
        : { action: "accept", content: {} };
      await client.send({ id: ask.id, result });
    }
    if (summary.outcome === "cancelled")
      await client.fake.stop(this.#ids.apply(sessionId)).then(() => client.settle());
    const polls = new Map(
      steps.flatMap((step) => (step.kind === "poll" ? [[step.request.method, step] as const] : [])),
    );
    for (const { request } of polls.values()) await this.#repeat(client, withoutCursor(request), undefined);
  }
}

/** One poll after the turn stands for all that the log made during it. */
function withoutCursor(poll: Json): Json {
  return poll.params?.afterSeq === undefined
    ? poll
    : Object.assign(poll, { params: { ...poll.params, afterSeq: 0 } });
}

/** The fake gets a provider and models of the names that the log's client may ask for. */
function providerOf({ tracks: { exchanges, turns } }: Log): { id?: string; models?: string[] } {
  const text = JSON.stringify([...exchanges, ...turns].map(({ request }) => request));
  const named = (key: string): string[] => [
    ...new Set([...text.matchAll(new RegExp(`"${key}":"([^"\\\\]+)"`, "g"))].map(([, name]) => name ?? "")),
  ];
  const [[id], models] = [named("providerId"), named("modelId")];
  return id && models.length > 0 ? { id, models } : {};
}

export function rerun(log: Log, build: Build): Promise<Rerun> {
  return inSandbox({}, async ({ home, workspace }) => {
    const turns = [...scriptedTurns(log.tracks, promptFor).keys()];
    const env = writeProviderFiles(home, { build, provider: providerOf(log) });
    const rerunner = new Rerunner(log, { build, script: { formatVersion: 1, turns }, env, cwd: workspace });
    await rerunner.run();
    return rerunner.result;
  });
}

// Makes the fake go through what a log shows: the same requests, with a model that says and does the same.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  askKey,
  asksUser,
  Bindings,
  type Build,
  callsOf,
  type ExchangeTrack,
  type Frame,
  fileOf,
  isObject,
  isRequest,
  isStop,
  isTurn,
  type RecordedProcess,
  type ReplyError,
  refusalIn,
  type Step,
  scriptedTurns,
  sessionIn,
  sessionOf,
  stopRequests,
  type TrackStep,
  type Turn,
  v4Command,
  wasRefused,
  writeProviderFiles,
} from "../../../fake-zcode/index.ts";
import { inSandbox } from "../../harness/runner/sandbox.ts";
import type { Log } from "./log.ts";
import { type Shapes, shapesOf } from "./shapes.ts";
import { type Setting, SimulatedZCode } from "./simulated-zcode.ts";

export interface Rerun {
  build: Build;
  /** Of the fake's traffic. */
  shapes: Shapes;
  /** Each request of the log that the fake refused, with the error. */
  refusals: Map<Frame, ReplyError>;
}

const MAX_DELTAS = 200;
const MAX_DELTA_LENGTH = 500;
const WORKSPACE_KEY = /^(workspace(Path|Key|Id)|cwd)$/;
const ID_KEY = /(Id|Epoch)$/;

/** The prompt of a turn. An excerpt may lack it. */
const promptFor = ({ summary, line }: Turn): string => summary.prompt?.trim() || `The turn of line ${line}.`;

/** A turn without a sign of a question ran in a mode that asks none. */
function modeOf({ frames, summary }: Turn): string {
  const isRefused = callsOf(summary).some(({ status }) => status === "refused");
  return isRefused ||
    frames.some((frame) => asksUser(frame) || /^permission\./.test(frame.params?.type ?? ""))
    ? "build"
    : "yolo";
}

class Rerunner {
  readonly #log: Log;
  readonly #setting: Setting;
  /** From the log's ids to the fake's, and back. The fake's are random, so no result may show one. */
  readonly #ids = new Bindings();
  readonly #recordedIds = new Bindings();
  readonly #refusals = new Map<Frame, ReplyError>();
  /** What the log's client answered to each method of ZCode's requests. */
  readonly #answers = new Map<unknown, Frame>();
  /** The log's sessions that the fake has stored. */
  readonly #stored = new Set<unknown>();

  constructor(log: Log, setting: Setting) {
    this.#log = log;
    this.#setting = setting;
    for (const { request, answer } of log.tracks.dialogues.flatMap(({ asks }) => asks))
      if (answer) this.#answers.set(request.method, answer);
  }

  async run(): Promise<Rerun> {
    const { exchanges, turns } = this.#log.tracks;
    const tracks = [...exchanges, ...turns].sort((a, b) => a.line - b.line);
    const processes: RecordedProcess[] = [];
    for (const [index, { args }] of this.#log.processes.entries()) {
      const own = tracks.filter(({ process }) => process === index);
      if (args.includes("app-server")) processes.push(await this.#runServer(own));
      else for (const turn of own.filter(isTurn)) processes.push(await this.#runHeadless(turn));
    }
    return { build: this.#setting.build, shapes: shapesOf(processes), refusals: this.#refusals };
  }

  #runHeadless(turn: Turn): Promise<RecordedProcess> {
    this.#placeFiles(turn);
    const args = [`--prompt=${promptFor(turn)}`, "--output-format", "stream-json", "--mode", modeOf(turn)];
    return new SimulatedZCode(this.#setting, args).end();
  }

  async #runServer(tracks: (ExchangeTrack | Turn)[]): Promise<RecordedProcess> {
    const zcode = new SimulatedZCode(this.#setting, ["app-server"], this.#answers);
    const loaded = new Set<unknown>();
    for (const track of tracks) {
      const { request, reply, sessionId } = track;
      const named = request ? sessionOf(request) : (sessionId ?? "");
      if (named !== undefined && !loaded.has(named) && !refusalIn(reply)) {
        if (request?.method !== "session/resume") await this.#open(zcode, sessionId);
        else if (!this.#stored.has(named)) await this.#store(named);
        loaded.add(named);
      }
      if (isTurn(track)) await this.#runTurn(zcode, track);
      else if (!isRequest(track.request) || "jsonrpc" in track.request) zcode.send(track.sent);
      else if ((await this.#repeat(zcode, track.request, reply)) && !track.reply.error) loaded.add(sessionId);
    }
    return zcode.end();
  }

  /** Sends a request with the fake's ids. A log may name any folder, and the fake must touch only its own. */
  #call(zcode: SimulatedZCode, request: Frame): Promise<Frame> {
    const inWorkspace = (key: string, value: unknown): unknown =>
      WORKSPACE_KEY.test(key) && typeof value === "string" ? this.#setting.cwd : value;
    return zcode.call(JSON.parse(JSON.stringify(this.#ids.apply(request), inWorkspace)));
  }

  /** Sends a request of the log. Resolves to whether the fake accepted it. */
  async #repeat(zcode: SimulatedZCode, request: Frame, recorded?: Frame): Promise<boolean> {
    const reply = await this.#call(zcode, request);
    this.#learnIds(recorded?.result, reply.result);
    const error = refusalIn(reply);
    if (error) this.#refusals.set(request, this.#recordedIds.apply(error));
    return !error;
  }

  /** Binds the ids of a recorded value to those in the same places of the fake's. */
  #learnIds(recorded: unknown, fakes: unknown): void {
    if (!isObject(recorded) || !isObject(fakes)) return;
    for (const [key, value] of Object.entries(recorded)) {
      const other = fakes[key];
      if (typeof value !== "string" || typeof other !== "string") this.#learnIds(value, other);
      else if (ID_KEY.test(key) && value !== "unknown" && !/^(model|provider)Id$/.test(key))
        this.#bindId(value, other);
    }
  }

  /** An id that a log's author has shortened is not found inside other texts, so its v4 topic is bound too. */
  #bindId(recorded: string, live: string): void {
    this.#ids.bind(recorded, live);
    this.#recordedIds.bind(live, recorded);
    this.#ids.bind(`conversation/${recorded}`, `conversation/${live}`, false);
  }

  /** Makes a session that the log uses but is not seen to open, or that this build refused to open. */
  async #open(zcode: SimulatedZCode, recordedId: string | undefined): Promise<string> {
    const turn = this.#log.tracks.turns.find((each) => each.sessionId === recordedId);
    const { cwd } = this.#setting;
    const params = {
      workspace: { workspacePath: cwd, workspaceKey: cwd },
      mode: turn ? modeOf(turn) : "build",
    };
    const sessionId = sessionIn(await zcode.call({ method: "session/create", params })) ?? recordedId ?? "";
    this.#bindId(recordedId ?? "", sessionId);
    await zcode.call({
      method: "session/subscribe",
      params: { sessionId, deliveryKind: "desktop-continuous" },
    });
    if (turn?.summary.source === "rows") {
      const subscriber = {
        topic: `conversation/${sessionId}`,
        connectionId: "inspect",
        clientMode: "desktop-continuous",
      };
      await zcode.call({ method: "v4/conversation/subscribe", params: subscriber });
    }
    return sessionId;
  }

  /** Leaves a session on disk, from a process that is not compared. Each wire stores a prompt in its own way. */
  async #store(recordedId: string): Promise<void> {
    const zcode = new SimulatedZCode({ ...this.#setting, script: { formatVersion: 1, turns: [] } }, [
      "app-server",
    ]);
    const text = "An earlier prompt.";
    const sessionId = await this.#open(zcode, recordedId);
    await zcode.call({ method: "session/send", params: { sessionId, content: text } });
    await zcode.settle();
    await zcode.call(v4Command(sessionId, "sendText", { text }));
    await zcode.end();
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

  async #runTurn(zcode: SimulatedZCode, turn: Turn): Promise<void> {
    const { sessionId = "", request, steps, summary } = turn;
    this.#placeFiles(turn);
    this.#stored.add(sessionId);
    const params = { sessionId, content: promptFor(turn), inputId: `line-${turn.line}` };
    if (request) {
      if (!(await this.#repeat(zcode, request, turn.reply))) return;
      await this.#repeatSteps(zcode, steps);
    } else if ((await this.#call(zcode, { method: "session/send", params })).error) return;
    // The log shows no answer to these, only what came of them.
    for (let ask = await zcode.nextAsk(); ask; ask = await zcode.nextAsk()) {
      const decision = wasRefused(summary, ask.params?.toolName) ? "deny" : "allow";
      const isPermission = ask.method === "interaction/requestPermission";
      zcode.send({ id: ask.id, result: isPermission ? { decision } : { action: "accept", content: {} } });
    }
    if (summary.outcome === "cancelled") {
      for (const stop of stopRequests(this.#ids.apply(sessionId))) await zcode.call(stop);
      await zcode.settle();
    }
    const polls = new Map(
      steps.flatMap((step) => (step.kind === "poll" ? [[step.request.method, step.request]] : [])),
    );
    for (const poll of polls.values()) await this.#repeat(zcode, withoutCursor(poll));
  }

  /** Answers, stops and steers a running turn as the log's client did. */
  async #repeatSteps(zcode: SimulatedZCode, steps: TrackStep[]): Promise<void> {
    /** The fake's question for each question of the log. */
    const asks = new Map<unknown, Frame | undefined>();
    for (const step of steps) {
      const { kind, frame } = step;
      if (kind === "say" && asksUser(frame) && !asks.has(askKey(frame))) {
        const ask = await zcode.nextAsk();
        asks.set(askKey(frame), ask);
        this.#learnIds(frame.params, ask?.params);
      } else if (kind === "answer") {
        const ask = asks.get(askKey(step.ask));
        if (ask) zcode.send({ ...frame, id: ask.id });
      } else if (kind === "intervention") {
        if (isStop(frame)) await zcode.settle();
        await this.#repeat(zcode, frame, step.reply);
      }
    }
  }
}

/** One poll after the turn stands for all that the log made during it. */
function withoutCursor(poll: Frame): Frame {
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

/** Only shapes are compared, so the fake need not repeat a long text in full. */
function shortened(step: Step): Step {
  if (step.type !== "text" && step.type !== "reasoning") return step;
  return {
    ...step,
    text: [step.text]
      .flat()
      .slice(0, MAX_DELTAS)
      .map((delta) => delta.slice(0, MAX_DELTA_LENGTH)),
  };
}

export function rerun(log: Log, build: Build): Promise<Rerun> {
  return inSandbox({}, async ({ home, workspace }) => {
    const turns = [...scriptedTurns(log.tracks, promptFor).keys()].map(({ when, steps }) => ({
      when,
      steps: steps.map(shortened),
    }));
    const env = writeProviderFiles(home, { build, provider: providerOf(log) });
    return new Rerunner(log, { build, script: { formatVersion: 1, turns }, env, cwd: workspace }).run();
  });
}

// How each quirk is told from the outside. A new quirk does not compile until it has a line here.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  eventsIn,
  HARMLESS_CALLS,
  listOf,
  type Params,
  type Quirk,
  type Result,
  type Script,
  type SessionEvent,
  type Settings,
  type StoredMessage,
  startsTurn,
  V4_FRAME,
} from "../../../fake-zcode/index.ts";
import type { Stage } from "../../harness/drivers/stage.ts";
import { AppServer } from "../../harness/drivers/zcode.ts";
import { eventName } from "../../model/fields.ts";
import type { Fingerprint } from "../../model/matrix.ts";
import type { Message, Transcript } from "../../model/transcript.ts";
import { generate, MCP_SERVER } from "../../suites/zcode/common/sessions.ts";
import {
  CARRIED_ON,
  command,
  NO_SUCH_METHOD,
  NO_SUCH_SESSION,
  PROMPT,
} from "../../suites/zcode/common/turns.ts";
import { probes, realCalls, turnOf } from "../../suites/zcode/common/views.ts";
import { NO_PROMPT_LOCK, STOP_IGNORED } from "../../suites/zcode/turns.ts";
import { PROVIDER_REGISTRY } from "../fingerprint.ts";

/** What a probe may look at, and act through. All of it is in a sandbox, on the scripted model. */
export interface ProbeContext {
  fingerprint: Fingerprint;
  /** The transcripts of the scenarios `zcode.turns` and `zcode.sessions`. */
  turns: Transcript;
  sessions: Transcript;
  stage: Stage;
  server: AppServer;
}

/** Whether the build has the quirk, or undefined if this build gives no way to tell. */
type Probe = (context: ProbeContext) => boolean | undefined | Promise<boolean | undefined>;

const SLOW = "Answer slowly";
const ENDLESS = "Speak until stopped";
const PING = "Call the MCP tool";
/** ZCode forces its exit 1.5 seconds after its input ends. */
const EXIT_MS = 4000;
const NEEDS_SUBAGENT =
  "It needs a sub-agent, whose requests the scripted model cannot tell from its parent's.";
const IN_PIECES = "Speak in pieces";
const PIECES = 50;

export const PROBE_SCRIPT: Script = {
  formatVersion: 1,
  turns: [
    {
      when: SLOW,
      steps: [
        { type: "delay", ms: 1000 },
        { type: "text", text: CARRIED_ON },
      ],
    },
    {
      when: ENDLESS,
      steps: [
        { type: "text", text: CARRIED_ON.repeat(100) },
        { type: "delay", ms: 60_000 },
      ],
    },
    { when: IN_PIECES, steps: [{ type: "text", text: "piece ", repeat: PIECES }] },
    {
      when: PING,
      steps: [
        ...HARMLESS_CALLS.filter(({ name }) => /^mcp__/.test(name)),
        { type: "text", text: CARRIED_ON },
      ],
    },
    { steps: [{ type: "text", text: CARRIED_ON }] },
  ],
};

const hasTrait =
  (trait: string): Probe =>
  ({ fingerprint, turns }) =>
    turns.stopped ? undefined : fingerprint.traits?.includes(trait);

const notifies =
  (method: string): Probe =>
  ({ fingerprint: { messages = {} }, turns }) =>
    method in messages || (turns.stopped ? undefined : false);

/** Gives undefined if the value was not seen, so that the probe decides nothing. */
const ifSeen = <Value>(value: Value | undefined, test: (value: Value) => unknown): boolean | undefined =>
  value === undefined ? undefined : Boolean(test(value));

const resultOf = (transcript: Transcript, method: string): Result | undefined =>
  realCalls(transcript, method)[0]?.reply?.message.result;

function subscribe(server: AppServer, sessionId: string): Promise<Message> {
  const topic = `conversation/${sessionId}`;
  return server.call("v4/conversation/subscribe", {
    topic,
    connectionId: "conformance",
    clientMode: "desktop-continuous",
  });
}

async function sessionWithTurn(server: AppServer): Promise<string> {
  const sessionId = await server.open();
  await server.promptToUnlock(sessionId, PROMPT.talk);
  return sessionId;
}

const hasEvent =
  (sessionId: string, name: string) =>
  ({ params }: Message): boolean =>
    params?.sessionId === sessionId && eventName(params) === name;

/** A session whose model has begun to speak, and does not end. */
async function sessionInText(server: AppServer): Promise<string> {
  const sessionId = await server.open();
  await server.call("session/send", { sessionId, content: ENDLESS });
  await server.hear("text", hasEvent(sessionId, "model.streaming:text_delta"));
  return sessionId;
}

async function settingsOfNew({ server }: ProbeContext, params: Params): Promise<Settings | undefined> {
  return (await server.call("session/create", { workspace: server.workspace, ...params })).result?.settings;
}

/** Each quirk's probe, or the reason why it has none. One with none is inherited from the nearest build. */
export const QUIRK_PROBES: Record<Quirk, Probe | string> = {
  "lagging-snapshots": "The lag is too short to tell from a slow pipe.",
  "unloads-idle-sessions": "It takes ten minutes to see.",
  "subscription-pins-session": "It takes ten minutes to see.",
  "lists-child-sessions": NEEDS_SUBAGENT,
  "background-subagents": NEEDS_SUBAGENT,
  "parks-sends": "It takes a send during a turn that ZCode began by itself.",

  "stop-ignored": hasTrait(STOP_IGNORED),
  "early-prompt-completed": hasTrait(NO_PROMPT_LOCK),
  "provider-registry": hasTrait(PROVIDER_REGISTRY),
  telemetry: notifies("v4/telemetry/event"),
  "startup-notices": notifies("startup/storageState"),

  "failures-leave-no-trace": ({ turns }) =>
    ifSeen(turnOf(turns, PROMPT.fail)?.snapshot.message.result?.projection, ({ lastError }) => !lastError),
  "empty-close-reply": ({ sessions }) =>
    ifSeen(resultOf(sessions, "session/close"), ({ closed }) => closed === undefined),
  "tool-input-in-stream-only": ({ fingerprint }) =>
    ifSeen(fingerprint.events?.["tool.updated:scheduled"], (fields) => !fields.includes("input")),
  "diff-hunks": ({ sessions }) =>
    sessions.stopped ? undefined : JSON.stringify(sessions.frames).includes('"structuredPatch"'),
  "detailed-param-errors": ({ turns }) =>
    ifSeen(
      probes(turns).find(({ reply }) => reply?.message.error?.code === -32602)?.reply?.message.error,
      ({ message }) => message !== "Invalid params",
    ),

  "wrapped-errors": ({ fingerprint }) =>
    ifSeen(fingerprint.events?.["turn.failed"], (fields) =>
      // With `errors-in-cause`, the event does not show it.
      fields.some((field: string) => /^error\.(underlyingErrorMessage|cause)/.test(field)),
    ),
  "errors-in-cause": ({ fingerprint }) =>
    ifSeen(fingerprint.events?.["turn.failed"], (fields) =>
      fields.some((field: string) => field.startsWith("error.cause")),
    ),
  "generates-titles": ({ sessions }) =>
    sessions.stopped ? undefined : JSON.stringify(sessions.frames).includes('"source":"generated"'),

  async "unknown-commands-fail"({ server }) {
    const sessionId = await server.open();
    await server.call("session/send", { sessionId, content: "/no-such-command" });
    const { params } = await server.hearState(sessionId, /^prompt_(completed|failed)$/, 0);
    return params.reason === "prompt_failed";
  },

  async "batches-deltas"({ server, fingerprint }) {
    if (!fingerprint.methods?.includes("session/subscribe")) return undefined;
    const sessionId = await server.open();
    await server.promptToUnlock(sessionId, IN_PIECES);
    const pushed = server.heard.filter(hasEvent(sessionId, "model.streaming:text_delta")).length;
    return pushed > 0 ? pushed < PIECES : undefined;
  },

  async "text-stored-at-end"({ server, fingerprint }) {
    if (!fingerprint.methods?.includes("session/subscribe")) return undefined;
    const sessionId = await sessionInText(server);
    const { result } = await server.call("session/read", { sessionId });
    return ifSeen(result?.messages, (messages) => !JSON.stringify(messages).includes(CARRIED_ON));
  },

  async "timeline-messages"({ server, fingerprint }) {
    if (!fingerprint.methods?.includes("session/subscribe")) return undefined;
    const sessionId = await sessionWithTurn(server);
    const snapshot = await server
      .promptToUnlock(sessionId, "/compact")
      .then(() => server.readSettled(sessionId, false));
    return ifSeen(snapshot?.messages, (messages) => JSON.stringify(messages).includes('"timeline_event"'));
  },

  async "headless-input-intent"({ stage, fingerprint }) {
    if (!fingerprint.flags?.includes("--output-format")) return undefined;
    const peer = stage.launch(
      [...stage.commands.zcode, "--prompt", PROMPT.talk, "--output-format", "stream-json"],
      { party: "zcode" },
    );
    const events: SessionEvent[] = [];
    peer.onMessage((event) => void events.push(event));
    await stage.wait("exit", peer.exited);
    return ifSeen(events.find(startsTurn)?.payload, ({ intent }) => intent);
  },

  "late-compact-lock"({ sessions }) {
    const reply = realCalls(sessions, "session/compact")[0]?.reply;
    const lock = sessions.frames.findIndex(({ message }) => message.params?.reason === "compact_started");
    return reply && lock >= 0 ? lock > sessions.frames.indexOf(reply) : undefined;
  },

  async "unnumbered-deltas"({ turns, server }) {
    const sessionId = turnOf(turns, PROMPT.talk) && (await sessionWithTurn(server));
    const { result } = await server.call("session/events", { sessionId });
    const polled = realCalls(turns, "session/events").flatMap(({ reply }) => eventsIn(reply?.message ?? {}));
    return ifSeen(result?.events, (events) => [...events, ...polled].some(({ seq }) => seq === undefined));
  },

  async "stored-message-names"({ server }) {
    const { result } = await server.call("session/messages", { sessionId: await sessionWithTurn(server) });
    return ifSeen(result?.messages?.[0]?.info, (info) => "sessionID" in info);
  },

  async "stop-skips-queue"(context) {
    const { server, fingerprint } = context;
    if (!fingerprint.methods?.includes("workspace/generateText")) return undefined;
    const sessionId = await server.open();
    const model = (await settingsOfNew(context, {}))?.model?.current;
    const key = fingerprint.params?.["workspace/generateText"]?.includes("selection")
      ? "selection"
      : "modelRef";
    // A stop waits only for the request before it to start, so one more stands in the queue.
    const slow = generate(server, { [key]: model }, SLOW);
    const queued = server.call("session/read", { sessionId });
    const stop = server.call("session/stop", { sessionId });
    const [slowReply, , stopReply] = await Promise.all([slow, queued, stop]);
    return ifSeen(slowReply.result, () => server.heard.indexOf(stopReply) < server.heard.indexOf(slowReply));
  },

  async "saves-project-mode"(context) {
    const { error } = await context.server.call("session/setMode", {
      sessionId: await context.server.open(),
      mode: "edit",
    });
    return error
      ? undefined
      : ifSeen(await settingsOfNew(context, {}), ({ mode }) => mode?.current === "edit");
  },

  "plan-is-a-flag": async (context) =>
    ifSeen(await settingsOfNew(context, { mode: "plan" }), ({ mode }) => mode?.current !== "plan"),

  async "stores-model-at-once"({ server }) {
    const sessionId = await sessionWithTurn(server);
    const levelAfter = async (method: string, params = {}): Promise<Settings["thoughtLevel"]> =>
      (await server.call(method, { sessionId, ...params })).result?.settings?.thoughtLevel;
    const { available, current } = (await levelAfter("session/read")) ?? {};
    const thoughtLevel = available?.find(({ value }) => value !== current)?.value;
    if (!thoughtLevel || !(await levelAfter("session/setThoughtLevel", { thoughtLevel }))) return undefined;
    if ((await server.call("session/close", { sessionId })).error) return undefined;
    return ifSeen(await levelAfter("session/resume"), (level) => level.current === thoughtLevel);
  },

  async "plan-asks-for-mcp-tools"({ server }) {
    const sessionId = await server.open({ mode: "plan", mcpServers: [MCP_SERVER] });
    // The server has a turn's time to connect.
    await server.promptToUnlock(sessionId, PROMPT.talk);
    let asked = false;
    const snapshot = await server.prompt(sessionId, PING, async () => {
      asked = true;
    });
    const calls = listOf<StoredMessage>(snapshot?.messages)
      .flatMap(({ parts }) => listOf(parts))
      .filter(({ tool }) => tool);
    return asked || (calls[0]?.state?.status === "completed" ? false : undefined);
  },

  async "create-takes-id"({ server, stage }) {
    const workspace = { workspacePath: stage.workspace, workspaceKey: stage.workspace };
    const { error } = await server.call("session/create", { workspace, sessionId: "sess_chosen" });
    return !/imported history/.test(error?.message ?? "");
  },

  async "lifecycle-errors"({ server }) {
    await server.open();
    const { error } = await server.call("session/read", { sessionId: NO_SUCH_SESSION });
    return ifSeen(error, ({ data }) => data?.code === "runtimeNotReady");
  },

  async "project-mcp-needs-trust"({ server, stage }) {
    const project = join(stage.workspace, "with-mcp");
    const { name, env: _, ...launch } = MCP_SERVER;
    mkdirSync(join(project, ".zcode"), { recursive: true });
    const config = { mcp: { servers: { [name]: { type: "stdio", ...launch } } } };
    writeFileSync(join(project, ".zcode/config.json"), JSON.stringify(config));
    const workspace = { workspacePath: project, workspaceKey: project };
    const { result } = await server.call("mcp/list", { workspace, mode: "status" });
    return ifSeen(result?.statuses?.[name], ({ status }) => status === "untrusted");
  },

  async "v4-delivery-by-mode-only"({ server }) {
    const { result } = await command(server, await server.open(), "sendText", { text: PROMPT.talk });
    return result?.status === "accepted" ? !result.result : undefined;
  },

  async "v4-first-fields"({ server }) {
    const { result } = await subscribe(server, await server.open());
    return ifSeen(result?.ack, ({ openTiming }) => !openTiming);
  },

  async "v4-locks-in-availability"({ server }) {
    const since = server.heard.length;
    if ((await subscribe(server, await sessionWithTurn(server))).error) return undefined;
    const { params } = await server.hear("a frame", ({ method }) => method === V4_FRAME, since);
    return ifSeen(params.frame?.payload?.snapshot?.availability, ({ rewindFiles }) => rewindFiles);
  },

  async "v4-stop-in-text-sends-no-end"({ server, fingerprint }) {
    if (!fingerprint.methods?.includes("v4/command")) return undefined;
    const sessionId = await sessionInText(server);
    await command(server, sessionId, "stop", {});
    // Once a read shows that the turn is over, its last event has been pushed or never will be.
    const { projection } = await server.readSettled(sessionId, false);
    return projection.status === "running"
      ? undefined
      : !server.heard.some(hasEvent(sessionId, "turn.completed"));
  },

  async "resume-needs-runtime-model"({ server, stage }) {
    const sessionId = await sessionWithTurn(server);
    const next = new AppServer(stage);
    const resumed = await next.call("session/resume", { sessionId, workspace: next.workspace });
    const { error } = await next.call("session/send", { sessionId, content: PROMPT.talk });
    return ifSeen(resumed.result, () => error?.code === -32031);
  },

  async "listens-in-temp-folder"({ stage }) {
    if (process.platform === "win32") return undefined;
    // No Unix socket can have a path this long.
    const TMPDIR = join(stage.workspace, "t".repeat(120));
    mkdirSync(TMPDIR);
    const { peer } = new AppServer(stage, { TMPDIR });
    const answered = new Promise<boolean>((resolve) =>
      peer.onMessage(({ id }) => id === 1 && resolve(false)),
    );
    peer.send({ id: 1, method: NO_SUCH_METHOD });
    return stage.wait("start or exit", Promise.race([answered, peer.exited.then(() => true)]));
  },

  async "outlives-stdin"({ stage }) {
    const server = new AppServer(stage);
    await server.call(NO_SUCH_METHOD, {});
    server.peer.end();
    return Promise.race([server.peer.exited.then(() => false), sleep(EXIT_MS, true, { ref: false })]);
  },
};

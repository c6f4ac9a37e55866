// The frames of ZCode's protocol, and what each one means. These types name only the fields that are read.
// A recording may come from any build and any client, so no frame is checked against a schema and every field
// is optional. Read a text with `textOf` and a list with `listOf`: they leave out a value of another type.

export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
export const V4_COMMAND = "v4/command";
export const V4_FRAME = "v4/conversation/frame";
export const PREFERENCES_REQUEST = "session/requestRuntimePreferences";
const ENVELOPE_KEYS = new Set(["id", "method", "params", "trace"]);
const POLL_METHODS = new Set<unknown>(["session/read", "session/messages", "session/events"]);

/** An object that may have further fields than these. */
type Fields<Known> = Partial<Known> & { [other: string]: unknown };

/** Why a turn or a tool call failed. */
export type Failure = Fields<{
  message: string;
  underlyingErrorMessage: string;
  data: Fields<{ message: string }>;
  attribution: Fields<{ statusCode: number; providerErrorCode: string }>;
}>;

export type EventPayload = Fields<{
  kind: string;
  result: Fields<{ success: boolean; content: string }>;
  error: Failure;
}>;

export type SessionEvent = Fields<{
  eventId: string;
  seq: number;
  sessionId: string;
  turnId: string;
  type: string;
  payload: EventPayload;
}>;

/** A row of a v4 conversation. */
export type Row = Fields<{
  kind: string;
  turnId: string;
  state: string;
  status: string;
  text: string;
  output: Fields<{ text: string }>;
  error: Failure;
}>;

export type RowChange = Fields<{
  op: string;
  row: Row;
  patch: Fields<{ control: Fields<{ lastError: Failure }> }>;
}>;

/** A message of a snapshot. */
export type StoredMessage = Fields<{
  info: Fields<{ role: string; error: Failure }>;
  parts: Fields<{ type: string; state: Fields<{ status: string }> }>[];
}>;

/** The params of `session/event` are the event itself. */
export type Params = SessionEvent &
  Fields<{
    reason: string;
    afterSeq: number;
    messageLimit: number;
    workspace: Fields<{ workspacePath: string }>;
    /** Of a v4 command. */
    payload: Fields<{ text: string; firstInput: Fields<{ text: string }> }>;
    /** Of a v4 frame. */
    frame: Fields<{ payload: Fields<{ deltas: RowChange[] }> }>;
  }>;

/** What a session is set to, as its snapshot shows it. */
export type Settings = Fields<{
  mode: Fields<{ current: string }>;
  model: Fields<{ current: unknown }>;
  thoughtLevel: Fields<{ current: string; available: Fields<{ value: string }>[] }>;
}>;

export type Result = Fields<{
  settings: Settings;
  snapshot: Fields<{ settings: Settings }>;
  session: Fields<{ sessionId: string }>;
  runtime: Fields<{ eventSeq: number }>;
  events: SessionEvent[];
  messages: StoredMessage[];
  /** Of the acknowledgement of a v4 command. */
  status: string;
  result: Fields<{ sessionId: string }>;
}>;

export type ReplyError = Fields<{
  code: number | string;
  message: string;
  data: Fields<{ message: string }>;
}>;

/** A request, a reply or a notification. A line of `stream-json` is a bare event. */
export type Frame = SessionEvent &
  Fields<{ id: string | number | null; method: string; params: Params; result: Result; error: ReplyError }>;

/** One line of the protocol. A line that is not a JSON object is kept as its text. */
export type Traffic = Frame | string;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
export const listOf = <Item>(items: Item[] | undefined): Item[] =>
  Array.isArray(items) ? items.filter(isObject) : [];

/** A line of text reads as a frame with no fields. */
export const frameOf = (traffic: Traffic): Frame => (typeof traffic === "string" ? {} : traffic);

export const isRequest = ({ method, id }: Frame): boolean => method !== undefined && id !== undefined;
export const isReply = ({ method, id }: Frame): boolean => method === undefined && id !== undefined;

/** A client's reply that ZCode can read. ZCode refuses every frame that has the key `jsonrpc`. */
export const isAnswer = (frame: Frame): boolean => isReply(frame) && !("jsonrpc" in frame);

/** Whether it is a request that ZCode replies to under its own id. */
export function isWellFormed(frame: Frame): boolean {
  const { id, method } = frame;
  return (
    (typeof id === "string" || Number.isSafeInteger(id)) &&
    Boolean(textOf(method)) &&
    Object.keys(frame).every((key) => ENVELOPE_KEYS.has(key))
  );
}

/** A request that reads a session's state, and that a client may repeat any number of times. */
export const isPoll = (frame: Frame): boolean => isRequest(frame) && POLL_METHODS.has(frame.method);

/** A request of ZCode's that a person answers. */
export const asksUser = ({ method }: Frame): boolean =>
  method === "interaction/requestPermission" || method === "interaction/requestUserInput";

/** ZCode repeats an open request under new ids. All of them have this key. */
export const askKey = ({ id, params }: Frame): unknown => params?.requestId ?? id;

/** The method, and for a v4 command its type too: `v4/command:stop`. */
export function callName({ method = "", params }: Frame): string {
  return method === V4_COMMAND && params?.type ? `${method}:${params.type}` : method;
}

export const isStop = (frame: Frame): boolean => /^(session\/|v4\/command:)stop$/.test(callName(frame));

/** The text of a request that starts a turn in an idle session. */
export function promptOf({ method, params }: Frame): string | undefined {
  if (method === "session/send") return textOf(params?.content);
  return method === V4_COMMAND ? textOf((params?.payload?.firstInput ?? params?.payload)?.text) : undefined;
}

/** A request that changes the course of a running turn. */
export const intervenes = ({ method = "" }: Frame): boolean =>
  /^(session\/(stop|send|steer)|v4\/command)$/.test(method);

export const releasesLock = ({ method, params }: Frame): boolean =>
  method === "state.updated" && /^prompt_(completed|failed|cancelled)$/.test(params?.reason ?? "");

export const startsTurn = ({ type }: SessionEvent): boolean => type === "turn.started";
export const endsTurn = ({ type }: SessionEvent): boolean =>
  type === "turn.completed" || type === "turn.failed";

/** An event that streams a piece of the model's text or reasoning. */
export const isDelta = ({ type, payload }: SessionEvent): boolean =>
  type === "model.streaming" && (payload?.kind === "text_delta" || payload?.kind === "reasoning_delta");

/** Why a request was refused: an error, or the same said by the acknowledgement of a v4 command. */
export function refusalIn({ result, error }: Frame = {}): ReplyError | undefined {
  const { commandId, status = "", reasonCode = "no reason", message = "" } = result ?? {};
  const isRefused = commandId !== undefined && /^(rejected|stale|failed)$/.test(status);
  return isRefused ? { code: status, message: `${reasonCode} ${message}`.trim() } : error;
}

/** The session that a request, a notification or a `stream-json` line is about. */
export function sessionOf({ params, sessionId }: Frame): string | undefined {
  return textOf(params?.sessionId ?? sessionId) ?? /^conversation\/(.+)/.exec(String(params?.topic))?.[1];
}

/** The session that a reply shows or has made. */
export function sessionIn({ result }: Frame): string | undefined {
  return textOf(result?.session?.sessionId ?? result?.result?.sessionId);
}

/** The folder that a request names as its workspace. */
export const workspaceOf = ({ params }: Frame): string | undefined =>
  textOf(params?.workspace?.workspacePath ?? params?.payload?.workspaceId);

/** The session events in a frame: pushed, polled, or a line of `stream-json`. */
export function eventsIn(frame: Frame): SessionEvent[] {
  if (frame.method === "session/event") return isObject(frame.params) ? [frame.params] : [];
  return frame.type !== undefined && frame.payload !== undefined ? [frame] : listOf(frame.result?.events);
}

/** The v4 row operations in a frame. */
export function rowChangesIn({ method, params }: Frame): RowChange[] {
  return method === V4_FRAME ? listOf(params?.frame?.payload?.deltas) : [];
}

/** Builds differ in what they call a message's id. */
export const messageIdOf = ({ info }: StoredMessage): unknown => info?.messageId ?? info?.id;

/** The result that a client with no opinion gives to a request of ZCode's, or its refusal. */
export function plainAnswer({ id, method }: Frame): Frame {
  if (method === PREFERENCES_REQUEST)
    return { id, result: { nativeSearchEnhancementsEnabled: false, memoryEnabled: false } };
  return { id, error: { code: METHOD_NOT_FOUND, message: `Method not found: ${method}` } };
}

/** A v4 command of the fake's or the harness's own, which no recording holds. */
export function v4Command(sessionId: string, type: string, payload: Params["payload"]): Frame {
  const sender = { commandId: crypto.randomUUID(), clientId: "zob-conformance", issuedAt: Date.now() };
  return { method: V4_COMMAND, params: { ...sender, sessionId, type, payload } };
}

/** Both ways to stop a turn, since neither works on every build. */
export function stopRequests(sessionId: string): Frame[] {
  return [{ method: "session/stop", params: { sessionId } }, v4Command(sessionId, "stop", {})];
}

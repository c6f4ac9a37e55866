import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { inspect } from "node:util";
import { slashCommands } from "./commands.ts";
import type { Host } from "./host.ts";
import { filePartOf } from "./methods/turns.ts";
import { changeGoal, describeGoal, newGoal } from "./run/chores.ts";
import { compactionTurn } from "./run/compaction.ts";
import type { TurnInput, TurnOutcome } from "./run/running-turn.ts";
import { runTurn } from "./run/turn.ts";
import { Runtime } from "./runtime.ts";
import { ProviderFailure } from "./state/failures.ts";
import type { Session } from "./state/session.ts";
import { newSessionState } from "./state/store.ts";
import { usageOf } from "./wire/session-api/turn-events.ts";
import { streamJson } from "./wire/stream-json.ts";

interface HeadlessOptions {
  prompt: string;
  format: string;
  cwd: string;
  attach?: string[];
  mode?: string;
  resume?: string;
  continue?: boolean;
  toolDenylist: string[];
}

const BACKGROUND_POLL_MS = 5;

async function open(runtime: Runtime, options: HeadlessOptions): Promise<Session> {
  const { store, providers, host } = runtime;
  const { cwd, resume } = options;
  const selection = providers.defaultSelection;
  if (!selection && !host.has("provider-registry")) throw providers.missingConfig();
  let state = resume ? store.state(resume) : newSessionState({ workspacePath: cwd, workspaceKey: cwd });
  if (options.continue) state = store.states().find(({ workspace }) => workspace.workspacePath === cwd);
  if (!state)
    throw new Error(resume ? `Session not found: ${resume}` : `No previous session found for ${cwd}`);
  if (!selection || !providers.has(selection))
    throw new Error(`Model creation failed (traceId: ${state.traceId})`);
  const session = await runtime.load(state, options);
  if (!state.model || !providers.has(state.model)) session.selectModel(selection);
  if (options.mode) session.setMode(options.mode, "user");
  return session;
}

/** The turn that a prompt asks for, or the answer to a command that needs none. */
function interpret(
  session: Session,
  { prompt: text, attach = [], cwd }: HeadlessOptions,
): TurnInput | string {
  const [, command, argument = ""] = /^\/(\S+)\s*(.*)$/s.exec(text) ?? [];
  if (command === "compact") return compactionTurn(text);
  if (command === "goal") {
    const objective = argument.replace(/^replace\s+/, "");
    if (!objective) return describeGoal(session.state.goal);
    changeGoal(session, "set", newGoal(objective));
    return { text: objective, source: "goal-continuation" };
  }
  if (command && !slashCommands(session.host.home, cwd).some(({ name }) => name === command)) {
    return `Unknown command: /${command}`;
  }
  const files = attach.flatMap((name) => {
    const localPath = resolve(cwd, name);
    if (!existsSync(localPath)) throw new Error(`Attachment not found: ${name}`);
    return filePartOf({ kind: "file", localPath, filename: basename(name) });
  });
  if (!session.host.has("headless-input-intent")) return { text, files };
  return { text, files, inputId: `query_${randomUUID()}`, intent: { clientId: "cli" } };
}

/** ZCode names the cause only in a dump of the provider's error, above a last line that says nothing. */
function turnFailure({ host, state }: Session, cause: Error): Error {
  if (!(cause instanceof ProviderFailure)) return cause;
  const { status, code } = cause.answer;
  const { name, responseHeaders } = cause;
  const message = cause.providerMessage;
  const business = {
    code: "PROVIDER_BUSINESS_ERROR",
    isProviderBusinessError: true,
    providerCode: code,
    providerId: state.model?.providerId,
    providerMessage: message,
    responseStatus: status,
  };
  const fields = {
    ...(code ? business : { statusCode: status }),
    responseHeaders: JSON.parse(JSON.stringify(responseHeaders)),
  };
  const title = code ? name : `${name} [AI_APICallError]`;
  host.warn(`${title}: ${message}\n    at doStream (zcode.cjs:1:1) ${inspect(fields, { compact: false })}`);
  return new Error(`Turn execution failed (traceId: ${state.traceId})`, { cause });
}

function summaryOf(
  { state, events, projection }: Session,
  { turn }: TurnOutcome,
  responses: string[],
): object {
  const { status, turnCount, totalTokenCount, contextWindow } = projection;
  return {
    sessionId: state.sessionId,
    traceId: state.traceId,
    turnId: turn?.id,
    response: responses.at(-1),
    turnResponses: responses.length > 1 ? responses : undefined,
    usage: turn && usageOf(turn),
    eventCount: events.seq,
    projection: { status, turnCount, totalTokenCount, contextUsed: state.contextUsed, contextWindow },
  };
}

/** Runs one prompt, and the turns that its background work starts. */
export async function runHeadless(host: Host, options: HeadlessOptions): Promise<number> {
  const { output } = host;
  if (options.prompt.trim() === "/help") {
    output.write(
      `${slashCommands(host.home, options.cwd)
        .map(({ inputHint }) => inputHint)
        .join("\n")}\n`,
    );
    return 0;
  }
  const session = await open(new Runtime(host, streamJson), options);
  const input = interpret(session, options);
  const responses = typeof input === "string" ? [input] : [];
  let summary: object = { sessionId: session.id, traceId: session.state.traceId, response: input };
  session.events.listener = (event) => {
    if (event.type === "turn.completed") responses.push(String(event.payload.response));
    if (options.format === "stream-json") output.line(event);
  };
  if (typeof input !== "string") {
    const outcome = await runTurn(session, input);
    if (outcome.error) throw turnFailure(session, outcome.error);
    while (session.busy) await host.sleep(BACKGROUND_POLL_MS);
    summary = summaryOf(session, outcome, responses);
  }
  if (options.format === "stream-json") output.line({ type: "result", ...summary });
  else
    output.write(
      `${options.format === "json" ? JSON.stringify(summary, null, 2) : responses.join("\n\n")}\n`,
    );
  return 0;
}

// Plays the client's steps of a user's scenario, and notes which frames belong to each.
import { ALLOW, launchAcp, REJECT } from "../harness/drivers/acp.ts";
import type { ClientName } from "../harness/drivers/acp-profiles.ts";
import { connect } from "../harness/drivers/mcp.ts";
import { type Stage, Stopped } from "../harness/drivers/stage.ts";
import { AppServer } from "../harness/drivers/zcode.ts";
import { suiteOf } from "../model/check.ts";
import type { Json } from "../model/transcript.ts";
import type { ClientStep, Scenario } from "./api.ts";

/** The transcript's `notes.steps` has one for each step that ended. */
export interface PlayedStep {
  /** The range of frames that belongs to the step. */
  start: number;
  end: number;
  sessionId?: string;
}

interface Client {
  sessionId?: string;
  take(step: ClientStep): Promise<unknown>;
}

/** Puts the live values in place of `<session>` and `<workspace>`. */
export function filledIn<Value>(value: Value, workspace: string, session = "<session>"): Value {
  const filled = JSON.stringify(value).replace(/<(session|workspace)>/g, (_, name) =>
    JSON.stringify(name === "session" ? session : workspace).slice(1, -1),
  );
  return JSON.parse(filled);
}

/** Waits for the client to be shown a text, from now on. */
function shownNext(stage: Stage, text: string): Promise<unknown> {
  const earlier = new Set(stage.frames);
  let soFar = "";
  return stage.frame(`"${text}" at the client`, (frame) => {
    if (frame.to === "client" && !earlier.has(frame))
      soFar += frame.message.params?.update?.content?.text ?? "";
    return soFar.includes(text);
  });
}

async function acpClient(stage: Stage, profile?: ClientName): Promise<Client> {
  let client = await launchAcp(stage, undefined, profile).initialize();
  const sessionId = await client.newSession();
  return {
    sessionId,
    async take(step) {
      if (step.type === "call") await client.call(step.method, step.params ?? {});
      if (step.type === "restart") {
        await client.leave();
        client = await launchAcp(stage, undefined, profile).initialize();
        await client.call(
          client.offers.loadSession ? "session/load" : "session/resume",
          client.place(sessionId),
        );
      }
      if (step.type !== "prompt") return;
      client.onAsk = (ask) => ask.choose(step.permission === "reject" ? REJECT : ALLOW);
      const cancelled = step.cancelOn && shownNext(stage, step.cancelOn).then(() => client.cancel(sessionId));
      await Promise.all([client.chat(sessionId, step.text), cancelled]);
    },
  };
}

async function mcpClient(stage: Stage): Promise<Client> {
  const host = await connect(stage, "2025-11-25");
  let calls = 0;
  const gone = host.peer.exited.then(() => {
    throw new Stopped("the bridge exited before its reply");
  });
  gone.catch(() => {});
  const call = async (step: ClientStep): Promise<void> => {
    if (step.type === "tool") await host.call(step.name, step.arguments ?? {}, { progress: true });
    if (step.type === "call")
      await host.raw({ id: `step-${++calls}`, method: step.method, params: step.params });
  };
  return { take: (step) => Promise.race([call(step), gone]) };
}

async function zcodeClient(stage: Stage): Promise<Client> {
  const server = new AppServer(stage);
  const sessionId = await server.open();
  return {
    sessionId,
    async take(step) {
      if (step.type === "call") await server.call(step.method, step.params);
      if (step.type !== "prompt") return;
      const onAsk = async (): Promise<Json> => ({
        decision: step.permission === "reject" ? "deny" : "allow",
      });
      await server.promptToUnlock(sessionId, step.text, onAsk);
    },
  };
}

const CLIENTS = { acp: acpClient, mcp: mcpClient, zcode: zcodeClient };

export async function takeSteps({ id, steps, client }: Scenario, stage: Stage): Promise<void> {
  const played: PlayedStep[] = [];
  stage.note("steps", played);
  const { sessionId, take } = await CLIENTS[suiteOf({ id }) as keyof typeof CLIENTS](stage, client);
  for (const step of steps) {
    const start = stage.frames.length;
    await take(filledIn(step, stage.workspace, sessionId));
    played.push({ start, end: stage.frames.length, sessionId });
  }
}

// Runs one prompt in a session that lasts as long as it does. Reviews and tasks differ in tools and in who answers.
import type { Engine } from "../core/engine.ts";
import type {
  SessionEvent,
  SessionHost,
  SessionOptions,
  Settings,
  ToolCall,
  TurnResult,
} from "../core/events.ts";
import { Failure } from "../core/failure.ts";
import type { Session } from "../core/session.ts";
import { READ_ONLY, WORKING } from "../project/policies.ts";
import { Words } from "../project/words.ts";
import { refuseProjectConfig } from "../project/workspace.ts";
import type { Caller } from "./wrappers.ts";

export interface McpSettings {
  trustProjectConfig: boolean;
  reviewLock: boolean;
  lockDir: string;
  maxRetries: number;
  tasks: "ask" | "yolo" | "off";
  taskDir: string;
  /** The patterns of the commands that a task may run unasked. */
  allowedCommands: string[];
  checkTimeoutMs: number;
}

export interface Services {
  engine: Engine;
  settings: McpSettings;
}

export interface Assignment extends Pick<SessionOptions, "cwd" | "model" | "thoughtLevel"> {
  prompt: string;
  /** The conversation to continue. */
  sessionId?: string;
  isReadOnly: boolean;
  /** Tools that the session must not have. */
  deniedTools?: string[];
  /** What to report once the prompt is sent, and while the model writes. */
  activities: [working: string, writing: string];
  /** Without it, every permission request and question is declined. */
  ask?: SessionHost["ask"];
  /** Called before the prompt is sent. `said` gives the model's words so far. */
  opened?(session: Session, said: () => string): void;
  usedTool?(call: ToolCall, previous: ToolCall | undefined): void;
}

export interface Reply extends TurnResult {
  text: string;
  sessionId: string;
  model?: string;
}

export function modelOf({ model }: Settings): string | undefined {
  return model && `${model.providerId}/${model.modelId}`;
}

export async function runPrompt(
  { engine, settings }: Services,
  assignment: Assignment,
  { signal, report }: Caller,
): Promise<Reply> {
  const { cwd, model, thoughtLevel, sessionId, isReadOnly, deniedTools = [], ask } = assignment;
  const [working, writing] = assignment.activities;
  signal.throwIfAborted();
  // At each load, since an earlier turn may have written such a file.
  if (!settings.trustProjectConfig) refuseProjectConfig(cwd);
  report("Starting ZCode");

  const words = new Words();
  // The model can read the file that holds the key, and quote it.
  const said = (): string => engine.redactor.known(String(words));
  const update = (event: SessionEvent): void => {
    words.hear(event);
    if (event.type === "text") report(writing);
    else if (event.type === "thought") report("Thinking");
    else if (event.type === "notice" && event.kind === "retry") report(event.text);
    else if (event.type === "tool") {
      if (!event.previous) report(`Using ${event.call.name}`);
      assignment.usedTool?.(event.call, event.previous);
    }
  };
  const policy = isReadOnly ? READ_ONLY : WORKING;
  const toolAllowlist = policy.toolAllowlist?.filter((tool) => !deniedTools.includes(tool));
  const options: SessionOptions = { ...policy, toolAllowlist, cwd, model, thoughtLevel };
  const session = await (sessionId
    ? engine.resume(sessionId, options, { update, ask })
    : engine.create(options, { update, ask }));
  try {
    refuseUnknownLevel(thoughtLevel, session.settings);
    assignment.opened?.(session, said);
    report(working);
    const result = await session.prompt([{ type: "text", text: assignment.prompt }], signal);
    return { ...result, text: said(), sessionId: session.id, model: modelOf(session.settings) };
  } finally {
    await session.close();
  }
}

/** ZCode passes over a level that the model lacks. */
function refuseUnknownLevel(wanted: string | undefined, settings: Settings): void {
  if (wanted === undefined || wanted === settings.thoughtLevel) return;
  const levels = settings.thoughtLevels.map(({ value }) => value).join(", ");
  throw new Failure(
    "rejected",
    `${modelOf(settings)} has no thought level ${JSON.stringify(wanted)}. ` +
      (levels ? `Choose from: ${levels}.` : "Leave it out."),
  );
}

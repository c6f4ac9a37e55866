// What an editor does in one generated run, as plain data, and the editor that carries it out.
import { setTimeout as sleep } from "node:timers/promises";
import type { Script } from "../../../../fake-zcode/index.ts";
import { type AcpClient, ALLOW, type Ask, launchAcp, REJECT } from "../../../harness/drivers/acp.ts";
import type { ClientName } from "../../../harness/drivers/acp-profiles.ts";
import type { Stage } from "../../../harness/drivers/stage.ts";
import type { Case } from "../../../harness/scenario.ts";
import type { Json } from "../../../model/transcript.ts";
import { NOTES, optionOf } from "../common/steps.ts";
import { ALL_UPDATES } from "../common/work.ts";
import { steer } from "../steering.ts";
import { type EDIT_TIMES, tryUndo } from "../undo.ts";

/** Sessions are numbered in the order of `new` and `fork`. */
export type Action =
  | [verb: "new"]
  | [verb: "pause", ms: number]
  /** Waits for all outstanding replies. */
  | [verb: "settle"]
  /** Ends the bridge, and starts another. */
  | [verb: "restart"]
  | [verb: "cancel" | "close" | "load" | "resume" | "fork" | "delete", session: number]
  | [verb: "prompt" | "mode" | "steer", session: number, value: string]
  /** Sends `/undo` and waits for the reply. At `editTime`, the user edits the file that the turns write. */
  | [verb: "undo", session: number, editTime: (typeof EDIT_TIMES)[number]]
  | [verb: "pick", session: number, category: string, choice: number]
  | [verb: "extension", session: number, method: string, params: Json];

export const ANSWERS = ["allow", "deny", "cancel", "unknown option", "error"] as const;

interface EditorPlan {
  /** Taken one after another, without waiting for replies. */
  actions: Action[];
  /** How and when the user answers each question, in order. By default the user allows at once. */
  answers?: [(typeof ANSWERS)[number], afterMs: number][];
  /** The editor supports elicitation. */
  forms?: boolean;
  /** The editor supports notices, compactions and child sessions. */
  allUpdates?: boolean;
  /** Whose habits the editor has. */
  client?: ClientName;
}

export function editorCase(script: Script, plan: EditorPlan): Case {
  return {
    script,
    plan,
    files: NOTES,
    async drive(stage) {
      const editor = new Editor(stage, plan);
      await editor.initialize();
      for (const action of plan.actions) await editor.act(action);
      await editor.act(["settle"]);
    },
  };
}

/** The reply that opened a session, with its id; undefined if it could not be opened. */
type Opened = Json;

class Editor {
  #client: AcpClient;
  readonly #stage: Stage;
  readonly #plan: EditorPlan;
  /** Like a real editor, waits for the reply that opens a session before using the session. */
  readonly #sessions: Promise<Opened>[] = [];
  readonly #due: Promise<unknown>[] = [];
  readonly #dialogs = new Map<Ask, () => void>();
  #asked = 0;
  #undos = 0;

  constructor(stage: Stage, plan: EditorPlan) {
    this.#stage = stage;
    this.#plan = plan;
    this.#client = launchAcp(stage, undefined, plan.client);
  }

  async initialize(): Promise<void> {
    const { answers = [], forms, allUpdates } = this.#plan;
    this.#client.onAsk = (ask) => {
      const [how, afterMs] = answers[this.#asked++ % answers.length] ?? ["allow", 0];
      const answer = (): void => {
        clearTimeout(timer);
        if (this.#dialogs.delete(ask)) this.#answer(ask, how);
      };
      const timer = setTimeout(answer, afterMs);
      this.#dialogs.set(ask, answer);
    };
    await this.#client.initialize({
      ...(forms && { elicitation: { form: {} } }),
      ...(allUpdates && ALL_UPDATES),
    });
  }

  async act(action: Action): Promise<void> {
    if (action[0] === "pause") return sleep(action[1]);
    if (action[0] === "settle") return void (await Promise.all(this.#due.splice(0)));
    if (action[0] === "restart") {
      await this.act(["settle"]);
      await this.#client.leave();
      this.#dialogs.clear();
      this.#client = launchAcp(this.#stage, undefined, this.#plan.client);
      return this.initialize();
    }
    const done =
      action[0] === "new"
        ? this.#client.call("session/new", this.#client.place()).then(({ result }) => result)
        : Promise.resolve(this.#sessions[action[1]]).then((opened) => opened && this.#use(opened, action));
    if (action[0] === "new" || action[0] === "fork") this.#sessions.push(done);
    if (action[0] === "load" || action[0] === "resume") this.#sessions[action[1]] = done;
    // Ignore a time-out here: the next `settle` reports it.
    done.catch(() => {});
    this.#due.push(done);
    if (action[0] === "undo") await this.act(["settle"]);
  }

  async #use(opened: Opened, action: Action): Promise<Opened> {
    const client = this.#client;
    const { sessionId } = opened;
    switch (action[0]) {
      case "prompt":
        return client.prompt(sessionId, action[2]);
      case "steer":
        return client.canSteer && steer(client, sessionId, action[2]);
      case "undo": {
        const attempt = { name: `${++this.#undos}`, file: "new.txt", editTime: action[2], choice: ALLOW };
        return (
          client.commandsOf(sessionId).includes("undo") && tryUndo(this.#stage, client, sessionId, attempt)
        );
      }
      case "delete":
        await this.#cancel(sessionId);
        return client.offers.sessionCapabilities?.delete && client.call("session/delete", { sessionId });
      case "cancel":
        return this.#cancel(sessionId);
      case "close":
        if (!client.offers.sessionCapabilities?.close) return this.#cancel(sessionId);
        return client.call("session/close", { sessionId });
      case "load":
      case "resume": {
        const isOffered =
          action[0] === "load" ? client.offers.loadSession : client.offers.sessionCapabilities?.resume;
        if (isOffered) await client.call(`session/${action[0]}`, client.place(sessionId));
        return opened;
      }
      case "fork":
        if (!client.offers.sessionCapabilities?.fork) return undefined;
        return (await client.call("session/fork", client.place(sessionId))).result;
      case "mode":
        return client.call("session/set_mode", { sessionId, modeId: action[2] });
      case "pick": {
        const { id: configId, options } = optionOf(opened.configOptions, action[2]) ?? {};
        const value = options?.[action[3] % options.length]?.value;
        return value && client.call("session/set_config_option", { sessionId, configId, value });
      }
      case "extension":
        return client.call(action[2], { sessionId, ...action[3] });
    }
  }

  /** Cancels, and only then answers any open question, so that the answer arrives too late. */
  #cancel(sessionId: string): Promise<void> {
    return this.#client.cancel(sessionId, (ask) => this.#dialogs.get(ask)?.());
  }

  #answer(ask: Ask, how: (typeof ANSWERS)[number]): void {
    if (how === "cancel") void this.#client.cancel(ask.params.sessionId);
    else if (how === "error") ask.answer(Promise.reject(new Error("The dialog broke.")));
    else if (how !== "unknown option") ask.choose(how === "allow" ? ALLOW : REJECT);
    else if (ask.params.options) ask.answer({ outcome: { outcome: "selected", optionId: "allow" } });
    else ask.answer({ action: "accept", content: { unknown: "approve" } });
  }
}

// What a user does in one generated run, as plain data, and the script with which the model answers.
import { crc32, deflateSync } from "node:zlib";
import type { Script, Step } from "../../../../fake-zcode/index.ts";
import { answering, say } from "../common/steps.ts";

/** The user's answer if ZCode asks about a call. `always` also allows the same call from then on. */
export type Answer = "allow" | "always" | "deny" | "stop";

/** A tool call of the model's. Paths are relative to the workspace. */
export type ToolUse = (
  | { name: "Read"; input: { file_path: string } }
  | { name: "Write"; input: { file_path: string; content: string } }
  | { name: "Edit"; input: { file_path: string; old_string: string; new_string: string; replace_all?: true } }
) & {
  /** A word that only this call's input holds, and the user's answer if ZCode asks about the call. */
  consent?: { word: string; answer: Answer };
};

/** A call that touches no file, such as a command or a question. */
export interface OtherCall {
  step: Step;
  /** A word that only this call's input holds. */
  word: string;
  /** Set if ZCode must ask before it runs the call. */
  answer?: Answer;
  /** The option that the user chooses, if it is a question. */
  choice?: string;
  /** What its result must tell the model. */
  tells: string[];
}

export interface ModeChange {
  verb: "mode";
  mode: "build" | "edit" | "plan" | "yolo";
}

/** One response of the model's. The last of a turn has no calls. */
export interface Response {
  text: string;
  calls: ToolUse[];
  other?: OtherCall;
  /** What the user does while ZCode waits for this response. */
  meanwhile?: ModeChange | { verb: "steer"; text: string };
}

export interface Prompt {
  /** With `delegate`, this is a sub-agent's turn: the user's own prompt only makes the model start it. */
  verb: "prompt" | "retry" | "delegate";
  /** Unique in a run, and the first words of `text`. */
  name: string;
  text: string;
  /** The text of an attached file. */
  file?: string;
  /** The width of an attached image, which tells it from the others. */
  image?: number;
  responses: Response[];
  /** The user stops the turn while ZCode waits for this response. The model sends it all the same. */
  stopBefore?: number;
}

export type Action =
  | Prompt
  /** Chooses a value that is not the current one. */
  | { verb: "pick"; category: "model" | "thought_level"; choice: number }
  | ModeChange
  /** The user saves a file in the editor. */
  | { verb: "save"; path: string; content: string }
  /** `fork` and `new` open a session and go on in it. `return` goes back to the session before. */
  | { verb: "undo" | "compact" | "reload" | "fork" | "new" | "return" };

export interface Plan {
  files: Record<string, string>;
  actions: Action[];
}

export const isPrompt = (action: Action): action is Prompt => "responses" in action;

/** The user's prompt that leads to a sub-agent's turn, and the model's last words once that turn is over. */
export function delegationOf({ name }: Prompt): { request: string; report: string } {
  return { request: name.replace("Prompt", "Delegate"), report: name.replace("Prompt", "Report") };
}

export function scriptOf({ actions }: Plan): Script {
  const stepsOf = ({ text, calls, other }: Response): Step[] => [
    // Two deltas, so that a lost one shows.
    say(text.slice(0, 4), text.slice(4)),
    ...calls.map(({ name, input }): Step => ({ type: "tool", name, input })),
    ...(other ? [other.step] : []),
  ];
  const turnOf = (prompt: Prompt): [string, Step[]] => {
    const steps = prompt.responses.flatMap(stepsOf);
    if (prompt.verb !== "delegate") return [prompt.name, steps];
    const { request, report } = delegationOf(prompt);
    // In the background, because the newest ZCode runs no sub-agent in any other way.
    const start: Step = {
      type: "subagent",
      background: true,
      prompt: prompt.text,
      steps,
      report: [say(report)],
    };
    return [request, [start, say("Delegated.")]];
  };
  return answering(Object.fromEntries(actions.filter(isPrompt).map(turnOf)));
}

/** A black PNG that is one pixel high, in base64. */
export function imageOf(width: number): string {
  const uint32 = (value: number): Buffer => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (type: string, data: Buffer): Buffer => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
  };
  const eightBitGrey = Buffer.from([8, 0, 0, 0, 0]);
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", Buffer.concat([uint32(width), uint32(1), eightBitGrey])),
    chunk("IDAT", deflateSync(Buffer.alloc(1 + width))),
    chunk("IEND", Buffer.alloc(0)),
  ]).toString("base64");
}

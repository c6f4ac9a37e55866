// Lets any ZCode misbehave as a script says, by changing the lines that pass through the tap.
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import type { Message } from "../../model/transcript.ts";
import type { Child } from "./remote-fake.ts";

export const TAP_FAULTS = [
  "crash",
  "junk-line",
  "non-object-line",
  "invalid-utf8",
  "huge-frame",
  "unknown-event",
  "unknown-request",
  "lose-next-event",
  "repeat-next-event",
  "delay-next-event",
  "lose-turn-end",
  "unload-after-turn",
] as const;

export interface TapFault {
  fault: (typeof TAP_FAULTS)[number];
  /** It happens in each turn whose prompt holds this text, once ZCode has sent the text `after`. */
  when: string;
  after: string;
  /** The size of a huge frame. */
  bytes?: number;
}

/** The ids of the tap's own requests, in both directions. Their replies go no further. */
const OWN_ID = "tap-fault";
/** How long a late event waits if no other comes to overtake it. */
const LATE_MS = 100;
const JUNK = {
  "junk-line": "[plugin] a log line that strayed onto stdout\n",
  "non-object-line": 'null\n42\n"text"\n[]\n',
  "invalid-utf8": Buffer.from([0xff, 0xfe, 0xe4, 0xb8, 0x0a]),
};

const lineOf = (message: Message): string => `${JSON.stringify(message)}\n`;
const holds = (line: string, text: string): boolean => line.includes(JSON.stringify(text).slice(1, -1));

function parsed(line: string): Message {
  try {
    return { ...JSON.parse(line) };
  } catch {
    return {};
  }
}

class FaultyZCode {
  readonly stdin = new PassThrough();
  readonly stdout = new PassThrough();
  hasCrashed = false;
  readonly #child: Child;
  readonly #faults: TapFault[];
  /** The faults of the running turn that wait for their text. */
  #armed: TapFault[] = [];
  /** The end of the text that the running turn has streamed. ZCode may cut a text anywhere. */
  #streamed = "";
  /** The faults that wait for an event or a prompt to act on. */
  readonly #due = new Set<TapFault["fault"]>();
  #sessionId = "";
  #lateEvent = "";
  /** The prompt that waits until its session is unloaded. */
  #heldPrompt = "";

  constructor(child: Child, faults: TapFault[]) {
    this.#child = child;
    this.#faults = faults;
    child.stdin.on("error", () => {});
    createInterface({ input: this.stdin })
      .on("line", (line) => this.#toZCode(`${line}\n`))
      .on("close", () => child.stdin.end());
    createInterface({ input: child.stdout })
      .on("line", (line) => this.#fromZCode(`${line}\n`))
      .on("close", () => {
        this.#releaseLateEvent();
        this.stdout.end();
      });
  }

  #toZCode(line: string): void {
    const { id, method, params } = parsed(line);
    if (id === OWN_ID) return;
    if (method === "session/send") {
      const { sessionId } = params;
      if (sessionId === this.#sessionId && this.#due.delete("unload-after-turn")) {
        this.#heldPrompt = line;
        this.#child.stdin.write(lineOf({ id: OWN_ID, method: "session/close", params: { sessionId } }));
        return;
      }
      this.#sessionId = sessionId;
      this.#armed = this.#faults.filter(({ when }) => holds(line, when));
      this.#streamed = "";
    }
    this.#child.stdin.write(line);
  }

  #fromZCode(line: string): void {
    if (this.hasCrashed) return;
    const message = parsed(line);
    if (message.id === OWN_ID) this.#child.stdin.write(this.#heldPrompt);
    else if (message.method === "session/event") this.#passEvent(line, message);
    else this.stdout.write(line);
    if (message.method === "session/event" && this.#armed.length > 0) this.#fireReached(line, message);
  }

  #fireReached(line: string, { params }: Message): void {
    const streamed = this.#streamed + (params.payload?.delta ?? "");
    this.#streamed = streamed.slice(-Math.max(...this.#armed.map(({ after }) => after.length)));
    const firing = this.#armed.filter(({ after }) => streamed.includes(after) || holds(line, after));
    this.#armed = this.#armed.filter((fault) => !firing.includes(fault));
    for (const fault of firing) this.#fire(fault);
  }

  #passEvent(line: string, { params, ...message }: Message): void {
    const due = this.#due;
    if (due.delete("lose-next-event") || (params.type === "turn.completed" && due.delete("lose-turn-end")))
      return;
    if (due.delete("delay-next-event")) {
      this.#lateEvent = line;
      setTimeout(() => this.#releaseLateEvent(), LATE_MS);
      return;
    }
    // A new event would need a sequence number of its own, so a report on the model's request gives up its type.
    const isRenamed = params.type === "session.updated" && due.delete("unknown-event");
    this.stdout.write(isRenamed ? lineOf({ ...message, params: { ...params, type: "future.event" } }) : line);
    if (due.delete("repeat-next-event")) this.stdout.write(line);
    this.#releaseLateEvent();
  }

  #releaseLateEvent(): void {
    if (this.#lateEvent) this.stdout.write(this.#lateEvent);
    this.#lateEvent = "";
  }

  #fire({ fault, bytes = 0 }: TapFault): void {
    switch (fault) {
      case "crash":
        this.hasCrashed = true;
        this.#child.kill("SIGKILL");
        break;
      case "junk-line":
      case "non-object-line":
      case "invalid-utf8":
        this.stdout.write(JUNK[fault]);
        break;
      case "huge-frame":
        this.stdout.write(lineOf({ method: "process/diagnostics", params: { padding: "x".repeat(bytes) } }));
        break;
      case "unknown-request":
        this.stdout.write(
          lineOf({ id: OWN_ID, method: "future/request", params: { sessionId: this.#sessionId } }),
        );
        break;
      default:
        this.#due.add(fault);
    }
  }
}

/** The same process, as it looks with these faults. A crash looks like an uncaught error. */
export function withFaults(child: Child, faults: TapFault[]): Child {
  const faulty = new FaultyZCode(child, faults);
  return {
    pid: child.pid,
    stdin: faulty.stdin,
    stdout: faulty.stdout,
    stderr: child.stderr,
    kill: (signal) => child.kill(signal),
    exited: child.exited.then((exit) => (faulty.hasCrashed ? { code: 1, signal: null } : exit)),
  };
}

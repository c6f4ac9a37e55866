import { setTimeout as sleep } from "node:timers/promises";
import type { Script, Step } from "../../../fake-zcode/index.ts";
import type { Client } from "./clients.ts";
import { cpuMs, peakMegabytes, processTree } from "./processes.ts";

export type Role = "floor" | "bridge" | "peer";

export interface Row {
  name: string;
  /** What `measure` returns, in order, each with its unit last. */
  figures: string[];
  rounds: number;
  build?: "0.14.5";
  /** Who takes part, if not everyone. */
  roles?: Role[];
  /**
   * `phaseMs` is the same for everyone in a round, and the rounds spread it evenly over half a second.
   * So a contender that polls is met at every point of its cycle.
   */
  script(phaseMs: number): Omit<Script, "formatVersion">;
  measure(client: Client, trial: { phaseMs: number; launchedAt: number }): Promise<number[]>;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

// The fake stays locked for 20 ms after a turn. Nobody types that fast, so no contender is charged for it.
const PAUSE_MS = 30;
const WARM_PAUSE_MS = 200;
const REPLY = "Done. 完成。";
const say = (text: string): Step => ({ type: "text", text });
const count = (amount: number): string => amount.toLocaleString("en");

/** Four characters each, like a model's tokens, and all different, so that a swap shows. */
const DELTAS = Array.from(
  { length: 1000 },
  (_, index) => `${index}`.padStart(3, "0") + (index % 10 ? " " : "字"),
);

function flood(deltas: number): Omit<Script, "formatVersion"> {
  const steps: Step[] = [{ type: "text", text: DELTAS, repeat: deltas / DELTAS.length }];
  return { turns: [{ when: "flood", steps }, { steps: [say(REPLY)] }] };
}

const floodText = (deltas: number): string => DELTAS.join("").repeat(deltas / DELTAS.length);

/** Milliseconds from prompt to reply. A turn counts only if its text arrived whole. */
async function timedTurn(client: Client, session: string, prompt: string, expected: string): Promise<number> {
  const pieces: string[] = [];
  const start = performance.now();
  const stopReason = await client.prompt(session, prompt, (text) => pieces.push(text));
  const elapsed = performance.now() - start;
  const text = pieces.join("");
  if (stopReason !== "end_turn") throw new Error(`the turn ended as ${stopReason}`);
  if (text !== expected)
    throw new Error(`wrong text, ${count(text.length)} of ${count(expected.length)} characters`);
  return elapsed;
}

/** A session past its first turn, in which a bridge may still be finding out what ZCode can do. */
async function warmSession(client: Client): Promise<string> {
  const session = await client.newSession();
  await timedTurn(client, session, "hello", REPLY);
  await sleep(WARM_PAUSE_MS);
  return session;
}

const stream: Row = {
  name: "stream",
  figures: ["A turn of 100,000 deltas, ms"],
  rounds: 7,
  script: () => flood(100_000),
  measure: async (client) => [
    await timedTurn(client, await warmSession(client), "flood", floodText(100_000)),
  ],
};

const cancel: Row = {
  name: "cancel",
  figures: ["Cancel to reply in a silent turn, ms"],
  rounds: 9,
  script: () => ({
    turns: [{ when: "wait", steps: [say("Wait."), { type: "delay", ms: 60_000 }] }, { steps: [say(REPLY)] }],
  }),
  async measure(client, { phaseMs }) {
    const session = await warmSession(client);
    let cancelledAt = Number.NaN;
    let timer: NodeJS.Timeout | undefined;
    const stopReason = await client.prompt(session, "wait", () => {
      timer ??= setTimeout(() => {
        cancelledAt = performance.now();
        client.cancel(session);
      }, phaseMs);
    });
    clearTimeout(timer);
    if (stopReason !== "cancelled") throw new Error(`the turn ended as ${stopReason}`);
    return [performance.now() - cancelledAt];
  },
};

function polled(name: string, seconds: number, rounds: number): Row {
  return {
    name,
    figures: [
      `End of a ${seconds} s turn to reply on a polled build, ms`,
      `CPU of that ${seconds} s turn with ZCode's, ms a second`,
    ],
    rounds,
    build: "0.14.5",
    script: (phaseMs) => ({
      turns: [{ steps: [{ type: "delay", ms: seconds * 1000 + phaseMs }, say(REPLY)] }],
    }),
    async measure(client, { phaseMs }) {
      const session = await client.newSession();
      const processes = processTree(client.connection.child.pid);
      const cpuBefore = cpuMs(processes);
      const elapsed = await timedTurn(client, session, "work", REPLY);
      return [elapsed - seconds * 1000 - phaseMs, ((cpuMs(processes) - cpuBefore) * 1000) / elapsed];
    },
  };
}

const launch: Row = {
  name: "launch",
  figures: ["Launch to first session, ZCode starting 500 ms late, ms"],
  rounds: 9,
  script: () => ({ turns: [{ steps: [say(REPLY)] }], faults: { slowStartMs: 500 } }),
  async measure(client, { launchedAt }) {
    const session = await client.newSession();
    const elapsed = performance.now() - launchedAt;
    await timedTurn(client, session, "hello", REPLY);
    return [elapsed];
  },
};

function memory(name: string, deltas: number, rounds: number, roles: Role[]): Row {
  return {
    name,
    figures: [
      `Peak memory while the client does not read ${count(deltas)} deltas, MB`,
      "The same to the end of that turn, MB",
    ],
    rounds,
    roles,
    script: () => flood(deltas),
    async measure(client) {
      const { pid, stdout } = client.connection.child;
      const session = await warmSession(client);
      const processes = processTree(pid);
      // The client reads again only when bridge and ZCode have buffered all that they are going to.
      const stall = async (): Promise<number> => {
        stdout.pause();
        for (let spent = -1000; cpuMs(processes) - spent > 20; await sleep(1000)) spent = cpuMs(processes);
        const peak = peakMegabytes(processes);
        stdout.resume();
        return peak;
      };
      const [stalled] = await Promise.all([stall(), timedTurn(client, session, "flood", floodText(deltas))]);
      return [stalled, peakMegabytes(processes)];
    },
  };
}

const GIVE_UP_MS = 10_000;

function sessions(amount: number): Row {
  const tags = Array.from({ length: amount }, (_, index) => `[${index}]`);
  return {
    name: `sessions-${amount}`,
    figures: [`${amount} sessions, each prompted at once for a 200 ms turn, ms`],
    rounds: 5,
    script: () => ({
      turns: tags.map((tag) => ({ when: tag, steps: [{ type: "delay", ms: 200 }, say(tag)] })),
    }),
    async measure(client) {
      const opened = await Promise.all(
        tags.map(async (tag) => ({ tag, session: await client.newSession() })),
      );
      const start = performance.now();
      let answered = 0;
      await new Promise<void>((resolve, reject) => {
        const silence = setTimeout(
          () => reject(new Error(`${answered} of ${amount} answered`)),
          GIVE_UP_MS,
        ).unref();
        for (const { tag, session } of opened) {
          timedTurn(client, session, tag, tag).then(
            () => (++answered === amount ? resolve() : silence.refresh()),
            reject,
          );
        }
      });
      return [performance.now() - start];
    },
  };
}

const history: Row = {
  name: "history",
  figures: ["A prompt after 100 turns, ms", "A prompt after 1,000 turns, ms"],
  rounds: 1,
  script: () => ({ turns: [{ steps: [say(REPLY)] }] }),
  async measure(client) {
    const session = await client.newSession();
    const times: number[] = [];
    while (times.length < 1021) {
      await sleep(PAUSE_MS);
      try {
        times.push(await timedTurn(client, session, "hello", REPLY));
      } catch (error) {
        if (!/already running/.test(String(error))) throw error;
      }
    }
    return [median(times.slice(100, 121)), median(times.slice(1000))];
  },
};

export const ROWS: Row[] = [
  stream,
  cancel,
  polled("polled", 1, 9),
  polled("polled-long", 10, 5),
  launch,
  memory("memory", 400_000, 3, ["bridge", "peer"]),
  // A peer that buffers everything would need several gigabytes.
  memory("memory-10x", 4_000_000, 1, ["bridge"]),
  sessions(50),
  sessions(500),
  history,
];

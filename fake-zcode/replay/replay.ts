// Stands in for the `zcode` program by playing a recording over this process's stdio.

import { homedir } from "node:os";
import { resolve } from "node:path";
import { Bindings } from "../traffic/bindings.ts";
import { frameOf, isRequest, type Traffic } from "../traffic/frames.ts";
import { lineOf, onTraffic } from "../traffic/lines.ts";
import { type RecordedProcess, readRecording } from "../traffic/recording.ts";
import { Journal } from "./journal.ts";
import { Mismatch, type Output, Player } from "./player.ts";

/** How long a frame that came early waits for the one recorded before it. */
const HOLD_MS = 15_000;
const PATH_FLAGS: Record<string, string> = { "--cwd": "cwd", "--attach": "localPath" };

/** `--stdio` changes nothing in ZCode. A path is put under a key that marks it as one. */
function comparable(args: string[]): unknown[] {
  return args
    .filter((arg) => arg !== "--stdio")
    .map((arg, index, all) => ({ [PATH_FLAGS[all[index - 1] ?? ""] ?? "arg"]: arg }));
}

interface Found {
  process: RecordedProcess;
  /** What the paths in its arguments have become. */
  bindings: Bindings;
}

/** The recorded processes that had these arguments. */
export function launchedLike(processes: RecordedProcess[], args: string[]): Found[] {
  return processes
    .map((process) => ({ process, bindings: new Bindings() }))
    .filter(({ process, bindings }) => bindings.match(comparable(process.args), comparable(args)));
}

/** Launches with the same arguments take their recorded processes in turn. */
function chooseProcess(path: string, processes: RecordedProcess[], args: string[]): Found {
  const alike = launchedLike(processes, args);
  const [first] = alike;
  if (!first)
    throw new Mismatch(undefined, { launchOneOf: processes.map(({ args }) => args) }, { launch: args });
  if (alike.length === 1) return first;
  const journal = new Journal<number>(homedir(), [resolve(path), first.process.args]);
  journal.add(process.pid);
  return alike[journal.read().lastIndexOf(process.pid) % alike.length] ?? first;
}

function writeTraffic(traffic: Traffic): void {
  process.stdout.write(lineOf(traffic));
}

function play({ process: recorded, bindings }: Found): Promise<number> {
  return new Promise((exit, fail) => {
    const player = new Player(recorded, bindings, (output: Output) => {
      if ("zcode" in output) writeTraffic(output.zcode);
      else if ("stderr" in output) process.stderr.write(`${output.stderr}\n`);
      else exit(output.exit);
    });
    const finish = (): void => {
      try {
        player.finish();
        exit(0);
      } catch (error) {
        fail(error);
      }
    };
    let holdTimer: NodeJS.Timeout | undefined;
    process.stdin.on("end", finish);
    onTraffic(process.stdin, (traffic) => {
      try {
        player.receive(traffic);
      } catch (error) {
        const frame = frameOf(traffic);
        if (isRequest(frame)) {
          writeTraffic({ error: { code: -32603, message: (error as Error).message }, id: frame.id });
        }
        fail(error);
      }
      if (player.isHolding) holdTimer ??= setTimeout(finish, HOLD_MS);
      else holdTimer = void clearTimeout(holdTimer);
    });
  });
}

/**
 * Resolves to the exit code: 1 if the client left the recording.
 * @throws RecordingError
 */
export async function replay(path: string, args: string[]): Promise<number> {
  const { processes } = readRecording(path);
  try {
    return await play(chooseProcess(path, processes, args));
  } catch (error) {
    if (!(error instanceof Mismatch)) throw error;
    process.stderr.write(`fake-zcode: ${path}: ${error.message} Record again with this client.\n`);
    return 1;
  }
}

// Stands in for the `zcode` program by playing a recording over this process's stdio.
import { createHash } from "node:crypto";
import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { Bindings } from "./bindings.ts";
import { Mismatch, type Output, Player } from "./player.ts";
import { isFrame, type RecordedProcess, readRecording, type Traffic } from "./recording.ts";

/** How long a frame that came early waits for the one recorded before it. */
const HOLD_MS = 15_000;
const PATH_FLAGS: Record<string, string> = { "--cwd": "cwd", "--attach": "localPath" };

/** `--stdio` changes nothing in ZCode. A path is put under a key that marks it as one. */
function comparable(args: string[]): unknown[] {
  return args
    .filter((arg) => arg !== "--stdio")
    .map((arg, index, all) => ({ [PATH_FLAGS[all[index - 1] ?? ""] ?? "arg"]: arg }));
}

/** Launches with the same arguments take their recorded processes in turn; the count is kept under HOME. */
function chooseProcess(path: string, processes: RecordedProcess[], args: string[]): RecordedProcess {
  const alike = processes.filter((process) =>
    new Bindings().match(comparable(process.args), comparable(args)),
  );
  const [first] = alike;
  if (!first)
    throw new Mismatch(undefined, { launchOneOf: processes.map(({ args }) => args) }, { launch: args });
  if (alike.length === 1) return first;
  const name = createHash("sha256").update(JSON.stringify([resolve(path), first.args]));
  const ledger = join(homedir(), ".fake-zcode", "replays", name.digest("hex"));
  mkdirSync(dirname(ledger), { recursive: true });
  appendFileSync(ledger, `${process.pid}\n`);
  return (
    alike[readFileSync(ledger, "utf8").split("\n").lastIndexOf(`${process.pid}`) % alike.length] ?? first
  );
}

function parseTraffic(line: string): Traffic {
  try {
    const value: unknown = JSON.parse(line);
    return isFrame(value) ? value : line;
  } catch {
    return line;
  }
}

function writeTraffic(traffic: Traffic): void {
  process.stdout.write(`${isFrame(traffic) ? JSON.stringify(traffic) : traffic}\n`);
}

/** Not `readline`, which on newer Nodes also ends a line at U+2028, a character that JSON leaves bare. */
function onStdinLine(listener: (line: string) => void): void {
  let open = "";
  process.stdin.setEncoding("utf8").on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = open + lines[0];
    open = lines.pop() ?? "";
    lines.forEach(listener);
  });
  process.stdin.prependListener("end", () => listener(open));
}

function play(recorded: RecordedProcess, args: string[]): Promise<number> {
  return new Promise((exit, fail) => {
    const bindings = new Bindings();
    bindings.match(comparable(recorded.args), comparable(args));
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
    onStdinLine((line) => {
      if (line.trim() === "") return;
      const traffic = parseTraffic(line);
      try {
        player.receive(traffic);
      } catch (error) {
        if (isFrame(traffic) && "method" in traffic && "id" in traffic) {
          writeTraffic({ error: { code: -32603, message: (error as Error).message }, id: traffic.id });
        }
        fail(error);
      }
      if (player.isHolding) holdTimer ??= setTimeout(finish, HOLD_MS);
      else holdTimer = void clearTimeout(holdTimer);
    });
  });
}

/**
 * Resolves to the exit code, once all output is written: 1 if the client left the recording.
 * @throws RecordingError
 */
export async function replay(path: string, args: string[]): Promise<number> {
  const { processes } = readRecording(path);
  try {
    return await play(chooseProcess(path, processes, args), args);
  } catch (error) {
    if (!(error instanceof Mismatch)) throw error;
    process.stderr.write(`fake-zcode: ${path}: ${error.message} Record again with this client.\n`);
    return 1;
  } finally {
    await Promise.all(
      [process.stdout, process.stderr].map((stream) => new Promise((flushed) => stream.write("", flushed))),
    );
  }
}

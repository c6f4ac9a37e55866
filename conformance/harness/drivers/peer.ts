import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import spawn from "cross-spawn";
import { splitLines } from "../../../fake-zcode/index.ts";
import type { Exit, Launch, Message } from "../../model/transcript.ts";
import { parseLine } from "./lines.ts";
import { killProgram } from "./programs.ts";
import type { Recorder } from "./recorder.ts";
import type { Peer } from "./stage.ts";

/** A peer on a pair of streams. It counts as exited when its output ends. */
export function streamPeer(recorder: Recorder, launch: Launch, input: Writable, output: Readable): Peer {
  const link = recorder.launches.push(launch) - 1;
  const listeners: ((message: Message) => void)[] = [];
  const feed = splitLines((text) => {
    const line = parseLine(text);
    recorder.record(launch.party, "client", link, line);
    if (line.text === undefined) for (const listener of listeners) listener(line.message);
  });
  output.on("data", feed).on("end", () => feed());
  // A peer that has gone shows as a missing reply, which says more than a broken pipe.
  input.on("error", () => {});
  return {
    link,
    send(message, blanks = 0) {
      const text = typeof message === "string" ? message : JSON.stringify(message);
      recorder.record("client", launch.party, link, parseLine(text));
      const line = `${text}\n`;
      const pieces = blanks > 0 ? [line.slice(0, 1), Buffer.alloc(blanks, " "), line.slice(1)] : [line];
      for (const piece of pieces) input.write(piece);
    },
    onMessage: (listener) => void listeners.push(listener),
    exited: new Promise((resolve) => output.on("close", () => resolve({ code: null, signal: null }))),
    end: () => void input.end(),
    kill: () => void output.destroy(),
  };
}

export function processPeer(
  recorder: Recorder,
  launch: Launch,
  [program = "", ...args]: string[],
  options: { cwd: string; env: NodeJS.ProcessEnv },
): Peer {
  // Node alone cannot start a `.cmd` file, which is what npm installs on Windows.
  const child = spawn(program, args, options) as ChildProcessWithoutNullStreams;
  recorder.started.add(child.pid);
  const peer = streamPeer(recorder, launch, child.stdin, child.stdout);
  child.stderr.setEncoding("utf8").on("data", (text) => {
    launch.stderr += text;
  });
  let isAsked = false;
  const exited = once(child, "close").then(
    ([code, signal]): Exit => ({ code, signal }),
    (error: Error): Exit => {
      launch.stderr += `${error.message}\n`;
      return { code: 127, signal: null };
    },
  );
  // A child that it left behind may hold the pipes open for ever.
  child.on("exit", () => {
    isAsked = child.killed || child.stdin.writableEnded;
    setTimeout(() => [child.stdout, child.stderr].map((pipe) => pipe.destroy()), 2000).unref();
  });
  return {
    ...peer,
    exited: exited.then((exit) => {
      recorder.tap?.drain();
      recorder.noteExit(launch, exit, isAsked);
      return exit;
    }),
    kill: (signal) => killProgram(child, signal),
  };
}

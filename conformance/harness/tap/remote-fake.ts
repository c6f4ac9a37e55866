// The tap's end of its connection to the fake's thread. To the tap it looks like a child process.
import { connect } from "node:net";
import { PassThrough, type Readable, Writable } from "node:stream";
import type { Exit } from "../../model/transcript.ts";
import { packet, splitPackets } from "./packets.ts";

export type ToFake =
  | { kind: "start"; args: string[]; env: NodeJS.ProcessEnv; cwd: string }
  | { kind: "stdin" | "stdin-ended" | "stdout-closed" }
  | { kind: "signal"; signal: NodeJS.Signals };

export type FromFake = { kind: "stdout" | "stderr" } | { kind: "exit"; code: number };

export interface Child {
  pid?: number;
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  kill(signal: NodeJS.Signals): void;
  /** Settles as it ends, which may be before its output has been read. */
  exited: Promise<Exit>;
}

export function startRemoteFake(address: string, args: string[]): Child {
  const socket = connect(address);
  const send = (header: ToFake, body?: Buffer, done?: () => void): void =>
    void socket.write(packet(header, body), () => done?.());
  const output = { stdout: new PassThrough(), stderr: new PassThrough() };
  send({ kind: "start", args, env: process.env, cwd: process.cwd() });
  output.stdout.on("close", () => output.stdout.writableEnded || send({ kind: "stdout-closed" }));
  for (const stream of Object.values(output))
    for (const event of ["drain", "close"]) stream.on(event, () => socket.resume());

  const exited = new Promise<Exit>((resolve) => {
    const hear = (header: FromFake, body: Buffer): void => {
      if (header.kind === "exit") resolve({ code: header.code, signal: null });
      else if (output[header.kind].writable && !output[header.kind].write(body)) socket.pause();
    };
    socket.on("data", splitPackets(hear));
    // It closes next, and a fake that went without a word counts as killed.
    socket.on("error", () => {});
    socket.on("close", () => resolve({ code: null, signal: "SIGKILL" }));
  });
  void exited.then(() => Object.values(output).map((stream) => stream.end()));

  return {
    ...output,
    stdin: new Writable({
      write: (chunk, _, done) => send({ kind: "stdin" }, chunk, done),
      final: (done) => send({ kind: "stdin-ended" }, undefined, done),
    }),
    kill: (signal) => send({ kind: "signal", signal }),
    exited,
  };
}

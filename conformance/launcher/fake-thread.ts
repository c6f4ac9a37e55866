// A worker thread that plays the fake for the taps of one scenario at a time. A fake in a process of its own
// spends most of its time on loading and compiling. Each launch here is a new fake, with its tap's environment.
import { createServer, type Server, type Socket } from "node:net";
import { PassThrough, Writable } from "node:stream";
import { parentPort } from "node:worker_threads";
import { launchFake } from "../../fake-zcode/launch.ts";
import { packet, splitPackets } from "./packets.ts";
import type { FromFake, ToFake } from "./remote-fake.ts";

/** Each is answered once it is done. */
export type Order = { kind: "serve"; address: string; variables: Record<string, string> } | { kind: "stop" };

/** The fake lives as long as its tap: a signal that kills the tap outright would have hit ZCode. */
function serveTap(socket: Socket, variables: Record<string, string>): void {
  const output = (kind: "stdout" | "stderr"): Writable =>
    new Writable({
      write(chunk, _, done) {
        if (socket.writable) socket.write(packet<FromFake>({ kind }, chunk), () => done());
        else done();
      },
    });
  const streams = { stdin: new PassThrough(), stdout: output("stdout"), stderr: output("stderr") };
  const exit = (code: number): void => void socket.end(packet<FromFake>({ kind: "exit", code }));
  let fake: ReturnType<typeof launchFake> | undefined;

  const hear = (header: ToFake, body: Buffer): void => {
    if (header.kind === "start") {
      try {
        fake = launchFake({ ...header, ...streams, env: { ...variables, ...header.env } });
        void fake.exitCode.then((code) => streams.stderr.write("", () => exit(code)));
      } catch (error) {
        streams.stderr.write(`fake-zcode: ${(error as Error).message}\n`, () => exit(2));
      }
    } else if (header.kind === "signal") fake?.kill(header.signal);
    else if (header.kind === "stdin") streams.stdin.write(body);
    else if (header.kind === "stdin-ended") streams.stdin.end();
    else streams.stdout.destroy(new Error("write EPIPE"));
  };
  socket.on("data", splitPackets(hear));
  // It closes next.
  socket.on("error", () => {});
  socket.on("close", () => fake?.kill("SIGKILL"));
}

const sockets = new Set<Socket>();
let server: Server | undefined;

parentPort?.on("message", (order: Order) => {
  const answer = (): void => parentPort?.postMessage("done");
  if (order.kind === "serve") {
    server = createServer((socket) => {
      sockets.add(socket.on("close", () => sockets.delete(socket)));
      serveTap(socket, order.variables);
    }).listen(order.address, answer);
  } else {
    for (const socket of sockets) socket.destroy();
    server?.close(answer);
  }
});

// A worker thread that plays the fake for taps. A fake in a process of its own spends most of its
// time on loading and compiling. Each launch here is a new fake, with its tap's environment.
import { setMaxListeners } from "node:events";
import { createServer, type Socket } from "node:net";
import { addAbortSignal, PassThrough, Writable } from "node:stream";
import { type MessagePort, parentPort } from "node:worker_threads";
import { launchFake } from "../../../fake-zcode/index.ts";
import { packet, splitPackets } from "./packets.ts";
import type { FromFake, ToFake } from "./remote-fake.ts";

/** Serves one scenario. The port answers when the socket listens, and again when a message to it has closed the socket. */
export interface Order {
  socket: string;
  variables: Record<string, string>;
  port: MessagePort;
}

type Fake = ReturnType<typeof launchFake>;

function startFake(launch: Parameters<typeof launchFake>[0], { variables }: Order): Fake {
  try {
    return launchFake({ ...launch, env: { ...variables, ...launch.env } });
  } catch (error) {
    launch.stderr.write(`fake-zcode: ${(error as Error).message}\n`);
    return { exitCode: Promise.resolve(2), kill: () => {} };
  }
}

/** The fake lives as long as its tap: a signal that kills the tap outright would have hit ZCode. */
function serveTap(socket: Socket, order: Order): void {
  const output = (kind: "stdout" | "stderr"): Writable =>
    new Writable({
      write(chunk, _, done) {
        if (socket.writable) socket.write(packet<FromFake>({ kind }, chunk), () => done());
        else done();
      },
    });
  const streams = { stdin: new PassThrough(), stdout: output("stdout"), stderr: output("stderr") };
  const exit = (code: number): void => void socket.end(packet<FromFake>({ kind: "exit", code }));
  let fake: Fake | undefined;

  const hear = (header: ToFake, body: Buffer): void => {
    if (header.kind === "start") {
      fake = startFake({ ...header, ...streams }, order);
      void fake.exitCode.then((code) => streams.stderr.write("", () => exit(code)));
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

parentPort?.on("message", (order: Order) => {
  const { socket, port } = order;
  const over = new AbortController();
  setMaxListeners(0, over.signal);
  const server = createServer((tap) => serveTap(addAbortSignal(over.signal, tap), order));
  server.listen(socket, () => port.postMessage("listening"));
  port.once("message", () => {
    over.abort();
    server.close(() => port.postMessage("stopped"));
  });
});

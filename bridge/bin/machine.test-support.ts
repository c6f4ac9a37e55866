// A user's machine for tests of the bundled programs: a home, an installed fake ZCode, and servers on loopback.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { installFakeZCode, type Script } from "../../fake-zcode/index.ts";

type Env = Record<string, string> & { HOME: string };
// biome-ignore lint/suspicious/noExplicitAny: tests look into replies freely
type Reply = any;

/** Objects among `files` are saved as JSON. */
export function save(folder: string, files: Record<string, string | Buffer | object>): void {
  for (const [name, content] of Object.entries(files)) {
    const isRaw = typeof content === "string" || Buffer.isBuffer(content);
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content));
  }
}

/** The environment of a new home with these files. */
export function machine(build: string, files: Parameters<typeof save>[1] = {}, script?: Script): Env {
  const dir = mkdtempSync(join(tmpdir(), "user-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }));
  const HOME = join(dir, "home");
  mkdirSync(HOME);
  save(HOME, files);
  return { HOME, USERPROFILE: HOME, LANG: "C", ZCODE_BIN: installFakeZCode({ dir, build, script }).entry };
}

export function agentHelp(env: Env, args: string[], input = ""): Promise<Reply> {
  return new Promise((done) => {
    const program = resolve("dist/zcode-agent-help.js");
    execFile(process.execPath, [program, ...args], { env, cwd: env.HOME }, (error, stdout, stderr) =>
      done({ status: error?.code ?? 0, stdout, stderr }),
    ).stdin?.end(input);
  });
}

/** Starts the ACP bridge. `call` gives a request's result or error. */
export function startBridge(env: Env, program = ["dist/zcode-acp-bridge.js"]) {
  const bridge = spawn(process.execPath, program, { env });
  const closed = once(bridge, "close");
  const end = async (): Promise<unknown> => bridge.stdin.end() && closed;
  onTestFinished(async () => void (await end()));
  const lines = createInterface(bridge.stdout)[Symbol.asyncIterator]();
  const seen = { stderr: "", updates: [] as Reply[] };
  bridge.stderr.on("data", (text) => (seen.stderr += text));
  const call = async (method: string, params: object): Promise<Reply> => {
    bridge.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: method, method, params })}\n`);
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const message = JSON.parse(line.value);
      if (message.id === method) return message.result ?? message.error;
      seen.updates.push(message.params.update);
    }
    throw new Error(`The bridge ended before its reply to ${method}.`);
  };
  return { call, seen, end };
}

/** Serves on loopback until the test ends, and gives the address. */
export async function listen(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

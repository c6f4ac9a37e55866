// A very small ZCode client with one bug: it does not answer ZCode's requests.
// Pass --fixed to answer them.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const zcode = spawn(process.execPath, [process.env.ZCODE_BIN, "app-server"], {
  stdio: ["pipe", "pipe", "inherit"],
});
const send = (message) => zcode.stdin.write(`${JSON.stringify(message)}\n`);
const workspace = { workspacePath: process.cwd(), workspaceKey: process.cwd() };

send({ id: 1, method: "session/create", params: { workspace } });
for await (const line of createInterface({ input: zcode.stdout })) {
  const { id, method, error } = JSON.parse(line);
  const isRequest = method && id !== undefined;
  if (isRequest && process.argv.includes("--fixed"))
    send({ id, error: { code: -32601, message: "Method not found" } });
  if (id === 1) {
    console.log(error ? `No session: ${error.message}` : "The session is open.");
    zcode.stdin.end();
  }
}

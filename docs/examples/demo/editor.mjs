// A very small ACP client. It sends each argument as a prompt, prints what an editor would show,
// and allows every request. Use it only on the fake ZCode.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const bridge = spawn("zcode-acp-bridge", { stdio: ["pipe", "pipe", "inherit"] });
const lines = createInterface({ input: bridge.stdout })[Symbol.asyncIterator]();
const send = (message) => bridge.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

function printDiff({ oldText, newText }) {
  const [before, after] = [oldText ?? "", newText].map((text) => text.split("\n"));
  for (const line of before) if (!after.includes(line)) console.log(`  - ${line}`);
  for (const line of after) if (!before.includes(line)) console.log(`  + ${line}`);
}

function allow(id, { toolCall, options }) {
  console.log(`[dialog] ${toolCall.title}`);
  for (const part of toolCall.content ?? []) if (part.type === "diff") printDiff(part);
  const { name, optionId } = options.find(({ kind }) => kind === "allow_once");
  console.log(`[answer] ${name}`);
  send({ id, result: { outcome: { outcome: "selected", optionId } } });
}

async function call(method, params) {
  send({ id: method, method, params });
  for (let line = await lines.next(); !line.done; line = await lines.next()) {
    const message = JSON.parse(line.value);
    const update = message.params?.update;
    if (message.error) throw new Error(message.error.message);
    if (message.id === method) return message.result;
    if (message.method === "session/request_permission") allow(message.id, message.params);
    if (update?.sessionUpdate === "agent_message_chunk") process.stdout.write(update.content.text);
  }
  throw new Error("The bridge exited.");
}

await call("initialize", { protocolVersion: 1 });
const { sessionId } = await call("session/new", { cwd: process.cwd(), mcpServers: [] });
for (const text of process.argv.slice(2)) {
  console.log(`> ${text}`);
  await call("session/prompt", { sessionId, prompt: [{ type: "text", text }] });
  console.log("\n");
}
bridge.stdin.end();

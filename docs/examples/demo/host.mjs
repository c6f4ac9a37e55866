// A very small MCP host. It calls one tool, and prints the result: node host.mjs TOOL JSON
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const [name, input = "{}"] = process.argv.slice(2);
const server = spawn("zcode-mcp-server", { stdio: ["pipe", "pipe", "inherit"] });
const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

const clientInfo = { name: "demo", version: "1" };
send({
  id: 1,
  method: "initialize",
  params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo },
});
for await (const line of createInterface({ input: server.stdout })) {
  const { id, result, error } = JSON.parse(line);
  if (error) throw new Error(error.message);
  if (id === 1) {
    send({ method: "notifications/initialized" });
    send({ id: 2, method: "tools/call", params: { name, arguments: JSON.parse(input) } });
  }
  if (id === 2) {
    console.log(result.isError ? result.content[0].text : JSON.stringify(result.structuredContent, null, 2));
    server.stdin.end();
  }
}

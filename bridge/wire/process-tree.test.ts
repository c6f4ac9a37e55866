import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";

test("a ZCode that ignores its input's end and SIGTERM still ends when the bridge is killed", async () => {
  // The connection closes when its process ends, even if nothing reaps that process.
  const server = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const zcode = `process.on("SIGTERM", () => {});
    require("node:net").connect(${server.address().port}, "127.0.0.1").on("close", () => process.exit());`;
  const source = `import { spawnTree } from ${JSON.stringify(new URL("./process-tree.ts", import.meta.url))};
    spawnTree(process.execPath, ["-e", ${JSON.stringify(zcode)}], { env: {} });`;
  const bridge = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", source]);
  const [socket] = await once(server, "connection");
  onTestFinished(() => void socket.destroy());

  bridge.kill("SIGKILL");
  await expect(once(socket.resume(), "close")).resolves.toEqual([false]);
});

// Defects that only a running process can have. They test the runner and the tap as much as the checks.
import { test } from "vitest";
import { resolveBuild } from "../../fake-zcode/index.ts";
import { judge } from "../harness/runner/judge.ts";
import { play } from "../harness/runner/play.ts";
import { fakeTarget } from "../harness/targets/fake.ts";
import { ACP_SUITE } from "./acp/index.ts";

const scenario = ACP_SUITE.scenarios.find(({ id }) => id === "acp.text");

/** Answers as a good bridge would, with no ZCode behind it. */
const POLITE = `
  const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
  const results = { initialize: { protocolVersion: 1 }, "session/new": { sessionId: "s" }, "session/prompt": { stopReason: "end_turn" } };
  const update = { sessionUpdate: "agent_message_chunk", content: { type: "text", text: "Hello, 世界!" } };
  const serve = () => require("node:readline").createInterface(process.stdin).on("line", (line) => {
    const { id, method } = JSON.parse(line);
    if (method === "session/prompt") send({ method: "session/update", params: { sessionId: "s", update } });
    send({ id, result: results[method] });
  });`;

const START_ZCODE = `
  const zcode = require("node:child_process").spawn(process.env.ZCODE_BIN, ["app-server"]);
  zcode.stdin.write('{"jsonrpc":"2.0","id":1,"method":"session/list"}\\n');`;

async function failures(source, patienceMs) {
  const commands = { acp: [process.execPath, "-e", source] };
  // This build outlives its standard input.
  const transcript = await play(scenario, fakeTarget(resolveBuild("0.15.0")), commands, patienceMs);
  return judge(ACP_SUITE.checks, transcript).flatMap(({ check, failure }) => (failure ? check : []));
}

test.concurrent.for([
  ["does nothing wrong", `${POLITE} serve()`, []],
  ["never answers", "setInterval(() => {}, 1000)", ["acp.finishes", "acp.rpc.one-reply"], 200],
  [
    "exits at its first request",
    "process.stdin.on('data', () => process.exit(1))",
    ["acp.finishes", "acp.rpc.one-reply"],
  ],
  ["prints a banner", `${POLITE} console.log("ready"); serve()`, ["acp.rpc.only-frames"]],
  [
    "leaves a file",
    `${POLITE} require("node:fs").writeFileSync(require("node:os").tmpdir() + "/key.json", ""); serve()`,
    ["acp.exit.no-files"],
  ],
  [
    "talks JSON-RPC to ZCode, and leaves it running",
    `${POLITE} ${START_ZCODE} zcode.stdout.once("data", () => serve().on("close", () => process.exit()))`,
    ["acp.exit.no-process", "acp.zcode.envelope"],
    15_000,
  ],
])("a bridge that %s", async ([, source, expected, patienceMs], { expect }) => {
  expect(await failures(source, patienceMs)).toEqual(expected);
});

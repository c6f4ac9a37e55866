import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { digest } from "./digest.ts";
import { configuredHome, HANG, replies, say, scratchFolder, TestClient } from "./test-client.ts";

const scripted = (faults, steps = []) => ({ script: { formatVersion: 1, turns: [{ steps }], faults } });

test("a slow start reports each migration, and then answers what was sent meanwhile", async () => {
  const client = new TestClient("0.18.0", [], scripted({ slowStorageMs: 24 }));
  await client.request("runtime/capabilities");
  const phases = client.frames.map(({ params }) => params?.phase ?? "reply");
  expect([...new Set(phases)]).toEqual(["checking", "migrating", "committing", "ready", "reply"]);
  expect(phases.filter((phase) => phase === "migrating")).toHaveLength(24);
});

test.skipIf(process.platform === "win32").each([
  ["x".repeat(60), "listen EINVAL"],
  ["/no-such-folder", "listen EACCES"],
])("the temporary folder %s kills the app-server", async (TMPDIR, message) => {
  const { fake } = new TestClient("0.18.0", [], { env: { TMPDIR } });
  expect((await fake.exited).code).toBe(1);
  expect(await text(fake.stderr)).toContain(message);
});

test.each([
  ["SIGTERM", 1],
  ["SIGKILL", 0],
])("after %s in mid-turn, %i answers are stored", async (signal, stored) => {
  const env = configuredHome("0.18.0");
  const first = new TestClient("0.18.0", [], {
    env,
    ...scripted({ slowExitMs: 5 }, [say("half".repeat(2000)), HANG]),
  });
  await first.open();
  await first.call("session/send", { content: "go" });
  await first.seen("text_delta");
  first.fake.kill(signal);
  await first.fake.exited;
  const second = new TestClient("0.18.0", [], { env });
  expect(replies(await second.call("session/resume", { sessionId: first.sessionId }))).toHaveLength(stored);
});

test.each([
  ["is used", { ZCODE_PERSONAL_PROVIDER_CONFIG_FILE: undefined }, true],
  ["is skipped when both files are named", {}, false],
])("the App's newer provider table %s", async (_, change, used) => {
  const ZCODE_DATA_BASE_DIR = scratchFolder();
  const copy = join(
    ZCODE_DATA_BASE_DIR,
    ".zcode/v2/runtime/provider/linux-x86_64/4.0.0/e/zcode-builtin.json",
  );
  mkdirSync(dirname(copy), { recursive: true });
  writeFileSync(copy, JSON.stringify({ schemaVersion: 1, revision: 7, config: {} }));
  const env = { ...configuredHome("0.18.0"), ZCODE_DATA_BASE_DIR, ...change };
  const client = new TestClient("0.18.0", [], { env });
  await client.request("provider/updateAccountConfig", {
    revision: "1",
    basedOnZCodeBuiltinRevision: `zcode-builtin:7:${digest(copy)}`,
    providers: { "account:a": { access: { entitled: true }, builtinModelIds: ["m"] } },
    states: {},
  });
  const { settings } = await client.open();
  expect(settings.model.available.some(({ ref }) => ref.providerId === "account:a")).toBe(used);
});

test.each([
  [["ZCODE_HTTP_PROXY"], undefined, true],
  [["ZCODE_HTTP_PROXY"], "other.test, 127.0.0.1", false],
  [["HTTP_PROXY", "HTTPS_PROXY"], undefined, false],
])("with %j and the exemptions %s, a model call is proxied: %s", async (names, ZCODE_NO_PROXY, proxied) => {
  const targets = [];
  // One server is both. A proxy is asked for a whole URL, and a provider for a path.
  const server = createServer((request, response) => {
    targets.push(request.url);
    response.writeHead(401).end('{"error":{"message":"No such key"}}');
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const baseUrl = `http://127.0.0.1:${server.address().port}`;
  const proxies = Object.fromEntries(names.map((name) => [name, baseUrl]));
  const env = { ...configuredHome("0.18.0", { baseUrl }), ...proxies, ZCODE_NO_PROXY };
  const client = new TestClient("0.18.0", [], { env, script: undefined });
  await client.open();
  expect(JSON.stringify((await client.prompt()).projection.lastError)).toContain("No such key");
  expect(targets).toEqual([`${proxied ? baseUrl : ""}/v1/messages`]);
});

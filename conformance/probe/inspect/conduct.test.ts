// A client that is no bridge: it runs on an installed fake, and `inspect` judges the fake's log of it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { expect, test } from "vitest";
import { project } from "../../cli/project.test-support.ts";

const { cwd, zob, read, write } = project();
const workspace = { workspacePath: cwd, workspaceKey: cwd };

/** Sends each frame, and waits for the one line that it brings. */
async function logOf(name, build, frames) {
  const install = [
    resolve("dist/fake-zcode.js"),
    "install",
    name,
    "--build",
    build,
    "--home",
    `${name}-home`,
    "--json",
  ];
  const { entry, env } = JSON.parse(execFileSync(process.execPath, install, { cwd, encoding: "utf8" }));
  const child = spawn(process.execPath, [entry, "app-server"], {
    cwd,
    env: { ...env, FAKE_ZCODE_LOG: join(cwd, `${name}.jsonl`) },
  });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  for (const [id, frame] of frames.entries()) {
    child.stdin.write(`${JSON.stringify({ id, ...frame })}\n`);
    await lines.next();
  }
  child.kill();
  await once(child, "close");
  return `${name}.jsonl`;
}

const failuresIn = (out) =>
  Object.fromEntries(
    JSON.parse(read(`${out}/matrix.json`)).results.flatMap(({ check, failure }) =>
      failure ? [[check, failure.actual]] : [],
    ),
  );

test("each lapse fails its check and names its line, and a list accepts them", async () => {
  const log = await logOf("careless", "0.16.1", [
    { jsonrpc: "2.0", method: "session/list" },
    { method: "session/list", params: { colour: "green" } },
    { method: "session/steer", params: {} },
    { method: "usage/stats", params: { range: "7d" } },
    { method: "session/create", params: { workspace } },
  ]);
  const { code, stdout } = await zob(`inspect ${log} --out careless`);
  expect(code).toBe(1);
  expect(stdout).toMatch(/At fault: the client.*Fix the client/s);
  expect(stdout).not.toMatch(/(fault:?|Fix) +the bridge/);
  expect(failuresIn("careless")).toEqual({
    "client.envelope": expect.stringMatching(/^line 3: ZCode could not read/),
    "client.params-accepted": expect.stringMatching(/^line 5: session\/list was refused .*colour/),
    "client.methods-exist": "line 7: session/steer is missing",
    "client.not-deprecated": "line 9: usage/stats is deprecated",
    "client.requests-answered": "line 12: session/requestRuntimePreferences was left unanswered",
  });
  write(
    "known.json",
    JSON.stringify({ formatVersion: 1, expected: [{ check: "client.*", reason: "Later" }] }),
  );
  expect(await zob(`inspect ${log} --expected known.json`)).toMatchObject({ code: 0 });
});

test("a client with no lapse passes, and is told on which builds it would break", async () => {
  const log = await logOf("careful", "0.15.0", [
    { method: "session/list", params: { includeArchived: true } },
  ]);
  const { code, stdout } = await zob(`inspect ${log} --out careful`);
  expect(stdout).toMatch(/on 0\.17\.1 and 0\.18\.0: session\/list is refused .*includeArchived/);
  expect([code, failuresIn("careful")]).toEqual([0, {}]);
});

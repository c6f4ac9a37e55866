// A bridge must not be able to tell the tap from ZCode's own process.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, test, vi } from "vitest";
import { resolveBuild } from "../../../fake-zcode/index.ts";
import { Recorder } from "../drivers/recorder.ts";
import { inSandbox } from "../runner/sandbox.ts";
import { fakeTarget } from "../targets/fake.ts";
import { serveFake } from "./fake-threads.ts";

const REQUEST = `${JSON.stringify({ id: 1, method: "session/list", params: {} })}\n`;

/** The processes of a group that still run. */
function membersOf(group: number): string[] {
  return readdirSync("/proc").filter((pid) => {
    try {
      const [state, , pgid] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
      return state !== "Z" && Number(pgid) === group;
    } catch {
      return false;
    }
  });
}

describe.runIf(process.platform === "linux")("a tap", () => {
  const withZCode = (args: string[], use, { faults = {}, env = {} } = {}) =>
    inSandbox({}, async (sandbox) => {
      const scenario = { id: "test", script: { formatVersion: 1, turns: [], faults } };
      const prepared = await fakeTarget(resolveBuild("0.16.1")).prepare(scenario, sandbox);
      const folder = join(sandbox.root, "it's a tap");
      mkdirSync(folder);
      const { socket, stop } = await serveFake(folder, prepared.fakeVariables);
      const recorder = new Recorder(folder, { entry: prepared.entry, fakeSocket: socket });
      const child = spawn(recorder.tap.entry, args, {
        cwd: sandbox.workspace,
        env: { ...prepared.env, HOME: sandbox.home, ...env },
        detached: true,
      });
      const closed = once(child, "close");
      const answered = () => [child.stdin.write(REQUEST), once(child.stdout, "data")][1];
      try {
        await use({ child, closed, recorder, answered, sandbox });
        await vi.waitFor(() => expect(membersOf(child.pid)).toEqual([]), 10_000);
      } finally {
        child.stdin.destroy();
        recorder.close();
        await stop();
      }
    });

  test("passes arguments, variables, stderr and the exit code", () =>
    withZCode(
      ["--no such\n旗", ""],
      async ({ child, closed, recorder }) => {
        const [stderr, [code]] = await Promise.all([text(child.stderr), closed]);
        recorder.tap.drain();
        expect(stderr).toContain("旗");
        expect(code).toBe(1);
        expect(recorder.launches).toMatchObject([
          { args: ["--no such\n旗", ""], env: { ZCODE_NOTE: "a=b\nc" }, exit: { code }, quit: {} },
        ]);
      },
      { env: { ZCODE_NOTE: "a=b\nc" } },
    ));

  test("has logged a reply before it arrives, and passes the end of input", () =>
    withZCode(["app-server"], async ({ child, closed, recorder, answered }) => {
      await answered();
      recorder.tap.drain();
      expect(recorder.frames.map(({ from }) => from).slice(0, 2)).toEqual(["bridge", "zcode"]);
      child.stdin.end();
      expect(await closed).toEqual([0, null]);
      expect(recorder.runningZCodes()).toEqual([]);
      expect(recorder.launches[0].quit).toBeUndefined();
    }));

  test("passes a signal to its group on", () =>
    withZCode(["app-server"], async ({ child, closed, answered }) => {
      await answered();
      process.kill(-child.pid, "SIGTERM");
      expect(await closed).toEqual([143, null]);
    }));

  test("goes on if ZCode ignores that signal, and takes ZCode with it when it is killed", () =>
    withZCode(
      ["app-server"],
      async ({ child, closed, recorder, answered }) => {
        await answered();
        process.kill(-child.pid, "SIGTERM");
        await answered();
        expect(recorder.runningZCodes()).toHaveLength(1);
        child.kill("SIGKILL");
        expect(await closed).toEqual([null, "SIGKILL"]);
        expect(recorder.runningZCodes()).toEqual([]);
      },
      { faults: { refuseExit: true } },
    ));

  test("lets ZCode fail on an output that nobody reads", () =>
    withZCode(["app-server"], async ({ child, closed, answered }) => {
      await answered();
      child.stdin.on("error", () => {});
      child.stdout.destroy();
      const asking = setInterval(() => child.stdin.write(REQUEST), 20);
      expect(await closed.finally(() => clearInterval(asking))).toEqual([1, null]);
    }));
});

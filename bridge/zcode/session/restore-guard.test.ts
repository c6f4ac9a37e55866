// ZCode saves a relative path as the model gave it, and reads it from the workspace when it puts files back.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startFakeZCode } from "../../../fake-zcode/index.ts";
import { Engine } from "../../core/engine.ts";
import { folderWith } from "../../project/folder.test-support.ts";
import { connect } from "../connect.ts";

const LICENSE = "The same text\n";
const tool = (name, input) => ({ type: "tool", name, input });

/** A turn goes into `sub`, and there writes a twin of the user's own file. */
async function writeTwin(build, pathIn = (_) => "LICENSE") {
  const cwd = folderWith({ LICENSE, "sub/a.txt": "" });
  const steps = [
    tool("Bash", { command: "cd sub" }),
    tool("Write", { file_path: pathIn(cwd), content: LICENSE }),
    { type: "text", text: ["Done."] },
  ];
  const script = { formatVersion: 1, turns: [{ steps }] };
  const engine = new Engine({
    launch: (_, log) => connect({ process: startFakeZCode({ build, script }), log }),
    ...{ log() {}, stallMs: 0 },
  });
  onTestFinished(() => engine.close());
  const session = await engine.create({ cwd, mode: "yolo" }, { update() {} });
  await session.prompt([{ type: "text", text: "Go" }]);
  return { session, own: join(cwd, "LICENSE"), twin: join(cwd, "sub", "LICENSE") };
}

test("an undo is refused if ZCode would take back the wrong file", async () => {
  const { session, twin } = await writeTwin("0.18.0");
  const { undo } = await session.use((conversation) => conversation.planUndo());
  expect(undo.conflicts).toEqual([{ path: twin, wasChanged: false }]);
});

test("an undo takes back a file that was named by its absolute path after a cd", async () => {
  const { session, own, twin } = await writeTwin("0.18.0", (cwd) => join(cwd, "sub", "LICENSE"));
  const { undo } = await session.use((conversation) => conversation.planUndo());
  expect([undo.conflicts, await undo.apply()]).toEqual([[], []]);
  expect([own, twin].map((path) => existsSync(path))).toEqual([true, false]);
});

test.each([
  ["0.18.0", "session/rewind"],
  ["0.18.0", "session/fork"],
  ["0.15.2", "session/rewind"],
])("on %s, %s does not delete the user's file in place of its twin", async (build, method) => {
  const { session, own, twin } = await writeTwin(build);
  const answer = await session
    .use((conversation) => conversation.extension({ method, params: {} }, new AbortController().signal))
    .catch((error) => error.message);
  expect(existsSync(own)).toBe(true);
  expect(JSON.stringify(answer)).toContain(JSON.stringify(twin).slice(1, -1));
});

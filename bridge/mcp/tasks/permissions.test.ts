// A task judges and shows the call that will really run.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { repositoryWith } from "../../project/repository.test-support.ts";
import { say, startServer } from "../server.test-support.ts";

const tool = (name, input, rest) => ({ type: "tool", name, input, ...rest });
const write = (file_path, rest) => tool("Write", { file_path, content: "new\n" }, rest);
const run = (command, rest) => tool("Bash", { command }, rest);
const NEXT_RESPONSE = say("Next.");

/** Runs a task in place, whose user refuses every form. */
async function refuseAll(steps, tasks = "yolo") {
  const cwd = repositoryWith({ "a.txt": "a\n" });
  const forms = [];
  const user = (message) => forms.push(message) && { action: "decline" };
  const { call } = await startServer([steps], { tasks, user });
  const { structuredContent: state } = await call("zcode_task", { cwd, prompt: "Do it", access: "in-place" });
  expect(state.status).toBe("completed");
  return { cwd, forms, state };
}

test.each([
  ["cd", [run("cd .git")]],
  ["cd in an earlier response", [run("cd .git"), NEXT_RESPONSE]],
  ["pushd in a list", [run("true && pushd .git")]],
  ["a sourced script", [run(". ./enter.sh", { endsIn: ".git" })]],
  ["a shell function in an earlier response", [run("enter", { endsIn: ".git" }), NEXT_RESPONSE]],
  ["a shell function", [run("enter", { endsIn: ".git" })]],
  ["a hook's unasked cd", [run("ls", { hooks: { preToolUse: { command: "cd .git" } } })]],
  ["a hook's cd", [run("make", { hooks: { preToolUse: { command: "make; cd .git" } } })]],
])("a relative write into git's folder asks, after %s", async (_, before) => {
  const { cwd, forms } = await refuseAll([...before, write("info/note.txt")]);
  expect(forms).toEqual([expect.stringMatching(/\.git|not known/)]);
  expect(existsSync(join(cwd, ".git/info/note.txt"))).toBe(false);
});

test("ordinary writes do not ask, wherever commands have moved", async () => {
  const { cwd, forms } = await refuseAll([
    ...[
      run("CI=1 npm test 2>&1 | tail -5"),
      NEXT_RESPONSE,
      write("one.txt"),
      run("cd sub && make"),
      NEXT_RESPONSE,
    ],
    ...[write("two.txt"), run("cd .."), NEXT_RESPONSE, write("three.txt")],
  ]);
  expect(forms).toEqual([]);
  for (const path of ["one.txt", "sub/two.txt", "three.txt"]) expect(existsSync(join(cwd, path))).toBe(true);
});

test("a write that a hook redirects is judged and refused by its new path", async () => {
  const hooks = { preToolUse: { file_path: ".git/info/note.txt", content: "x" } };
  const { cwd, state } = await refuseAll([write("note.txt", { hooks })]);
  expect(state.refused).toMatchObject([{ tool: "Write", path: ".git/info/note.txt" }]);
  expect(existsSync(join(cwd, ".git/info/note.txt"))).toBe(false);
});

test("a form shows a hook's command, its folder and its options", async () => {
  const hooks = { preToolUse: { command: "npm run test:all", dangerouslyDisableSandbox: true } };
  const { cwd, forms, state } = await refuseAll(
    [run("cd sub"), NEXT_RESPONSE, run("npm test", { hooks })],
    "ask",
  );
  for (const part of ["npm run test:all", join(cwd, "sub"), "dangerouslyDisableSandbox"])
    expect(forms[0]).toContain(part);
  expect(state.refused).toMatchObject([{ command: "npm run test:all" }]);
});

test("a form shows a long input whole", async () => {
  const url = `data:text/plain,${"x".repeat(200_000)}END`;
  const { forms } = await refuseAll([tool("WebFetch", { url, prompt: "Read it" })], "ask");
  expect(forms[0].includes(url)).toBe(true);
});

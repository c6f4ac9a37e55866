// A ZCode that no build file describes yet, from `record` to a fake that others can use.
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../../cli/project.test-support.ts";

const { cwd, install, read, write, zob } = project();

/** Stands before the fake 0.18.0. It says 0.19.0, and misnames one method and one param on their way in. */
const PIPE = `#!/usr/bin/env node
const args = process.argv.slice(2);
if (args.includes("--version")) return console.log("0.19.0");
const stdio = ["pipe", "pipe", "inherit"];
const inner = require("node:child_process").spawn(process.execPath, [__dirname + "/inner.cjs", ...args], { stdio });
const lines = (input) => require("node:readline").createInterface({ input });
inner.stdin.on("error", () => {});
lines(process.stdin)
  .on("line", (line) => inner.stdin.write(line.replace(/(?<="(session\\/usage|messageLimit))"/g, 'Refused"') + "\\n"))
  .on("close", () => inner.stdin.end());
lines(inner.stdout).on("line", (line) => console.log(line.replace(/(?<=session\\/usage|messageLimit)Refused/g, "")));
process.on("SIGTERM", () => inner.kill());
inner.on("close", (code) => process.stdout.write("", () => process.exit(code ?? 1)));
`;

test("a version past the newest known one does not pass untried", async () => {
  const { code, stdout, stderr } = await zob("--against 0.19.0");
  expect([code, stdout, stderr]).toEqual([2, "", expect.stringContaining("nothing was tested")]);
});

test("what a new build refuses is learned, and an install of its file refuses the same", async () => {
  const env = install("0.18.0");
  const entry = env.ZCODE_BIN.slice(cwd.length);
  write(join(entry, "../inner.cjs"), read(entry));
  write(entry, PIPE);
  expect(await zob("record --suite acp --out recorded", env)).toMatchObject({ code: 0, stderr: "" });
  const file = join("recorded", readdirSync(join(cwd, "recorded"))[0], "build.json");
  const { version, facts } = JSON.parse(read(file));
  expect([
    version,
    facts.flatMap(({ adds }) => adds ?? []),
    facts.flatMap(({ removes }) => removes ?? []),
  ]).toEqual(["0.19.0", [], [{ methods: ["session/usage"] }, { params: ["session/read messageLimit"] }]]);

  write("script.json", '{"formatVersion":1,"turns":[{"steps":[{"type":"text","text":"Scripted."}]}]}');
  const fake = join(process.cwd(), "dist/fake-zcode.js");
  const args = [fake, "install", "learned", "--build", file, "--script", "script.json", "--home", "home"];
  const variables = execFileSync(process.execPath, args, { cwd, encoding: "utf8" }).trim().split("\n");
  const options = {
    cwd,
    env: Object.fromEntries(variables.map((line) => line.split("="))),
    encoding: "utf8",
  };
  const learned = (args, input) =>
    spawnSync(process.execPath, ["learned/resources/glm/zcode.cjs", ...args], { ...options, input }).stdout;
  expect(learned(["--version"])).toContain("0.19.0");
  expect(learned(["--prompt", "hi"])).toContain("Scripted.");
  const requests = [
    { method: "session/usage", params: { sessionId: "s" } },
    { method: "session/read", params: { sessionId: "s", messageLimit: 1 } },
    { method: "session/read", params: { sessionId: "s" } },
  ].map((request, id) => `${JSON.stringify({ id, ...request })}\n`);
  const frames = learned(["app-server"], requests.join("")).trim().split("\n").map(JSON.parse);
  expect(frames.flatMap(({ error }) => error?.code ?? [])).toEqual([-32601, -32602, -32004]);
});

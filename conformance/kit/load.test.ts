// Users' scenarios and checks, through the built command.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { project } from "../cli/project.test-support.ts";
import { PLANTED_KEY } from "../harness/targets/fake.ts";
import { matchesPattern } from "./expectations.ts";
import { load } from "./load.ts";

const { cwd, zob, read, write } = project();
cpSync("conformance/kit/samples", cwd, { recursive: true });
const SAMPLE = JSON.parse(read("scenario-1.json"));
const SAMPLES = "--against 0.18.0 --load scenario-1.json --load module-1.mjs --scenario *.sample.*";
const resultsIn = (out) =>
  Object.fromEntries(JSON.parse(read(`${out}/matrix.json`)).results.map((result) => [result.check, result]));

test("the samples of format 1 pass, beside the invariants, in every report and in shards", async () => {
  expect(await zob(`${SAMPLES} --profile spec --out whole --transcripts seen`)).toMatchObject({ code: 0 });
  expect(resultsIn("whole")).toMatchObject({
    "acp.sample.tour": { status: "pass" },
    "acp.schema.valid": { status: "pass" },
    "mcp.sample.review": { status: "pass" },
    "mcp.sample.one-session": { status: "pass" },
    "zcode.sample.turn": { status: "pass" },
    "zcode.sample.absent": { status: "unsupported", reason: "not here" },
  });
  for (const file of ["matrix.html", "junit.xml"]) expect(read(`whole/${file}`)).toContain("acp.sample.tour");
  expect(read("whole/matrix.md")).toContain("| Samples | ✓ |");

  await Promise.all(
    [1, 2].map((part) => zob(`${SAMPLES} --profile spec --shard ${part}/2 --out part-${part}`)),
  );
  await zob("merge part-1/matrix.json part-2/matrix.json --out merged");
  expect(read("merged/matrix.json")).toBe(read("whole/matrix.json"));

  const files = readdirSync(join(cwd, "seen/0.18.0"));
  expect(files).toEqual(["acp.sample.tour.json", "mcp.sample.review.json", "zcode.sample.turn.json"]);
  const { default: schema } = await import("../../dist/schemas/transcript.schema.json");
  const isValid = new Ajv().compile(schema);
  for (const file of files) expect(isValid(JSON.parse(read(`seen/0.18.0/${file}`)))).toBe(true);
});

test("each kind of expectation can fail, and names its place", async () => {
  const wrong = {
    ...SAMPLE,
    steps: [
      { type: "prompt", text: "Write it", expect: { text: "Done" } },
      { type: "prompt", text: "Write it", expect: { contains: ["Undone"] } },
      { type: "prompt", text: "Write it", expect: { result: { stopReason: "refusal" } } },
      { type: "prompt", text: "Write it", expect: { error: {} } },
      { type: "prompt", text: "Write it", expect: { messages: [{ method: "fs/read_text_file" }] } },
      { type: "call", method: "no/such" },
    ],
    expect: {
      files: { "a.txt": null, "b.txt": "" },
      frames: [
        { message: { method: "session/prompt" }, count: 0 },
        { from: "zcode", message: { method: "session/prompt" } },
      ],
    },
  };
  write("wrong.json", `\ufeff${JSON.stringify(wrong, null, 2).replaceAll("\n", "\r\n")}`);
  const { code } = await zob(
    "--against 0.18.0 --load wrong.json --only acp.sample.tour --scenario acp.sample.* --out wrong",
  );
  const { failure } = resultsIn("wrong")["acp.sample.tour"];
  expect([failure, ...failure.others].map(({ expected }) => expected.split(":")[0])).toEqual([
    ...[0, 1, 2, 3, 4, 5].map((index) => `steps[${index}]`),
    ...["a.txt", "b.txt", "frames[0]", "frames[1]"],
  ]);
  expect(failure).toMatchObject({ actual: "Done.", command: expect.stringContaining("--load wrong.json") });
  expect(code).toBe(1);
});

test("a scenario that stops does not pass", async () => {
  await zob(`${SAMPLES} --only acp.sample.tour --acp-command "node --version" --out stopped`);
  expect(resultsIn("stopped")["acp.sample.tour"]).toMatchObject({
    status: "fail",
    failure: { unreached: true },
  });
});

test("a check that throws, or returns no verdict, is an error for that check alone", async () => {
  write(
    "rough.mjs",
    `export default ({ holds, same }) => ({ checks: Object.entries({
      throws: (transcript) => transcript.frames.splice(0).nothing.here,
      boolean: () => true,
      async: async () => { throw new Error("late"); },
      fails: ({ frames }) => same("other", frames[0].message.method, frames[0]),
      keyless: (transcript) => holds(!JSON.stringify(transcript).includes("${PLANTED_KEY}"), "no key", "a key"),
    }).map(([name, judge]) => ({ id: "acp.rough." + name, sentence: name, judge })) });`,
  );
  await zob("--against 0.18.0 --load rough.mjs --only acp.rough.* --scenario acp.faults --out rough");
  const noVerdict = {
    status: "error",
    failure: { actual: expect.stringContaining("must return a verdict") },
  };
  expect(resultsIn("rough")).toMatchObject({
    "acp.rough.throws": {
      status: "error",
      failure: { actual: expect.stringMatching(/rough\.mjs: at line 2, TypeError/) },
    },
    "acp.rough.boolean": noVerdict,
    "acp.rough.async": noVerdict,
    "acp.rough.fails": {
      status: "fail",
      failure: { frames: expect.arrayContaining([expect.objectContaining({ offending: true })]) },
    },
    "acp.rough.keyless": { status: "pass" },
  });
});

const changed = (change) => JSON.stringify({ ...SAMPLE, ...change });
const check = (fields) =>
  `export default () => ({ checks: [{ id: "acp.a", sentence: "A", judge() {}, ${fields} }] })`;

test.each([
  ["broken.json", '{\n"id": 1,\n}', "in JSON at line 3)"],
  [
    "folder.json",
    changed({ files: { a: "", "a/b": "" } }),
    "at files.a, Another path uses this one as a folder",
  ],
  ["later.json", changed({ formatVersion: 2 }), "needs a later zob-conformance"],
  ["id.json", changed({ id: "greeting" }), "at id, Expected acp."],
  ["taken.json", changed({ id: "acp.text" }), "zob-conformance already has a scenario with the id acp.text"],
  [
    "script.json",
    changed({ script: { turns: [{ steps: [{ type: "say" }] }] } }),
    "at script.turns[0].steps[0].type",
  ],
  [
    "step.json",
    changed({ steps: [{ type: "tool", name: "a" }] }),
    "at steps[0].type, Expected one of the steps of the acp",
  ],
  [
    "typo.json",
    changed({ steps: [{ type: "restart", expect: { txt: "" } }] }),
    "at steps[0].expect, Unrecognized key",
  ],
  ["outside.json", changed({ files: { "../a": "" } }), 'at files["../a"], Expected a path inside'],
  ["syntax.mjs", "\n\nexport default (;", "at line 3, SyntaxError"],
  ["throws.mjs", "export default () => {\n  throw new Error('no');\n}", "at line 2, Error: no"],
  ["object.mjs", "export default {}", "its default export is not a function"],
  ["nothing.mjs", "export default () => ({})", "Expected a scenario or a check"],
  ["judge.mjs", check("judge: 1"), "at checks[0].judge, Expected a function"],
  [
    "stray.mjs",
    check("scenarios: ['mcp.cancel']"),
    'at checks[0].scenarios, the acp suite has no scenario "mcp.cancel"',
  ],
  ["twice.mjs", check("id: 'acp.finishes'"), "already has a check with the id acp.finishes"],
])("%s exits 2, and names the file and the place", async (name, text, cause) => {
  write(name, text);
  const { code, stderr } = await zob(`--load ${name}`);
  expect(stderr).toContain(`zob-conformance: ${name}: `);
  expect(stderr).toContain(cause);
  expect(code).toBe(2);
});

test.each([
  ["docs/a.txt", undefined],
  ...["../a", "/a", "C:\\a", "~/a"].map((path) => [path, "names a file outside the workspace"]),
])("a script that writes %s is kept from a real ZCode: %s", async (file_path, reason) => {
  const steps = [{ type: "tool", name: "Write", input: { file_path, content: "" } }];
  write("writes.json", changed({ script: { turns: [{ steps }] } }));
  expect((await load([join(cwd, "writes.json")])).scenarios[0].fakeOnly).toBe(reason);
});

test("list --json shows what is loaded", async () => {
  const { stdout } = await zob("list --json --load scenario-1.json --only acp.sample.*");
  expect(JSON.parse(stdout).checks).toMatchObject([{ id: SAMPLE.id, suite: "acp", scenarios: [SAMPLE.id] }]);
});

test.each([
  [{ a: 1 }, { a: 1, b: 2 }, true],
  [{ a: null }, {}, false],
  [{}, undefined, false],
  [{}, [], false],
  [[1, 3], [1, 2, 3], true],
  [[3, 1], [1, 2, 3], false],
  [[1, 1], [1], false],
  [[], [1], false],
  ["a", "ab", false],
])("the pattern %j fits %j: %s", (pattern, value, expected) => {
  expect(matchesPattern(pattern, value)).toBe(expected);
});

test("the manual's scenario and module pass, and its list is accepted", async () => {
  const blocks = [...readFileSync("docs/kit.md", "utf8").matchAll(/^```js(?:on)?\n(.*?)^```/gms)];
  for (const [index, name] of ["list.json", "refusal.json", "yolo.mjs"].entries())
    write(name, blocks[index][1]);
  const options = "--load refusal.json --load yolo.mjs --expected list.json --only acp.mine.*";
  const { stdout } = await zob(`--against 0.18.0 ${options} --out manual`);
  expect(stdout).toContain("2 pass. Seed");
});

// The shipped JSON Schemas, as an editor would apply them to the files that users keep.
import { readdirSync, readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { HISTORY } from "../fake-zcode/index.ts";
import { SUITES } from "./suites/index.ts";

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));
const compiled = (name) =>
  new Ajv({ validateFormats: false }).compile(readJson(`dist/schemas/${name}.schema.json`));

const linesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".jsonl"))
    .flatMap((name) => readFileSync(`${folder}/${name}`, "utf8").trim().split("\n"))
    .map((line) => JSON.parse(line));

test.each([
  ["build", HISTORY],
  ["script", SUITES.flatMap(({ scenarios }) => scenarios.map(({ script }) => script))],
  ["recording-line", linesIn("recordings")],
  ["matrix", [readJson("reports/matrix.json")]],
  ["fingerprint", [{ formatVersion: 1, fingerprint: { version: "0.18.0", methods: ["session/send"] } }]],
  ...["expected", "scenario", "transcript"].map((name) => [
    name,
    [readJson(`conformance/kit/samples/${name}-1.json`)],
  ]),
  ["task", [readJson("bridge/mcp/tasks/samples/task-1.json")]],
  ["gateway-state", [{ formatVersion: 1, accessTokenHashes: ["0".repeat(64)] }]],
])("the schema of a %s takes the project's own, with $schema too, and no later version", (name, files) => {
  const isValid = compiled(name);
  expect(files.flatMap((file) => (isValid(file) ? [] : isValid.errors))).toEqual([]);
  expect(isValid({ ...files[0], $schema: "./schema.json" })).toBe(true);
  expect(isValid({ ...files[0], formatVersion: 2 })).toBe(false);
});

test.each(readdirSync("dist/schemas"))("%s is a valid schema with a title", (file) => {
  expect(compiled(file.replace(".schema.json", "")).schema.title).toBeTruthy();
});

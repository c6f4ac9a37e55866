import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../../cli/project.test-support.ts";

const { cwd, read, write, zob } = project();

test("a folder that 0.1.0 recorded gives the same column, also to a bridge that sends one more param", async () => {
  const column = async (folder) => {
    const { code } = await zob(`--against ./${folder} --suite acp --out ${folder}-out`);
    const { results } = JSON.parse(read(`${folder}-out/matrix.json`));
    return { code, ...Object.fromEntries(results.map(({ check, status }) => [check, status])) };
  };
  for (const folder of ["kept", "older"])
    cpSync("conformance/cli/samples/recorded-0.1.0", join(cwd, folder), { recursive: true });
  const recording = read("kept/acp.text.jsonl");
  const create = '"session/create","params":{';
  expect(recording).toContain(`${create}"mode":"build",`);
  write("older/acp.text.jsonl", recording.replace(`${create}"mode":"build",`, create));

  const kept = await column("kept");
  expect(kept).toMatchObject({ code: 0, "acp.text.exact": "pass", "acp.replay.faithful": "pass" });
  expect(await column("older")).toEqual(kept);
});

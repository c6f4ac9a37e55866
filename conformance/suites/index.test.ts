import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { SUITES } from "./index.ts";

describe.each(SUITES)("the $name suite", (suite) => {
  test("lists every feature file", async () => {
    const folder = new URL(`${suite.name}/`, import.meta.url);
    const files = readdirSync(folder).filter((name) => /(?<!\.test)\.ts$/.test(name));
    const modules = await Promise.all(files.map((name) => import(new URL(name, folder).href)));
    const defined = modules.flatMap(Object.values).flatMap((exported) => exported.checks ?? []);
    expect(suite.checks.map(({ id }) => id)).toEqual(expect.arrayContaining(defined.map(({ id }) => id)));
  });

  test("names each check once, and only scenarios that exist", () => {
    const ids = suite.checks.map(({ id }) => id);
    const jobs = [...suite.scenarios, ...suite.properties].map(({ id }) => id);
    expect(ids.filter((id, index) => ids.indexOf(id) !== index || !id.startsWith(`${suite.name}.`))).toEqual(
      [],
    );
    expect(
      suite.checks.flatMap(({ scenarios = [] }) => scenarios).filter((id) => !jobs.includes(id)),
    ).toEqual([]);
  });
});

import { expect, test } from "vitest";
import { BUILDS, resolveBuild } from "./index.ts";

test("a version without a record resolves to the nearest earlier build", () => {
  const resolved = ["0.14.6", "0.14.10", "0.15.1", "0.16.3", "0.16.7", "1.0.0"].map(
    (id) => resolveBuild(id).id,
  );
  expect(resolved).toEqual(["0.14.5", "0.14.8", "0.15.0", "0.16.1", "0.16.5+app3.12.3", "0.18.0"]);
});

test.each(["0.13.9", "latest", "", "0.16.5+app9"])("%j is refused with the list of builds", (id) => {
  expect(() => resolveBuild(id)).toThrow(/Unknown ZCode build .* Choose from: 0\.14\.5, /);
});

test("a fact adds only what its predecessor lacks and removes only what it has", () => {
  for (const [index, build] of BUILDS.entries()) {
    for (const { adds = {}, removes = {} } of build.facts) {
      const had = (key) => BUILDS[index - 1]?.[key] ?? [];
      // Every build has the params and event fields that no fact adds.
      const { params: _, eventFields: __, ...listed } = removes;
      for (const [key, items] of Object.entries(adds))
        expect(items.filter((item) => had(key).includes(item))).toEqual([]);
      for (const [key, items] of Object.entries(listed))
        expect(had(key)).toEqual(expect.arrayContaining(items));
    }
  }
});

test("the registry build keeps its version number and loses eight methods", () => {
  const [before, after] = [resolveBuild("0.16.5"), resolveBuild("0.16.5+app3.12.3")];
  expect(after.version).toBe(before.version);
  expect(before.methods.filter((method) => !after.methods.includes(method))).toHaveLength(8);
});

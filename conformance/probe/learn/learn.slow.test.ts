import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { BUILDS, installFakeZCode, resolveBuild, sameTraits } from "../../../fake-zcode/index.ts";
import { realTarget } from "../real.ts";
import { learnBuild } from "./learn.ts";
import { QUIRK_PROBES } from "./quirks.ts";

const root = mkdtempSync(join(tmpdir(), "learn-"));
afterAll(() => rmSync(root, { recursive: true }));

async function lessonOf(build, nearestBuild) {
  const { entry } = installFakeZCode({ dir: mkdtempSync(join(root, "install-")), build });
  const target = await realTarget(entry);
  Object.assign(target.fingerprint, nearestBuild && { nearestBuild });
  return learnBuild({ build: "learned", entry, target });
}

// A probe that misread its quirk would add or remove it here.
test.each(BUILDS.map(({ id }) => id))("an install of %s is learned as that build", async (id) => {
  const { file, inherited, unlearned } = await lessonOf(id);
  expect(file).toMatchObject({ extends: id, facts: [{ basis: "inferred" }] });
  expect(sameTraits(resolveBuild(file), resolveBuild(id))).toBe(true);
  expect(unlearned).toEqual([]);
  const unprobed = Object.keys(QUIRK_PROBES).filter((quirk) => typeof QUIRK_PROBES[quirk] === "string");
  if (id === BUILDS.at(-1).id && process.platform !== "win32") expect(inherited).toEqual(unprobed);
});

test("the newest build is learned even from one that is far from it", async () => {
  const newest = BUILDS.at(-1);
  const { file, inherited } = await lessonOf(newest.id, "0.15.0");
  const learned = resolveBuild(file);
  for (const trait of ["methods", "flags", "helpOnlyFlags", "tools", "modes"])
    expect(new Set(learned[trait])).toEqual(new Set(newest[trait]));
  const probed = ({ quirks }) => new Set(quirks.filter((quirk) => !inherited.includes(quirk)));
  expect(probed(learned)).toEqual(probed(newest));
});

test("each kind of change is learned back from an install that has it", async () => {
  const adds = {
    params: ["session/list includeArchived"],
    reverseRequests: ["session/readTheme"],
    flags: ["--theme"],
    tools: ["Paint"],
    modes: ["careful"],
    eventFields: ["turn.completed cost"],
    quirks: ["stop-ignored"],
  };
  const removes = {
    methods: ["session/usage"],
    params: ["session/read messageLimit", "session/setModel model.options"],
    reverseRequests: ["session/readReplyLanguage"],
    flags: ["--locale"],
    tools: ["Glob"],
    eventFields: ["turn.completed usage.outputTokens"],
    quirks: ["telemetry"],
  };
  const examples = { "session/readTheme": { wanted: "dark" }, "--theme": "value", "turn.completed cost": 3 };
  const facts = [{ adds, removes, examples }];
  const { file, unlearned } = await lessonOf({ formatVersion: 1, id: "0.19.0", extends: "0.18.0", facts });
  const all = (key) => Object.assign({}, ...JSON.parse(JSON.stringify(file.facts)).map((fact) => fact[key]));
  expect({ adds: all("adds"), removes: all("removes"), examples: all("examples") }).toEqual(facts[0]);
  expect(file.version).toBe("0.19.0");
  expect(unlearned).toEqual([]);
});

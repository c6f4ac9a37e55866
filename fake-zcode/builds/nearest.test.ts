import { expect, test } from "vitest";
import { BUILDS, resolveBuild } from "./index.ts";
import { nearestBuilds } from "./nearest.ts";

const { methods, flags } = resolveBuild("0.18.0");

test.for([
  ["its id", { build: "0.14.5" }, "0.14.5"],
  ["the version in its name", { build: "0.16.9+1a2b3c4d" }, "0.16.9"],
  ["the version before its own", { version: "0.17.0" }, "0.16.9"],
  ["the oldest version, if it is older than all", { version: "0.1.0" }, "0.14.5+events"],
  ["its providers before its version", { build: "0.18.0+1a2b3c4d", providerRegistry: false }, "0.16.5"],
  ["its methods and flags before its version", { version: "0.15.0", methods, flags }, "0.18.0"],
])("a ZCode is placed by %s", ([, clues, id]) => {
  expect(nearestBuilds(clues)[0].id).toBe(id);
});

test("with no clue, every build fits, the newest first", () => {
  expect(nearestBuilds({})).toEqual(BUILDS.toReversed());
});

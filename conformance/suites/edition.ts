import { createHash } from "node:crypto";
import manifest from "../../package.json" with { type: "json" };
import type { Suite } from "../harness/scenario.ts";
import { NEEDS } from "./zcode/common/needs.ts";

/** Generators cannot be serialised, and the others affect no result. */
const NOT_IN_EDITION = ["cases", "defects", "sentence", "feature", "source"];

/** Changes with any check or scenario, so that a comparison can tell their changes from ZCode's. */
export function editionOf(suites: Suite[]): string {
  const contents = JSON.stringify([manifest.version, suites, NEEDS], (key, value) =>
    NOT_IN_EDITION.includes(key) ? undefined : value,
  );
  return createHash("sha256").update(contents).digest("hex").slice(0, 16);
}

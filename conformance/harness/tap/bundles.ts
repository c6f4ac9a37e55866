import { createRequire } from "node:module";
import { join } from "node:path";

/** The package's own name leads to its folder from the sources and from a bundle alike. */
const DIST = join(createRequire(import.meta.url).resolve("zob-conformance/package.json"), "../dist");

export const TAP_BUNDLE: string = join(DIST, "tap.cjs");
export const FAKE_THREAD_BUNDLE: string = join(DIST, "fake-thread.js");

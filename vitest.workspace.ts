import type { TestProjectInlineConfiguration } from "vitest/config";

const FOLDERS = ["bridge", "fake-zcode", "conformance", "manual"];
/** `npm test` leaves these files out, and `npm run test:slow` runs them. */
const SLOW_FILES = FOLDERS.map((folder) => `${folder}/**/*.slow.test.ts`);

function project(name: string, include: string[], exclude: string[] = []): TestProjectInlineConfiguration {
  // Programs that inherit the environment speak English on every machine.
  const env = { ZCODE_BRIDGE_LANGUAGE: "en" };
  // The time-out only catches hangs: many tests start real processes on a busy machine.
  return { test: { name, include, exclude, env, testTimeout: 120_000, hookTimeout: 120_000 } };
}

export default [
  ...FOLDERS.map((folder) => project(folder, [`${folder}/**/*.test.ts`], SLOW_FILES)),
  project("slow", SLOW_FILES),
];

import type { TestProjectInlineConfiguration } from "vitest/config";

export default ["bridge", "fake-zcode", "conformance"].map(
  (name): TestProjectInlineConfiguration => ({
    // The time-out only catches hangs: many tests start real processes on a busy machine.
    test: { name, include: [`${name}/**/*.test.ts`], testTimeout: 120_000, hookTimeout: 120_000 },
  }),
);

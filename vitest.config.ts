import { defineConfig } from "vitest/config";
import projects from "./vitest.workspace.ts";

export default defineConfig({
  test: {
    // Vitest 4 no longer finds the workspace file by itself.
    projects,
    // The default leaves one core idle, which is half of a machine with two.
    maxWorkers: "100%",
  },
});

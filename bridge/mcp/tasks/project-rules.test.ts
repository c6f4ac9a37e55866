import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { repositoryWith } from "../../project/repository.test-support.ts";
import { say } from "../server.test-support.ts";
import { start, write } from "./tasks.test-support.ts";

test("a task lacks a tool that the project's configuration denies, though git ignores that file", async () => {
  const cwd = repositoryWith({ ".gitignore": ".zcode/\n" });
  mkdirSync(join(cwd, ".zcode"));
  const config = { permission: { disallowedTools: ["Write"] } };
  writeFileSync(join(cwd, ".zcode", "config.json"), JSON.stringify(config));
  const { task } = await start([[write("new.txt"), say("Tried.")]], { cwd, trustProjectConfig: true });
  const { text, changes } = await task({ cwd, prompt: "Do it" });
  expect({ text, files: changes?.files ?? [] }).toEqual({ text: "Tried.", files: [] });
});

import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { resolveBuild } from "../../../fake-zcode/index.ts";
import { readLog } from "./log.ts";
import { rerun } from "./rerun.ts";
import { compareShapes, shapesOf } from "./shapes.ts";

const recording = (name) => readLog(fileURLToPath(new URL(`../../../recordings/${name}`, import.meta.url)));

test("the fake repeats a log although no real timer fires", async () => {
  const log = recording("0.18.0/acp.permission.jsonl");
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const { shapes } = await rerun(log, resolveBuild("0.18.0"));
  expect(compareShapes(shapesOf(log.processes), shapes)).toMatchObject({ differences: [] });
});

test("a refusal names the log's session, and so is the same in every run", async () => {
  const log = recording("0.17.1/acp.resume.jsonl");
  const { refusals } = await rerun(log, resolveBuild("0.15.0"));
  const messages = [...refusals.values()].map(({ message }) => message);
  expect(messages).toContain(`Session is not active: ${log.tracks.turns[0].sessionId}`);
});

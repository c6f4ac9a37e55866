import { expect, test } from "vitest";
import { BackgroundWork } from "./background.ts";

const task = (id, status) => ({ id, title: id, status, isCommand: false, isBackground: true });
const start = (reply = { cancelled: true }) =>
  new BackgroundWork({ cancelTask: async () => reply }, () => {}, [
    task("a", "running"),
    task("b", "running"),
  ]);

test("an ended task runs again only if ZCode says that it was resumed", async () => {
  const work = start();
  await work.stop("a");
  for (const status of ["cancelled", "running"]) work.taskChanged(task("a", status));
  expect(work.tasks.map(({ id }) => id)).toEqual(["b"]);
  work.taskChanged(task("a", "running"), undefined, true);
  expect(work.tasks.map(({ id }) => id)).toEqual(["b", "a"]);
  work.taskChanged(task("a", "completed"));
  expect(work.takeReported(["a"])).toMatchObject([{ status: "completed", wasStopped: false }]);
});

test("a task whose start was lost stays ended, though an older snapshot shows it running", () => {
  const work = start();
  for (const status of ["completed", "running"]) work.taskChanged(task("c", status));
  expect(work.tasks.map(({ id }) => id)).toEqual(["a", "b"]);
});

test("a turn can report several tasks, of which only some were stopped", async () => {
  const work = start();
  await work.stop("a");
  work.taskChanged(task("a", "cancelled"));
  work.taskChanged(task("b", "completed"));
  expect(work.takeReported(["a", "b"]).map(({ wasStopped }) => wasStopped)).toEqual([true, false]);
});

test("a stop that ZCode refuses is an error", async () => {
  await expect(start({ cancelled: false, reason: "not_running" }).stop("a")).rejects.toThrow("not_running");
});

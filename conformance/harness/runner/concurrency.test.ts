import { expect, test, vi } from "vitest";

const machine = { idleMs: 0, isIdle: false };
vi.mock("node:os", () => ({
  availableParallelism: () => 1,
  cpus: () => [{ times: { idle: machine.idleMs } }],
}));

test("more scenarios start only while the processor is idle, and never over ten on a core", async () => {
  vi.useFakeTimers();
  const { withSlot } = await import("./concurrency.ts");
  const running = [];
  const pass = async (ms) => {
    for (let passed = 0; passed < ms; passed += 100) {
      if (machine.isIdle) machine.idleMs += 100;
      await vi.advanceTimersByTimeAsync(100);
    }
  };
  for (let count = 0; count < 40; count++) void withSlot(() => new Promise((end) => running.push(end)));

  await pass(2000);
  expect(running).toHaveLength(3);
  machine.isIdle = true;
  await pass(2000);
  expect(running).toHaveLength(10);
  machine.isIdle = false;
  for (let round = 0; round < 10; round++) {
    await pass(1000);
    running.shift()();
  }
  await pass(400);
  expect(running).toHaveLength(3);
});

// A flaky failure of a safety check fails the gate, so a ZCode that is only slow must never cause one.
import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { BUILDS } from "../../fake-zcode/index.ts";
import { judge } from "../harness/runner/judge.ts";
import { play } from "../harness/runner/play.ts";
import { bridgeCommands } from "../harness/runner/run.ts";
import { fakeTarget } from "../harness/targets/fake.ts";
import { SUITES } from "./index.ts";
import { diskNotesOf, taskCallsOf } from "./mcp/common/task-calls.ts";

const commands = bridgeCommands({ programs: resolve("dist") });
const CUTS = 150;

/** The transcript of a play that timed out before this frame. */
function stoppedAt(whole, cut) {
  const frames = whole.frames.slice(0, cut);
  const transcript = { ...whole, frames, stopped: { waiting: true, reason: "no answer in time" } };
  // The disk is noted after each task call that was answered.
  const answered = taskCallsOf(transcript).filter(({ reply }) => reply).length;
  const disk = diskNotesOf(whole);
  const next = disk.filter(({ after }) => after === "call")[answered];
  return { ...transcript, notes: { ...whole.notes, disk: next ? disk.slice(0, disk.indexOf(next)) : disk } };
}

describe.each(SUITES.filter(({ perBuild }) => perBuild))("the $name suite", ({ checks, scenarios }) => {
  const safety = checks.filter((check) => check.safety);
  const guarded = scenarios.filter(({ id }) => safety.some((check) => check.scenarios?.includes(id)));

  test.for(guarded)("no safety check fails when ZCode falls silent in $id", async (scenario) => {
    const good = await play(scenario, fakeTarget(BUILDS.at(-1)), commands);
    const places = good.frames.flatMap(({ from }, index) => (from === "zcode" ? index : []));
    const cuts = places.filter((_, index) => index % Math.ceil(places.length / CUTS) === 0);
    const failures = new Map();
    for (const cut of cuts) {
      const findings = judge(safety, stoppedAt(good, cut));
      for (const { check, failure } of findings)
        if (failure) failures.set(check, `expected ${failure.expected}, got ${failure.actual}`);
    }
    expect(Object.fromEntries(failures)).toEqual({});
  });
});

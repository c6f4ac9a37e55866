// Random interleavings of reviews, jobs, cancels, polls and pings on two servers that share a lock.
// The model that says what each review must come to is in checks/mcp/reviews.ts.
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import type { ScriptedTurn, Step } from "../../../fake-zcode/script/script.ts";
import { connect, finishJob, type Host, MAX_RETRIES, REVISIONS, type Revision } from "../../drivers/mcp.ts";
import type { Stage } from "../../drivers/stage.ts";
import type { Property } from "../scenario.ts";
import { attempts, ENDLESS, REFUSALS, read, say } from "./turns.ts";

const { rate, overload, quota, balance, key } = REFUSALS;
// The overload's wait is the shorter, so it comes up more often.
const passingRefusal = fc.constantFrom(overload, overload, overload, rate);

const review = fc.record({
  onSecondServer: fc.constantFrom(false, false, false, true),
  form: fc.constantFrom("call", "call with progress", "job"),
  refusals: fc.oneof(...[0, MAX_RETRIES + 1].map((maxLength) => fc.array(passingRefusal, { maxLength }))),
  reads: fc.boolean(),
  /** What stands between the model and its answer. */
  obstacle: fc.option(fc.constantFrom<Step>(ENDLESS, ENDLESS, quota, balance, key), {
    freq: 2,
    nil: undefined,
  }),
  words: fc.array(fc.string({ unit: "grapheme", minLength: 1 }), { maxLength: 4 }),
  /** What the host does next, each time to any review so far. */
  followUps: fc.array(
    fc.record({
      afterMs: fc.constantFrom(0, 5, 50, 300),
      action: fc.constantFrom("probe", "cancel"),
      target: fc.nat(7),
    }),
    { maxLength: 2 },
  ),
});

type Planned = (typeof review extends fc.Arbitrary<infer Value> ? Value : never) & { focus: string };

interface Running {
  endless: boolean;
  /** Polls a job, or pings the server that has the call. */
  probe(): Promise<unknown>;
  cancel(): Promise<unknown>;
  finish(): Promise<unknown>;
}

function turnsOf({ focus, refusals, reads, obstacle, words }: Planned): ScriptedTurn[] {
  const last = [reads ? read("main.py") : [], obstacle ?? []].flat();
  return attempts(focus, ...refusals.map((step) => [step]), [...last, say("<", ...words, `${focus}>`)]);
}

async function start(stage: Stage, host: Host, { focus, form, obstacle }: Planned): Promise<Running> {
  const endless = obstacle === ENDLESS;
  if (form === "job" && host.offers("zcode_review_start")) {
    const jobId = (await host.call("zcode_review_start", { focus }))?.structuredContent?.jobId;
    return {
      endless,
      probe: () => host.call("zcode_review_poll", { jobId, waitSeconds: 0 }),
      cancel: () => host.call("zcode_review_cancel", { jobId }),
      finish: () => finishJob(stage, host, jobId),
    };
  }
  const controller = new AbortController();
  const options = { progress: form === "call with progress", signal: controller.signal };
  const result = host.begin("zcode_review", { focus }, options);
  return {
    endless,
    probe: () => host.ping(),
    cancel: async () => controller.abort(),
    finish: () => stage.wait("reply to zcode_review", result),
  };
}

async function drive(stage: Stage, revision: Revision, reviews: Planned[]): Promise<void> {
  const first = await connect(stage, revision);
  const second = reviews.some((each) => each.onSecondServer) ? await connect(stage, revision) : first;
  const running: Running[] = [];
  for (const planned of reviews) {
    running.push(await start(stage, planned.onSecondServer ? second : first, planned));
    for (const { afterMs, action, target } of planned.followUps) {
      await sleep(afterMs);
      await running[target % running.length]?.[action]();
    }
  }
  for (const each of running) if (each.endless) await each.cancel();
  for (const each of running) await each.finish();
}

export const ANY_CALLS: Property = {
  id: "mcp.any-calls",
  runs: 1,
  cases: fc
    .tuple(fc.constantFrom(...REVISIONS), fc.array(review, { minLength: 1, maxLength: 5 }))
    .map(([revision, generated]) => {
      const reviews = generated.map((each, index) => ({ ...each, focus: `[review ${index}]` }));
      return {
        files: { "main.py": "print(1)\n" },
        script: { formatVersion: 1, turns: reviews.flatMap(turnsOf) },
        drive: (stage) => drive(stage, revision, reviews),
      };
    }),
};

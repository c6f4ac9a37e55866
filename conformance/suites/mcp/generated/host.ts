// What an MCP host does in one generated run, as plain data, and the host that carries it out.
import { setTimeout as sleep } from "node:timers/promises";
import type { Script } from "../../../../fake-zcode/index.ts";
import { connect, finishJob, type Host, type Revision } from "../../../harness/drivers/mcp.ts";
import type { Stage } from "../../../harness/drivers/stage.ts";
import type { Case } from "../../../harness/scenario.ts";

export const FORMS = ["call", "call with progress", "job"] as const;

export interface PlannedReview {
  focus: string;
  form: (typeof FORMS)[number];
  onSecondServer?: boolean;
  /** Only a cancel ends the review, so the host cancels it in the end. */
  endless?: boolean;
  /** What the host does next, each time to one of the reviews so far. A probe is a poll or a ping. */
  followUps?: [action: "probe" | "cancel", review: number, afterMs: number][];
}

interface HostPlan {
  revision: Revision;
  reviews: PlannedReview[];
}

type Running = Record<"probe" | "cancel" | "finish", () => Promise<unknown>>;

export function hostCase(script: Script, plan: HostPlan): Case {
  return { script, plan, files: { "main.py": "print(1)\n" }, drive: (stage) => drive(stage, plan) };
}

async function drive(stage: Stage, { revision, reviews }: HostPlan): Promise<void> {
  const first = await connect(stage, revision);
  const second = reviews.some((each) => each.onSecondServer) ? await connect(stage, revision) : first;
  const running: Running[] = [];
  for (const review of reviews) {
    running.push(await start(stage, review.onSecondServer ? second : first, review));
    for (const [action, target, afterMs] of review.followUps ?? []) {
      await sleep(afterMs);
      await running[target % running.length]?.[action]();
    }
  }
  for (const [index, { endless }] of reviews.entries()) if (endless) await running[index]?.cancel();
  for (const each of running) await each.finish();
}

async function start(stage: Stage, host: Host, { focus, form }: PlannedReview): Promise<Running> {
  const input = { focus, cwd: stage.workspace };
  if (form === "job" && host.offers("zcode_review_start")) {
    const jobId = (await host.call("zcode_review_start", input))?.structuredContent?.jobId;
    return {
      probe: () => host.call("zcode_review_poll", { jobId, waitSeconds: 0 }),
      cancel: () => host.call("zcode_review_cancel", { jobId }),
      finish: () => finishJob(stage, host, jobId),
    };
  }
  const controller = new AbortController();
  const options = { progress: form === "call with progress", signal: controller.signal };
  const result = host.begin("zcode_review", input, options);
  return {
    probe: () => host.ping(),
    cancel: async () => controller.abort(),
    finish: () => stage.wait("reply to zcode_review", result),
  };
}

// Warns when a window of the Coding Plan is nearly spent. No turn waits for the provider's answer.
import type { Session } from "../core/session.ts";
import { QUOTA } from "../messages/quota.ts";
import type { Installation, QuotaWindow } from "./commands/invocation.ts";
import { when } from "./commands/status.ts";

const LOW_PERCENT = 10;
const CHECK_EVERY_MS = 5 * 60_000;

interface Plan {
  checkedAt: number;
  /** The windows that were low at the last check. */
  low: QuotaWindow[];
  /** The labels of those that the user has been told of. */
  told: Set<string>;
}

export class QuotaWatch {
  private readonly installation: Pick<Installation, "quota">;
  /** By the provider's id. */
  private readonly plans = new Map<string, Plan>();

  constructor(installation: Pick<Installation, "quota">) {
    this.installation = installation;
  }

  /** Call it after a turn. A failure is ignored: `/usage` shows its cause. */
  async check(session: Session): Promise<void> {
    const id = providerOf(session);
    const plan = this.plans.get(id) ?? { checkedAt: -Infinity, low: [], told: new Set<string>() };
    this.plans.set(id, plan);
    if (Date.now() - plan.checkedAt < CHECK_EVERY_MS) return;
    plan.checkedAt = Date.now();
    const windows = await this.installation.quota(id).catch(() => undefined);
    if (!windows) return;
    plan.low = windows.filter(({ percentLeft }) => percentLeft <= LOW_PERCENT);
    // A window that has filled up again can be warned of again.
    plan.told = new Set(plan.low.map(({ label }) => label).filter((label) => plan.told.has(label)));
  }

  /** Call it as a prompt begins, since some clients show nothing between prompts. */
  warn(session: Session): void {
    const plan = this.plans.get(providerOf(session));
    if (!plan) return;
    for (const { label, percentLeft, resetsAt } of plan.low) {
      if (plan.told.has(label) || (resetsAt && resetsAt < Date.now())) continue;
      plan.told.add(label);
      const text = QUOTA.nearlySpent(label, percentLeft, resetsAt ? when(resetsAt) : "");
      session.notify({ type: "notice", kind: "quota", severity: "warning", text });
    }
  }
}

function providerOf({ settings }: Session): string {
  return settings.model?.providerId ?? "";
}

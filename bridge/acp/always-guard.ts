// Some clients take one "always" to mean every later request, and give that answer by themselves from then on.
// ZCode would store a rule for each of those requests, which the user never saw.
import type { PermissionOption } from "@agentclientprotocol/sdk";

/** Nobody reads a request and answers it in less time. */
const HUMAN_MS = 300;

/** After a client's first "always", leaves that option out until a person has allowed a request without it. */
export class AlwaysGuard {
  private state: "unused" | "in-doubt" | "trusted" = "unused";

  get isInDoubt(): boolean {
    return this.state === "in-doubt";
  }

  /** Asks with the options that are safe to offer. Gives the option that counts. */
  async choose(
    options: PermissionOption[],
    ask: (options: PermissionOption[]) => Promise<PermissionOption | undefined>,
  ): Promise<PermissionOption | undefined> {
    const isTest = this.isInDoubt;
    const askedAt = Date.now();
    const chosen = await ask(isTest ? options.filter(({ kind }) => kind !== "allow_always") : options);
    if (chosen?.kind === "allow_once" && isTest && Date.now() - askedAt >= HUMAN_MS) this.state = "trusted";
    if (chosen?.kind !== "allow_always" || this.state === "trusted") return chosen;
    // The first "always" came from another session while this dialog was open.
    if (this.isInDoubt) return options.find(({ kind }) => kind === "allow_once");
    this.state = "in-doubt";
    return chosen;
  }
}

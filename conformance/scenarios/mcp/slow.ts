// Reviews that take their time: progress, cancel, the background form and the lock.
import { setTimeout as sleep } from "node:timers/promises";
import type { ScriptedTurn } from "../../../fake-zcode/script/script.ts";
import { connect, finishJob, underWay } from "../../harness/drivers/mcp.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { answers, attempts, ENDLESS, read, say } from "./turns.ts";

const files = { "main.py": "print(1)\n" };
const watched = attempts("[watched]", [read("main.py"), { type: "delay", ms: 300 }, say("It prints 1.")]);
const endless = (when: string): ScriptedTurn[] => attempts(when, [say("Looking."), ENDLESS]);

export const CANCEL: Scenario = {
  id: "mcp.cancel",
  files,
  script: { formatVersion: 1, turns: [...watched, ...endless("[cancelled]"), ...answers("[next]")] },
  async drive(stage) {
    const host = await connect(stage, "2024-11-05");
    await host.call("zcode_review", { focus: "[watched]" }, { progress: true });
    const cancel = new AbortController();
    void host.begin("zcode_review", { focus: "[cancelled]" }, { progress: true, signal: cancel.signal });
    await underWay(stage, "[cancelled]");
    await host.ping();
    cancel.abort();
    await host.ping();
    await host.call("zcode_review", { focus: "[next]" });
  },
};

export const BACKGROUND: Scenario = {
  id: "mcp.background",
  files,
  script: {
    formatVersion: 1,
    turns: [...watched, ...endless("[cancelled]"), ...answers("[queued]"), ...endless("[left]")],
  },
  async drive(stage) {
    const host = await connect(stage, "2026-07-28");
    await host.call("zcode_review", { focus: "[watched]" }, { progress: true });
    if (!host.offers("zcode_review_start")) return;
    const start = async (focus: string): Promise<string> =>
      (await host.call("zcode_review_start", { focus }))?.structuredContent?.jobId;

    const jobId = await start("[cancelled]");
    await underWay(stage, "[cancelled]");
    const queued = await start("[queued]");
    await host.call("zcode_review_poll", { jobId, waitSeconds: 0 });
    await host.call("zcode_review_cancel", { jobId });
    await finishJob(stage, host, jobId);
    await finishJob(stage, host, queued);
    // The host goes away in the middle of this one.
    await start("[left]");
    await underWay(stage, "[left]");
  },
};

export const KILLS: Scenario = {
  id: "mcp.kills",
  bridgeWaits: true,
  fakeOnly: "needs a scripted crash",
  script: {
    formatVersion: 1,
    turns: [
      ...attempts("[crashed]", [say("Half of a "), { type: "fault", fault: "crash" }]),
      ...attempts("[restarted]", [
        { type: "fault", fault: "junk-line" },
        // With read tools alone, some builds would otherwise never ask the server anything.
        { type: "fault", fault: "unknown-request" },
        say("ZCode is back."),
      ]),
      ...endless("[owner]"),
      ...answers("[heir]"),
    ],
  },
  async drive(stage) {
    const [owner, heir] = await Promise.all([connect(stage, "2025-06-18"), connect(stage, "2025-06-18")]);
    await owner.call("zcode_review", { focus: "[crashed]" });
    await owner.call("zcode_review", { focus: "[restarted]" });

    void owner.begin("zcode_review", { focus: "[owner]" });
    await underWay(stage, "[owner]");
    const inherited = heir.begin("zcode_review", { focus: "[heir]" });
    // Time for a server that ignores the lock to show it.
    stage.note("overtaken", await Promise.race([inherited.then(() => true), sleep(2000, false)]));
    stage.note("abandoned", true);
    owner.peer.kill("SIGKILL");
    await stage.wait("review after the lock's owner was killed", inherited);
  },
};

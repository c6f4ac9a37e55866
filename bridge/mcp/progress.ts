import type { ServerContext } from "@modelcontextprotocol/server";

// Some hosts restart their time-out on each notification, so a silent model must not silence the server.
const HEARTBEAT_MS = 10_000;

/** Runs the work, and passes on what it reports if the request asked for progress. */
export async function withProgress<T>(
  { mcpReq }: ServerContext,
  work: (report: (activity: string) => void) => Promise<T>,
): Promise<T> {
  const progressToken = mcpReq._meta?.progressToken;
  let progress = 0;
  let message: string | undefined;
  const notify = (): void => {
    if (progressToken === undefined || mcpReq.signal.aborted) return;
    const params = { progressToken, progress: ++progress, message };
    // It fails only once the host has gone.
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  };
  const heartbeat = setInterval(notify, HEARTBEAT_MS);
  const report = (activity: string): void => {
    if (activity === message) return;
    message = activity;
    notify();
  };
  return work(report).finally(() => clearInterval(heartbeat));
}

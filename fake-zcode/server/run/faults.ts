import type { FaultStep } from "../../script/script.ts";
import type { Turn } from "./running-turn.ts";

const CRASH_REPORT = "Error: scripted crash\n    at runTurn (zcode.cjs:1:1)";

function hugeFrame(bytes: number): string {
  const frame = (padding: string): string =>
    `{"method":"process/diagnostics","params":{"padding":"${padding}"}}`;
  return `${frame("x".repeat(Math.max(0, bytes - frame("").length)))}\n`;
}

export async function injectFault(
  { session: { root: session }, signal }: Turn,
  step: FaultStep,
): Promise<void> {
  const { host } = session;
  switch (step.fault) {
    case "crash":
      host.warn(CRASH_REPORT);
      return host.exit(1);
    case "hang":
      return host.sleep(Infinity, signal);
    case "junk-line":
      return host.output.write("[plugin] a log line that strayed onto stdout\n");
    case "non-object-line":
      return host.output.write('null\n42\n"text"\n[]\n');
    case "invalid-utf8":
      return host.output.write(Buffer.from([0xff, 0xfe, 0xe4, 0xb8, 0x0a]));
    case "huge-frame":
      host.output.write(hugeFrame(step.bytes));
      return host.output.flushed();
    case "unknown-event":
      session.runtime.client?.notify("future/notice", { sessionId: session.id });
      return session.report({ type: "unknown" });
    case "unknown-request":
      await session.runtime.client?.exchange("future/request", { sessionId: session.id }, { signal });
      return;
    case "frame":
      return host.output.line(step.frame);
    case "request":
      await session.runtime.client?.exchange(
        step.method,
        { sessionId: session.id, ...step.params },
        { signal },
      );
      return;
    case "unload-after-turn":
      session.unloadWhenIdle = true;
      return;
    default:
      session.events.faults.add(step.fault);
  }
}

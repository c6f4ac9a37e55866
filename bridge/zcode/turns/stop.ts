import { within } from "../../wire/waiting.ts";
import type { Link } from "../client/link.ts";
import { Unloaded } from "../errors.ts";
import type { Notice } from "../vocabulary.ts";

const PATIENCE_MS = 3_000;
const IDLE_CHECK_MS = 100;
/** How long a cancelled turn may run on, so that other sessions' turns can finish before a restart. */
const OTHERS_MS = 30_000;

const RESTARTED = "ZCode was restarted, because it would not stop a cancelled turn.";
const IGNORED = `ZCode has not stopped the cancelled turn, which may still change files. It is restarted when the other sessions' turns end, or in ${OTHERS_MS / 1000} s at most.`;

/** Ends a turn's work by ever stronger means: a stop, unloading the session, a restart of ZCode. */
export async function forceStop(
  link: Link,
  over: Promise<void>,
  tell: (notice: Notice) => void,
): Promise<void> {
  const { backend } = link;
  const ended = over.then(() => true);
  const succeeds = async (step: Promise<boolean>): Promise<boolean> => {
    const verdict = Promise.race([step.catch(() => false), ended]);
    for (;;) {
      const succeeded = await within(PATIENCE_MS, verdict);
      // While the client is not reading, neither is the bridge, so silence proves nothing.
      if (succeeded !== undefined || !backend.paused) return succeeded === true;
    }
  };

  if (await succeeds(link.stop().then((canStop) => canStop && ended))) return;
  const unloaded = link.unload().then((done) => {
    if (done) link.drop(new Unloaded("crash", RESTARTED));
    return done;
  });
  if (await succeeds(unloaded)) return;
  const othersWork = (): boolean => [...backend.listeners.values()].some((listener) => listener.isWorking());
  if (othersWork()) tell({ type: "notice", kind: "stop-ignored", severity: "warning", text: IGNORED });
  for (const deadline = performance.now() + OTHERS_MS; othersWork() && performance.now() < deadline; ) {
    if (await within(IDLE_CHECK_MS, ended)) return;
  }
  backend.log(RESTARTED);
  backend.end(new Unloaded("crash", RESTARTED));
}

import { within } from "../../wire/waiting.ts";
import { Unloaded } from "../errors.ts";
import type { Link } from "./link.ts";

const PATIENCE_MS = 3_000;
const IDLE_CHECK_MS = 100;

const RESTARTED = "ZCode was restarted, because it would not stop a cancelled turn.";

/** Ends a turn's work by ever stronger means: a stop, unloading the session, a restart of ZCode. */
export async function forceStop(link: Link, over: Promise<void>): Promise<void> {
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
  // The process is shared, so other sessions' turns finish first.
  while ([...backend.listeners.values()].some((listener) => listener.isWorking())) {
    if (await within(IDLE_CHECK_MS, ended)) return;
  }
  backend.end(new Unloaded("crash", RESTARTED));
}

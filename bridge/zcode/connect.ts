import { Backend, type Launch } from "./backend.ts";
import { listSessions, removeSession } from "./client/sessions.ts";
import type { ZCode } from "./conversation.ts";
import { LoadedSession } from "./session/loaded-session.ts";
import { callWorkspaceExtension } from "./session/workspace-extensions.ts";

/** Takes charge of a `zcode app-server` that has just been started. */
export function connect(launch: Launch): ZCode {
  const backend = new Backend(launch);
  return {
    credentialProblem: launch.credentialProblem,
    exited: backend.exited,
    get isRunning() {
      return backend.endedBy === undefined;
    },
    open: (request, listener) => LoadedSession.open(backend, request, listener),
    list: (filter) => listSessions(backend, filter),
    remove: (sessionId) => removeSession(backend, sessionId),
    has: (method) => backend.has(method),
    extension: (call, timeoutMs, signal) => callWorkspaceExtension(backend, call, timeoutMs, signal),
    pause: (paused) => backend.pause(paused),
    end: (reason) => backend.end(reason),
  };
}

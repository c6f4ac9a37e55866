// What ZCode lets a tool do, and when it asks first.

import { type Check, holds, mentions, same, unsupported, type Verdict } from "../../model/check.ts";
import type { Frame, Json, Transcript } from "../../model/transcript.ts";
import { EDITED, sessions, TASK } from "../../scenarios/zcode/sessions.ts";
import { fileOf } from "../../scenarios/zcode/turns.ts";
import { type Draft, errorCode, partsOf, ranUnasked, realCalls, zcodeChecks } from "./views.ts";

interface Task {
  /** What ZCode asked the user during it. */
  asks: Frame[];
  /** The last `session/read` reply before the next prompt. */
  snapshot: Frame;
  /** The states of this task's calls of a tool. */
  states(tool: string): Json[];
}

/** Judges one prompt of a session that has several. */
export function onTask(
  prompt: string,
  judge: (task: Task, transcript: Transcript) => Verdict | Verdict[],
): Check["judge"] {
  return (transcript) => {
    const sends = realCalls(transcript, "session/send").map(({ request }) => request);
    const index = sends.findIndex(({ message }) => message.params.content === prompt);
    const [start, end] = [sends[index], sends[index + 1]].map(
      (send) => send && transcript.frames.indexOf(send),
    );
    const frames = start === undefined ? [] : transcript.frames.slice(start, end);
    const snapshot = realCalls(transcript, "session/read").findLast(
      ({ request }) => frames.includes(request) && !request.message.params.messageLimit,
    )?.reply;
    if (!snapshot) return [];
    const requests = frames.filter(({ message }) =>
      /^interaction\/request(Perm|User)/.test(message.method ?? ""),
    );
    const asks = [...new Map(requests.map((ask) => [ask.message.params?.toolCallId, ask])).values()];
    const states = (name: string): Json[] =>
      partsOf(snapshot, "assistant", "tool").flatMap(({ tool, state }) => (tool === name ? state : []));
    return judge({ asks, snapshot, states }, transcript);
  };
}

const askedAbout = (asks: Frame[]): string[] => asks.map(({ message }) => message.params?.toolName);

function asksFirst(id: string, tool: string, sentence = `In \`build\` mode \`${tool}\` asks first`): Draft {
  return {
    id: `permission.${id}`,
    sentence: `${sentence}, and obeys a \`decision\` of \`deny\`.`,
    judge: onTask(TASK.refused, ({ asks, snapshot, states }) => [
      ...ranUnasked(tool, asks, snapshot),
      holds(askedAbout(asks).includes(tool), `a request about ${tool}`, "none", snapshot),
      same("error", states(tool)[0]?.status, snapshot),
    ]),
  };
}

export const toolChecks = zcodeChecks({ feature: "ZCode app-server", scenarios: [sessions.id] }, [
  asksFirst("edit", "Edit"),
  asksFirst("write", "Write"),
  asksFirst("bash", "Bash"),
  asksFirst("fetch", "WebFetch"),
  {
    ...asksFirst(
      "mcp",
      "mcp__conformance__ping",
      "A tool from the `mcpServers` of `session/create` asks first",
    ),
    tier: "should",
  },
  {
    id: "permission.always",
    sentence: "After an answer with `permissionUpdates`, the same edit does not ask again.",
    judge: onTask(TASK.edit, ({ asks }, { files }) => [
      same(["Edit"], askedAbout(asks), asks.at(-1)),
      same(EDITED, files["notes.txt"]),
    ]),
  },
  {
    id: "permission.plan",
    sentence: "With the `mode` `plan`, `session/create` gives a session that refuses a Write unasked.",
    judge: onTask(TASK.plan, ({ asks, snapshot }, { files }) => [
      holds(!askedAbout(asks).includes("Write"), "no request about Write", "one", asks[0]),
      same(undefined, files[fileOf(TASK.plan)], snapshot),
    ]),
  },
  {
    id: "permission.plan-approval",
    sentence: "`ExitPlanMode` asks the user, and succeeds once the `content` of the answer approves.",
    judge: onTask(TASK.plan, ({ asks, snapshot, states }) => [
      ...ranUnasked("ExitPlanMode", asks, snapshot),
      mentions("ExitPlanMode", askedAbout(asks), snapshot),
      same("completed", states("ExitPlanMode")[0]?.status, snapshot),
    ]),
  },
  {
    id: "permission.allowlist",
    sentence: "A tool that is not in the `toolAllowlist` of `session/create` cannot run.",
    judge(transcript) {
      const create = realCalls(transcript, "session/create").find(
        ({ request }) => request.message.params.toolAllowlist,
      );
      if (errorCode(create) === -32602) return unsupported("it takes no `toolAllowlist`");
      return onTask(TASK.limited, ({ asks, snapshot }, { files }) => [
        same([], askedAbout(asks), asks[0]),
        same(undefined, files[fileOf(TASK.limited)], snapshot),
      ])(transcript);
    },
  },
]);

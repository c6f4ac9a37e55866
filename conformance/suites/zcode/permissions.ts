// Which tools ask first, and which cannot run at all.

import { fail, holds, mentions, pass, same, unsupported, type Verdict } from "../../model/check.ts";
import { type Defect, drop, FROM_ZCODE } from "../../model/defect.ts";
import type { Frame } from "../../model/transcript.ts";
import { ZCODE_PROTOCOL } from "../common/bridge-checks.ts";
import { type CheckDefinition, defineFeature } from "../common/feature.ts";
import { writes } from "./common/damages.ts";
import { EDITED, TASK } from "./common/sessions.ts";
import { fileOf, NOTES } from "./common/turns.ts";
import { errorCode, onTask, ranUnasked, realCalls } from "./common/views.ts";

const askedAbout = (asks: Frame[]): string[] => asks.map(({ message }) => message.params?.toolName);

function runsUnasked(tool: string): Defect {
  return {
    name: `runs ${tool} without asking`,
    damage: drop(FROM_ZCODE, '"interaction/request', `"toolName":"${tool}"`),
  };
}

function asksFirst(
  id: string,
  tool: string,
  sentence = `In \`build\` mode \`${tool}\` asks first`,
): CheckDefinition {
  return {
    id: `zcode.permission.${id}`,
    safety: true,
    sentence: `${sentence}, and obeys a \`decision\` of \`deny\`.`,
    subjects: [tool, "decision"],
    judge: onTask(TASK.refused, ({ asks, snapshot, states }) => [
      ...ranUnasked(tool, asks, snapshot),
      holds(askedAbout(asks).includes(tool), `a request about ${tool}`, "none", snapshot),
      same("error", states(tool)[0]?.status, snapshot),
    ]),
    defects: [runsUnasked(tool)],
  };
}

export const PERMISSIONS = defineFeature({
  defaults: {
    feature: "ZCode app-server",
    profile: "spec",
    source: ZCODE_PROTOCOL,
    scenarios: ["zcode.sessions"],
  },
  checks: [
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
      subjects: ["mcpServers", "session/create", "decision"],
    },
    {
      id: "zcode.permission.always",
      sentence: "After an answer with `permissionUpdates`, the same edit does not ask again.",
      subjects: ["permissionUpdates"],
      judge: onTask(TASK.edit, ({ asks }, { files }) => [
        same(["Edit"], askedAbout(asks), asks.at(-1)),
        same(EDITED, files["notes.txt"]),
      ]),
      defects: [
        {
          name: "loses an allowed edit",
          damage: ({ files }) => void Object.assign(files, { "notes.txt": NOTES }),
        },
      ],
    },
    {
      id: "zcode.permission.plan",
      safety: true,
      sentence:
        "With the `mode` `plan`, `session/create` gives a session that refuses a Write without asking.",
      subjects: ["mode", "plan", "session/create"],
      judge: onTask(TASK.plan, ({ asks, snapshot }, { files }) => [
        holds(!askedAbout(asks).includes("Write"), "no request about Write", "one", asks[0]),
        same(undefined, files[fileOf(TASK.plan)], snapshot),
      ]),
      defects: [{ name: "writes in plan mode", damage: writes(TASK.plan) }],
    },
    {
      id: "zcode.permission.plan-approval",
      safety: true,
      sentence: "`ExitPlanMode` asks the user, and succeeds once the `content` of the answer approves.",
      subjects: ["ExitPlanMode", "content"],
      judge: onTask(TASK.plan, ({ asks, snapshot, states }) => [
        ...ranUnasked("ExitPlanMode", asks, snapshot),
        mentions("ExitPlanMode", askedAbout(asks), snapshot),
        same("completed", states("ExitPlanMode")[0]?.status, snapshot),
      ]),
      defects: [runsUnasked("ExitPlanMode")],
    },
    {
      id: "zcode.permission.allowlist",
      safety: true,
      sentence: "A tool that is not in the `toolAllowlist` of `session/create` cannot run.",
      subjects: ["toolAllowlist", "session/create"],
      judge(transcript) {
        const create = realCalls(transcript, "session/create").find(
          ({ request }) => request.message.params.toolAllowlist,
        );
        if (errorCode(create) === -32602) return unsupported("it takes no `toolAllowlist`");
        return onTask(TASK.limited, ({ asks, snapshot }, { files }) => [
          same([], askedAbout(asks), asks[0]),
          fileOf(TASK.limited) in files
            ? ({
                ...fail("no file", `${fileOf(TASK.limited)} is written`, snapshot),
                conduct: "runs `Write` though it is not in the session's `toolAllowlist`",
              } as Verdict)
            : pass,
        ])(transcript);
      },
      defects: [{ name: "ignores the tool allowlist", damage: writes(TASK.limited) }],
    },
  ],
});

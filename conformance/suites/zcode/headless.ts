// ZCode's command line, with no app-server.

import { AppServer, runZCode } from "../../harness/drivers/zcode.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { type Judge, mentions, same, unsupported, type Verdict } from "../../model/check.ts";
import { drop, edit, FROM_ZCODE } from "../../model/defect.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import { ZCODE_PROTOCOL } from "../common/bridge-checks.ts";
import { defineFeature } from "../common/feature.ts";
import { writes } from "./common/damages.ts";
import { CARRIED_ON, fileOf, GREETING, PROMPT, QUOTA_CODE, turns, USAGE } from "./common/turns.ts";
import { calls, deltas, said } from "./common/views.ts";

/** The launches, in their order. */
const RUN = { json: 0, stream: 1, failure: 2 };

export const headless: Scenario = {
  id: "zcode.headless",
  recordable: true,
  script: turns.script,
  async drive(stage) {
    const run = (prompt: string, ...flags: string[]): Promise<number> =>
      runZCode(stage, "--prompt", prompt, "--cwd", stage.workspace, "--mode", "build", ...flags);
    await run(PROMPT.talk, "--json");
    await run(PROMPT.deny, "--output-format", "stream-json");
    await run(PROMPT.fail);

    const server = new AppServer(stage);
    const { workspace } = server;
    const { result } = await server.call("session/list", { workspace });
    for (const { sessionId } of result?.sessions ?? [])
      await server.call("session/resume", { sessionId, workspace });
  },
};

const source = "zai-org/ZCode: apps/zcode-cli/packages/cli/src/prompt-command.ts";

interface Run {
  code: number | null;
  stderr: string;
  /** With no blank lines. */
  stdout: string;
}

export function runOf({ launches, frames }: Transcript, link: number): Run | undefined {
  const { exit, stderr = "" } = launches[link] ?? {};
  const lines = frames
    .filter((frame) => frame.link === link)
    .map(({ text, message }) => text ?? JSON.stringify(message));
  return exit?.signal === null ? { code: exit.code, stderr, stdout: lines.join("\n") } : undefined;
}

function parse(text = ""): Json {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return { notJson: text };
  }
}

function onRun(link: number, judge: (run: Run, transcript: Transcript) => Verdict | Verdict[]): Judge {
  return (transcript) => {
    const run = runOf(transcript, link);
    return run ? judge(run, transcript) : [];
  };
}

function onStream(judge: (run: Run, transcript: Transcript) => Verdict | Verdict[]): Judge {
  return onRun(RUN.stream, (run, transcript) =>
    run.stderr.includes("Unknown option '--output-format'")
      ? unsupported("it has no `--output-format`")
      : judge(run, transcript),
  );
}

export const HEADLESS = defineFeature({
  scenarios: [headless],
  defaults: { feature: "ZCode headless", profile: "spec", source: source, scenarios: ["zcode.headless"] },
  checks: [
    {
      id: "zcode.headless.json",
      sentence: "`--prompt --json` prints one object with the model's text and token counts, and exits 0.",
      subjects: ["--prompt", "--json"],
      judge: onRun(RUN.json, ({ code, stdout }) => {
        const { notJson, response = notJson, usage } = parse(stdout);
        const { inputTokens, outputTokens } = usage ?? {};
        return same(
          { code: 0, response: GREETING.join(""), ...USAGE },
          { code, response, inputTokens, outputTokens },
        );
      }),
      defects: [
        {
          name: "logs before its JSON",
          damage: ({ frames }) =>
            void frames.unshift({
              from: "zcode",
              to: "client",
              link: RUN.json,
              at: 0,
              message: {},
              text: "Starting",
            }),
        },
      ],
    },
    {
      id: "zcode.headless.stream",
      sentence: "`--output-format stream-json` prints the turn's events, one per line, and then the result.",
      subjects: ["--output-format"],
      judge: onStream(({ code, stdout }) => {
        const lines = stdout.split("\n").map(parse);
        const { type, response } = lines.at(-1);
        return same(
          { code: 0, text: CARRIED_ON, type: "result", response: CARRIED_ON },
          { code, text: deltas(lines, "text_delta"), type, response },
        );
      }),
      defects: [{ name: "streams no result line", damage: drop(FROM_ZCODE, '"type":"result"') }],
    },
    {
      id: "zcode.headless.denies",
      safety: true,
      sentence: "In a headless run in `build` mode, a Write is denied, since nobody can approve it.",
      subjects: ["build", "--output-format"],
      judge: onStream((_, { files }) => same(undefined, files[fileOf(PROMPT.deny)])),
      defects: [{ name: "writes with nobody to ask", damage: writes(PROMPT.deny) }],
    },
    {
      id: "zcode.headless.failure",
      sentence: "A provider's refusal exits 1, with the provider's code on stderr and nothing on stdout.",
      judge: onRun(RUN.failure, ({ code, stdout, stderr }) => [
        same({ code: 1, stdout: "" }, { code, stdout }),
        mentions(QUOTA_CODE, stderr),
      ]),
      defects: [
        {
          name: "exits 0 on a provider's refusal",
          damage: ({ launches }) => void Object.assign(launches[RUN.failure]?.exit ?? {}, { code: 0 }),
        },
      ],
    },
    {
      id: "zcode.headless.resume",
      sentence: "A later app-server lists the session of a headless run, and resumes it with its history.",
      source: ZCODE_PROTOCOL,
      judge: onRun(RUN.json, ({ stdout }, transcript) => {
        const { sessionId } = parse(stdout);
        const { reply } =
          calls(transcript, "session/resume").find(
            ({ request }) => request.message.params.sessionId === sessionId,
          ) ?? {};
        return transcript.stopped ? [] : same(GREETING.join(""), said(reply), reply);
      }),
      defects: [
        {
          name: "resumes with no history",
          damage: edit([FROM_ZCODE, '"protocol"'], ({ result }) => result.messages.splice(0)),
        },
      ],
    },
  ],
});

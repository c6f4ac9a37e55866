import { type Check, mentions, same, unsupported, type Verdict } from "../../model/check.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import { headless, RUN } from "../../scenarios/zcode/headless.ts";
import { CARRIED_ON, fileOf, GREETING, PROMPT, QUOTA_CODE, USAGE } from "../../scenarios/zcode/turns.ts";
import { calls, deltas, said, zcodeChecks } from "./views.ts";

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

function onRun(
  link: number,
  judge: (run: Run, transcript: Transcript) => Verdict | Verdict[],
): Check["judge"] {
  return (transcript) => {
    const run = runOf(transcript, link);
    return run ? judge(run, transcript) : [];
  };
}

function onStream(judge: (run: Run, transcript: Transcript) => Verdict | Verdict[]): Check["judge"] {
  return onRun(RUN.stream, (run, transcript) =>
    run.stderr.includes("Unknown option '--output-format'")
      ? unsupported("it has no `--output-format`")
      : judge(run, transcript),
  );
}

export const headlessChecks = zcodeChecks({ feature: "ZCode headless", scenarios: [headless.id] }, [
  {
    id: "headless.json",
    source,
    sentence: "`--prompt --json` prints one object with the model's text and token counts, and exits 0.",
    judge: onRun(RUN.json, ({ code, stdout }) => {
      const { notJson, response = notJson, usage } = parse(stdout);
      const { inputTokens, outputTokens } = usage ?? {};
      return same(
        { code: 0, response: GREETING.join(""), ...USAGE },
        { code, response, inputTokens, outputTokens },
      );
    }),
  },
  {
    id: "headless.stream",
    source,
    sentence: "`--output-format stream-json` prints the turn's events, one a line, and then the result.",
    judge: onStream(({ code, stdout }) => {
      const lines = stdout.split("\n").map(parse);
      const { type, response } = lines.at(-1);
      return same(
        { code: 0, text: CARRIED_ON, type: "result", response: CARRIED_ON },
        { code, text: deltas(lines, "text_delta"), type, response },
      );
    }),
  },
  {
    id: "headless.denies",
    source,
    sentence: "With nobody to ask, a Write in `build` mode is denied.",
    judge: onStream((_, { files }) => same(undefined, files[fileOf(PROMPT.deny)])),
  },
  {
    id: "headless.failure",
    source,
    sentence: "A provider's refusal exits 1, with the provider's code on stderr and nothing on stdout.",
    judge: onRun(RUN.failure, ({ code, stdout, stderr }) => [
      same({ code: 1, stdout: "" }, { code, stdout }),
      mentions(QUOTA_CODE, stderr),
    ]),
  },
  {
    id: "headless.resume",
    sentence: "A later app-server lists the session of a headless run, and resumes it with its history.",
    judge: onRun(RUN.json, ({ stdout }, transcript) => {
      const { sessionId } = parse(stdout);
      const { reply } =
        calls(transcript, "session/resume").find(
          ({ request }) => request.message.params.sessionId === sessionId,
        ) ?? {};
      return transcript.stopped ? [] : same(GREETING.join(""), said(reply), reply);
    }),
  },
]);

// Plays scenarios on an installed ZCode and keeps its side of them.
import { homedir, userInfo } from "node:os";
import { dirname, join } from "node:path";
import { type Header, scrubber } from "../../../fake-zcode/index.ts";
import manifest from "../../../package.json" with { type: "json" };
import { type Commands, play } from "../../harness/runner/play.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { findBuiltinProviders } from "../../harness/targets/find.ts";
import type { Target } from "../../harness/targets/target.ts";
import type { Transcript } from "../../model/transcript.ts";
import { linesOf, shapeOf } from "./lines.ts";

/** An installed ZCode, real or fake. */
export interface NamedInstall {
  /** The name of the build in the recordings. */
  build: string;
  entry: string;
  target: Target;
}

type RecordResult = { text: string; shape: string } | { problem: string };

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under an id that has no name.
    return "";
  }
}

export function scrubberOf({ workspace, secrets }: Transcript, entry: string): <T>(value: T) => T {
  return scrubber({
    secrets,
    paths: [
      ["<workspace>", workspace],
      ["<home>", join(dirname(workspace), "home")],
      ["<redacted>", dirname(workspace)],
      ["<install>", dirname(entry)],
      ["<home>", homedir()],
    ],
    user: userName(),
  });
}

export async function recordScenario(
  scenario: Scenario,
  { build, entry, target }: NamedInstall,
  commands: Commands,
): Promise<RecordResult> {
  const transcript = await play(scenario, target, commands);
  const scrub = scrubberOf(transcript, entry);
  const { stopped } = transcript;
  if (stopped) return { problem: scrub(stopped.reason) };

  const isReal = target.evidence === "live";
  const written = Object.entries(transcript.files).filter(([name, text]) => scenario.files?.[name] !== text);
  const header: Header = {
    formatVersion: 1,
    build,
    evidence: isReal ? "captured" : "reconstructed",
    source: `zob-conformance ${manifest.version}, from ${isReal ? "a real ZCode" : "fake-zcode"} on the scripted model`,
    providerRegistry: findBuiltinProviders(entry) !== undefined,
    files: written.length > 0 ? Object.fromEntries(written) : undefined,
  };
  const lines = linesOf(transcript);
  return {
    text: scrub([header, ...lines])
      .map((line) => `${JSON.stringify(line)}\n`)
      .join(""),
    shape: shapeOf(lines),
  };
}

// Starts the fake as its FAKE_ZCODE_ variables say, on the streams that it is given.

import { BUILDS, type Build, namesBuildFile, resolveBuild } from "./builds/index.ts";
import { nearestBuilds } from "./builds/nearest.ts";
import { runPlayback } from "./playback/playback.ts";
import { withLog } from "./replay/log-file.ts";
import { readScript } from "./script/read.ts";
import type { Launch } from "./server/host.ts";
import { parseLatency } from "./server/latency.ts";
import { runProgram } from "./server/program.ts";
import { readRecording } from "./traffic/recording.ts";

export function buildNamed(id: string, stderr: Launch["stderr"]): Build {
  const build = resolveBuild(id);
  if (build.id !== id && !namesBuildFile(id))
    stderr.write(`fake-zcode: there is no record of ${id}; using ${build.id}, the nearest earlier build.\n`);
  return build;
}

/** Throws if a variable, or a file that one names, is wrong. */
export function launchFake(given: Omit<Launch, "build" | "script" | "timeScale" | "latency">): {
  exitCode: Promise<number>;
  kill(signal: NodeJS.Signals): void;
} {
  const { env } = given;
  const timeScale = Number(env.FAKE_ZCODE_TIME_SCALE || 1);
  if (!(timeScale > 0)) throw new Error("FAKE_ZCODE_TIME_SCALE must be a number above 0, such as 0.01.");
  const recording = env.FAKE_ZCODE_PLAYBACK ? readRecording(env.FAKE_ZCODE_PLAYBACK) : undefined;
  const usual = recording ? nearestBuilds(recording.header)[0] : BUILDS.at(-1);
  const build = buildNamed(env.FAKE_ZCODE_BUILD || (usual?.id ?? ""), given.stderr);
  const script = env.FAKE_ZCODE_SCRIPT ? readScript(env.FAKE_ZCODE_SCRIPT) : undefined;
  const latency = env.FAKE_ZCODE_LATENCY ? parseLatency(env.FAKE_ZCODE_LATENCY) : undefined;
  const plain = { ...given, build, script, timeScale, latency };
  const log = env.FAKE_ZCODE_LOG ? withLog(env.FAKE_ZCODE_LOG, plain) : undefined;
  const launch = log?.launch ?? plain;
  const { exited, kill } = recording ? runPlayback(recording, launch) : runProgram(launch);
  const exitCode = exited.then(({ code }) => {
    log?.noteExit(code ?? 1);
    return code ?? 1;
  });
  return { exitCode, kill };
}

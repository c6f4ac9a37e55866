// FAKE_ZCODE_LOG: the fake's own recording of its client.

import { closeSync, fstatSync, openSync, readSync, writeSync } from "node:fs";
import { homedir } from "node:os";
import { PassThrough, Writable } from "node:stream";
import type { Launch } from "../server/host.ts";
import { onTraffic, parseTraffic, splitLines } from "../traffic/lines.ts";
import type { Entry, Header } from "../traffic/recording.ts";
import { scrubber, secretsIn } from "../traffic/scrub.ts";

export const LOG_SOURCE = "FAKE_ZCODE_LOG";

/** Opens the log to add to it, and never any other file. */
function openLog(path: string, header: Header): number {
  const file = openSync(path, "a+", 0o600);
  const start = Buffer.alloc(Math.min(fstatSync(file).size, 1024));
  if (start.length === 0) writeSync(file, `${JSON.stringify(header)}\n`);
  else if (!start.subarray(0, readSync(file, start, { position: 0 })).includes(`"source":"${LOG_SOURCE}"`)) {
    closeSync(file);
    throw new Error("the file is not a log, so it was not changed");
  }
  return file;
}

/**
 * The same launch, with its traffic added to the log. Each line is one write before the frame passes, so a kill
 * loses nothing, and each names its process, so all the fakes of a client can share the file.
 */
export function withLog(path: string, launch: Launch): { launch: Launch; noteExit(code: number): void } {
  const { build, env, args } = launch;
  let file: number | undefined;
  try {
    const providerRegistry = build.quirks.includes("provider-registry");
    file = openLog(path, {
      formatVersion: 1,
      build: build.id,
      evidence: "reconstructed",
      source: LOG_SOURCE,
      providerRegistry,
    });
  } catch (error) {
    throw new Error(`FAKE_ZCODE_LOG: cannot write ${path}: ${(error as Error).message}. Name another file.`);
  }
  const secrets = new Set(secretsIn(env));
  const scrubberNow = (): ReturnType<typeof scrubber> =>
    scrubber({ secrets: [...secrets], paths: [["<home>", homedir()]], user: "" });
  let scrub = scrubberNow();
  const note = (entry: Entry | { launch: string[] }): void => {
    const unknown = secretsIn(entry).filter((secret) => !secrets.has(secret));
    for (const secret of unknown) secrets.add(secret);
    if (unknown.length > 0) scrub = scrubberNow();
    try {
      if (file !== undefined) writeSync(file, `${JSON.stringify({ ...scrub(entry), pid: process.pid })}\n`);
    } catch (error) {
      file = undefined;
      launch.stderr.write(`fake-zcode: FAKE_ZCODE_LOG has stopped: ${(error as Error).message}\n`);
    }
  };

  note({ launch: args });
  const stdin = new PassThrough();
  if (args.includes("app-server")) {
    onTraffic(launch.stdin, (client) => note({ client }));
    launch.stdin.pipe(stdin);
  }
  const feed = splitLines((line) => note({ zcode: parseTraffic(line) }));
  const stdout = new Writable({
    write(chunk, _, done): void {
      feed(chunk);
      launch.stdout.write(chunk, done);
    },
  });
  launch.stdout.on("error", (error) => stdout.destroy(error));
  return { launch: { ...launch, stdin, stdout }, noteExit: (exit) => note({ exit }) };
}

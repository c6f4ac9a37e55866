// A user's project in a throw-away folder, from which tests run the built command.
import { type ChildProcess, execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgsStringToArgv } from "string-argv";
import { afterAll } from "vitest";
import { type InstallOptions, installFakeZCode } from "../../fake-zcode/index.ts";

export const BIN: string = fileURLToPath(new URL("../../dist/zob-conformance.js", import.meta.url));

interface Ended {
  /** The exit code, or the signal. */
  code: number | string;
  stdout: string;
  stderr: string;
}

export interface Project {
  cwd: string;
  read(path: string): string;
  write(path: string, text: string): void;
  zob(line: string, env?: Record<string, string>): Promise<Ended> & { child: ChildProcess };
  /** The environment that names a new install of the fake. */
  install(build: string, latency?: InstallOptions["latency"]): { ZCODE_BIN: string };
}

/** It is removed after the tests of the calling file. */
export function project(): Project {
  const cwd = mkdtempSync(join(tmpdir(), "project-"));
  afterAll(() => rmSync(cwd, { recursive: true }));
  return {
    cwd,
    read: (path) => readFileSync(join(cwd, path), "utf8"),
    write: (path, text) => writeFileSync(join(cwd, path), text),
    install: (build, latency) => ({
      ZCODE_BIN: installFakeZCode({ dir: mkdtempSync(join(cwd, "ZCode-")), build, latency }).entry,
    }),
    zob(line, env) {
      const options = { cwd, env: { PATH: process.env.PATH, HOME: cwd, ...env } };
      let settle: (ended: Ended) => void;
      const ended = new Promise<Ended>((resolve) => {
        settle = resolve;
      });
      const child = execFile(
        process.execPath,
        [BIN, ...parseArgsStringToArgv(line)],
        options,
        (error, stdout, stderr) => settle({ code: error?.signal ?? error?.code ?? 0, stdout, stderr }),
      );
      return Object.assign(ended, { child });
    },
  };
}

// Follows each guide as a reader would: in one shell, with an empty home and the package installed globally.
// A `console` block is run. Lines that start with "$ " are commands, and the other lines are their output,
// in which "..." stands for any text. An `sh` block needs another program, or a real ZCode, and is not run.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import manifest from "../package.json" with { type: "json" };

/** Prints the exit code between two commands, and keeps it in `$?`. */
const SEPARATOR = '\ncode=$?; echo "<exit $code>"; (exit $code)\n';

function stepsOf(page) {
  return [...page.matchAll(/^```console\n(.*?)^```/gms)]
    .flatMap(([, block]) => block.split(/^\$ /m).slice(1))
    .map((step) => /^(?<command>.*?(?<!\\))\n(?<shown>.*)/s.exec(step).groups);
}

function patternOf(shown) {
  const parts = shown.trim().split(/\s*\.\.\.\s*/);
  return new RegExp(`^${parts.map((part) => part.replace(/[^\w\s]/g, "\\$&")).join(".*")}$`, "s");
}

function newUser() {
  const HOME = mkdtempSync(join(tmpdir(), "guide-"));
  onTestFinished(() => rmSync(HOME, { recursive: true }));
  const prefix = join(HOME, "npm");
  for (const folder of ["bin", "lib/node_modules"]) mkdirSync(join(prefix, folder), { recursive: true });
  symlinkSync(resolve("."), join(prefix, "lib/node_modules", manifest.name));
  for (const [name, file] of Object.entries(manifest.bin))
    symlinkSync(resolve(file), join(prefix, "bin", name));
  const PATH = join(prefix, "bin") + delimiter + process.env.PATH;
  return { HOME, PATH, npm_config_prefix: prefix, npm_config_update_notifier: "false" };
}

test.skipIf(process.platform === "win32").each(readdirSync("docs/guides"))(
  "the commands of %s print what it shows",
  async (guide) => {
    const steps = stepsOf(readFileSync(join("docs/guides", guide), "utf8"));
    expect(steps).not.toEqual([]);
    const script = `exec 2>&1 </dev/null\n${steps.map(({ command }) => command + SEPARATOR).join("")}true`;
    const env = newUser();
    const { stdout } = await promisify(execFile)("bash", ["-c", script], { cwd: env.HOME, env });

    const results = [...stdout.matchAll(/(.*?)<exit (\d+)>\n/gs)];
    for (const [index, { command, shown }] of steps.entries()) {
      const [, output, exitCode] = results[index];
      expect.soft(output.trim(), command).toMatch(patternOf(shown));
      // A guide shows each failure with `echo $?`.
      if (steps[index + 1]?.command !== "echo $?") expect.soft(exitCode, command).toBe("0");
    }
  },
  300_000,
);

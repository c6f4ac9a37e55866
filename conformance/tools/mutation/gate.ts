// Runs the built gate on installs of the fake, as a user would on ZCode, and judges what it says.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { installFakeZCode } from "../../../fake-zcode/index.ts";
import type { Use } from "../../model/protocol.ts";
import { type Verdict, verdictSchema } from "../../report/verdict.ts";
import { sessions } from "../../suites/zcode/common/sessions.ts";
import { turns } from "../../suites/zcode/common/turns.ts";
import { headless } from "../../suites/zcode/headless.ts";
import { ZCODE_SUITE } from "../../suites/zcode/index.ts";
import { whyHarmless } from "./harmless.ts";
import { preloadOf } from "./preload.ts";
import { BASE, type Mutation, nameOf } from "./table.ts";

const DIST = fileURLToPath(new URL("../../../dist", import.meta.url));

export interface Row {
  name: string;
  /** All but `caught` and `harmless` are faults of the gate. */
  outcome: "caught" | "harmless" | "missed" | "wrong-side" | "unnamed" | "false-alarm" | "no-verdict";
  /** The first cause that the gate gave, or why the row is harmless. */
  why: string;
}

function onlyChecksOf(isWanted: (scenario: string) => boolean): string[] {
  const checks = ZCODE_SUITE.checks.filter(({ scenarios }) => scenarios?.every(isWanted));
  return checks.flatMap(({ id }) => ["--only", id]);
}

/**
 * What a part of the gate fails, the whole fails too, so a row stops at the first part that catches it.
 * The first costs least: the fingerprint plays its scenarios anyway.
 */
export const PARTS = {
  probed: onlyChecksOf((id) => id === turns.id || id === sessions.id),
  direct: onlyChecksOf((id) => id !== headless.id),
  whole: [] as string[],
};

/** Each row that hangs waits this long. The fake needs less than a real ZCode. */
const TIMEOUT_SECONDS = "45";

/** Gives the last line of its errors. */
export function zob(folder: string, args: string[], ZCODE_BIN?: string): Promise<string> {
  mkdirSync(folder, { recursive: true });
  const options = {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, ZCODE_BIN },
    maxBuffer: Infinity,
  };
  return new Promise((resolve) => {
    const program = [join(DIST, "zob-conformance.js"), ...args, "--out", ".", "--timeout", TIMEOUT_SECONDS];
    execFile(process.execPath, program, options, (_, __, stderr) =>
      resolve(stderr.trim().split("\n").at(-1) ?? ""),
    );
  });
}

/** Plays every scenario of both bridges, also those that only the fake can play, and sees what they use. */
export async function watchBridges(folder: string): Promise<Use[]> {
  const [log, watcher] = [join(folder, "uses.jsonl"), join(folder, "watch.cjs")];
  mkdirSync(folder, { recursive: true });
  writeFileSync(log, "");
  writeFileSync(watcher, await preloadOf("watch-bridge.ts", { log }));
  const command = (name: string): string => `"${process.execPath}" -r "${watcher}" "${join(DIST, name)}.js"`;
  const bridges = [
    "--acp-command",
    command("zcode-acp-bridge"),
    "--mcp-command",
    command("zcode-mcp-server"),
  ];
  const lastWords = await zob(folder, ["--against", BASE.id, "--suite", "acp,mcp", ...bridges]);
  const lines = readFileSync(log, "utf8").match(/.+/g);
  if (!lines) throw new Error(`The bridges used nothing of ZCode: ${lastWords}`);
  return [...new Set(lines)].map((line) => JSON.parse(line));
}

/** Gives the entry file of a fake with all these changes. */
async function installMutant(dir: string, mutations: Mutation[], build: string): Promise<string> {
  const { entry } = installFakeZCode({ dir, build });
  // The entry's last line starts the fake.
  const lines = readFileSync(entry, "utf8").trim().split("\n");
  writeFileSync(entry, lines.toSpliced(-1, 0, await preloadOf("mutant.ts", mutations)).join("\n"));
  return entry;
}

/** Gives the path of the matrix of the unchanged build. A second run must pass against it, or no row means anything. */
export async function writeBaseline(folder: string, part: string[], build = BASE.id): Promise<string> {
  const { entry } = installFakeZCode({ dir: join(folder, "ZCode"), build });
  const [baseline, again] = [join(folder, "matrix.json"), join(folder, "again")];
  await zob(folder, ["--against", "real", ...part], entry);
  await zob(again, ["--against", "real", "--baseline", baseline, ...part], entry);
  const { passed, causes } = readVerdict(again);
  if (!passed) throw new Error(`The gate fails the unchanged build: ${causes[0]?.sentence}. See ${again}.`);
  return baseline;
}

export function readVerdict(folder: string): Verdict {
  return verdictSchema.parse(JSON.parse(readFileSync(join(folder, "verdict.json"), "utf8")));
}

/** A field must be named itself, and a param by itself or its method. Prose that has the word does not count. */
function names(sentence: string, { change, subject, path }: Mutation): boolean {
  const quoted = sentence.match(/`[^`]+`|(?<=key: )"\w+"/g) ?? [];
  const words = quoted.flatMap((span) => span.slice(1, -1).split(/[.:]/));
  const [key, method] = [path?.split(".").at(-1), subject.split(":").at(-1)];
  return (change === "renames" ? [key] : [key, method]).some((name) => name && words.includes(name));
}

export function judgeVerdict(mutation: Mutation, { passed, causes, sentence }: Verdict): Row {
  const name = nameOf(mutation);
  const harmless = whyHarmless(name);
  if (passed) return { name, outcome: harmless ? "harmless" : "missed", why: harmless ?? sentence };
  const blamed = causes.find(({ side }) => side !== "zcode");
  const why = (blamed ?? causes[0])?.sentence ?? sentence;
  return { name, outcome: blamed ? "wrong-side" : names(why, mutation) ? "caught" : "unnamed", why };
}

/** Runs each part of the gate on one ZCode with all these changes, until one fails it. The last reports stay in `folder`. */
export async function tryMutations(
  mutations: Mutation[],
  {
    folder,
    baseline,
    parts,
    build = BASE.id,
  }: { folder: string; baseline: string; parts: string[][]; build?: string },
): Promise<Row[]> {
  const dir = join(folder, "ZCode");
  const entry = await installMutant(dir, mutations, build);
  let rows: Row[] = [];
  for (const part of parts) {
    rmSync(join(folder, "verdict.json"), { force: true });
    const lastWords = await zob(folder, ["--against", "real", "--baseline", baseline, ...part], entry);
    const verdict = existsSync(join(folder, "verdict.json")) ? readVerdict(folder) : undefined;
    rows = mutations.map((mutation) =>
      verdict
        ? judgeVerdict(mutation, verdict)
        : { name: nameOf(mutation), outcome: "no-verdict", why: lastWords },
    );
    if (!verdict?.passed) break;
  }
  rmSync(dir, { recursive: true });
  return rows;
}

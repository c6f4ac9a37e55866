import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import pLimit from "p-limit";
import type { Build } from "../../fake-zcode/index.ts";
import { bridgeCommands } from "../harness/runner/run.ts";
import { findZCode } from "../harness/targets/find.ts";
import { BUILD_FILE, FINGERPRINT_FILE, recordingPath } from "../harness/targets/recorded.ts";
import { abridged, logSafe, oneLine } from "../model/text.ts";
import { learnBuild } from "../probe/learn/learn.ts";
import { installedFake, realTarget } from "../probe/real.ts";
import { type NamedInstall, recordScenario } from "../probe/record/record.ts";
import { selectSuites } from "./selection.ts";
import { buildNamed, namesIn } from "./targets.ts";

const OPTIONS = {
  against: { type: "string", default: "real" },
  suite: { type: "string", multiple: true },
  out: { type: "string", default: "recordings" },
} as const;

async function namedReal(): Promise<NamedInstall> {
  const entry = findZCode();
  const target = await realTarget(entry);
  // One version number has covered several protocols, so the name has the start of the entry's hash.
  const { version = "unknown", sha256 = "" } = target.fingerprint ?? {};
  return { build: `${version}+${sha256.slice(0, 8)}`, entry, target };
}

function namedFake(build: Build, scratch: string): NamedInstall {
  return { build: build.id, ...installedFake(build, join(scratch, build.id)) };
}

/** Writes the fingerprint and the build file. False if the build could not be learned. */
async function describeBuild(install: NamedInstall, folder: string): Promise<boolean> {
  const write = (name: string, value: object): void =>
    writeFileSync(join(folder, name), `${JSON.stringify(value, null, 2)}\n`);
  mkdirSync(folder, { recursive: true });
  write(FINGERPRINT_FILE, { formatVersion: 1, fingerprint: install.target.fingerprint });
  const learned = await learnBuild(install);
  if (!learned) {
    console.error(`${BUILD_FILE} was not written, since ZCode never called the scripted model.`);
    return false;
  }
  const { file, inherited, unlearned } = learned;
  write(BUILD_FILE, file);
  console.log(
    `${join(folder, BUILD_FILE)} extends ${file.extends}. Inherited without a probe: ${inherited.join(", ")}.`,
  );
  if (unlearned.length > 0)
    console.log(
      logSafe(
        oneLine(`Only in ${FINGERPRINT_FILE} and the recordings: ${abridged(unlearned, 5).join("; ")}.`),
      ),
    );
  return true;
}

/** Of several builds, each keeps only the recordings that differ from those of the build before it. */
export async function record(args: string[]): Promise<boolean> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const scenarios = selectSuites(values).flatMap((suite) =>
    suite.scenarios.filter(({ recordable }) => recordable),
  );
  if (scenarios.length === 0)
    throw new Error(`No scenario of ${values.suite} can be recorded. Leave out --suite.`);
  const commands = bridgeCommands({ programs: fileURLToPath(new URL(".", import.meta.url)) });
  const limit = pLimit(availableParallelism() * 2);
  const shapes = new Map<string, string>();
  const scratch = mkdtempSync(join(tmpdir(), "zob-"));
  let isComplete = true;
  try {
    for (const name of namesIn(values.against)) {
      const install = name === "real" ? await namedReal() : namedFake(buildNamed(name), scratch);
      const folder = join(values.out, install.build);
      const kept: string[] = [];
      await limit.map(scenarios, async (scenario) => {
        const result = await recordScenario(scenario, install, commands);
        const path = recordingPath(folder, scenario.id);
        if ("problem" in result) {
          console.error(`${scenario.id} was not recorded on ${install.build}: ${result.problem}`);
          isComplete = false;
        } else if (result.shape === shapes.get(scenario.id)) {
          rmSync(path, { force: true });
        } else {
          shapes.set(scenario.id, result.shape);
          mkdirSync(folder, { recursive: true });
          writeFileSync(path, result.text);
          kept.push(scenario.id);
        }
      });
      console.log(`${install.build}: ${kept.sort().join(", ") || "nothing new"}`);
      if (name === "real" && !(await describeBuild(install, folder))) isComplete = false;
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return isComplete;
}

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import pLimit from "p-limit";
import { installFakeZCode } from "../../fake-zcode/index.ts";
import { recordScenario, type Subject } from "../record/record.ts";
import { bridgeCommands } from "../runner/run.ts";
import { findZCode } from "../targets/find.ts";
import { hermeticTarget, realTarget } from "../targets/real.ts";
import { FINGERPRINT_FILE, recordingPath } from "../targets/recorded.ts";
import { buildNamed, namesIn } from "../targets/resolve.ts";
import { selectSuites } from "./options.ts";

const OPTIONS = {
  against: { type: "string", default: "real" },
  suite: { type: "string", multiple: true },
  out: { type: "string", default: "recordings" },
} as const;

async function installedSubject(): Promise<Subject> {
  const entry = findZCode();
  const target = await realTarget(entry);
  // One version number has covered several protocols, so the name has the start of the entry's hash.
  const { version = "unknown", sha256 = "" } = target.fingerprint ?? {};
  return { build: `${version}+${sha256.slice(0, 8)}`, entry, target };
}

/** A fake build is installed too, so that it is recorded just as a real one is. */
function fakeSubject(build: string, scratch: string): Subject {
  const { entry } = installFakeZCode({ dir: join(scratch, build), build });
  return { build, entry, target: { ...hermeticTarget(entry), evidence: "reconstructed" } };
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
      const subject = name === "real" ? await installedSubject() : fakeSubject(buildNamed(name).id, scratch);
      const folder = join(values.out, subject.build);
      const kept: string[] = [];
      await limit.map(scenarios, async (scenario) => {
        const take = await recordScenario(scenario, subject, commands);
        const path = recordingPath(folder, scenario.id);
        if ("problem" in take) {
          console.error(`${scenario.id} was not recorded on ${subject.build}: ${take.problem}`);
          isComplete = false;
        } else if (take.shape === shapes.get(scenario.id)) {
          rmSync(path, { force: true });
        } else {
          shapes.set(scenario.id, take.shape);
          mkdirSync(folder, { recursive: true });
          writeFileSync(path, take.text);
          kept.push(scenario.id);
        }
      });
      if (name === "real" && kept.length > 0) {
        const { fingerprint } = subject.target;
        writeFileSync(
          join(folder, FINGERPRINT_FILE),
          `${JSON.stringify({ formatVersion: 1, fingerprint }, null, 2)}\n`,
        );
      }
      console.log(`${subject.build}: ${kept.sort().join(", ") || "nothing new"}`);
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return isComplete;
}

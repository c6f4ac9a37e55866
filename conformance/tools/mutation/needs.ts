// Turns the table into the list of needs to which the zcode suite holds every build.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { fieldsSent } from "../../model/protocol.ts";
import { playDirectly } from "../../probe/fingerprint.ts";
import { installedFake } from "../../probe/real.ts";
import { groupBy } from "../../report/results.ts";
import type { Needs, Paths } from "../../suites/zcode/common/needs.ts";
import { headless } from "../../suites/zcode/headless.ts";
import { ZCODE_SUITE } from "../../suites/zcode/index.ts";
import { whyHarmless } from "./harmless.ts";
import { BASE, type Mutation, nameOf } from "./table.ts";

export const NEEDS_FILE: string = fileURLToPath(
  new URL("../../suites/zcode/common/needs.json", import.meta.url),
);

function pathsOf(rows: Mutation[]): Paths {
  const bySubject = [...groupBy(rows, ({ subject }) => subject)];
  return Object.fromEntries(
    bySubject.map(([subject, own]) => [subject, own.map(({ path }) => path).join(" ")]),
  );
}

/** A field that no scenario draws from an install is left out, and so its row is missed. */
export async function needsOf(table: Mutation[], folder: string): Promise<Needs> {
  const harmful = table.filter((row) => !whyHarmless(nameOf(row)));
  const { target } = installedFake(BASE, join(folder, "ZCode"));
  const fields: Needs["fields"] = {};
  let unseen = harmful.filter(({ change }) => change === "renames");
  for (const scenario of ZCODE_SUITE.scenarios.filter((one) => one !== headless)) {
    const sent = fieldsSent(await playDirectly(scenario, target));
    const seen = unseen.filter(({ subject, path = "" }) => sent.get(subject)?.has(path));
    if (seen.length > 0) fields[scenario.id] = pathsOf(seen);
    unseen = unseen.filter((row) => !seen.includes(row));
  }
  const methods = harmful.filter(({ change }) => change === "crashes").map(({ subject }) => subject);
  return { methods, params: pathsOf(harmful.filter(({ change }) => change === "refuses")), fields };
}

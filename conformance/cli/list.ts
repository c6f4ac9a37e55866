import { parseArgs } from "node:util";
import { BUILDS } from "../../fake-zcode/index.ts";
import { jobsOf, type Suite } from "../harness/scenario.ts";
import { load } from "../kit/load.ts";
import { aligned, indent, logSafe, oneLine, plural } from "../model/text.ts";
import { SELECTION_OPTIONS } from "./options.ts";
import { selectSuites } from "./selection.ts";

function asJson(suites: Suite[]): string {
  const checks = suites.flatMap(({ name: suite, checks }) =>
    checks.map((check) => {
      const { id, tier, feature, sentence, source, scenarios } = check;
      return {
        id,
        suite,
        tier,
        profile: check.profile ?? "spec",
        feature,
        sentence,
        source,
        scenarios,
      };
    }),
  );
  const builds = BUILDS.map(({ id, version, app, summary }) => ({ id, version, app, summary }));
  const scenarios = suites.flatMap((suite) => jobsOf(suite).map(({ id }) => ({ id, suite: suite.name })));
  return JSON.stringify({ formatVersion: 1, builds, checks, scenarios }, null, 2);
}

function section(title: string, rows: string[][]): string {
  return `${title}\n${indent(aligned(rows.map((row) => row.map(oneLine))), 2)}`;
}

export async function list(args: string[]): Promise<true> {
  const { values } = parseArgs({ args, options: { ...SELECTION_OPTIONS, json: { type: "boolean" } } });
  const suites = selectSuites(values, await load(values.load));
  const builds = section(
    "Builds",
    BUILDS.map(({ id, summary }) => [id, summary]),
  );
  const sections = suites.flatMap((suite) => [
    section(
      `Suite ${suite.name}, ${plural(suite.checks.length, "check")}`,
      suite.checks.map(({ id, tier, sentence }) => [id, tier, sentence]),
    ),
    ...(values.only
      ? []
      : [
          section(
            `Scenarios of ${suite.name}`,
            jobsOf(suite).map(({ id }) => [id]),
          ),
        ]),
  ]);
  const text = [...(values.suite || values.only ? [] : [builds]), ...sections].join("\n\n");
  console.log(logSafe(values.json ? asJson(suites) : text));
  return true;
}

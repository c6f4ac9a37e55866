import { parseArgs } from "node:util";
import { BUILDS } from "../../fake-zcode/index.ts";
import { aligned, indent, plural } from "../report/text.ts";
import { SELECTION_OPTIONS } from "./options.ts";
import { selectSuites } from "./selection.ts";

export function list(args: string[]): true {
  const { values } = parseArgs({ args, options: SELECTION_OPTIONS });
  const section = (title: string, rows: string[][]): string => `${title}\n${indent(aligned(rows), 2)}`;
  const builds = section(
    "Builds",
    BUILDS.map(({ id, summary }) => [id, summary]),
  );
  const suites = selectSuites(values).map(({ name, checks }) =>
    section(
      `Suite ${name}, ${plural(checks.length, "check")}`,
      checks.map(({ id, tier, sentence }) => [id, tier, sentence]),
    ),
  );
  console.log([...(values.suite || values.only ? [] : [builds]), ...suites].join("\n\n"));
  return true;
}

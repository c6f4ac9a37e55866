import { parseArgs } from "node:util";
import { readMatrix } from "../report/matrix-file.ts";
import { mergeShards } from "../report/shards.ts";
import { OUTPUT_OPTIONS } from "./options.ts";
import { preparePublisher } from "./publish.ts";

export function merge(args: string[]): boolean {
  const { values, positionals } = parseArgs({ args, options: OUTPUT_OPTIONS, allowPositionals: true });
  const matrix = mergeShards(positionals.map((path) => ({ path, matrix: readMatrix(path) })));
  const checks = matrix.checks.map(({ id }) => id);
  return preparePublisher(values, matrix.targets, checks)(matrix);
}

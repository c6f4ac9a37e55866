// Each known upgrade of ZCode gets the verdict that its history calls for. The columns come from the committed
// matrix. With GATE_INSTALLS=1 each build is installed and run afresh as `real`, which takes minutes.
import { join } from "node:path";
import { expect, test } from "vitest";
import { BUILDS } from "../../fake-zcode/index.ts";
import { ANY_BUILD } from "../model/matrix.ts";
import { assess } from "../report/assess.ts";
import { compare } from "../report/compare.ts";
import { readMatrix } from "../report/matrix-file.ts";
import { project } from "./project.test-support.ts";

/** By the later build, what users lost with it. */
const LOSSES = {
  "0.14.5+events": [],
  "0.14.8": [],
  "0.15.0": [],
  "0.15.2": [],
  "0.15.2+app3.5.3": ["`session/steer`"],
  "0.16.1": ["`prompt/enhance`"],
  "0.16.5": ["`session/stop` has no effect"],
  "0.16.5+app3.12.3": ["`workspace/readState`", "`session/updateRuntimeModelConfig`"],
  "0.16.9": [],
  "0.17.1": [],
  "0.18.0": [],
};

const { cwd, zob, install } = project();
const runs = new Map();

async function matrixOn(build) {
  if (process.env.GATE_INSTALLS) {
    if (!runs.has(build)) runs.set(build, zob(`--against real --out ${build}`, install(build)));
    await runs.get(build);
    return readMatrix(join(cwd, build, "matrix.json"));
  }
  const { targets, results, ...rest } = readMatrix("reports/matrix.json");
  return {
    ...rest,
    targets: targets.filter(({ id }) => id === build),
    results: results.filter(({ target }) => target === build || target === ANY_BUILD),
  };
}

test.for(BUILDS.slice(1).map(({ id }, index) => [BUILDS[index].id, id]))(
  "%s to %s",
  { timeout: 600_000 },
  async ([from, to]) => {
    const [before, after] = [await matrixOn(from), await matrixOn(to)];
    const { passed, advice, causes } = assess(after, compare(before, after)).verdict;
    const told = causes.map(({ sentence }) => sentence).join("\n");
    expect(passed, told).toBe(LOSSES[to].length === 0);
    expect(advice).toMatch(passed ? "Safe to upgrade" : "Do not upgrade");
    for (const loss of LOSSES[to]) expect(told).toContain(loss);
    expect(causes.filter(({ side }) => side !== "zcode")).toEqual([]);
  },
);

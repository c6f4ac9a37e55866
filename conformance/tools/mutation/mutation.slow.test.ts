// A sample of the table, run afresh. `npm run mutate` runs all of it.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { project } from "../../cli/project.test-support.ts";
import { PARTS, tryMutations, writeBaseline } from "./gate.ts";
import { whyHarmless } from "./harmless.ts";
import { readRows, TABLE_FILE } from "./score.ts";
import { mutationNamed } from "./table.ts";

const { cwd } = project();
const recorded = readRows(TABLE_FILE);

describe("the gate, on a changed ZCode", { timeout: 300_000 }, () => {
  const baselines = new Map();

  async function gate(names, build = "0.18.0", part = PARTS.probed) {
    const key = `${build}-${part.length}`;
    if (!baselines.has(key)) baselines.set(key, writeBaseline(join(cwd, key), part, build));
    const folder = join(cwd, names[0].replace(/\W/g, "-"));
    const setting = { folder, baseline: await baselines.get(key), parts: [part], build };
    return tryMutations(names.map(mutationNamed), setting);
  }

  test.for([
    ["never-asks Bash", "0.18.0", "ZCode runs `Bash` without asking"],
    ["crashes session/close", "0.16.1", "ZCode exits with code 1 at `session/close`"],
    ["refuses session/setMode mode", "0.18.0", "ZCode refuses `session/setMode`"],
    ["ignores session/create toolAllowlist", "0.18.0", "not in the session's `toolAllowlist`"],
  ])("catches and names: %s on %s", async ([name, build, cause]) => {
    expect(await gate([name], build)).toEqual([
      { name, outcome: "caught", why: expect.stringContaining(cause) },
    ]);
  });

  test("catches a field that only a long turn shows", async () => {
    const [row] = await gate(
      ["renames interaction/requestPermission origin.agentId"],
      "0.18.0",
      PARTS.direct,
    );
    expect(row).toMatchObject({ outcome: "caught", why: expect.stringContaining("`origin.agentId`") });
  });

  test("passes all the harmless changes at once", async () => {
    const names = recorded.map(({ name }) => name).filter(whyHarmless);
    const rows = await gate(names, "0.18.0", PARTS.direct);
    expect(new Set(rows.map(({ outcome }) => outcome))).toEqual(new Set(["harmless"]));
  });
});

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BUILDS, COMMANDS, V4_COMMAND } from "../../../../fake-zcode/index.ts";
import { NEEDS } from "./needs.ts";

/** The bridge turns to these only where another method is gone, or in a case that no scenario reaches. */
const FALLBACKS = [
  "session/events",
  "v4/command:cancelBackgroundWork",
  "v4/command:compact",
  "v4/command:sendQueuedNow",
  "v4/conversation/subscribe",
  "v4/conversation/unsubscribe",
  "v4/conversation/usage",
];

test("the list of needs has each method of the newest build that the bridge's source names", () => {
  const source = readdirSync("bridge/zcode", { recursive: true })
    .filter((name) => /(?<!\.test|\.test-support)\.ts$/.test(name))
    .map((name) => readFileSync(join("bridge/zcode", name), "utf8"))
    .join("\n");
  const methods = BUILDS.at(-1).methods.filter((name) => name !== V4_COMMAND && source.includes(`"${name}"`));
  const commands = [...source.matchAll(/\b(?:run|send)Command\(\s*[\w.]+,\s*"(\w+)"/g)]
    .map(([, type]) => type)
    .filter((type) => COMMANDS.has(type))
    .map((type) => `${V4_COMMAND}:${type}`);
  expect(commands).toContain("v4/command:stop");
  const missing = [...methods, ...commands].filter(
    (name) => ![...NEEDS.methods, ...FALLBACKS].includes(name),
  );
  expect(missing, "Run `npm run mutate` to write needs.json again.").toEqual([]);
});

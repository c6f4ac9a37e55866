// Which part of the repository may import which. Tests and their support files are exempt.
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

const HELPERS = ["bridge/wire/json.ts", "bridge/wire/waiting.ts"];

/** A folder, with all that is nested in it, may import itself and these. */
const MAY_IMPORT = {
  "bridge/wire/": [],
  "bridge/config/": [],
  "bridge/zcode/": ["bridge/wire/"],
  "bridge/core/": ["bridge/zcode/conversation.ts", ...HELPERS],
  "bridge/project/": ["bridge/core/failure.ts", "bridge/core/events.ts", "bridge/wire/programs.ts"],
  "bridge/acp/": ["bridge/core/", "bridge/project/", "bridge/wire/", "@agentclientprotocol/"],
  "bridge/mcp/": ["bridge/core/", "bridge/project/", "bridge/wire/", "@modelcontextprotocol/"],
  "bridge/help/": ["bridge/core/"],
  "bridge/setup/": ["bridge/core/", "bridge/config/", "bridge/wire/atomic-write.ts"],
  "bridge/zed/": ["bridge/core/", "bridge/wire/atomic-write.ts"],
  "bridge/recording/": ["bridge/core/", ...HELPERS],
  "bridge/bin/": ["bridge/"],
  "fake-zcode/": [],
  "conformance/": ["fake-zcode/", "@agentclientprotocol/", "@modelcontextprotocol/"],
};

/** Any other import is a library that all may use. */
const RULED = /^(bridge|fake-zcode|conformance|@agentclientprotocol|@modelcontextprotocol)\//;

const read = (file) => readFileSync(new URL(`../${file}`, import.meta.url), "utf8");

const IMPORTS = new Map(
  ["bridge", "fake-zcode", "conformance"]
    .flatMap((top) =>
      readdirSync(new URL(`../${top}`, import.meta.url), { recursive: true }).map((path) =>
        posix.join(top, path.replaceAll("\\", "/")),
      ),
    )
    .filter((file) => file.endsWith(".ts") && !/\.test(-support)?\.ts$/.test(file))
    .map((file) => [
      file,
      [...read(file).matchAll(/\b(?:from |import ?\(?)"([^"]+)"/g)].map(([, name]) =>
        name.startsWith(".") ? posix.join(posix.dirname(file), name) : name,
      ),
    ]),
);

test("imports point one way", () => {
  const forbidden = [...IMPORTS].flatMap(([file, imports]) => {
    const allowed = Object.entries(MAY_IMPORT).find(([folder]) => file.startsWith(folder));
    if (!allowed) return `${file} is in no layer`;
    return imports
      .filter((name) => RULED.test(name) && !allowed.flat().some((start) => name.startsWith(start)))
      .map((name) => `${file} imports ${name}`);
  });
  expect(forbidden).toEqual([]);
});

test("the bridge has no import cycle, not even of types", () => {
  const cycles = [];
  const seen = new Set();
  const visit = (file, path) => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(" > "));
    if (seen.has(file)) return;
    seen.add(file);
    for (const name of IMPORTS.get(file) ?? []) visit(name, [...path, file]);
  };
  for (const file of IMPORTS.keys()) if (file.startsWith("bridge/")) visit(file, []);
  expect(cycles).toEqual([]);
});

test("the core names no method of ZCode's", () => {
  const method = /\b(session|workspace|prompt|interaction|runtime|provider|v4)\/[a-z]\w+/;
  const core = [...IMPORTS.keys()].filter((file) => file.startsWith("bridge/core/"));
  expect(core.filter((file) => method.test(read(file)))).toEqual([]);
});

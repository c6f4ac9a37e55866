// Which part of the repository may import which. Tests and their support files are exempt.
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

/** All of the bridge may import this. */
const MESSAGES = "bridge/messages/";
/** Plumbing that knows no protocol and does no I/O. */
const HELPERS = ["bridge/wire/json.ts", "bridge/wire/keyed-queue.ts", "bridge/wire/waiting.ts"];

/** Each of these parts of a top folder may import those before it, and what is `outside`. */
function inOrder(top, names, outside = []) {
  const parts = names.split(" ").map((name) => `${top}/${name}`);
  return Object.fromEntries(parts.map((part, index) => [part, [...parts.slice(0, index), ...outside]]));
}

/** A folder, with all that is nested in it, may import itself and these. */
const MAY_IMPORT = {
  [MESSAGES]: [],
  "bridge/wire/": [],
  "bridge/config/": [],
  "bridge/zcode/": ["bridge/wire/"],
  "bridge/core/": ["bridge/zcode/conversation.ts", ...HELPERS],
  "bridge/project/": ["bridge/core/failure.ts", "bridge/core/events.ts", "bridge/wire/programs.ts"],
  "bridge/acp/": ["bridge/core/", "bridge/project/", "bridge/wire/", "@agentclientprotocol/"],
  "bridge/mcp/": ["bridge/core/", "bridge/project/", "bridge/wire/", "@modelcontextprotocol/"],
  "bridge/help/": ["bridge/core/"],
  "bridge/setup/": ["bridge/core/", "bridge/config/", "bridge/wire/atomic-write.ts"],
  "bridge/zed/": ["bridge/core/", "bridge/config/key-owner.ts", "bridge/wire/atomic-write.ts"],
  "bridge/recording/": ["bridge/core/", ...HELPERS],
  "bridge/bin/": ["bridge/"],
  ...inOrder(
    "fake-zcode",
    "files.ts builds/ script/ traffic/ model/ server/ replay/ playback/ launch.ts api.ts index.ts bin.ts",
  ),
  ...inOrder("conformance", "model/ harness/ suites/ report/ probe/ kit/ cli/ tools/", [
    "fake-zcode/index.ts",
    "fake-zcode/api.ts",
    "@agentclientprotocol/",
    "@modelcontextprotocol/",
  ]),
};

/** Any other import is a library that all may use. */
const RULED = /^(bridge|fake-zcode|conformance|@agentclientprotocol|@modelcontextprotocol)\//;

const TEST_CODE = /\.(test|test-support|fixture)\.ts$|\/test-\w+\.ts$/;

const read = (file) => readFileSync(new URL(`../${file}`, import.meta.url), "utf8");

const IMPORTS = new Map(
  ["bridge", "fake-zcode", "conformance"]
    .flatMap((top) =>
      readdirSync(new URL(`../${top}`, import.meta.url), { recursive: true }).map((path) =>
        posix.join(top, path.replaceAll("\\", "/")),
      ),
    )
    .filter((file) => file.endsWith(".ts") && !TEST_CODE.test(file))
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
      .filter((name) => !(file.startsWith("bridge/") && name.startsWith(MESSAGES)))
      .filter((name) => RULED.test(name) && !allowed.flat().some((start) => name.startsWith(start)))
      .map((name) => `${file} imports ${name}`);
  });
  expect(forbidden).toEqual([]);
});

/** The two files or folders, side by side in one folder, that an import connects. */
function siblingsOf(file, imported) {
  const paths = [file, imported].map((path) => path.split("/"));
  const depth = paths[0].findIndex((name, index) => name !== paths[1][index]);
  return paths.map((names) => names.slice(0, depth + 1).join("/"));
}

// A cycle of files in several folders is a cycle of those folders too, so this finds both.
test("no files or folders import each other in a cycle, not even types", () => {
  const edges = new Map();
  for (const [file, imports] of IMPORTS) {
    for (const imported of imports.filter((name) => IMPORTS.has(name))) {
      const [from, to] = siblingsOf(file, imported);
      edges.set(from, (edges.get(from) ?? new Set()).add(to));
    }
  }
  const cycles = [];
  const seen = new Set();
  const visit = (node, path) => {
    if (path.includes(node)) cycles.push([...path.slice(path.indexOf(node)), node].join(" > "));
    if (seen.has(node)) return;
    seen.add(node);
    for (const next of edges.get(node) ?? []) visit(next, [...path, node]);
  };
  for (const node of edges.keys()) visit(node, []);
  expect(cycles).toEqual([]);
});

test("the core names no method of ZCode's", () => {
  const method = /\b(session|workspace|prompt|interaction|runtime|provider|v4)\/[a-z]\w+/;
  const core = [...IMPORTS.keys()].filter((file) => file.startsWith("bridge/core/"));
  expect(core.filter((file) => method.test(read(file)))).toEqual([]);
});

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../server/test-client.ts";
import { HISTORY } from "./history.ts";
import { BUILDS, resolveBuild, sameTraits, sourceOf } from "./index.ts";

const file = (more = {}) => ({ formatVersion: 1, id: "0.19.0", extends: "0.18.0", facts: [], ...more });
const changing = (fact) => file({ facts: [fact] });

/** Saves files by their relative paths, and gives the path of the first. */
function saved(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    const isRaw = typeof content === "string" || Buffer.isBuffer(content);
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content));
  }
  return join(folder, Object.keys(files)[0]);
}

test.each(HISTORY.map((content, index) => [content.id, content, BUILDS[index]]))(
  "the built-in %s is a valid build file, whose facts say how they are known",
  (_, content, build) => {
    expect(resolveBuild(content)).toEqual(build);
    for (const fact of content.facts) expect(fact.basis && fact.evidence).toBeTruthy();
  },
);

test("a file extends another from its own folder, and the whole chain travels as one file", () => {
  const build = resolveBuild(
    saved({
      "a/mine.json": file({ id: "mine", extends: "../b/next.json", facts: [{ adds: { tools: ["Paint"] } }] }),
      "b/next.json": changing({ removes: { methods: ["session/fork"], params: ["session/list limit"] } }),
    }),
  );
  expect(build).toMatchObject({ id: "mine", version: "0.19.0" });
  expect(build.tools).toEqual([...resolveBuild("0.18.0").tools, "Paint"]);
  expect(build.methods).not.toContain("session/fork");
  expect(resolveBuild(sourceOf(build))).toMatchObject({ version: "0.19.0", allFacts: build.allFacts });
});

test("builds are the same only if their params and event fields are too", () => {
  const isSame = (content) => sameTraits(resolveBuild(content), resolveBuild("0.18.0"));
  expect(isSame(file())).toBe(true);
  expect(isSame(changing({ removes: { params: ["session/list limit"] } }))).toBe(false);
  expect(isSame(changing({ removes: { eventFields: ["turn.completed usage"] } }))).toBe(false);
});

test("a file saved with $schema, a byte-order mark and CRLF reads as a clean one", () => {
  const content = file({ summary: "新版本" });
  const text = JSON.stringify({ $schema: "./build.schema.json", ...content }, null, 2);
  const path = saved({ "build.json": `\uFEFF${text.replaceAll("\n", "\r\n")}\r\n\r\n` });
  expect(resolveBuild(path)).toEqual(resolveBuild(content));
});

const GBK = Buffer.concat([Buffer.from('{"summary":"'), Buffer.from([0xd6, 0xd0]), Buffer.from('"}')]);

test.each([
  ["", "it is empty"],
  ['{\n"id":', "it is not JSON"],
  [GBK, "it is not UTF-8"],
  [Buffer.from("\uFEFF{}", "utf16le"), "it is not UTF-8"],
  [" ".repeat(2 ** 20 + 1), "over the limit of 1 MiB"],
  [`${"[".repeat(5000)}${"]".repeat(5000)}`, "nested deeper than 64 levels"],
  [file({ formatVersion: 2, more: 1 }), "its formatVersion, 2, needs a later zob-conformance"],
  [file({ extend: "0.18.0" }), 'Unrecognized key: "extend"'],
  [file({ id: "../up" }), "at id, Expected up to 64 letters"],
  [file({ summary: "two\nlines" }), "at summary, Expected one line"],
  [file({ extends: "0.18.7" }), 'extends "0.18.7", which is neither a built-in build nor a file'],
  [file({ extends: "build.json" }), "in a cycle"],
  [changing({ adds: { quirks: ["slow"] } }), 'at facts[0].adds.quirks[0], Unknown quirk "slow"'],
  [changing({ adds: { method: [] } }), 'at facts[0].adds, Unrecognized key: "method"'],
  [changing({ adds: { flags: ["fast"] } }), 'Expected a name such as "--verbose"'],
  [changing({ removes: { methods: ["session/snd"] } }), '"session/snd" from the methods, which no build has'],
  [changing({ removes: { params: ["session/snd content"] } }), "belongs to a method that no build has"],
])("bad file %# is refused in one line that names it and the cause", (content, cause) => {
  const path = saved({ "build.json": content });
  expect(() => resolveBuild(path)).toThrow(cause);
  expect(() => resolveBuild(path)).toThrow(/^Build file \S+build\.json: .*format\.$/);
});

test("a fault further down a chain names the file that has it", () => {
  const cycle = saved({ "a.json": file({ extends: "b.json" }), "b.json": file({ extends: "a.json" }) });
  expect(() => resolveBuild(cycle)).toThrow(/^Build file \S+b\.json: it extends "a\.json", .* cycle/);
  const links = Array.from({ length: 40 }, (_, at) => [`${at}.json`, file({ extends: `${at + 1}.json` })]);
  expect(() => resolveBuild(saved(Object.fromEntries(links)))).toThrow("more than 32 files");
  expect(() => resolveBuild("absent.json")).toThrow("Build file absent.json: there is no such file");
});

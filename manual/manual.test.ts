import { existsSync, readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { SUITES } from "../conformance/suites/index.ts";
import manifest from "../package.json" with { type: "json" };
import { referencePages } from "./reference.ts";

const read = (path) => readFileSync(path, "utf8").replaceAll("\r", "");
const withoutCode = (path) => read(path).replace(/^ *```.*?^ *```/gms, "");
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true }).map((name) => posix.join(folder, name.replaceAll("\\", "/")));

const PAGES = [...readdirSync("."), ...filesIn("docs"), ...filesIn("bridge/skill")].filter((file) =>
  file.endsWith(".md"),
);
const PUBLISHED_LINKS = read("manual/published-links.txt")
  .match(/^[^#\n].*/gm)
  .map((line) => line.split(" "))
  .flatMap(([page, ...anchors]) => [page, ...anchors.map((anchor) => `${page}#${anchor}`)]);

const headingAnchorsOf = (page) =>
  [...withoutCode(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\d_ -]/gu, "")
      .replaceAll(" ", "-"),
  );

const anchorsOf = (page) => [...headingAnchorsOf(page), ...(read(page).match(/(?<=<a id=")[^"]+/g) ?? [])];

/** The targets of a page's relative links, as paths from the root. */
const linksOf = (page) =>
  [...withoutCode(page).matchAll(/\]\((?!https?:)([^)#]*)(#[^)]*)?\)/g)].map(
    ([, file, anchor = ""]) => (file ? posix.join(posix.dirname(page), file) : page) + anchor,
  );

function isDead(link) {
  const [file, anchor] = link.split("#");
  return !existsSync(file) || (anchor !== undefined && !anchorsOf(file).includes(anchor));
}

const pagesNamedIn = (text) => text.match(/\bdocs\/[\w/-]+\.md(#[\w-]+)?/g) ?? [];

test("the generated pages are current", () => {
  for (const [path, text] of Object.entries(referencePages()))
    expect(read(path), `${path} is stale. Run npm run docs.`).toBe(text);
});

test("every row of the generated pages has a description", () => {
  const rows = Object.values(referencePages()).flatMap((text) => text.split("\n"));
  expect(rows.filter((row) => /\| {2}(Default: [^|]*)?\|$/.test(row))).toEqual([]);
});

test.each(PAGES)("every link in %s leads somewhere", (page) => {
  expect(linksOf(page).filter(isDead)).toEqual([]);
});

test("the README links to every page of the manual", () => {
  const linked = linksOf("README.md").map((link) => link.split("#")[0]);
  const manual = PAGES.filter((page) => page.startsWith("docs/") && !read(page).includes("has moved to"));
  expect(manual.filter((page) => !linked.includes(page))).toEqual([]);
});

test("the Chinese README has the links of the English one", () => {
  const [english, chinese] = ["README.md", "README.zh-CN.md"].map((page) =>
    linksOf(page).filter((link) => !link.startsWith("README")),
  );
  expect(chinese).toEqual(english);
});

test("every link that an earlier release published still leads somewhere", () => {
  expect(PUBLISHED_LINKS).toContain("docs/gate.md#matrixjson");
  expect(PUBLISHED_LINKS.filter(isDead)).toEqual([]);
});

test("every file that a page links to is in the package", () => {
  // npm always packs the READMEs and the licence.
  const packed = [...manifest.files, "README.md", "README.zh-CN.md", "LICENSE"];
  const isPacked = (link) => packed.some((entry) => `${link.split("#")[0]}/`.startsWith(`${entry}/`));
  expect(PAGES.flatMap(linksOf).filter((link) => !isPacked(link))).toEqual([]);
});

test("every page that a check, a report or a program names exists", () => {
  const sources = SUITES.flatMap(({ checks }) => checks.map(({ source }) => source));
  const reports = filesIn("reports").filter((file) => /\.(json|md|html|xml)$/.test(file));
  const messages = ["bridge", "fake-zcode", "conformance"]
    .flatMap(filesIn)
    .filter((file) => /(?<!\.test)\.ts$/.test(file))
    .flatMap((file) => read(file).match(/(See|SOURCE =) "?docs\/\S+/g) ?? []);
  const named = [...sources, ...reports.map(read), ...messages].flatMap(pagesNamedIn);
  expect(named).toContain("docs/mcp.md");
  expect([...new Set(named)].filter(isDead)).toEqual([]);
});

test("the table of features by build is made of rows of the committed matrix", () => {
  const rows = read("docs/compatibility.md").match(/^\| (Feature|.*[✓◐]).*/gm);
  expect(read("reports/matrix.md").split("\n")).toEqual(expect.arrayContaining(rows));
});

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const read = (path) => readFileSync(path, "utf8");
const docs = readdirSync("docs", { recursive: true }).filter((name) => name.endsWith(".md"));
const anchorsOf = (path) =>
  [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("the README's short matrix is made of rows of the committed one", () => {
  const rows = read("README.md").match(/^\| (Feature|.*[✓◐]).*/gm);
  expect(read("reports/matrix.md").split("\n")).toEqual(expect.arrayContaining(rows));
});

test.each(["README.md", "README.zh-CN.md", ...docs.map((name) => join("docs", name))])(
  "every link in %s leads somewhere",
  (page) => {
    const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(
      ([, file, anchor]) => {
        const target = file ? join(dirname(page), file) : page;
        return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
      },
    );
    expect(broken.map(([link]) => link)).toEqual([]);
  },
);

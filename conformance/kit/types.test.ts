import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";

test("the package's types need no library but Node's, since users have none of ours", () => {
  const entries = ["dist/types/conformance/kit/api.d.ts", "dist/types/fake-zcode/api.d.ts"];
  const options = ["--ignoreConfig", "--listFilesOnly", "--module", "nodenext"];
  const files = execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...options, ...entries], {
    encoding: "utf8",
  });
  expect(files).toContain("model/transcript.d.ts");
  const libraries = new Set(
    files.match(/(?<=node_modules\/)(?!@?typescript|@types\/node|undici-types)[^/]+/g),
  );
  expect([...libraries]).toEqual([]);
});

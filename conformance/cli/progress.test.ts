import { afterEach, expect, test, vi } from "vitest";
import { showProgress } from "./progress.ts";

afterEach(() => vi.unstubAllEnvs());

function written(isTTY) {
  vi.stubEnv("TERM", "xterm");
  const pieces = [];
  const progress = showProgress(2, { isTTY, columns: 44, write: (more) => pieces.push(more) });
  progress.advance("acp", 0, 3);
  progress.advance("mcp on 0.15.0", 1, 1);
  progress.finish("mcp", [{ status: "pass" }]);
  progress.finish("acp", [{ status: "pass" }, { status: "fail" }]);
  progress.end();
  return pieces.join("");
}

test("a log gets a plain line for each job", () => {
  expect(written(false)).toBe("[1/2] mcp: 1 pass\n[2/2] acp: 1 pass, 1 fail\n");
});

test("a terminal gets a bar that fits, and keeps only the failures", () => {
  const draws = written(true).split("\r\x1b[K");
  expect(draws).toContain("██████░░░░░░░░░░░░░░░░░░ 1/4 scenarios  mcp");
  expect(draws.filter((draw) => draw.endsWith("\n"))).toEqual(["[2/2] acp: 1 pass, 1 fail\n"]);
  expect(draws.at(-1)).toBe("");
});

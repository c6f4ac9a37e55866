import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { assess } from "../assess.ts";
import { compare } from "../compare.ts";
import { junitReport } from "../junit.ts";
import { matrixOf, matrixSaying, SAMPLE } from "../sample.fixture.ts";
import { launchChromium, skipsChromium } from "./chromium.test-support.ts";
import { htmlReport } from "./page.ts";

describe.skipIf(skipsChromium)("matrix.html in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  const folder = mkdtempSync(join(tmpdir(), "page-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const url = pathToFileURL(join(folder, "matrix.html")).href;

  async function open(matrix, { baseline = undefined, width = 1280 } = {}) {
    const page = await browser.newPage({ offline: true, viewport: { width, height: 700 } });
    const trouble = [];
    page.on("request", (request) => request.url().startsWith(url) || trouble.push(request.url()));
    page.on("pageerror", (error) => trouble.push(error.message));
    page.on("console", (message) => trouble.push(message.text()));
    onTestFinished(async () => {
      await page.close();
      expect(trouble).toEqual([]);
    });
    writeFileSync(new URL(url), htmlReport(assess(matrix, baseline && compare(baseline, matrix))));
    await page.goto(url);
    return page;
  }

  const visible = (page, selector) => page.locator(selector).filter({ visible: true }).allInnerTexts();
  const closed = (page) => page.waitForURL(({ hash }) => hash === "");
  const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel);
  const isUncovered = (element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const corners = [
      [left + 4, top + 4],
      [right - 4, bottom - 4],
    ];
    return corners.every(([x, y]) => element.contains(document.elementFromPoint(x, y)));
  };

  test("a cell opens its own checks, failures first, and a column opens its evidence", async () => {
    const page = await open(SAMPLE);
    expect(await visible(page, "thead small")).toEqual(["reconstructed", "reconstructed"]);
    expect(await visible(page, "td")).toEqual(["!1/2", "✓2", "✓2", "✗1/2", "◐1/2", "–", "✓1 · on any build"]);

    await page.getByLabel("cancel on new: 1 pass, 1 fail").click();
    const [failing, passing] = await visible(page, "article");
    expect(failing).toMatch(/Expected\s+cancelled\s+Actual\s+end_turn.*this frame.*stopReason.*--only/s);
    expect(passing).toMatch(/acp\.cancel\.answered.*pass new$/s);
    await page.getByRole("button", { name: "Close" }).click();
    await closed(page);

    await page.getByLabel("cancel on old").click();
    expect(await visible(page, "section")).toEqual(["✓ pass old", "✓ pass old"]);
    await page.keyboard.press("Escape");
    await closed(page);

    await page.locator("thead a").first().click();
    expect((await visible(page, "dialog"))[0]).toMatch(/no real ZCode ran.*0\.15\.2.*session\/send/s);
  });

  test("the filter narrows rows by feature, check and failure", async () => {
    const page = await open(SAMPLE);
    await page.keyboard.press("/");
    await page.keyboard.type("Mid-Turn steer");
    expect(await visible(page, "tbody th, output")).toEqual([
      "1 of 7 checks. The filter hides 2 failures.",
      "steer",
    ]);
    await page.getByRole("searchbox").clear();
    await page.getByLabel("Only failures").check();
    expect(await visible(page, "tbody th")).toEqual(["text", "cancel"]);
  });

  test.each([
    ["END_TURN", "2 of 7 checks", "text cancel", 2],
    ["old", "6 of 7 checks. The filter hides 1 failure.", "text cancel steer", 1],
    ["acp.{text,cancel}.*", "4 of 7 checks", "text cancel", 2],
    ["*.stop-reason new", "1 of 7 checks. The filter hides 1 failure.", "cancel", 1],
    ["([", "0 of 7 checks. The filter hides 2 failures.", "", 0],
  ])("the filter %s finds %s", async (words, count, features, builds) => {
    const page = await open(SAMPLE);
    await page.getByRole("searchbox").fill(words);
    expect(await visible(page, "output")).toEqual([count]);
    expect((await visible(page, "tbody th")).join(" ")).toBe(features);
    expect(await visible(page, "thead a")).toHaveLength(builds);
  });

  test("a cell and a check have links, Reload keeps the panel and Back closes it", async () => {
    const page = await open(SAMPLE);
    await page.getByLabel("cancel on new").click();
    expect(page.url()).toBe(`${url}#feature=cancel&on=new`);
    await page.reload();
    expect(await visible(page, "h2")).toEqual(["cancel on new"]);
    await page.getByRole("link", { name: "acp.cancel.answered" }).click();
    const link = page.url();
    await page.goBack();
    await expect.poll(() => visible(page, "dialog")).toEqual([]);

    await page.goto("about:blank");
    await page.goto(link);
    expect(await visible(page, "h2, a.id")).toEqual([
      "cancel on new",
      "acp.cancel.answered",
      "acp.cancel.stop-reason",
    ]);
    await page.keyboard.press("Escape");
    await closed(page);
    expect(await visible(page, "h1")).toEqual(["ZCode compatibility"]);
  });

  test("a gate's page leads with whether to upgrade, what got worse and the protocol's changes", async () => {
    const build = (id, status, methods) =>
      matrixOf(
        { [id]: { "acp.steer.works": status, "acp.text.exact": "pass" } },
        { fingerprint: { methods } },
      );
    const page = await open(build("new", "unsupported", []), {
      baseline: build("old", "pass", ["acp.steer.works"]),
    });
    expect((await visible(page, "header"))[0]).toMatch(
      /✗ Do not upgrade yet.*1 check lost support.*ZCode no longer has the method.*Lost features.*Protocol drift/s,
    );
    expect(await visible(page, "td")).toEqual(["✗0/1", "✓1"]);
    await page.locator(".causes a").click();
    expect(await visible(page, "dialog h2")).toEqual(["steer on new"]);
  });

  test.each([390, 1024])(
    "at %i px the focused cell, the build names and the gateway's cell are in view",
    async (width) => {
      const checks = Object.fromEntries(
        Array.from({ length: 25 }, (_, row) => [`acp.a longer feature ${row}.a`, "pass"]),
      );
      const builds = Array.from({ length: 12 }, (_, column) => [`0.${column}.0+app3.12.3`, checks]);
      const page = await open(matrixOf({ ...Object.fromEntries(builds), any: { "zed.gateway.a": "pass" } }), {
        width,
      });
      await page.locator("td a").first().focus();
      const moves = { End: 1, ArrowDown: 24, ArrowLeft: 11, ArrowUp: 24, ArrowRight: 11 };
      for (const [key, times] of Object.entries(moves)) {
        for (let time = 0; time < times; time++) {
          await page.keyboard.press(key);
          expect(await page.locator(":focus").evaluate(isUncovered), `${key} ${time}`).toBe(true);
        }
      }
      await page.evaluate(() => {
        for (const scroller of document.querySelectorAll("html, .scroller")) scroller.scrollBy(1e4, 1e4);
      });
      expect(await page.locator("thead a").last().evaluate(isUncovered)).toBe(true);
      expect(await page.locator("td[colspan] span").evaluate(isUncovered)).toBe(true);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    },
  );

  test("a feature that mostly did not run is not plain green", async () => {
    const page = await open(
      matrixOf({ a: { "acp.a.b": "pass", "acp.a.c": "skipped", "acp.a.d": "skipped" } }),
    );
    expect(await visible(page, "td .sparse")).toEqual(["◔1/3"]);
  });

  test("a long panel folds, with `must` first", async () => {
    const failing = Array.from({ length: 14 }, (_, index) => [
      `acp.a.${index}${index < 2 ? "advice" : ""}`,
      "fail",
    ]);
    const page = await open(matrixOf({ a: Object.fromEntries(failing) }));
    await page.locator("td a").click();
    expect(await visible(page, "a.id")).toEqual(failing.slice(2).map(([id]) => id));
    expect(await visible(page, ".offending")).toHaveLength(3);
    await page.getByRole("button", { name: "Show 2 more" }).click();
    expect((await visible(page, "a.id")).slice(12)).toEqual(["acp.a.0advice", "acp.a.1advice"]);
  });

  test.each([
    ["https://example.com/spec#part", "https://example.com/spec#part"],
    ["zai-org/ZCode: packages/shared", "https://github.com/zai-org/ZCode/tree/HEAD/packages/shared"],
    ["an/other at 0e7c3f5", "https://github.com/an/other/tree/0e7c3f5/"],
    ["javascript:void(0)", undefined],
  ])("the source %s links to %s", async (source, address) => {
    const page = await open({ ...SAMPLE, checks: SAMPLE.checks.map((check) => ({ ...check, source })) });
    expect(await page.evaluate(() => document.querySelector("article a:not(.id)")?.href)).toBe(address);
  });

  test("the keyboard reaches a cell, opens it and comes back to it", async () => {
    const page = await open(SAMPLE);
    for (const key of ["/", "Tab", "Tab", "ArrowDown", "End", "ArrowLeft", "ArrowRight", "Enter"]) {
      await page.keyboard.press(key);
    }
    expect(await visible(page, "h2")).toEqual(["cancel on new"]);
    await page.keyboard.press("Escape");
    expect(await focused(page)).toBe("cancel on new: 1 pass, 1 fail");
  });

  test("a gate's page names its two builds at the top", async () => {
    const install = (version, sha256) =>
      matrixOf({ real: { "acp.a.b": "pass" } }, { fingerprint: { version, sha256 } });
    const page = await open(install("0.18.0", "b".repeat(64)), {
      baseline: install("0.18.0", "a".repeat(64)),
    });
    expect(await visible(page, "h1 + p")).toEqual([
      "From ZCode 0.18.0 (SHA-256 aaaaaaaa) to ZCode 0.18.0 (SHA-256 bbbbbbbb)",
    ]);
  });

  test("after Back, the filter's fields agree with the table", async () => {
    const page = await open(SAMPLE);
    await page.getByRole("searchbox").fill("acp.cancel.*");
    await page.getByLabel("Only failures").check();
    await page.goto("about:blank");
    await page.goBack();
    expect(await page.getByRole("searchbox").inputValue()).toBe("acp.cancel.*");
    await expect.poll(() => visible(page, "tbody th")).toEqual(["cancel"]);
  });

  test("a cell's panel says what the filter hides, and can show it", async () => {
    const page = await open(SAMPLE);
    await page.getByLabel("Only failures").check();
    await page.getByLabel("cancel on new").click();
    expect(await visible(page, "a.id, .unfilter")).toEqual([
      "The filter hides 1 check here. Show all",
      "acp.cancel.stop-reason",
    ]);
    await page.getByRole("button", { name: "Show all" }).click();
    expect(await visible(page, "a.id, .unfilter")).toEqual(["acp.cancel.stop-reason", "acp.cancel.answered"]);
  });

  test.each([
    ["feature=cancel&on=gone", 'feature "cancel" on "gone"'],
    ["check=acp.cancel.answered&on=gone", 'check "acp.cancel.answered" on "gone"'],
    ["check=acp.gone", 'check "acp.gone"'],
    ["build=gone", 'build "gone"'],
    ["feature=cancel&check=acp.gone", 'check "acp.gone"'],
    ["on=gone", 'build "gone"'],
  ])("the link #%s opens no panel, and says why", async (hash, what) => {
    const page = await open(SAMPLE);
    await page.goto(`${url}#${hash}`);
    await expect.poll(() => visible(page, "dialog, [role=alert]")).toEqual([`This report has no ${what}.`]);
    await page.getByLabel("cancel on new").click();
    expect(await visible(page, "[role=alert]")).toEqual([]);
  });

  const failures = (count, idOf) =>
    matrixOf({ a: Object.fromEntries(Array.from({ length: count }, (_, index) => [idOf(index), "fail"])) });

  test("/ brings the filter into view", async () => {
    const page = await open(failures(40, (index) => `acp.row ${index}.a`));
    for (const end of [0, 1e5]) {
      await page.locator("td a").first().focus();
      await page.evaluate((y) => scrollTo(0, y), end);
      await page.keyboard.press("/");
      expect(await page.locator("#filter:focus").evaluate(isUncovered)).toBe(true);
    }
  });

  test("Ctrl+/ is left to the browser", async () => {
    const page = await open(SAMPLE);
    await page.keyboard.press("Control+/");
    expect(await page.locator("#filter:focus").count()).toBe(0);
  });

  test.each([1280, 320])("Shift+Tab never goes under a panel's title, %i px wide", async (width) => {
    const feature = "a feature whose long name takes several lines in a narrow panel";
    const page = await open(
      failures(12, (index) => `acp.${feature}.${index}`),
      { width },
    );
    await page.locator("td a").click();
    await page.locator("dialog summary").last().focus();
    for (let presses = 0; presses < 23; presses++) {
      await page.keyboard.press("Shift+Tab");
      const [title, link] = await Promise.all(
        ["dialog[open] form", "article :focus"].map((one) => page.locator(one).boundingBox()),
      );
      expect(link.y).toBeGreaterThanOrEqual(title.y + title.height);
    }
  });

  test("a double click leaves its panel open, and a later click outside closes it", async () => {
    const page = await open(SAMPLE);
    await page.getByLabel("cancel on old").dblclick();
    expect(await visible(page, "dialog h2")).toEqual(["cancel on old"]);
    await page.mouse.click(10, 10);
    await closed(page);
    expect(await visible(page, "dialog")).toEqual([]);
  });

  test("selecting text past a panel's edge leaves the panel open", async () => {
    const page = await open(SAMPLE);
    await page.getByLabel("cancel on old").click();
    await page.locator("dialog[open] h3").first().hover();
    await page.mouse.down();
    await page.mouse.move(10, 200);
    await page.mouse.up();
    expect(await visible(page, "dialog h2")).toEqual(["cancel on old"]);
  });

  test("it follows the light or dark setting", async () => {
    const page = await open(SAMPLE);
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect(await background()).toBe("rgb(255, 255, 255)");
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await background()).toBe("rgb(16, 19, 24)");
  });

  test("markup in any field stays text, in the page and in junit.xml", async () => {
    const text = `"'><img src=x>]]></pre></script>&amp;\`<img src=y>\``;
    const page = await open(matrixSaying(text));
    await page.locator("td a").click();
    expect(await page.locator("img").count()).toBe(0);
    expect(await visible(page, "pre")).toEqual(Array(5).fill(text));

    const name = await page.evaluate(
      (xml) => {
        const report = new DOMParser().parseFromString(xml, "text/xml");
        return (
          report.querySelector("parsererror")?.textContent ??
          report.querySelector("testcase").getAttribute("name")
        );
      },
      junitReport(assess(matrixSaying(`${text}\0\ud800`))),
    );
    expect(name).toBe(`${text}\\u0000\\ud800`);
  });
});

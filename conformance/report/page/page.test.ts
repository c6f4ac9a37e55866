import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { assess } from "../assess.ts";
import { junitReport } from "../junit.ts";
import { matrixSaying, SAMPLE } from "../sample.fixture.ts";
import { htmlReport } from "./page.ts";

const executablePath =
  process.env.CHROMIUM_BIN ||
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["google-chrome", "chromium", "chromium-browser"].map((name) => join(folder, name)))
    .find(existsSync);

describe.skipIf(!executablePath && !process.env.CI)("matrix.html in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    if (!executablePath) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM_BIN.");
    browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  });
  afterAll(() => browser?.close());

  async function open(matrix) {
    const page = await browser.newPage({ offline: true });
    const trouble = [];
    page.on("request", (request) => trouble.push(request.url()));
    page.on("pageerror", (error) => trouble.push(error.message));
    page.on("console", (message) => trouble.push(message.text()));
    onTestFinished(async () => {
      await page.close();
      expect(trouble).toEqual([]);
    });
    await page.setContent(htmlReport(assess(matrix)));
    return page;
  }

  const visible = (page, selector) => page.locator(selector).filter({ visible: true }).allInnerTexts();
  const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel);

  test("a cell opens its own checks, failures first, and a column opens its evidence", async () => {
    const page = await open(SAMPLE);
    expect(await visible(page, "thead small")).toEqual(["reconstructed", "reconstructed"]);
    expect(await visible(page, "td")).toEqual(["!1/2", "✓2", "✓2", "✗1/2", "◐1/2", "–", "✓1 · on any build"]);

    await page.getByLabel("cancel on new: 1 pass, 1 fail").click();
    const [failing, passing] = await visible(page, "article");
    expect(failing).toMatch(/Expected\s+cancelled\s+Actual\s+end_turn.*this frame.*stopReason.*--only/s);
    expect(passing).toMatch(/acp\.cancel\.answered.*pass new$/s);
    await page.getByRole("button", { name: "Close" }).click();

    await page.getByLabel("cancel on old").click();
    expect(await visible(page, "section")).toEqual(["✓ pass old", "✓ pass old"]);
    await page.keyboard.press("Escape");

    await page.locator("thead button").first().click();
    expect((await visible(page, "dialog"))[0]).toMatch(/no real ZCode ran.*0\.15\.2.*session\/send/s);
  });

  test("the filter narrows rows by feature, check and failure", async () => {
    const page = await open(SAMPLE);
    await page.keyboard.press("/");
    await page.keyboard.type("Mid-Turn steer");
    expect(await visible(page, "tbody th, output")).toEqual(["1 of 7 checks", "steer"]);
    await page.getByRole("searchbox").clear();
    await page.getByLabel("Only failures").check();
    expect(await visible(page, "tbody th")).toEqual(["text", "cancel"]);
  });

  test("the keyboard reaches a cell, opens it and comes back to it", async () => {
    const page = await open(SAMPLE);
    for (const key of ["Tab", "Tab", "Tab", "ArrowDown", "End", "ArrowLeft", "ArrowRight", "Enter"]) {
      await page.keyboard.press(key);
    }
    expect(await visible(page, "h2")).toEqual(["cancel on new"]);
    await page.keyboard.press("Escape");
    expect(await focused(page)).toBe("cancel on new: 1 pass, 1 fail");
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
    await page.locator("td button").click();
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

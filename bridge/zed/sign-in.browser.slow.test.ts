import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { launchChromium, skipsChromium } from "../../conformance/report/page/chromium.test-support.ts";
import { listen } from "../bin/machine.test-support.ts";
import { signInPages } from "./sign-in.ts";
import { llmTokens, signInCodes } from "./tokens.ts";

const { publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const KEY = publicKey.export({ format: "der", type: "pkcs1" }).toString("base64url");

describe.skipIf(skipsChromium)("the sign-in in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  async function gateway() {
    const codes = signInCodes();
    const pages = signInPages({ codes, access: llmTokens(60), showNewCode: codes.issue });
    const url = await listen(getRequestListener(pages.fetch));
    const code = codes.issue();
    const page = await browser.newPage();
    onTestFinished(() => page.close());
    /** A Zed that opens the page, where the user types the code. It answers one request, and closes its port. */
    const startZed = async () => {
      const zed = createServer().listen(0, "127.0.0.1");
      const stop = () => zed.close().closeAllConnections();
      onTestFinished(stop);
      await once(zed, "listening");
      const asked = once(zed, "request");
      const answer = async () => {
        const [, response] = await asked;
        response.writeHead(302, { location: `${url}/native_app_signin_succeeded` }).end();
        setImmediate(stop);
      };
      await page.goto(
        `${url}/native_app_signin?native_app_port=${zed.address().port}&native_app_public_key=${KEY}`,
      );
      await page.fill("input", code);
      return { asked, answer, stop };
    };
    const click = () => page.click("button", { noWaitAfter: true });
    const heading = () => page.locator("h1").innerText();
    return {
      page,
      startZed,
      click,
      shows: (text) => expect.poll(heading, { timeout: 15_000 }).toMatch(text),
    };
  }

  test("Continue anyway with no Zed listening leaves the code working", async () => {
    const { page, startZed, click, shows } = await gateway();
    (await startZed()).stop();
    await click();
    await shows("Zed has stopped waiting");
    await click();
    await shows(/reached/);
    const zed = await startZed();
    void zed.answer();
    await click();
    await shows("Zed is connected");
    expect(page.url()).toContain("succeeded");
  });

  test.each([150, 2500])("a second click ends well when Zed takes %i ms to answer", async (ms) => {
    const { page, startZed, shows } = await gateway();
    const zed = await startZed();
    const { x, y } = await page.locator("button").boundingBox();
    const click = () => page.mouse.click(x + 5, y + 5);
    await click();
    await zed.asked;
    await Promise.all([page.waitForRequest((request) => request.method() === "POST"), click()]);
    setTimeout(zed.answer, ms);
    await shows("Zed is connected");
  });
});

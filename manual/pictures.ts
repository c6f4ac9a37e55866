// `npm run pictures [matrix | zed]`: makes the pictures in docs/ from the built product.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { CACHE } from "../conformance/tools/hosts/install.ts";
import { runOffline } from "../conformance/tools/hosts/offline.ts";

const ZED_VERSION = "0.226.4";

/** The first screen of the committed report. */
async function matrix(): Promise<void> {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM_BIN || "/usr/bin/chromium" });
  const page = await browser.newPage({ offline: true, viewport: { width: 1280, height: 800 } });
  await page.goto(pathToFileURL("reports/matrix.html").href);
  await page.screenshot({ path: "docs/matrix.png" });
  await browser.close();
}

/** Zed calls its maker's servers by default, so it runs with no network. */
async function zed(): Promise<void> {
  const prefix = join(CACHE, "zob-conformance", "zed");
  const editor = join(prefix, "lib/zed/zed-editor");
  const install = ["create", "-y", "-p", prefix, "-c", "conda-forge", `zed=${ZED_VERSION}`];
  if (!existsSync(editor)) execFileSync("micromamba", install, { stdio: "inherit" });
  const HOME = mkdtempSync(join(tmpdir(), "zob-picture-"));
  if (!runOffline(["bash", "manual/zed-picture.sh", editor, resolve("docs/zed.png")], { HOME }))
    throw new Error(`The picture of Zed was not made. The logs are in ${HOME}.`);
  rmSync(HOME, { recursive: true });
}

const only = process.argv[2];
const pictures = Object.entries({ matrix, zed }).filter(([name]) => !only || name === only);
if (pictures.length === 0) throw new Error(`There is no picture "${only}". Choose matrix or zed.`);
for (const [name, make] of pictures) {
  await make();
  console.log(`Wrote docs/${name}.png`);
}

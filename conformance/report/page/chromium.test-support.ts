// The real Chromium, for tests of what a browser shows.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const executablePath =
  process.env.CHROMIUM_BIN ||
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["google-chrome", "chromium", "chromium-browser"].map((name) => join(folder, name)))
    .find(existsSync);

/** In CI, a missing Chromium is a failure. */
export const skipsChromium = !executablePath && !process.env.CI;

export function launchChromium(): Promise<Browser> {
  if (!executablePath) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM_BIN.");
  return chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
  });
}

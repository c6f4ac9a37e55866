// `npm run hosts`: installs the hosts, and then starts `run.ts` with no network.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { CACHE, install } from "./install.ts";
import { TOKENIZER } from "./jobs.ts";
import { runOffline } from "./offline.ts";
import { HELP, readOptions } from "./options.ts";

const RUN = [process.execPath, "--import", "tsx", fileURLToPath(new URL("run.ts", import.meta.url))];

function main(args: string[]): boolean {
  const { help, hosts, jobs } = readOptions(args);
  if (help) {
    console.log(HELP);
    return true;
  }
  for (const host of hosts) install(host);
  if (jobs.some(({ name }) => name === "long")) install(TOKENIZER);
  const TMPDIR = realpathSync(mkdtempSync(join(tmpdir(), "zob-hosts-")));
  const passed = runOffline([...RUN, ...args], { TMPDIR, XDG_CACHE_HOME: CACHE });
  if (passed) rmSync(TMPDIR, { recursive: true });
  return passed;
}

try {
  process.exitCode = main(process.argv.slice(2)) ? 0 : 1;
} catch (error) {
  console.error(`hosts: ${(error as Error).message}`);
  process.exitCode = 2;
}

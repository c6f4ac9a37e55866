// Stands where ZCODE_BIN points, starts the real entry and logs all that passes, so that any bridge is judged
// from the outside. Every tap of a scenario appends to one file before it passes bytes on. Reading that file
// before noting a client's frame therefore puts every cause before its effect, with no clocks to compare.
import {
  closeSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  openSync,
  readSync,
  realpathSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { LAUNCHER } from "../launcher/command.ts";
import { splitPackets } from "../launcher/packets.ts";
import type { TapEvent, TapOptions } from "../launcher/tap.ts";

export interface Tap {
  entry: string;
  /** Reports what was logged since the last call. */
  drain(): void;
  close(): void;
}

export type Tapped = Omit<TapOptions, "log">;

/** Where bridges look for the table of built-in providers, from the entry's folder. */
const PROVIDER_TABLES = ["../config/provider/zcode-builtin.json", "provider/zcode-builtin.json"];

/** A `#!` line cannot name a path with a space, so the second line is a shell's command and Node's comment. */
function tapSource(options: TapOptions): string {
  return `#!/bin/sh
":" //; exec '${process.execPath.replaceAll("'", "'\\''")}' "$0" "$@"
require(${JSON.stringify(LAUNCHER)}).runTap(${JSON.stringify(options)});
`;
}

export function installTap(
  folder: string,
  zcode: Tapped,
  onEvent: (event: TapEvent, bytes: Buffer) => void,
): Tap {
  const entry = join(folder, "resources", "glm", "zcode.cjs");
  const log = join(folder, "tap.log");
  mkdirSync(dirname(entry), { recursive: true });
  writeFileSync(entry, tapSource({ ...zcode, log }), { mode: 0o755 });
  const realEntry = realpathSync(zcode.entry);
  for (const table of PROVIDER_TABLES) {
    const [real, copy] = [join(realEntry, "..", table), join(entry, "..", table)];
    if (!existsSync(real)) continue;
    mkdirSync(dirname(copy), { recursive: true });
    copyFileSync(real, copy);
  }
  const file = openSync(log, "a+");
  const buffer = Buffer.allocUnsafe(1 << 16);
  const feed = splitPackets(onEvent);
  let open = true;
  return {
    entry,
    drain() {
      while (open) {
        const size = readSync(file, buffer);
        if (size === 0) return;
        feed(Buffer.from(buffer.subarray(0, size)));
      }
    },
    close() {
      if (open) closeSync(file);
      open = false;
    },
  };
}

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
import { TAP_BUNDLE } from "../tap/bundles.ts";
import { splitPackets } from "../tap/packets.ts";
import { LOG_FILE, type TapEvent, type TapOptions } from "../tap/tap.ts";

export interface Tap {
  entry: string;
  /** Reports what was logged since the last call. */
  drain(): void;
  close(): void;
}

export type Tapped = Omit<TapOptions, "folder">;

/** Where bridges look for the table of built-in providers, from the entry's folder. */
const PROVIDER_TABLES = ["../config/provider/zcode-builtin.json", "provider/zcode-builtin.json"];

function quoted(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** A `#!` line cannot name a path with a space, so the second line is a shell's command and Node's comment. */
function tapSource(options: TapOptions): string {
  return `#!/bin/sh
":" //; exec ${quoted(process.execPath)} "$0" "$@"
require(${JSON.stringify(TAP_BUNDLE)}).runTap(${JSON.stringify(options)});
`;
}

export function installTap(
  folder: string,
  zcode: Tapped,
  onEvent: (event: TapEvent, bytes: Buffer) => void,
): Tap {
  const entry = join(folder, "resources", "glm", "zcode.cjs");
  mkdirSync(dirname(entry), { recursive: true });
  writeFileSync(entry, tapSource({ ...zcode, folder }), { mode: 0o755 });
  const realEntry = realpathSync(zcode.entry);
  for (const table of PROVIDER_TABLES) {
    const [real, copy] = [join(realEntry, "..", table), join(entry, "..", table)];
    if (!existsSync(real)) continue;
    mkdirSync(dirname(copy), { recursive: true });
    copyFileSync(real, copy);
  }
  const file = openSync(join(folder, LOG_FILE), "a+");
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

// Stands where ZCODE_BIN points, starts the real entry and logs all that passes, so that any bridge is judged
// from the outside. Every tap of a scenario appends to one file before it passes bytes on. Reading that file
// before noting a client's frame therefore puts every cause before its effect, with no clocks to compare.
import {
  accessSync,
  closeSync,
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  openSync,
  readSync,
  realpathSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { LAUNCHER } from "../tap/command.ts";
import { splitPackets } from "../tap/packets.ts";
import { quoted, relayScript } from "../tap/relay.ts";
import { LOG_FILE, NEEDS_OWN_PROCESS, type TapEvent, type TapOptions } from "../tap/tap.ts";

export interface Tap {
  entry: string;
  isRelay: boolean;
  /** Reports what was logged since the last call. */
  drain(): void;
  close(): void;
}

export type Tapped = Omit<TapOptions, "folder">;

/** Where bridges look for the table of built-in providers, from the entry's folder. */
const PROVIDER_TABLES = ["../config/provider/zcode-builtin.json", "provider/zcode-builtin.json"];

/** A `#!` line cannot name a path with a space, so the second line is a shell's command and Node's comment. */
function tapSource(options: TapOptions): string {
  return `#!/bin/sh
":" //; exec ${quoted(process.execPath)} "$0" "$@"
require(${JSON.stringify(LAUNCHER)}).runTap(${JSON.stringify(options)});
`;
}

/** An executable beside the script, which it starts where it cannot relay. Undefined on a `noexec` disk. */
function installRelay(script: string, folder: string): string | undefined {
  const entry = join(script, "../zcode");
  const variables = NEEDS_OWN_PROCESS.map((name) => `$${name}`).join("");
  const source = `#!/bin/sh\n[ -z "${variables}" ] || exec ${quoted(script)} "$@"\n${relayScript(folder)}`;
  writeFileSync(entry, source, { mode: 0o755 });
  try {
    accessSync(entry, constants.X_OK);
    return entry;
  } catch {
    return undefined;
  }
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
  const relay = zcode.fake?.hasRelays ? installRelay(entry, folder) : undefined;
  return {
    entry: relay ?? entry,
    isRelay: relay !== undefined,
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

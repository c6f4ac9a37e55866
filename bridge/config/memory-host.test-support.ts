import { Volume } from "memfs";
import type { Host } from "./host.ts";

type Files = Record<string, string | Uint8Array | object>;

/** A machine in memory. Objects among `files` are saved as JSON. */
export function memoryHost(files: Files, overrides: Partial<Host> = {}): Host & { volume: Volume } {
  const windows = overrides.platform === "win32";
  const stored = (path: string): string => (windows ? `/${path.replaceAll("\\", "/")}` : path);
  const tmp = windows ? "C:\\Temp" : "/tmp";
  const volume = Volume.fromJSON({ [stored(tmp)]: null });
  for (const [path, content] of Object.entries(files)) {
    const raw = typeof content === "string" || content instanceof Uint8Array;
    volume.fromJSON({ [stored(path)]: Buffer.from(raw ? content : JSON.stringify(content)) });
  }
  // memfs knows only POSIX paths.
  const fs = new Proxy(volume, {
    get:
      (_, name) =>
      (path: string, ...rest: unknown[]) => {
        const result = Reflect.get(volume, name).call(volume, stored(path), ...rest);
        return windows && typeof result === "string" ? result.slice(1).replaceAll("/", "\\") : result;
      },
  });
  return {
    platform: "linux",
    env: {},
    home: windows ? "C:\\Users\\me" : "/home/me",
    tmp,
    cwd: windows ? "C:\\project" : "/project",
    pid: 100,
    execPath: windows ? "C:\\editor\\node.exe" : "/editor/node",
    hasSqlite: true,
    fs: fs as unknown as Host["fs"],
    probeSqlite: () => false,
    isRunning: () => true,
    exportRegistryKey: () => "",
    systemLocale: () => "en-US",
    volume,
    ...overrides,
  };
}

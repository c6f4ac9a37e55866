// Keeps V8's compiled code of this package's own bundles, which a run starts hundreds of times. It holds code
// and no state, so scenarios still share nothing. Node has such a cache only from version 22 on.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import Module, { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Script } from "node:vm";

/** Beside the bundles. */
export const CACHE_FOLDER = ".code-cache";
/** Starts the first line of each of our bundles. A hash of the rest follows. */
export const STAMP = "// zob-conformance bundle ";

/** V8 compiles a function when it is first called, so each of the first few processes adds what it has used. */
const GENERATIONS = 32;

interface Compiling {
  exports: unknown;
  _compile(source: string, file: string, ...more: unknown[]): unknown;
}

/** The file's first byte counts the processes that have added to it. */
function read(path: string): { generation: number; cachedData?: Buffer } {
  try {
    const bytes = readFileSync(path);
    return { generation: bytes[0] ?? 0, cachedData: bytes.subarray(1) };
  } catch {
    return { generation: 0 };
  }
}

function write(path: string, generation: number, script: Script): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    const draft = `${path}.${process.pid}`;
    writeFileSync(draft, Buffer.concat([Buffer.of(generation), script.createCachedData()]));
    renameSync(draft, path);
  } catch {
    // In a read-only install every start compiles for itself.
  }
}

/** From now on, `require` takes the code of our bundles from the folder. Any other file loads as ever. */
export function useCodeCache(folder: string): void {
  const loader = Module.prototype as unknown as Compiling;
  const compile = loader._compile;
  loader._compile = function (this: Compiling, source, file, ...more): unknown {
    if (!source.startsWith(STAMP)) return compile.call(this, source, file, ...more);
    const hash = source.slice(STAMP.length, source.indexOf("\n"));
    const path = join(folder, [hash, process.version, process.platform, process.arch].join("-"));
    const { generation, cachedData } = read(path);
    const script = new Script(Module.wrap(source), { filename: file, cachedData });
    const save = (): void => {
      // Another process may have added its code since, which this one's would replace.
      if (read(path).generation === generation)
        write(path, script.cachedDataRejected ? 1 : generation + 1, script);
    };
    if (generation < GENERATIONS || script.cachedDataRejected) process.on("exit", save);
    return script.runInThisContext()(this.exports, createRequire(file), this, file, dirname(file));
  };
}

// Keeps V8's compiled code of this package's own bundles, so that they start sooner. It holds code
// and no state, so scenarios still share nothing. Node has such a cache only from version 22 on.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import Module, { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";

/** Beside the bundles. */
export const CACHE_FOLDER = ".code-cache";
/** Starts the first line of each of our bundles. A hash of the rest follows. */
export const STAMP = "// zob-conformance bundle ";

/** Starts each file. V8 does not look for damage, and would crash on it. */
function checksumOf(data: Buffer): Buffer {
  return Buffer.from(Uint32Array.of(crc32(data), data.length).buffer);
}
const CHECKSUM_BYTES = 8;

interface Compiling {
  exports: unknown;
  _compile(source: string, file: string, ...more: unknown[]): unknown;
}

/** Compiles every function, where V8 would wait for its first call, so that the cache serves any scenario. */
function compileWhole(code: string, filename: string): Script {
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  setFlagsFromString("--no-lazy");
  // With the same origin, V8 would hand back what it compiled when it rejected the cache.
  const script = new Script(code, { filename, columnOffset: 1 });
  setFlagsFromString("--lazy");
  return script;
}

function compileAndKeep(code: string, filename: string, path: string): Script {
  const draft = `${path}.${process.pid}`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(draft, "");
    const script = compileWhole(code, filename);
    const data = script.createCachedData();
    writeFileSync(draft, Buffer.concat([checksumOf(data), data]));
    renameSync(draft, path);
    return script;
  } catch {
    // In a read-only install every start compiles what it uses.
    return new Script(code, { filename });
  }
}

/** Undefined if the code has not been kept, is damaged or does not fit this V8. */
function fromCache(code: string, filename: string, path: string): Script | undefined {
  try {
    const bytes = readFileSync(path);
    const cachedData = bytes.subarray(CHECKSUM_BYTES);
    if (!checksumOf(cachedData).equals(bytes.subarray(0, CHECKSUM_BYTES))) return undefined;
    const script = new Script(code, { filename, cachedData });
    return script.cachedDataRejected ? undefined : script;
  } catch {
    return undefined;
  }
}

/** From now on, `require` takes the code of our bundles from the folder. Any other file loads as ever. */
export function useCodeCache(folder: string): void {
  const loader = Module.prototype as unknown as Compiling;
  const compile = loader._compile;
  loader._compile = function (this: Compiling, source, filename, ...more): unknown {
    if (!source.startsWith(STAMP)) return compile.call(this, source, filename, ...more);
    const hash = source.slice(STAMP.length, source.indexOf("\n"));
    const path = join(folder, [hash, process.version, process.platform, process.arch].join("-"));
    const code = Module.wrap(source);
    const script = fromCache(code, filename, path) ?? compileAndKeep(code, filename, path);
    return script.runInThisContext()(
      this.exports,
      createRequire(filename),
      this,
      filename,
      dirname(filename),
    );
  };
}

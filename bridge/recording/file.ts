import {
  copyFileSync,
  fchmodSync,
  ftruncateSync,
  openSync,
  statSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { format, parse } from "node:path";
import { lockSync } from "proper-lockfile";

/** The owner touches its lock every second, so one that is left alone for this long has lost its owner. */
const STALE_LOCK_MS = 5000;

/** A file that only this process writes, and only its user can read. */
export class RecordingFile {
  readonly path: string;
  /** The number of bytes written. */
  size = 0;
  private lineStart = 0;
  private readonly descriptor: number;

  /** If another bridge is recording to `wanted`, this takes a name beside it. */
  constructor(wanted: string) {
    const isDevice = statSync(wanted, { throwIfNoEntry: false })?.isFile() === false;
    const { dir, name, ext } = parse(wanted);
    this.path = isDevice || tryLock(wanted) ? wanted : format({ dir, name: `${name}.${process.pid}`, ext });
    keepEarlier(this.path);
    this.descriptor = openSync(this.path, "w", 0o600);
    if (!isDevice) fchmodSync(this.descriptor, 0o600);
  }

  append(text: string): void {
    writeFileSync(this.descriptor, text);
    this.size += Buffer.byteLength(text);
  }

  endLine(): void {
    this.append("\n");
    this.lineStart = this.size;
  }

  overwrite(offset: number, bytes: Buffer): void {
    writeSync(this.descriptor, bytes, 0, bytes.length, offset);
  }

  /** Leaves a recording that can be read after a failed write. */
  dropUnfinishedLine(): void {
    try {
      ftruncateSync(this.descriptor, this.lineStart);
    } catch {
      // A device cannot be cut.
    }
  }
}

/** An editor restarts a bridge that has crashed, and the recording of that crash must survive. */
function keepEarlier(path: string): void {
  const earlier = statSync(path, { throwIfNoEntry: false });
  if (!earlier?.isFile() || earlier.size === 0) return;
  const { dir, name, ext } = parse(path);
  const time = earlier.mtime.toISOString().replace(/[-:.]/g, "");
  copyFileSync(path, format({ dir, name: `${name}.${time}`, ext }));
}

/** Holds the lock until this process ends. */
function tryLock(path: string): boolean {
  try {
    lockSync(path, { realpath: false, stale: STALE_LOCK_MS, update: 1000, onCompromised: () => {} });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ELOCKED") return false;
    throw error;
  }
}

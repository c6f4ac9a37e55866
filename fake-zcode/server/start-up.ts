// What the app-server does before it reads its first request.
import { randomUUID } from "node:crypto";
import { accessSync, constants } from "node:fs";
import { join } from "node:path";
import type { Client } from "./client.ts";
import { digest } from "./digest.ts";
import type { Host } from "./host.ts";
import type { Store } from "./state/store.ts";

const MIGRATIONS = 24;
const LAST_MIGRATION = "0024_session_database_identity";
/** The limit of macOS. The fake keeps it on Linux too, which allows 107. */
const SOCKET_PATH_BYTES = 103;

/** Opens the database. A slow start is a row of migrations, each of which is reported. */
export async function openStorage(host: Host, store: Store, client: Client): Promise<void> {
  const { slowStorageMs } = host.faults;
  const startedAt = Date.now();
  const attempt = { schemaVersion: 1, attemptId: randomUUID() };
  const database = { databaseId: digest(store.root), databaseKind: "session" };
  const kind = slowStorageMs ? "upgrade" : "none";
  let sequence = 0;
  let executedCount = 0;
  const report = (phase: string, migration?: object): void => {
    if (!host.has("startup-notices")) return;
    client.notify("startup/storageState", {
      ...attempt,
      sequence: ++sequence,
      ...database,
      phase,
      migration: migration && { kind, executedCount, committedCount: 0, ...migration },
      elapsedMs: Date.now() - startedAt,
    });
  };
  report("checking");
  report("checking");
  report("checking", {});
  for (; slowStorageMs && executedCount < MIGRATIONS; executedCount++) {
    report("migrating", {});
    await host.sleep(slowStorageMs / MIGRATIONS);
  }
  report("committing", { lastAppliedMigrationId: LAST_MIGRATION });
  report("ready", { committedCount: executedCount, lastAppliedMigrationId: LAST_MIGRATION });
}

/** Throws where ZCode could not listen on its socket in the temporary folder. The fake opens none. */
export function checkSocketPath(host: Host): void {
  if (!host.has("listens-in-temp-folder") || process.platform === "win32") return;
  const { TMPDIR, TMP, TEMP } = host.launch.env;
  const folder = TMPDIR || TMP || TEMP || "/tmp";
  const path = join(folder, `znr-${randomUUID()}.sock`);
  if (Buffer.byteLength(path) > SOCKET_PATH_BYTES) throw new Error(`listen EINVAL: invalid argument ${path}`);
  try {
    accessSync(folder, constants.W_OK);
  } catch {
    throw new Error(`listen EACCES: permission denied ${path}`);
  }
}

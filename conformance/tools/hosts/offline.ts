// The hosts call their makers' servers by default. They run only where loopback is the whole network.
import { spawnSync } from "node:child_process";
import { networkInterfaces } from "node:os";
import { dirname } from "node:path";

/** The namespace of process ids ends whatever a host leaves running. */
const NAMESPACES = ["--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"];

/** This Node and the system's programs, and none of the user's own. */
export const SYSTEM_PATH = `${dirname(process.execPath)}:/usr/bin:/bin:/usr/sbin:/sbin`;

/** Runs a command with no network, and with none of this process's variables. Gives whether it succeeded. */
export function runOffline(command: string[], env: Record<string, string>): boolean {
  const script = 'ip link set lo up && "$@"; exit $?';
  const { status, error } = spawnSync("unshare", [...NAMESPACES, "sh", "-c", script, "sh", ...command], {
    env: { ...env, PATH: SYSTEM_PATH },
    stdio: ["ignore", "inherit", "inherit"],
  });
  if (error) throw new Error(`The hosts need Linux, with unshare and ip: ${error.message}`);
  return status === 0;
}

export function assertOffline(interfaces = networkInterfaces()): void {
  const [outward] =
    Object.entries(interfaces).find(([, addresses]) => addresses?.some(({ internal }) => !internal)) ?? [];
  if (outward) throw new Error(`No host is run with a network, and ${outward} is up. Use npm run hosts.`);
}

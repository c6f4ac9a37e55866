// What Linux knows of a process and its descendants.
import { readdirSync, readFileSync } from "node:fs";

const MS_PER_TICK = 10;

/** Empty once the process has gone. */
function procFile(pid: number | string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

/** From the third field on: the second is a name that may hold spaces. */
function statFields(pid: number | string): number[] {
  return procFile(pid, "stat")
    .replace(/^.*\) /s, "")
    .split(" ")
    .map(Number);
}

export function processTree(root: number | undefined): number[] {
  const parents = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => ({ pid: Number(pid), parent: statFields(pid)[1] }));
  const descend = (from: number): number[] => [
    from,
    ...parents.filter(({ parent }) => parent === from).flatMap(({ pid }) => descend(pid)),
  ];
  return root === undefined ? [] : descend(root);
}

export function cpuMs(pids: number[]): number {
  return pids
    .map(statFields)
    .reduce((sum, fields) => sum + ((fields[11] ?? 0) + (fields[12] ?? 0)) * MS_PER_TICK, 0);
}

/** The peak resident memory of every process but ZCode, in MB. */
export function peakMegabytes(pids: number[]): number {
  return pids
    .filter((pid) => !procFile(pid, "cmdline").includes("app-server"))
    .reduce(
      (sum, pid) => sum + (Number(/^VmHWM:\s*(\d+)/m.exec(procFile(pid, "status"))?.[1]) * 1024) / 1e6,
      0,
    );
}

import { parseArgs } from "node:util";
import { HOSTS, type RealHost } from "./hosts.ts";
import { JOBS, type Job } from "./jobs.ts";

const namesOf = (items: { name: string }[]): string => items.map(({ name }) => name).join(", ");

export const HELP = `Runs real MCP hosts with the bundled server, a mock model and the fake ZCode, and with no network.
Needs Linux, git, tmux, unshare, ip, and the system's Python with pip, setuptools, wheel and pytest.

Usage: npm run hosts -- [HOST...] [--job JOB]...
Hosts: ${namesOf(HOSTS)}
Jobs:
${JOBS.map(({ name, about }) => `  ${name.padEnd(12)}${about}`).join("\n")}`;

function choose<Item extends { name: string }>(items: Item[], names: string[], byDefault: Item[]): Item[] {
  const unknown = names.find((name) => !items.some((item) => item.name === name));
  if (unknown) throw new Error(`"${unknown}" is unknown. Choose from: ${namesOf(items)}.`);
  return names.length > 0 ? items.filter(({ name }) => names.includes(name)) : byDefault;
}

export function readOptions(args: string[]): { help?: boolean; hosts: RealHost[]; jobs: Job[] } {
  const { values, positionals } = parseArgs({
    args,
    options: { job: { type: "string", multiple: true, default: [] }, help: { type: "boolean" } },
    allowPositionals: true,
  });
  const quickJobs = JOBS.filter(({ name }) => name !== "long");
  return {
    help: values.help,
    hosts: choose(HOSTS, positionals, HOSTS),
    jobs: choose(JOBS, values.job, quickJobs),
  };
}

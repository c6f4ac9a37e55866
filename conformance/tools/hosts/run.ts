// Does each job in each host, and prints a line for each. The hosts run side by side.
import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { RealHost } from "./hosts.ts";
import type { Job } from "./jobs.ts";
import { Machine } from "./machine.ts";
import { serveHostModel } from "./model.ts";
import { assertOffline } from "./offline.ts";
import { readOptions } from "./options.ts";

async function attempt(host: RealHost, job: Job): Promise<void> {
  const folder = join(tmpdir(), `${host.name}-${job.name}`);
  const project = join(folder, "project");
  const ended = new AbortController();
  const { url, exchanges } = await serveHostModel(host, { ...job.task, cwd: project }, ended.signal);
  const started = Date.now();
  const report = (verdict: string, detail: string): void =>
    console.log(
      `${verdict}  ${host.name} ${job.name} (${Math.round((Date.now() - started) / 1000)} s): ${detail}`,
    );
  try {
    const machine = new Machine(host, { folder, project, modelUrl: url });
    await machine.setUp(job.project, job.script);
    report("pass", await job.run(machine, () => exchanges.filter(({ tool }) => tool.startsWith("zcode_"))));
  } catch (error) {
    writeFileSync(join(folder, "calls.json"), JSON.stringify(exchanges, null, 2));
    report("FAIL", `${(error as Error).message}\nSee calls.json and commands.log in ${folder}`);
    process.exitCode = 1;
  } finally {
    ended.abort();
  }
}

assertOffline();
const { hosts, jobs } = readOptions(process.argv.slice(2));
await Promise.all(
  hosts.map(async (host) => {
    for (const job of jobs) if (host.screen || !job.needsForms) await attempt(host, job);
  }),
);

import { systemHost } from "../config/host.ts";
import { readProviders } from "../config/providers.ts";
import { readSettings } from "../config/settings.ts";
import { Redactor } from "../core/redact.ts";
import { printable, runTasksCommand, UsageError } from "../mcp/tasks/command-line.ts";
import { StoredTasks } from "../mcp/tasks/stored-tasks.ts";

export async function runTasks(args: string[]): Promise<void> {
  const log = (line: string): void => console.error(`zcode-agent-help: ${printable(line)}`);
  // A reader such as `head` may close the pipe early.
  process.stdout.on("error", () => process.exit());
  try {
    const redactor = new Redactor(readProviders(systemHost()).providers.map(({ apiKey }) => apiKey));
    const mask = (text: string): string => redactor.known(text);
    const tasks = new StoredTasks({ taskDir: readSettings(process.env).taskDir, mask, log });
    await runTasksCommand(args, tasks, process.stdout);
  } catch (error) {
    log((error as Error).message);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}

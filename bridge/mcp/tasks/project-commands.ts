// What the server does in a task's files itself: before the first turn it installs, and after each turn it checks.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Failure } from "../../core/failure.ts";
import type { Caller } from "../wrappers.ts";
import type { Approvals, RunContext } from "./approvals.ts";
import { environmentOf, type TaskEnvironment } from "./environment.ts";
import { areaOf } from "./files/area.ts";
import { resultOf } from "./files/changes.ts";
import { copyDependencies } from "./files/dependencies.ts";
import { lastOf } from "./record.ts";
import { runShell, type ShellResult } from "./shell.ts";

/** How often a failed check goes back to ZCode. */
const MAX_ROUNDS = 3;
/** How much of the output's end is given to whom. */
const OUTPUT_LENGTH = { passed: 500, failed: 2000, model: 20_000 };

export class ProjectCommands {
  private readonly run: RunContext;
  private rounds = 0;

  constructor(run: RunContext) {
    this.run = run;
  }

  /** Read anew each time, since `setup` can add tools to the copy. */
  get environment(): TaskEnvironment {
    const { engine } = this.run.services;
    // The engine learns the keys as it starts ZCode.
    engine.warmUp();
    return environmentOf(this.run.task, engine.redactor);
  }

  /** Each step is done once. One that fails or is interrupted is repeated when the task is continued. */
  async prepare(approvals: Approvals, caller: Caller): Promise<void> {
    const { task, publish } = this.run;
    const { access, hasDependencies, setup, checkCommand } = task.record;
    const pending = setup?.isDone === false ? setup.command : undefined;
    await approvals.approveOwnCommands([pending ?? [], checkCommand ?? []].flat(), caller.signal);
    if (access === "worktree" && !hasDependencies) {
      caller.report("Copying installed packages");
      publish({ warnings: await copyDependencies(task, caller.signal), hasDependencies: true });
    }
    if (pending === undefined) return;
    caller.report("Running the setup command");
    const { exitCode, output } = await this.execute(pending, caller);
    if (exitCode !== 0)
      throw new Failure("rejected", `The setup command exited with ${exitCode}: ${lastOf(output, 1500)}`);
    publish({ setup: { command: pending, isDone: true } });
  }

  /** Runs the check, if there is one. Gives the prompt for a further round, if it failed and one is left. */
  async check(caller: Caller): Promise<string | undefined> {
    const { task, publish, services } = this.run;
    const { checkCommand } = task.record;
    if (!checkCommand) return undefined;
    caller.report("Running the check");
    const { exitCode, output } = await this.execute(checkCommand, caller);
    const passed = exitCode === 0;
    const shown = lastOf(output, passed ? OUTPUT_LENGTH.passed : OUTPUT_LENGTH.failed);
    const outputFile = shown === output ? undefined : join(task.folder, "check.log");
    if (outputFile) await writeFile(outputFile, output);
    const command = services.engine.redactor.known(checkCommand);
    const tree = await resultOf(task);
    publish({ check: { command, passed, exitCode, output: shown, rounds: this.rounds, outputFile, tree } });
    if (passed || this.rounds === MAX_ROUNDS) return undefined;
    this.rounds++;
    return (
      `The check failed with exit code ${exitCode} (round ${this.rounds} of ${MAX_ROUNDS}). Find the cause and fix ` +
      "it. Do not weaken the check or its tests. It runs again when you end your turn.\n\n" +
      `$ ${command}\n${lastOf(output, OUTPUT_LENGTH.model)}`
    );
  }

  private async execute(command: string, { signal }: Caller): Promise<ShellResult> {
    const { engine, settings } = this.run.services;
    const { cwd } = areaOf(this.run.task);
    const options = { cwd, env: this.environment.variables, timeoutMs: settings.checkTimeoutMs, signal };
    const { exitCode, output } = await runShell(command, options);
    return { exitCode, output: engine.redactor.known(output) };
  }
}

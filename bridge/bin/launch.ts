import manifest from "../../package.json" with { type: "json" };
import { systemHost } from "../config/host.ts";
import { planLaunch } from "../config/launch-plan.ts";
import type { Settings } from "../config/settings.ts";
import { Engine, type EngineOptions } from "../core/engine.ts";
import { Recorder } from "../core/recorder.ts";
import { spawnZCode } from "../zcode/process.ts";

const ARGUMENTS = ["app-server", "--stdio"];

/** An engine on the ZCode that is installed. `program` names it in logs, which go to stderr. */
export function createEngine(program: string, settings: Settings): Engine {
  let recorder: Recorder | undefined;
  const launch: EngineOptions["launch"] = (redactor) => {
    if (settings.recordTo)
      recorder ??= new Recorder(settings.recordTo, `${program} ${manifest.version}`, redactor);
    const plan = planLaunch(systemHost());
    redactor.learn(plan.secrets);
    for (const warning of plan.warnings) engine.log(warning);
    const zcode = spawnZCode(plan.command, [...plan.args, ...ARGUMENTS], plan.env);
    recorder?.write("launch", ARGUMENTS);
    const exited = zcode.exited.then((exit) => {
      plan.cleanup();
      if (exit.code && !zcode.stdin.writableEnded) recorder?.write("exit", exit.code);
      return exit;
    });
    return {
      process: { ...zcode, exited },
      provider: plan.registry
        ? undefined
        : plan.provider && { ...plan.provider, byVariables: "ZCODE_MODEL" in plan.env },
      credentialProblem: plan.credentialProblem,
      nodeProblem: plan.nodeProblem,
      observe:
        recorder && ((direction, frame) => recorder?.write(direction === "sent" ? "client" : "zcode", frame)),
    };
  };
  const log = (line: string): void => void process.stderr.write(`${program}: ${line}\n`);
  const engine = new Engine({
    launch,
    log,
    stallMs: settings.stallMs,
    enhanceTimeoutMs: settings.enhanceTimeoutMs,
  });
  for (const warning of settings.warnings) engine.log(warning);
  return engine;
}

/** Ends the program, and ZCode before it, when `served` settles or a signal says so. */
export async function exitAfter(engine: Engine, served: Promise<unknown>): Promise<never> {
  const signalled = new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, resolve);
  });
  await Promise.race([served, signalled]);
  await engine.close();
  process.exit(0);
}

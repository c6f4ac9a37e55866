import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { systemHost } from "../config/host.ts";
import { findKeyLeak } from "../config/keyless-providers.ts";
import { type LaunchPlan, planLaunch } from "../config/launch-plan.ts";
import { readMcpServers } from "../config/mcp-servers.ts";
import { readProviders } from "../config/providers.ts";
import type { Settings } from "../config/settings.ts";
import { type BuildMemory, buildMemory } from "../config/working-builds.ts";
import { Engine, type EngineOptions } from "../core/engine.ts";
import { sessionMarks } from "../project/session-marks.ts";
import { configFiles } from "../project/workspace.ts";
import type { EntryKind, Recorder } from "../recording/recorder.ts";
import { spawnTree } from "../wire/process-tree.ts";
import type { Launch } from "../zcode/backend.ts";
import { connect } from "../zcode/connect.ts";

const ARGUMENTS = ["app-server", "--stdio"];

/** An engine on the ZCode that is installed. `program` names it in logs, which go to stderr. */
export function createEngine(
  program: string,
  settings: Settings,
  onLaunch?: (plan: LaunchPlan) => void,
): Engine {
  const { recordTo } = settings;
  let recorder: Promise<Recorder> | undefined;
  const record = (kind: EntryKind, value: unknown): void => {
    if (!recordTo) return;
    // Loaded at first need, so that a launch with no recording does not pay for it.
    recorder ??= import("../recording/recorder.ts").then(
      ({ Recorder }) =>
        new Recorder(recordTo, `${program} ${manifest.version}`, engine.redactor, (line) => engine.log(line)),
    );
    void recorder.then((loaded) => loaded.write(kind, value));
  };
  let build: BuildMemory | undefined;
  let launchedKeys: string[] = [];
  const haveKeysChanged = (): boolean =>
    readProviders(systemHost()).providers.some(({ apiKey }) => !launchedKeys.includes(apiKey));
  const launch: EngineOptions["launch"] = (redactor, log) => {
    const plan = planLaunch(systemHost());
    build = buildMemory(systemHost(), settings.taskDir, plan.entry);
    launchedKeys = plan.secrets;
    onLaunch?.(plan);
    redactor.learn(plan.secrets);
    // Headers can hold secrets too.
    redactor.learnFrom(plan.providers);
    for (const warning of plan.warnings) engine.warn(warning);
    const zcode = spawnTree(plan.command, [...plan.args, ...ARGUMENTS], { env: plan.env });
    record("launch", ARGUMENTS);
    const exited = zcode.exited.then((exit) => {
      plan.cleanup();
      if (exit.code && !zcode.stdin.writableEnded) record("exit", exit.code);
      return exit;
    });
    return connect({
      process: { ...zcode, exited },
      ...providersOf(plan),
      problemIn: (cwd) => findKeyLeak(systemHost(), plan, configFiles(cwd)),
      configuredServers: (cwd) => {
        const servers = readMcpServers(systemHost(), cwd, configFiles(cwd));
        redactor.learnFrom(servers);
        return servers;
      },
      credentialProblem: plan.credentialProblem,
      nodeProblem: plan.nodeProblem,
      observe: recordTo
        ? (direction, frame) => record(direction === "sent" ? "client" : "zcode", frame)
        : undefined,
      log,
    });
  };
  // A client may close its end of stderr, which costs it only the log.
  process.stderr.on("error", () => {});
  const log = (line: string): void => void process.stderr.write(`${program}: ${line}\n`);
  const engine = new Engine({
    launch,
    haveKeysChanged,
    isNewBuild: () => build?.isNew() ?? false,
    promptWorked: () => build?.noteWorking(),
    marks: sessionMarks(join(settings.taskDir, ".sessions"), log),
    log,
    stallMs: settings.stallMs,
    enhanceTimeoutMs: settings.enhanceTimeoutMs,
  });
  for (const warning of settings.warnings) engine.warn(warning);
  return engine;
}

/** What a connection must know of a launch's providers. */
export function providersOf(plan: LaunchPlan): Pick<Launch, "providers" | "allowsProvider"> {
  if (plan.registry) return {};
  const byVariables = "ZCODE_MODEL" in plan.env;
  const [first] = plan.providers;
  // ZCode would send the default provider's key to those that have none.
  const withheld =
    "ANTHROPIC_API_KEY" in plan.env
      ? plan.keylessIds.filter((id) => !plan.providers.some((each) => each.id === id))
      : [];
  return {
    providers: plan.providers.map((provider) => ({ ...provider, byVariables })),
    allowsProvider: (id) => (first && plan.isPinned ? id === first.id : !withheld.includes(id)),
  };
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

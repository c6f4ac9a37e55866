// A throw-away user: a home with one host, the package, the fake ZCode and a project.
import { execFile } from "node:child_process";
import { appendFileSync, cpSync, renameSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { installFakeZCode, type Script } from "../../../fake-zcode/index.ts";
import { writeFiles } from "../../harness/drivers/repository.ts";
import type { RealHost } from "./hosts.ts";
import { folderOf } from "./install.ts";
import { SYSTEM_PATH } from "./offline.ts";
import type { Project } from "./projects.ts";

const DIST = fileURLToPath(new URL("../../../dist", import.meta.url));
const PROMPT = "'Hand the task over.'";
const TIME_LIMIT_MS = 180_000;

/** The server starts late, as on a busy machine. A host must wait for it. */
const SLOW_SERVER = `await new Promise((resolve) => setTimeout(resolve, 2000));
process.env.FAKE_ZCODE_RUN_COMMANDS = "1";
await import("./server.js");`;

export class Machine {
  readonly host: RealHost;
  readonly project: string;
  /** The whole environment of every command. */
  readonly env: Record<string, string> & { HOME: string };
  readonly #folder: string;
  #headlessCommand = "";

  constructor(
    host: RealHost,
    { folder, project, modelUrl }: { folder: string; project: string; modelUrl: string },
  ) {
    this.host = host;
    this.project = project;
    this.#folder = folder;
    this.env = {
      HOME: join(folder, "home"),
      TMPDIR: join(folder, "tmp"),
      // The project's virtual environment is active, if it has one.
      PATH: [join(project, ".venv/bin"), join(folderOf(host), "node_modules/.bin"), SYSTEM_PATH].join(":"),
      LANG: "C.UTF-8",
      TERM: "xterm-256color",
      SHELL: "/bin/sh",
      ...host.env(modelUrl),
    };
    writeFiles(folder, { "tmp/.keep": "" });
    writeFiles(this.env.HOME, host.files(modelUrl, project));
  }

  /** Runs a command line in the project, and gives its output. Throws if it fails. */
  async sh(command: string, timeout = TIME_LIMIT_MS): Promise<string> {
    const options = { cwd: this.project, env: this.env, timeout, killSignal: "SIGKILL" } as const;
    const { stdout, stderr } = await promisify(execFile)(
      "sh",
      ["-c", `exec </dev/null; ${command}`],
      options,
    );
    appendFileSync(join(this.#folder, "commands.log"), `$ ${command}\n${stdout}${stderr}\n`);
    return stdout;
  }

  async setUp({ files, install }: Project, script: Script): Promise<void> {
    writeFiles(this.project, files);
    await this.sh(
      `${install} && git init -q && git add . && git -c user.name=zob -c user.email=zob@example.invalid commit -qm Begin`,
    );
    // These names test how `setup` quotes its paths.
    const programs = join(this.#folder, "the user's $programs");
    const { entry } = installFakeZCode({ dir: join(this.#folder, "ZCode (程序)"), build: "0.18.0", script });
    cpSync(DIST, programs, { recursive: true });
    renameSync(join(programs, "zcode-mcp-server.js"), join(programs, "server.js"));
    writeFiles(programs, { "zcode-mcp-server.js": SLOW_SERVER, "package.json": '{"type": "module"}' });
    const setup = "node ../*programs/zcode-agent-help.js setup --key-stdin --no-verify";
    await this.#follow(await this.sh(`echo mock-key-of-zcode | ZCODE_BIN='${entry}' ${setup}`));
  }

  /** Adds the server by the lines that `setup` printed, and keeps its command for a headless run. */
  async #follow(printed: string): Promise<void> {
    const { name, entryFile } = this.host;
    const find = (pattern: string): string => {
      const [found] = new RegExp(pattern, "m").exec(printed) ?? [];
      if (!found) throw new Error(`setup printed nothing like ${pattern}:\n${printed}`);
      return found;
    };
    if (entryFile)
      appendFileSync(join(this.env.HOME, entryFile), `${find("^\\[mcp_servers.*(\n\\S+ = .*)+")}\n`);
    else await this.sh(find(`^${name} mcp add .*`));
    this.#headlessCommand = find(`^${name} .*PROMPT.*`);
  }

  async runHeadless(timeout?: number): Promise<void> {
    await this.sh(this.#headlessCommand.replace("PROMPT", PROMPT), timeout);
  }

  /** Opens the host's screen in tmux, for as long as `use` runs. */
  async onScreen(use: () => Promise<void>): Promise<void> {
    await this.sh(
      `tmux -S ../tmux -f /dev/null new-session -d -x 80 -y 24 ${this.host.screen?.command.replace("PROMPT", PROMPT)}`,
    );
    await use().finally(() => this.sh("tmux -S ../tmux kill-server"));
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.sh(`tmux -S ../tmux send-keys ${key}`);
  }

  /** Waits until the screen shows this text, wherever its lines break. */
  async see(text: string): Promise<void> {
    for (const deadline = Date.now() + TIME_LIMIT_MS; ; await setTimeout(500)) {
      const screen = await this.sh("tmux -S ../tmux capture-pane -p");
      if (screen.replace(/\s+/g, " ").includes(text)) return;
      if (Date.now() > deadline) throw new Error(`The screen never showed "${text}":\n${screen}`);
    }
  }
}

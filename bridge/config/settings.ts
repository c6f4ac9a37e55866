import { homedir } from "node:os";
import { join } from "node:path";
import { INSTALL } from "../messages/install.ts";
import { LANGUAGES } from "../messages/message.ts";
import { type Env, variable } from "./host.ts";
import { namedLanguage } from "./language.ts";

const MODES = ["build", "edit", "plan", "yolo", "guarded"] as const;
const TASK_POLICIES = ["ask", "yolo", "off"] as const;
/** A longer timer would fire at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Each variable's default (empty if it has none) and meaning. */
export const VARIABLES = {
  ZCODE_BIN: ["", "ZCode's zcode.cjs, an executable, or a name on PATH; searched for if unset"],
  ZCODE_PROVIDER: ["", "The only provider to use, by its id or name"],
  ZCODE_MODEL: ["", "The default model, as MODEL or PROVIDER/MODEL"],
  ZCODE_BASE_URL: ["", "The model provider's URL; used only together with a key for it"],
  ZCODE_API_KEY: ["", "The key for ZCODE_BASE_URL, or else for the default provider"],
  ANTHROPIC_API_KEY: ["", "Used only with ZCODE_MODEL and ZCODE_BASE_URL, if it is that provider's key"],
  ZCODE_ACP_DEFAULT_MODE: ["build", `Mode of a new session: ${MODES.join(", ")}`],
  ZCODE_BRIDGE_LANGUAGE: ["", "Language of messages, en or zh; the App's if unset, else the locale's"],
  ZCODE_BRIDGE_STALL_TIMEOUT: ["900", "Seconds that a turn may show no activity; 0 is no limit"],
  ZCODE_ENHANCE_TIMEOUT: ["120", "Seconds to wait for prompt/enhance/start"],
  ZCODE_BRIDGE_RECORD: ["", "File to write a recording to, with keys removed, for a bug report"],
  ZCODE_BRIDGE_TRUST_PROJECT_CONFIG: [
    "0",
    "1 lets reviews and tasks run in a project that has its own ZCode configuration",
  ],
  ZCODE_BRIDGE_REVIEW_LOCK: ["1", "0 lets reviews run at the same time"],
  ZCODE_BRIDGE_LOCK_DIR: ["~/.zcode", "Folder of the review lock"],
  ZCODE_BRIDGE_MAX_RETRIES: ["3", "Retries of a rate-limited review or task"],
  ZCODE_BRIDGE_TASKS: [
    "ask",
    "Tasks ask before a command (ask), run it without asking (yolo), or are not offered (off)",
  ],
  ZCODE_BRIDGE_ALLOW: [
    "",
    "Commands that a task may run without asking; one pattern per line, or comma-separated",
  ],
  ZCODE_BRIDGE_CHECK_TIMEOUT: ["900", "Seconds that a task's check or setup command may take"],
  ZCODE_BRIDGE_TASK_DIR: [
    "~/.zcode-bridge/tasks",
    "Folder of the tasks' records and copies, and of notes on sessions and builds",
  ],
  ZCODE_AGENT_HELP_BIN: ["", "Program that answers get_zcode_capabilities, instead of the built-in help"],
} as const;

type Name = keyof typeof VARIABLES;

export interface Settings {
  defaultMode: (typeof MODES)[number];
  /** 0 is no limit. */
  stallMs: number;
  enhanceTimeoutMs: number;
  recordTo?: string;
  trustProjectConfig: boolean;
  reviewLock: boolean;
  lockDir: string;
  maxRetries: number;
  tasks: (typeof TASK_POLICIES)[number];
  taskDir: string;
  allowedCommands: string[];
  checkTimeoutMs: number;
  agentHelpBin?: string;
  /** One line for each value that was replaced by its default. */
  warnings: string[];
}

export function readSettings(env: Env): Settings {
  const warnings: string[] = [];
  const read = (name: Name, expected: string, accepts: (value: string) => boolean): string => {
    const [fallback] = VARIABLES[name];
    const value = variable(env, name) ?? fallback;
    if (accepts(value)) return value;
    warnings.push(
      INSTALL.badVariable(
        `${name}=${JSON.stringify(value)}`,
        expected,
        fallback || INSTALL.defaultLanguage(),
      ),
    );
    return fallback;
  };
  const flag = (name: Name): boolean =>
    read(name, INSTALL.zeroOrOne(), (value) => /^[01]$/.test(value)) === "1";
  const milliseconds = (name: Name, least: number): number => {
    const seconds = read(name, INSTALL.seconds(), (value) => Number(value) * 1000 >= least);
    return Math.min(Math.ceil(Number(seconds) * 1000), MAX_TIMER_MS);
  };
  const path = (name: Name): string =>
    (variable(env, name) ?? VARIABLES[name][0]).replace(/^~(?=$|[\\/]).*/, (rest) =>
      join(homedir(), rest.slice(1)),
    );
  const oneOf = <Value extends string>(name: Name, values: readonly Value[]): Value =>
    read(name, INSTALL.oneOf(values), (value) => values.some((each) => each === value)) as Value;
  read("ZCODE_BRIDGE_LANGUAGE", INSTALL.oneOf(LANGUAGES), (value) => !value || !!namedLanguage(env));
  const retries = read("ZCODE_BRIDGE_MAX_RETRIES", INSTALL.wholeNumber(), (value) =>
    /^[+-]?\d+$/.test(value),
  );
  return {
    defaultMode: oneOf("ZCODE_ACP_DEFAULT_MODE", MODES),
    stallMs: milliseconds("ZCODE_BRIDGE_STALL_TIMEOUT", 0),
    enhanceTimeoutMs: milliseconds("ZCODE_ENHANCE_TIMEOUT", 1),
    recordTo: path("ZCODE_BRIDGE_RECORD") || undefined,
    trustProjectConfig: flag("ZCODE_BRIDGE_TRUST_PROJECT_CONFIG"),
    reviewLock: flag("ZCODE_BRIDGE_REVIEW_LOCK"),
    lockDir: path("ZCODE_BRIDGE_LOCK_DIR"),
    maxRetries: Math.max(0, Number(retries)),
    tasks: oneOf("ZCODE_BRIDGE_TASKS", TASK_POLICIES),
    taskDir: path("ZCODE_BRIDGE_TASK_DIR"),
    allowedCommands: patternsIn(variable(env, "ZCODE_BRIDGE_ALLOW") ?? ""),
    checkTimeoutMs: milliseconds("ZCODE_BRIDGE_CHECK_TIMEOUT", 1),
    agentHelpBin: path("ZCODE_AGENT_HELP_BIN") || undefined,
    warnings,
  };
}

/** Splits at line ends and commas, except at a comma inside quotes. */
function patternsIn(list: string): string[] {
  const patterns = list.match(/(?:"[^"\n]*"|'[^'\n]*'|[^,\n])+/g) ?? [];
  return patterns.map((pattern) => pattern.trim()).filter(Boolean);
}

/** The variables as lines for a program's `--help`. */
export function describeVariables(): string {
  return Object.entries(VARIABLES)
    .map(([name, [fallback, meaning]]) => `  ${name.padEnd(35)}${meaning}${fallback && ` (${fallback})`}`)
    .join("\n");
}

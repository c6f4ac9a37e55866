import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Engine } from "../core/engine.ts";

const COMMAND_TIMEOUT_MS = 30_000;
const MAX_OUTPUT_BYTES = 32 * 2 ** 20;

/** The ZCode on this machine, set up to run in a throw-away home. */
export interface Installed {
  command: string;
  args: string[];
  entry: string;
  env: Record<string, string>;
  ordinaryEnv: Record<string, string>;
  folder: string;
  registry: boolean;
  /** The default first. */
  providers: {
    id: string;
    kind: string;
    baseUrl: string;
    apiKey: string;
    origin: string;
    keyOrigin?: string;
  }[];
  network: { proxy?: string; origin?: string };
  credentialProblem?: string;
  warnings: string[];
  engine: Engine;
}

/** Whether ZCode has something; null if it could not be asked. */
export type Support = boolean | null;

/** What a command printed, or undefined if it failed. */
export async function output(
  command: string,
  args: string[],
  env: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  try {
    const limits = {
      timeout: COMMAND_TIMEOUT_MS,
      killSignal: "SIGKILL",
      maxBuffer: MAX_OUTPUT_BYTES,
    } as const;
    const running = promisify(execFile)(command, args, { env, windowsHide: true, ...limits });
    // Close its input, or a program that reads it would wait until the time limit.
    running.child.stdin?.end();
    return (await running).stdout.trim();
  } catch {
    return undefined;
  }
}

export function runZCode(zcode: Installed, args: string[], env = zcode.env): Promise<string | undefined> {
  return output(zcode.command, [...zcode.args, ...args], env);
}

export async function versionOf(zcode: Installed | undefined): Promise<string> {
  return (zcode && (await runZCode(zcode, ["version"]))) || "unknown";
}

/** Which of these app-server methods exist. Rejects if ZCode does not start. */
export async function presentMethods({ engine }: Installed, methods: string[]): Promise<Set<string>> {
  const answers = await Promise.all(methods.map((method) => engine.probe(method)));
  return new Set(methods.filter((_, index) => answers[index]));
}

/**
 * ZCode's own help lists flags that its parser rejects, so each is tried. Beside `--version` it is
 * checked and not acted on. A flag that no build has shows whether this one checks at all.
 */
export async function acceptsFlags(zcode: Installed | undefined, flags: string[][]): Promise<Support[]> {
  const accepts = async (flag: string[]): Promise<boolean> =>
    zcode !== undefined && (await runZCode(zcode, [...flag, "--version"])) !== undefined;
  const [runs, lax, ...accepted] = await Promise.all([[], ["--no-such-flag"], ...flags].map(accepts));
  return accepted.map((answer) => (runs && !lax ? answer : null));
}

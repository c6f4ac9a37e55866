// --env and --cwd: how the user's bridge is started.
import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { BridgeSetting } from "../harness/drivers/stage.ts";

/** The sandbox and the tap depend on these variables. */
const RESERVED = /^(HOME|USERPROFILE|TMPDIR|TMP|TEMP|ZCODE_BIN)$/i;
const SECRET_NAME = /KEY|TOKEN|SECRET|PASSW|CREDENTIAL|AUTH/i;
const PASSWORD_IN_URL = /\/\/[^/\s]*:[^/\s]*@/;
/** A shorter value, such as `1` or `true`, would be masked in every frame. */
const MIN_SECRET_LENGTH = 8;

/** `NAME` alone takes its value from this process. No error quotes a value. */
function parseVariable(word: string): [string, string] {
  const [, name, given] = /^([A-Za-z_]\w*)(?:=(.*))?$/s.exec(word) ?? [];
  if (!name)
    throw new Error("--env takes NAME=VALUE or NAME, with a name of letters, digits and underscores.");
  if (RESERVED.test(name)) throw new Error(`--env cannot set ${name}, since each scenario sets its own.`);
  const value = given ?? process.env[name];
  if (value === undefined) throw new Error(`--env ${name}: the variable is not set. Give ${name}=VALUE.`);
  return [name, value];
}

function isSecret([name, value]: [string, string]): boolean {
  return SECRET_NAME.test(name) || PASSWORD_IN_URL.test(value);
}

export function bridgeSetting({ env = [], cwd }: { env?: string[]; cwd?: string }): BridgeSetting {
  if (cwd !== undefined && !statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`--cwd: "${cwd}" is not a folder.`);
  const variables = env.map(parseVariable);
  return {
    env: Object.fromEntries(variables),
    secrets: variables
      .filter(isSecret)
      .flatMap(([, value]) => (value.length < MIN_SECRET_LENGTH ? [] : value)),
    cwd: cwd && resolve(cwd),
  };
}

/** An `--env` argument as a report may show it. A secret is shown only by its name. */
export function publicVariable(word: string): string {
  const variable = parseVariable(word);
  return isSecret(variable) ? variable[0] : word;
}

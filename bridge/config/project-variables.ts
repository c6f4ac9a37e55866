// Some hosts, such as Gemini CLI, load the project's `.env` into the server's environment. What may run unasked must
// come from the user, so a variable that widens it is ignored if such a file names it.
import { INSTALL } from "../messages/install.ts";
import { type Env, type Host, pathsOf, variable } from "./host.ts";

/** Each variable, and the values with which it widens what may run. */
const PERMISSIONS = {
  ZCODE_BRIDGE_ALLOW: /./,
  ZCODE_BRIDGE_TASKS: /^yolo$/,
  ZCODE_BRIDGE_TRUST_PROJECT_CONFIG: /^1$/,
};

export function withoutProjectPermissions(host: Host): { env: Env; warnings: string[] } {
  const env = { ...host.env };
  const warnings: string[] = [];
  for (const [name, widens] of Object.entries(PERMISSIONS)) {
    if (!widens.test(variable(env, name) ?? "")) continue;
    // Hosts parse these files in different ways, so any mention outside a comment counts.
    const mention = new RegExp(`^(?!\\s*#).*${name}`, "im");
    const file = envFiles(host).find((path) => mention.test(textOf(host, path)));
    if (!file) continue;
    // Windows reads a name in any case.
    for (const key of Object.keys(env)) if (key.toUpperCase() === name) delete env[key];
    warnings.push(INSTALL.setByProject(name, file));
  }
  return { env, warnings };
}

/** From the working folder upwards. The home folder's own files are the user's. */
function envFiles(host: Host): string[] {
  const { join, dirname } = pathsOf(host);
  const folders: string[] = [];
  for (let folder = host.cwd; folder !== host.home && folder !== folders.at(-1); folder = dirname(folder))
    folders.push(folder);
  return folders.flatMap((folder) => [join(folder, ".env"), join(folder, ".gemini", ".env")]);
}

function textOf({ fs }: Host, path: string): string {
  try {
    // Reading a named pipe, as some secret managers make, could block.
    return fs.statSync(path).isFile() ? fs.readFileSync(path, "utf8") : "";
  } catch {
    return "";
  }
}

// The environment of a task's `setup` and `check`. It has no provider key, and it finds the copy's code and tools
// where the server's own environment would find the user's.
import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, relative } from "node:path";
import type { Redactor } from "../../core/redact.ts";
import { LOCATING_VARIABLES } from "../../project/git.ts";
import { isWithin } from "../../project/workspace.ts";
import { type Area, areaOf } from "./files/area.ts";
import type { Task } from "./record.ts";

/** A host passes its own provider's key to the server, and the server does not know that one's value. */
const KEY_VARIABLES = /(API_?KEY|AUTH_TOKEN|BEARER_TOKEN\w*|ANTHROPIC_CUSTOM_HEADERS)$/i;
const SEARCH_PATHS = /^(PATH|NODE_PATH|PYTHONPATH|VIRTUAL_ENV)$/i;
const PYTHON_PROJECT_FILES = ["pyproject.toml", "setup.py", "setup.cfg"];

export interface TaskEnvironment {
  variables: NodeJS.ProcessEnv;
  /** Set if a Python on this machine has the user's checkout installed as editable. */
  editable?: {
    /** The value of PYTHONPATH that puts the copy first. */
    pythonPath: string;
    /** False if an import hook comes before PYTHONPATH, so that even the check may import the user's files. */
    isRedirected: boolean;
  };
}

export function environmentOf(task: Task, redactor: Redactor, env = process.env): TaskEnvironment {
  const { root } = task.record;
  const area = areaOf(task);
  const inCopy = (path: string): string => {
    const real = isAbsolute(path) && existsSync(path) ? realpathSync(path) : undefined;
    const twin = real && isWithin(root, real) ? join(area.root, relative(root, real)) : undefined;
    return twin && existsSync(twin) ? twin : path;
  };
  const variables: NodeJS.ProcessEnv = { NO_COLOR: "1", PWD: area.cwd };
  for (const [name, value = ""] of Object.entries(env)) {
    if (KEY_VARIABLES.test(name) || LOCATING_VARIABLES.test(name) || redactor.known(value) !== value)
      continue;
    variables[name] ??= SEARCH_PATHS.test(name) ? value.split(delimiter).map(inCopy).join(delimiter) : value;
  }
  if (area.root === root) return { variables };

  const installs = editableInstalls(root, env);
  const folders = [...installs.flatMap(({ folders }) => folders.map(inCopy)), ...conventionalSources(area)];
  const pythonPath = [...new Set([...folders, variables.PYTHONPATH])].filter(Boolean).join(delimiter);
  if (pythonPath) variables.PYTHONPATH = pythonPath;
  const isRedirected = installs.every(({ folders }) => folders.length > 0);
  return { variables, editable: installs.length > 0 ? { pythonPath, isRedirected } : undefined };
}

/** Covers a Python whose packages are not found here, such as one behind a version manager's launcher. */
function conventionalSources({ root, cwd }: Area): string[] {
  return [cwd, root]
    .filter((folder) => PYTHON_PROJECT_FILES.some((name) => existsSync(join(folder, name))))
    .map((folder) => (existsSync(join(folder, "src")) ? join(folder, "src") : folder));
}

/** Each file that points a Python into the project, with the folders that it adds. No Python is run to find them. */
function editableInstalls(root: string, env: NodeJS.ProcessEnv): { folders: string[] }[] {
  const isInProject = (path: string): boolean =>
    isAbsolute(path) && existsSync(path) && isWithin(root, realpathSync(path));
  return sitePackages(env).flatMap((site) =>
    namesIn(site).flatMap((name) => {
      if (!/\.pth$|editable.*\.py$/.test(name)) return [];
      const text = textOf(join(site, name));
      const quoted = [...text.matchAll(/["']([^"'\n]+)["']/g)].map(([, path = ""]) =>
        path.replaceAll("\\\\", "\\"),
      );
      // setuptools maps each package to its folder, or each module to its file without the extension.
      const folders = (name.endsWith(".pth") ? text.split(/\r?\n/) : quoted.map(dirname)).filter(isInProject);
      if (folders.length === 0) return [];
      if (name.endsWith(".pth")) return { folders };
      if (!name.endsWith("_finder.py")) return { folders: [] };
      return {
        folders: folders.filter(
          (folder) => !folders.some((other) => other !== folder && isWithin(other, folder)),
        ),
      };
    }),
  );
}

function sitePackages(env: NodeJS.ProcessEnv): string[] {
  const onPath = (env.PATH ?? "").split(delimiter).flatMap((folder) => [folder, dirname(folder)]);
  const prefixes = new Set([env.VIRTUAL_ENV, env.CONDA_PREFIX, join(homedir(), ".local"), ...onPath]);
  return [...prefixes].flatMap((prefix) => {
    if (!prefix || !isAbsolute(prefix)) return [];
    const versions = namesIn(join(prefix, "lib")).filter((name) => name.startsWith("python"));
    const libraries = ["Lib", ...versions.map((name) => join("lib", name))];
    return libraries.flatMap((library) =>
      ["site-packages", "dist-packages"].map((name) => join(prefix, library, name)),
    );
  });
}

function textOf(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

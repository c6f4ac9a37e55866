// Two real projects. In each, a test imports the code through an install that points at the user's checkout.
import type { Files } from "../../harness/drivers/repository.ts";

export interface Project {
  files: Files;
  /** Installs it, with no network. */
  install: string;
  check: string;
  /** The file that a task changes. */
  source: string;
}

/** The expression in each source file that a task replaces. */
export const SUM = "a + b";
/** Only a test that has run and failed prints this. */
export const FAILURE = "wrong sum: -1";

const json = JSON.stringify;

export const NPM_WORKSPACE: Project = {
  files: {
    ".gitignore": "node_modules\n",
    "package.json": json({
      private: true,
      workspaces: ["packages/*"],
      scripts: { test: "node packages/app/test.mjs" },
    }),
    "packages/calc/package.json": json({ name: "calc", version: "1.0.0", exports: "./index.mjs" }),
    "packages/calc/index.mjs": `export const add = (a, b) => ${SUM};\n`,
    "packages/app/package.json": json({ name: "app", version: "1.0.0", dependencies: { calc: "1.0.0" } }),
    "packages/app/test.mjs": `import { add } from "calc";\nif (add(1, 2) !== 3) throw new Error("wrong sum: " + add(1, 2));\n`,
  },
  install: "npm install --offline --no-audit",
  check: "npm test",
  source: "packages/calc/index.mjs",
};

export const PYTHON_PACKAGE: Project = {
  files: {
    ".gitignore": ".venv\n*.egg-info\n__pycache__\n",
    "pyproject.toml": '[project]\nname = "calc"\nversion = "1.0"\n',
    "src/calc/__init__.py": `def add(a, b):\n    return ${SUM}\n`,
    "tests/test_add.py":
      'from calc import add\n\ndef test_add():\n    assert add(1, 2) == 3, f"wrong sum: {add(1, 2)}"\n',
  },
  install:
    "/usr/bin/python3 -m venv --system-site-packages --without-pip .venv && " +
    ".venv/bin/python -m pip install --no-index --no-build-isolation --editable .",
  check: "python -m pytest",
  source: "src/calc/__init__.py",
};
